#pragma once

#include "base/text.hpp"
#include "io/reading.hpp"
#include "io/surface/ply_records.hpp"

namespace lamina::io {

/// One element of a PLY file, which may be absent. Ask for its columns, then read them.
class PlyTable {
public:
    using Column = std::optional<std::size_t>;

    PlyTable(const PlyHeader& header, const PlyRecords& records, std::string_view name)
        : records_(&records) {
        const auto found = std::ranges::find(header.elements, name, &PlyElement::name);
        if (found != header.elements.end()) {
            index_ = static_cast<std::size_t>(found - header.elements.begin());
            element_ = *found;
        }
        wanted_.resize(element_.properties.size());
    }

    std::size_t count() const { return element_.count; }
    PlyType typeOf(Column column) const { return element_.properties[*column].type; }

    /// The column with the first of `names`, between which are spaces, that the element has.
    Column scalar(std::string_view names) { return find(names, false); }
    Column list(std::string_view names) { return find(names, true); }

    /// Decodes blocks side by side, and calls `take` with the record count of each, in order.
    void read(const Reading& reading, const std::function<void(std::size_t)>& take) {
        if (count() == 0) {
            return;
        }
        const std::vector<PlyBlock>& blocks = records_->blocks(index_);
        std::vector<std::vector<PlyColumn>> slots(3 * threadCount());
        const auto decode = [&](std::size_t block, std::size_t slot) {
            records_->decode(index_, blocks[block], wanted_, slots[slot]);
        };
        parallelOrdered(blocks.size(), slots.size(), decode,
                        [&](std::size_t block, std::size_t slot) {
                            block_ = &blocks[block];
                            columns_ = slots[slot];
                            take(block_->count);
                            reading.progress(records_->shareBefore(*block_));
                        });
    }

    // These are for `take`, and concern its block.
    std::span<const double> operator[](Column column) const { return columns_[*column].values; }
    std::span<const std::uint32_t> lengths(Column column) const {
        return columns_[*column].lengths;
    }
    [[noreturn]] void fail(std::size_t record, std::string_view cause) const {
        records_->fail(index_, *block_, record, cause);
    }

private:
    Column find(std::string_view names, bool list) {
        for (const std::string_view name : words(names)) {
            for (std::size_t i = 0; i < wanted_.size(); ++i) {
                const PlyProperty& property = element_.properties[i];
                if (property.name == name && property.countType.has_value() == list) {
                    wanted_[i] = true;
                    return i;
                }
            }
        }
        return std::nullopt;
    }

    const PlyRecords* records_;
    std::size_t index_ = 0;
    PlyElement element_;
    std::vector<bool> wanted_;
    const PlyBlock* block_ = nullptr;
    std::span<const PlyColumn> columns_;
};

} // namespace lamina::io
