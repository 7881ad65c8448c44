#pragma once

#include <QStringList>

#include <filesystem>
#include <optional>
#include <vector>

// Where files are: beside each other, or opened lately.
namespace lamina::viewer {

using Paths = std::vector<std::filesystem::path>;

/// Such as "*.obj", for all that can be opened.
QStringList openablePatterns();

/// The file `step` places on from `path` in its folder, in natural order and in a ring. For a
/// folder, the folder that many places on.
std::optional<std::filesystem::path> neighbourOf(const std::filesystem::path& path, int step);

/// The latest first. Only those that are still there.
Paths recentFiles();
void rememberRecent(const std::filesystem::path& path);
void forgetRecent();

} // namespace lamina::viewer
