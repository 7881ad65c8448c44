#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace lamina::test {

/// A new, empty folder that is removed with this object.
class Folder {
public:
    Folder();
    Folder(const Folder&) = delete;
    Folder& operator=(const Folder&) = delete;
    ~Folder();

    const std::filesystem::path& path() const { return path_; }
    std::filesystem::path operator/(const std::filesystem::path& name) const {
        return path_ / name;
    }

    /// Makes the folders on the way too. Returns the file's path.
    std::filesystem::path write(const std::filesystem::path& name, std::string_view contents) const;
    std::string read(const std::filesystem::path& name) const;

private:
    std::filesystem::path path_;
};

} // namespace lamina::test
