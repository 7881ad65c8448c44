#include <lamina/collection.hpp>

#include "base/text.hpp"
#include "collection/mentions.hpp"
#include "collection/series.hpp"
#include "io/formats.hpp"
#include "io/gzip.hpp"
#include "io/volume/raw.hpp"

#include <algorithm>

namespace lamina {
namespace collection {
namespace {

namespace fs = std::filesystem;

/// Some or all of what one folder holds.
struct Entries {
    std::vector<fs::path> files;
    std::vector<fs::path> folders;
    /// Whether the caller named them, rather than their folder.
    bool named = false;

    void add(const fs::path& path) {
        std::error_code ignored;
        (is_directory(path, ignored) ? folders : files).push_back(path);
    }
};

enum class Role { Scan, Dicom, Image, SideFile, Unknown };

Role roleOf(const fs::path& file, Mentions& mentions) {
    const std::string name = lowercase(io::withoutGzSuffix(file).filename().native());
    const io::FileKind kind = io::kindOf(file);
    if (kind == io::FileKind::Image) {
        return Role::Image;
    }
    if (name.ends_with(".mtl") || name.ends_with(".img") || name == "dicomdir") {
        return Role::SideFile;
    }
    const bool includable = kind == io::FileKind::Other || name.ends_with(".wrl");
    if (includable && mentions.isPart(file)) {
        return Role::SideFile;
    }
    if (kind != io::FileKind::Other || name.ends_with(".lamina.json") || name.ends_with(".zip")) {
        return Role::Scan;
    }
    if (looksLikeDicom(file)) {
        return Role::Dicom;
    }
    const bool describesOne =
        name.ends_with(".txt") || name.ends_with(".json") || name.ends_with(".xml");
    return io::sizeInName(file) && !describesOne ? Role::Scan : Role::Unknown;
}

std::set<std::string> namesOf(const std::vector<fs::path>& scans,
                              const std::vector<fs::path>& folders) {
    std::set<std::string> names;
    for (const fs::path& scan : scans) {
        names.insert(io::withoutGzSuffix(scan).stem());
    }
    for (const fs::path& folder : folders) {
        names.insert(folder.filename());
    }
    return names;
}

/// Such as head.png or head_2.png, beside a scan or a folder called head.
bool isNamedAfter(const fs::path& image, const std::set<std::string>& neighbours) {
    const std::string name = image.filename();
    for (std::size_t end = 0; (end = name.find_first_of("._-", end + 1)) != std::string::npos;) {
        if (neighbours.contains(name.substr(0, end))) {
            return true;
        }
    }
    return false;
}

std::vector<FoundScan> scansAmong(const Entries& entries, Mentions& mentions) {
    std::map<Role, std::vector<fs::path>> byRole;
    for (const fs::path& file : entries.files) {
        std::error_code ignored;
        const Role role =
            entries.named && !exists(file, ignored) ? Role::Scan : roleOf(file, mentions);
        byRole[role == Role::Unknown && entries.named ? Role::Scan : role].push_back(file);
    }
    const std::vector<fs::path>& files = byRole[Role::Scan];
    std::vector<FoundScan> scans = dicomSeries(byRole[Role::Dicom]);

    // Any number of images beside a textured model are the photos that it was made from.
    const bool textured = std::ranges::contains(files, io::FileKind::TexturedSurface, io::kindOf);
    const std::set<std::string> neighbours = namesOf(files, entries.folders);
    std::vector<fs::path> slices;
    std::vector<fs::path> otherImages;
    for (const fs::path& image : byRole[Role::Image]) {
        const bool taken = textured || isNamedAfter(image, neighbours) ||
                           mentions.isTexture(image) || mentions.isPart(image);
        (taken ? otherImages : slices).push_back(image);
    }
    // A few beside any other scan are previews of it.
    constexpr std::size_t mostPreviews = 16;
    const std::size_t fewest = files.empty() && scans.empty() ? 3 : mostPreviews + 1;
    scans.append_range(imageSeries(slices, fewest));
    // A TIFF file with many pages is a volume wherever it lies.
    scans.append_range(imageSeries(otherImages, SIZE_MAX));
    for (const fs::path& file : files) {
        scans.push_back({file});
    }
    return scans;
}

class Finder {
public:
    void search(Entries entries, const fs::path& root, Mentions* above) {
        std::ranges::sort(entries.files);
        std::ranges::sort(entries.folders);
        Mentions mentions(entries.files, above);
        for (FoundScan& scan : scansAmong(entries, mentions)) {
            scan.root = root;
            keep(std::move(scan));
        }
        for (const fs::path& folder : entries.folders) {
            enter(folder, entries.named ? folder : root, mentions);
        }
    }

    std::vector<FoundScan> found;

private:
    void enter(const fs::path& folder, const fs::path& root, Mentions& above) {
        // Links can lead to a folder twice, or round in a circle.
        std::error_code error;
        if (!entered_.insert(canonical(folder, error)).second) {
            return;
        }
        Entries entries;
        for (fs::directory_iterator entry(folder, error); entry != fs::directory_iterator();
             entry.increment(error)) {
            const std::string name = entry->path().filename();
            if (!name.starts_with('.') && name != "__MACOSX") {
                entries.add(entry->path());
            }
        }
        if (error) {
            keep({.path = folder, .root = root});
            return;
        }
        search(std::move(entries), root, &above);
    }

    void keep(FoundScan scan) {
        const fs::path& file = scan.files.empty() ? scan.path : scan.files[0];
        std::error_code ignored;
        if (kept_.insert(weakly_canonical(io::folderOf(file), ignored) / file.filename()).second) {
            found.push_back(std::move(scan));
        }
    }

    std::set<fs::path> entered_;
    std::set<fs::path> kept_;
};

} // namespace
} // namespace collection

std::vector<FoundScan> findScans(const std::vector<std::filesystem::path>& paths) {
    // A shell's wildcard names side files and slices too, so neighbours are looked at together.
    std::map<std::filesystem::path, collection::Entries> byFolder;
    for (const std::filesystem::path& given : std::set(paths.begin(), paths.end())) {
        const bool endsInSlash = !given.has_filename() && given.has_relative_path();
        const std::filesystem::path path = endsInSlash ? given.parent_path() : given;
        byFolder[io::folderOf(path)].add(path);
    }
    collection::Finder finder;
    for (auto& [folder, entries] : byFolder) {
        entries.named = true;
        finder.search(std::move(entries), folder, nullptr);
    }
    return std::move(finder.found);
}

} // namespace lamina
