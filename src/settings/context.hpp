#pragma once

#include <lamina/io.hpp>

#include <map>

namespace lamina::settings {

/// Opens each file of a scene once.
class Library {
public:
    explicit Library(const LoadControl& loadControl) : control(&loadControl) {}

    const std::vector<Object>& objects(const std::filesystem::path& path,
                                       const ReadOptions& options);
    /// The volume of an object that has this file, or else the file read on its own.
    Volume volume(const std::filesystem::path& path);
    Image image(const std::filesystem::path& path);

    const LoadControl* control;

private:
    std::multimap<std::filesystem::path, std::pair<ReadOptions, std::vector<Object>>> objects_;
    std::map<std::filesystem::path, Image> images_;
};

/// What a setting needs beyond its own value.
struct Context {
    /// Paths are relative to this.
    std::filesystem::path folder;
    /// Null while writing, and while options are only being checked.
    Library* library = nullptr;
    /// The object that is being read.
    const Object* object = nullptr;

    std::filesystem::path resolve(const std::string& written) const;
    /// Throws Error for the empty path of something that was made in memory.
    std::string relative(const std::filesystem::path& path) const;
};

} // namespace lamina::settings
