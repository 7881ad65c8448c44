#include "io/side_files.hpp"

#include "base/text.hpp"
#include "io/file_error.hpp"

#include <algorithm>
#include <deque>
#include <tuple>

namespace lamina::io {
namespace {

namespace fs = std::filesystem;

// A model in a home folder must not start a search of the whole disk.
constexpr int deepestSearch = 4;
constexpr std::size_t mostEntriesSearched = 20'000;

/// How many folder names, counted from the end, two paths share.
std::ptrdiff_t sharedEnding(const fs::path& a, const fs::path& b) {
    const std::string x = lowercase(a.native());
    const std::string y = lowercase(b.native());
    const auto differs = std::mismatch(x.rbegin(), x.rend(), y.rbegin(), y.rend()).first;
    return std::count(x.rbegin(), differs, '/');
}

} // namespace

const SideFiles::Index& SideFiles::filesBelow(const fs::path& folder) {
    const auto [known, isNew] = indexes_.try_emplace(folder);
    Index& index = known->second;
    std::deque<std::pair<fs::path, int>> pending;
    if (isNew) {
        pending.emplace_back(folder, 0);
    }
    for (std::size_t seen = 0; !pending.empty() && seen < mostEntriesSearched;
         pending.pop_front()) {
        const auto [next, depth] = pending.front();
        std::error_code error;
        for (fs::directory_iterator entry(next, error); entry != fs::directory_iterator();
             entry.increment(error), ++seen) {
            if (!entry->is_directory(error)) {
                index.emplace(lowercase(entry->path().filename().native()), entry->path());
            } else if (depth < deepestSearch) {
                pending.emplace_back(entry->path(), depth + 1);
            }
        }
    }
    return index;
}

std::optional<fs::path> SideFiles::find(std::string_view reference, const fs::path& referrer) {
    std::string name(reference);
    if (lowercase(name).starts_with("file://")) {
        name.erase(0, std::string_view("file://").size());
    } else if (const auto colon = name.find("://"); colon != std::string::npos && colon > 1) {
        throw FileError(referrer,
                        "refers to " + excerpt(reference) + ", and Lamina fetches no URLs");
    }
    std::ranges::replace(name, '\\', '/');
    const fs::path written(name);
    const fs::path folder = referrer.has_parent_path() ? referrer.parent_path() : ".";

    // A copy beside the model comes before whatever an absolute path names on this machine.
    std::error_code error;
    const fs::path beside = folder / written.filename();
    if (written.is_absolute() && is_regular_file(beside, error)) {
        return beside;
    }
    if (exists(folder / written, error)) {
        return folder / written;
    }
    const auto [first, end] =
        filesBelow(folder).equal_range(lowercase(written.filename().native()));
    const auto rank = [&](const Index::value_type& entry) {
        const fs::path& path = entry.second;
        return std::tuple(-sharedEnding(path, "/" / written),
                          std::ranges::count(path.native(), '/'),
                          path.filename() != written.filename(), path);
    };
    return first == end ? std::nullopt
                        : std::optional(std::ranges::min_element(first, end, {}, rank)->second);
}

} // namespace lamina::io
