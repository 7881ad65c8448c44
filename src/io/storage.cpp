#include "io/storage.hpp"

#include "base/text.hpp"
#include "io/file_error.hpp"
#include "io/limits.hpp"

#include <algorithm>
#include <deque>
#include <format>

namespace lamina::io {
namespace {

namespace fs = std::filesystem;

bool isHidden(const fs::path& name) {
    return name.native().starts_with('.') || name == "__MACOSX";
}

/// A member's name as a path that cannot leave the archive; empty if it is hidden.
fs::path memberPath(std::string name) {
    std::ranges::replace(name, '\\', '/');
    fs::path path;
    for (const std::string_view step : split(name, '/')) {
        if (step.empty() || step == "." || step == "..") {
            continue;
        }
        if (isHidden(step)) {
            return {};
        }
        path /= step;
    }
    return name.ends_with('/') ? fs::path() : path;
}

Storage::Listing listDisk(const fs::path& folder, int deepest, std::size_t most) {
    Storage::Listing listing;
    std::size_t seen = 0;
    for (std::deque<std::pair<fs::path, int>> pending{{folder, 0}}; !pending.empty();
         pending.pop_front()) {
        const auto [next, depth] = pending.front();
        std::error_code error;
        for (fs::directory_iterator entry(next, error); entry != fs::directory_iterator();
             entry.increment(error)) {
            if (++seen > most && depth > 0) {
                listing.complete = false;
                return listing;
            }
            if (isHidden(entry->path().filename())) {
                continue;
            }
            if (entry->is_regular_file(error)) {
                listing.files.push_back(entry->path());
            } else if (entry->is_directory(error) && depth < deepest &&
                       // A link back up would list everything again.
                       !(entry->is_symlink(error) &&
                         isWithin(canonical(next, error), canonical(entry->path(), error)))) {
                pending.emplace_back(entry->path(), depth + 1);
            }
        }
    }
    return listing;
}

} // namespace

fs::path folderOf(const fs::path& file) {
    return file.has_parent_path() ? file.parent_path() : ".";
}

bool isWithin(const fs::path& path, const fs::path& folder) {
    std::error_code ignored;
    const fs::path way = absolute(path, ignored)
                             .lexically_normal()
                             .lexically_relative(absolute(folder, ignored).lexically_normal());
    return !way.empty() && *way.begin() != "..";
}

void Storage::mount(const File& zip) {
    if (!archive_.empty()) {
        throw Error("a zip file inside a zip file is only read if its name ends in .zip");
    }
    archive_ = zip.path.lexically_normal();
    double unpacked = 0;
    addMembers({archive_, zip.bytes}, 1, static_cast<double>(zip.bytes.size()), unpacked);
}

void Storage::addMembers(const File& zip, int depth, double packed, double& unpacked) {
    std::vector<fs::path> inner;
    for (ZipMember& member : blaming(zip.path, [&] { return readZipMembers(zip.bytes); })) {
        unpacked += static_cast<double>(member.size);
        limits::checkUnpacked(packed, unpacked);
        const fs::path name = memberPath(member.name);
        if (!name.empty() && members_.emplace(zip.path / name, std::move(member)).second &&
            lowercase(name.extension().native()) == ".zip") {
            inner.push_back(zip.path / name);
        }
    }
    for (const fs::path& path : inner) {
        if (depth == limits::zipDepth) {
            throw FileError(path, std::format("zip files may be nested {} deep at most", depth));
        }
        addMembers({path, read(path)}, depth + 1, packed, unpacked);
        members_.erase(path);
    }
}

Bytes Storage::read(const fs::path& path) const {
    return isPacked(path)
               ? blaming(path, [&] { return members_.at(path.lexically_normal()).read(SIZE_MAX); })
               : readFile(path);
}

Bytes Storage::readStart(const fs::path& path, std::size_t size) const {
    try {
        return isPacked(path) ? members_.at(path.lexically_normal()).read(size)
                              : readFile(path, size);
    } catch (const Error&) {
        return {};
    }
}

std::uintmax_t Storage::size(const fs::path& path) const {
    if (isPacked(path)) {
        return members_.at(path.lexically_normal()).size;
    }
    std::error_code error;
    const std::uintmax_t bytes = file_size(path, error);
    return error ? 0 : bytes;
}

Storage::Listing Storage::list(const fs::path& folder, int depth, std::size_t most) const {
    Listing listing;
    if (archive_.empty() || !isWithin(folder, archive_)) {
        listing = listDisk(folder, depth, most);
        std::ranges::sort(listing.files);
        return listing;
    }
    const std::string start = (folder / "").lexically_normal();
    for (auto member = members_.lower_bound(start);
         member != members_.end() && member->first.native().starts_with(start); ++member) {
        listing.files.push_back(member->first);
    }
    return listing;
}

} // namespace lamina::io
