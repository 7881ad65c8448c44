#include "input.hpp"

#include <algorithm>
#include <print>

namespace lamina::cli {
namespace {

/// Whether a picture is drawn, with a camera that may not be the one that fits the scene.
bool drawsOwnView(const Request& request) {
    const bool movesCamera = hasOption(request, "camera-position") ||
                             hasOption(request, "camera-zoom-factor") ||
                             hasOption(request, "camera-view-angle");
    const auto isSceneFile = [](const auto& file) { return file.extension() == ".json"; };
    return !request.output.empty() &&
           (movesCamera || std::ranges::any_of(request.files, isSceneFile));
}

} // namespace

bool hasOption(const Request& request, std::string_view name) {
    return std::ranges::contains(request.options, name, &OptionValues::value_type::first);
}

void protectInputs(std::span<const std::filesystem::path> inputs,
                   std::span<const std::filesystem::path> outputs) {
    for (const std::filesystem::path& output : outputs) {
        std::error_code ignored;
        const auto isOutput = [&](const std::filesystem::path& file) {
            return equivalent(file, output, ignored);
        };
        if (exists(output, ignored) && std::ranges::any_of(inputs, isOutput)) {
            throw Error(output, "is one of the input files, and Lamina does not write over those");
        }
    }
}

Input openInput(const Request& request, const std::vector<std::filesystem::path>& outputs,
                LoadControl control) {
    Input input;
    input.files = request.files;
    control.threads = request.engine.threads;
    control.deferTextures = drawsOwnView(request);
    control.onWarning = [&](const std::string& warning) { input.warnings.push_back(warning); };
    control.onFile = [&, tell = control.onFile](const std::filesystem::path& file) {
        input.files.push_back(file);
        if (tell) {
            tell(file);
        }
    };
    input.scene = loadScene(request.files, request.options, control);
    protectInputs(input.files, outputs);
    if (input.scene.technique != Technique::Raycast && request.engine.backend == Backend::Cpu) {
        throw OptionError("the slicing techniques are OpenGL's, and do not go with --backend cpu");
    }
    return input;
}

std::string causeOf(const std::exception& failure) {
    return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr
               ? "there is not enough memory for this job"
               : printable(failure.what());
}

void printWarnings(std::span<const std::string> warnings) {
    for (const std::string& warning : warnings) {
        std::println(stderr, "lamina: warning: {}", warning);
    }
}

} // namespace lamina::cli
