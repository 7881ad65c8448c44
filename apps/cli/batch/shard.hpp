#pragma once

#include <filesystem>
#include <string>

namespace lamina::cli {

/// One of `count` equal shares of a batch, counted from 0.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
    /// Whether mpirun started this process.
    bool isRank = false;

    /// `report.jsonl` becomes `report.3.jsonl` if there are several shards.
    std::filesystem::path ownFile(const std::filesystem::path& path) const;
};

/// From "I/N", from the environment for "auto", or the whole for no text. Throws OptionError.
Shard parseShard(const std::string& text);

/// mpirun ends all ranks as soon as one exits with a failure, so that one must be the last to go.
/// Each rank holds a shared lock on a file while it works.
class RankBarrier {
public:
    explicit RankBarrier(const std::filesystem::path& file);
    RankBarrier(const RankBarrier&) = delete;
    RankBarrier& operator=(const RankBarrier&) = delete;
    ~RankBarrier();

    void waitForOthers() const;

private:
    int lock_;
};

} // namespace lamina::cli
