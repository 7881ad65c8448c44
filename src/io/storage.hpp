#pragma once

#include "io/zip.hpp"

#include <map>

namespace lamina::io {

/// "." for a bare name.
std::filesystem::path folderOf(const std::filesystem::path& file);

/// Whether `path` lies in or below `folder`, going by their names.
bool isWithin(const std::filesystem::path& path, const std::filesystem::path& folder);

/// The disk, and one zip file that stands in it as a folder. The const functions are thread-safe.
class Storage {
public:
    struct Listing {
        /// Sorted. Hidden files and what macOS adds to archives are left out.
        std::vector<std::filesystem::path> files;
        bool complete = true;
    };

    /// Makes the members of `zip`, and of the zip files among them, appear below its path.
    void mount(const File& zip);
    /// Empty until a zip file is mounted.
    const std::filesystem::path& archive() const { return archive_; }
    bool isPacked(const std::filesystem::path& path) const {
        return !members_.empty() && members_.contains(path.lexically_normal());
    }

    Bytes read(const std::filesystem::path& path) const;
    /// Up to `size` first bytes; none if the file cannot be read.
    Bytes readStart(const std::filesystem::path& path, std::size_t size) const;
    /// Zero for what is not a regular file.
    std::uintmax_t size(const std::filesystem::path& path) const;
    /// On disk, it goes `depth` folders down, nearer ones first, and looks at `most` entries.
    Listing list(const std::filesystem::path& folder, int depth, std::size_t most) const;

private:
    void addMembers(const File& zip, int depth, double packed, double& unpacked);

    std::filesystem::path archive_;
    std::map<std::filesystem::path, ZipMember> members_;
};

} // namespace lamina::io
