#include "io/side_files.hpp"

#include "base/text.hpp"
#include "io/file_error.hpp"

#include <algorithm>
#include <charconv>
#include <ranges>
#include <tuple>

namespace lamina::io {
namespace {

namespace fs = std::filesystem;

// A model in a home folder must not start a search of the whole disk.
constexpr int deepestSearch = 4;
constexpr std::size_t mostEntriesSearched = 20'000;
constexpr std::size_t longestName = 4096;

/// How many folder names, counted from the end, two paths share.
std::ptrdiff_t sharedEnding(const fs::path& a, const fs::path& b) {
    const std::string x = lowercase(a.native());
    const std::string y = lowercase(b.native());
    const auto backwards = std::views::reverse(x);
    const auto differs = std::ranges::mismatch(backwards, std::views::reverse(y)).in1;
    return std::count(backwards.begin(), differs, '/');
}

/// URLs write a space as %20.
std::string withoutEscapes(std::string_view url) {
    std::string name;
    for (std::size_t i = 0; i < url.size(); ++i) {
        unsigned char code = 0;
        const bool escape =
            url[i] == '%' && i + 2 < url.size() &&
            std::from_chars(&url[i + 1], &url[i + 1] + 2, code, 16).ptr == &url[i + 1] + 2;
        name += escape ? static_cast<char>(code) : url[i];
        i += escape ? 2 : 0;
    }
    return name;
}

} // namespace

bool isUrl(std::string_view reference) {
    // One letter before the colon is a Windows drive.
    const auto colon = reference.find("://");
    return colon != std::string::npos && colon > 1 &&
           lowercase(reference.substr(0, colon)) != "file";
}

const SideFiles::Index& SideFiles::filesBelow(const fs::path& folder) {
    const auto [known, isNew] = indexes_.try_emplace(folder);
    if (isNew) {
        for (const fs::path& path :
             storage_->list(folder, deepestSearch, mostEntriesSearched).files) {
            known->second.emplace(lowercase(path.filename().native()), path);
        }
    }
    return known->second;
}

std::optional<fs::path> SideFiles::find(std::string_view reference, const fs::path& referrer) {
    if (lowercase(reference).starts_with("file://")) {
        reference.remove_prefix(std::string_view("file://").size());
    } else if (isUrl(reference)) {
        throw FileError(referrer,
                        "refers to " + excerpt(reference) + ", and Lamina fetches no URLs");
    }
    const auto found = findName(std::string(reference), referrer);
    const std::string unescaped = withoutEscapes(reference);
    return found || unescaped == reference ? found : findName(unescaped, referrer);
}

std::optional<fs::path> SideFiles::findName(std::string name, const fs::path& referrer) {
    if (name.empty() || name.size() > longestName || name.contains('\0')) {
        return std::nullopt;
    }
    std::ranges::replace(name, '\\', '/');
    const fs::path written(name);
    const fs::path folder = folderOf(referrer);
    // What came in an archive can name nothing outside it.
    const bool packed = storage_->isPacked(referrer);
    const auto isThere = [&](const fs::path& path) {
        std::error_code error;
        return packed ? storage_->isPacked(path) : exists(path, error);
    };

    // A copy beside the model comes before whatever an absolute path names on this machine.
    if (written.is_absolute() && isThere(folder / written.filename())) {
        return folder / written.filename();
    }
    if (isThere(folder / written)) {
        return folder / written;
    }
    const std::string key = lowercase(written.filename().native());
    const bool elsewhereInArchive = packed && !filesBelow(folder).contains(key);
    const auto [first, end] =
        filesBelow(elsewhereInArchive ? storage_->archive() : folder).equal_range(key);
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
