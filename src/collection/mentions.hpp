#pragma once

#include <filesystem>
#include <set>
#include <span>
#include <string>
#include <vector>

namespace lamina::collection {

/// Tells side files by the names that occur in the files that could refer to them. That takes a
/// glance at each of those where loading takes seconds, and only when there is a file to ask about.
class Mentions {
public:
    /// `above` is for the folder above, whose models may reach down to this one.
    Mentions(std::span<const std::filesystem::path> files, Mentions* above);

    /// Whether a material, a model or a scene file names this image, or its folder.
    bool isTexture(const std::filesystem::path& image);
    /// Whether a volume's header names this file, or another VRML file includes it.
    bool isPart(const std::filesystem::path& file);

private:
    struct Index {
        std::vector<std::filesystem::path> unread;
        std::set<std::string> words;

        bool has(const std::string& word);
    };
    Index textures_;
    Index parts_;
    Mentions* above_;
};

} // namespace lamina::collection
