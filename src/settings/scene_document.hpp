#pragma once

#include "settings/schema.hpp"

#include <filesystem>

// A scene file as JSON.
namespace lamina::settings {

inline constexpr int formatVersion = 1;

Json documentSchema();

/// Throws Error unless the file is JSON that meets the schema.
Json parseDocument(const std::filesystem::path& path);

/// With one line for whatever fits on one.
std::string formatted(const Json& json, const std::string& indent = "");

} // namespace lamina::settings
