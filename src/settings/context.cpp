#include "settings/context.hpp"

#include <lamina/error.hpp>

#include <algorithm>

namespace lamina::settings {
namespace {

std::filesystem::path keyOf(const std::filesystem::path& path) {
    std::error_code ignored;
    return absolute(path, ignored).lexically_normal();
}

} // namespace

const std::vector<Object>& Library::objects(const std::filesystem::path& path,
                                            const ReadOptions& options) {
    const auto [first, end] = objects_.equal_range(keyOf(path));
    auto known =
        std::find_if(first, end, [&](const auto& entry) { return entry.second.first == options; });
    if (known == end) {
        known =
            objects_.emplace(keyOf(path), std::pair(options, loadObjects(path, options, *control)));
    }
    return known->second.second;
}

Volume Library::volume(const std::filesystem::path& path) {
    const auto [first, end] = objects_.equal_range(keyOf(path));
    for (const Object& object : first != end ? first->second.second : objects(path, {})) {
        if (const auto* medium = std::get_if<Medium>(&object.content)) {
            return medium->volume;
        }
    }
    throw Error(path, "is not a volume");
}

Image Library::image(const std::filesystem::path& path) {
    auto known = images_.find(keyOf(path));
    if (known == images_.end()) {
        known = images_.emplace(keyOf(path), loadImage(path, *control)).first;
    }
    return known->second;
}

std::filesystem::path Context::resolve(const std::string& written) const {
    // A scene that was typed on Windows has backslashes.
    std::string slashed = written;
    std::ranges::replace(slashed, '\\', '/');
    std::error_code ignored;
    return folder / (exists(folder / written, ignored) ? written : slashed);
}

std::string Context::relative(const std::filesystem::path& path) const {
    if (path.empty()) {
        throw Error("the scene has a mesh, image or volume that was made in memory, and so has no "
                    "file to refer to");
    }
    // Only folders are resolved: a file's own name may be a link, beside which its side files lie.
    const auto real = [](const std::filesystem::path& directory) {
        return weakly_canonical(absolute(directory / "."));
    };
    return (real(path.parent_path()) / path.filename())
        .lexically_proximate(real(folder))
        .lexically_normal()
        .generic_string();
}

} // namespace lamina::settings
