#pragma once

#include "base/descriptor.hpp"

#include <filesystem>
#include <span>

namespace lamina::output {

/// A file that appears under its name only when it is whole. The one place that knows how this
/// platform replaces files. Everything throws Error.
class Draft {
public:
    explicit Draft(std::filesystem::path path);
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    /// Discards what was not published.
    ~Draft();

    void append(std::span<const std::byte> bytes) const;
    void publish();

    const std::filesystem::path& path() const { return path_; }
    int descriptor() const { return file_; }

private:
    [[noreturn]] void failWithErrno() const;

    std::filesystem::path path_;
    std::filesystem::path target_;
    std::filesystem::path hidden_;
    bool hasHiddenName_ = false;
    Descriptor file_;
};

} // namespace lamina::output
