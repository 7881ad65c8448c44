#pragma once

#include "io/storage.hpp"

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>

namespace lamina::io {

/// Whether a reference names another machine. `file://` does not.
bool isUrl(std::string_view reference);

/// Finds the files that a model or header names, though they were named on another machine.
class SideFiles {
public:
    explicit SideFiles(const Storage& storage) : storage_(&storage) {}

    /// Tries the reference as written, then its file name in any letter case in and below the
    /// referrer's folder. Throws Error for a URL.
    std::optional<std::filesystem::path> find(std::string_view reference,
                                              const std::filesystem::path& referrer);

private:
    using Index = std::multimap<std::string, std::filesystem::path>;
    const Index& filesBelow(const std::filesystem::path& folder);
    std::optional<std::filesystem::path> findName(std::string name,
                                                  const std::filesystem::path& referrer);

    const Storage* storage_;
    std::map<std::filesystem::path, Index> indexes_;
};

} // namespace lamina::io
