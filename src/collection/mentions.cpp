#include "collection/mentions.hpp"

#include "base/text.hpp"
#include "io/storage.hpp"

#include <algorithm>

namespace lamina::collection {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view wordEnds = " \t\r\n\"'/\\=[]";

/// Names with spaces are known by their last word.
std::string lastWord(const fs::path& path) {
    const std::string name = lowercase(path.filename().native());
    return name.substr(name.find_last_of(wordEnds) + 1);
}

/// Adds the words that are not numbers. A folder's name keeps its slash.
void addNames(const fs::path& referrer, std::set<std::string>& names) {
    constexpr std::size_t glance = 256 << 10;
    const io::Bytes bytes = io::Storage().readStart(referrer, glance);
    std::string text = lowercase(io::asText(bytes));
    text.resize(std::min(text.size(), text.find("end_header")));
    for (std::size_t at = 0; (at = text.find("%20", at)) != std::string::npos; at += 3) {
        text.replace(at, 3, "   ");
    }
    const std::string ownName = lastWord(referrer);
    for (auto start = text.begin(); start < text.end();) {
        const auto end = std::find_first_of(start, text.end(), wordEnds.begin(), wordEnds.end());
        const std::string_view word(start, end);
        if (end != text.end() && (*end == '/' || *end == '\\')) {
            names.insert(std::string(word) + '/');
        } else if (!toNumber(word.substr(0, word.find(','))) && word != ownName) {
            names.emplace(word);
        }
        start = end == text.end() ? end : end + 1;
    }
}

bool hasExtension(const fs::path& path, std::string_view extensions) {
    const std::string name = lowercase(path.filename().native());
    return std::ranges::any_of(words(extensions),
                               [&](std::string_view ending) { return name.ends_with(ending); });
}

} // namespace

Mentions::Mentions(std::span<const fs::path> files, Mentions* above) : above_(above) {
    for (const fs::path& path : files) {
        if (hasExtension(path, ".mtl .ply .gltf .glb .wrl .vrml .lamina.json")) {
            textures_.unread.push_back(path);
        }
        if (hasExtension(path, ".nhdr .mhd .wrl .vrml .gltf")) {
            parts_.unread.push_back(path);
        }
    }
}

bool Mentions::Index::has(const std::string& word) {
    for (; !unread.empty(); unread.pop_back()) {
        addNames(unread.back(), words);
    }
    return words.contains(word);
}

bool Mentions::isTexture(const fs::path& image) {
    return textures_.has(lastWord(image)) || textures_.has(lastWord(image.parent_path()) + '/') ||
           (above_ != nullptr && above_->isTexture(image));
}

bool Mentions::isPart(const fs::path& file) {
    for (Mentions* folder = this; folder != nullptr; folder = folder->above_) {
        // Common names recur, so a file in a folder below must be named with that folder.
        if (folder->parts_.has(lastWord(file)) &&
            (folder == this || folder->parts_.has(lastWord(file.parent_path()) + '/'))) {
            return true;
        }
    }
    return false;
}

} // namespace lamina::collection
