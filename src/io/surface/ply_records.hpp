#pragma once

#include "io/surface/ply_header.hpp"

#include <span>

namespace lamina::io {

/// Some consecutive records of one element.
struct PlyBlock {
    std::string_view data;
    std::size_t count = 0;
};

/// The values that a block holds for one property.
struct PlyColumn {
    /// For a list, the items of all records one after another.
    std::vector<double> values;
    /// For a list, how many items each record has.
    std::vector<std::uint32_t> lengths;
};

/// A PLY file's data, cut into blocks that can be decoded side by side.
class PlyRecords {
public:
    /// Throws Error if the file holds fewer records than its header promises.
    PlyRecords(std::string_view file, const PlyHeader& header);

    const std::vector<PlyBlock>& blocks(std::size_t element) const { return blocks_[element]; }

    double shareBefore(const PlyBlock& block) const {
        return static_cast<double>(block.data.begin() - file_.begin()) /
               static_cast<double>(file_.size());
    }

    /// Fills one column for each property that is `wanted`. Storage is reused.
    void decode(std::size_t element, const PlyBlock& block, const std::vector<bool>& wanted,
                std::vector<PlyColumn>& columns) const;

    /// Throws an Error that names the line or offset of one record.
    [[noreturn]] void fail(std::size_t element, const PlyBlock& block, std::size_t record,
                           std::string_view cause) const;

private:
    /// Moves past up to `count` records, and returns how many there were.
    std::size_t skip(const PlyElement& element, std::size_t count, const char*& at) const;

    std::string_view file_;
    const PlyHeader* header_;
    char lineEnd_;
    std::vector<std::vector<PlyBlock>> blocks_;
};

} // namespace lamina::io
