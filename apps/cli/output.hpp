#pragma once

#include "commands.hpp"
#include "progress.hpp"

// Sends pictures where `Request::output` says.
namespace lamina::cli {

inline constexpr std::string_view standardOutput = "-";

/// Throws OptionError unless the name suits what is asked for: a still or an animation.
void checkOutputName(const Request& request);

std::vector<std::filesystem::path> outputFiles(const Request& request);

Renderer rendererFor(const Request& request);

/// Throws Error.
void makeFolderFor(const std::filesystem::path& file);

/// Makes the file's folder too.
void writeText(std::string_view text, const std::filesystem::path& file);
void writeStill(const Request& request, const Picture& picture);
void writeAnimation(const Request& request, Animation animation, const ProgressLine& progress);

/// A still or a turntable.
void drawScene(const Request& request, Renderer& renderer, const Scene& scene,
               const ProgressLine& progress);

} // namespace lamina::cli
