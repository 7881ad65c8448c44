#include "input.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lamina::cli {

Input openInput(const Request& request, const std::vector<std::filesystem::path>& outputs,
                LoadControl control) {
    if (!request.output.empty() && !canSavePicture(request.output)) {
        throw OptionError(request.output, "a picture's name must end in .png or .jpg");
    }
    Input input;
    std::vector<std::filesystem::path> opened = request.files;
    control.threads = request.engine.threads;
    control.onWarning = [&](const std::string& warning) { input.warnings.push_back(warning); };
    control.onFile = [&](const std::filesystem::path& file) { opened.push_back(file); };
    input.scene = loadScene(request.files, request.options, control);

    for (const std::filesystem::path& output : outputs) {
        std::error_code ignored;
        const auto isOutput = [&](const std::filesystem::path& file) {
            return equivalent(file, output, ignored);
        };
        if (exists(output, ignored) && std::ranges::any_of(opened, isOutput)) {
            throw Error(output, "is one of the input files, and Lamina does not write over those");
        }
    }
    if (input.scene.technique != Technique::Raycast && request.engine.backend == Backend::Cpu) {
        throw OptionError("the slicing techniques are OpenGL's, and do not go with --backend cpu");
    }
    return input;
}

void printWarnings(const Input& input) {
    for (const std::string& warning : input.warnings) {
        fmt::print(stderr, "lamina: warning: {}\n", warning);
    }
}

} // namespace lamina::cli
