#pragma once

#include "batch/batch.hpp"
#include "input.hpp"

namespace lamina::cli {

/// A small file that says from what, and with which options, one picture of a batch was drawn.
/// Each picture has its own, so shards never write to the same one.
class Record {
public:
    /// `request` is for this job alone.
    Record(const std::filesystem::path& folder, const Request& request, const Job& job);

    /// Whether a batch has written the picture, or was about to.
    bool exists() const { return !state_.empty(); }
    /// Whether the picture is whole, and neither it nor anything that decides it has changed.
    bool isCurrent() const;
    const std::vector<std::string>& warnings() const { return warnings_; }

    /// Call these before and after the picture is saved. After a kill between them, a picture that
    /// is no longer the one from before is known to be the new one.
    void begin(const Input& input);
    void end();

private:
    std::string fingerprint() const;
    std::string outputStamp() const;
    void save(std::string_view state);

    std::filesystem::path file_;
    std::filesystem::path scanFolder_;
    std::vector<std::filesystem::path> outputs_;
    std::string recipe_;

    std::string state_;
    std::string savedFingerprint_;
    std::string savedOutputStamp_;
    /// Relative to `scanFolder_`, since the pictures' folder may be published.
    std::vector<std::filesystem::path> inputs_;
    std::vector<std::string> warnings_;
};

} // namespace lamina::cli
