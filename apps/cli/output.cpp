#include "output.hpp"

#include <array>
#include <cstdio>

#include <unistd.h>

namespace lamina::cli {

void checkOutputName(const Request& request) {
    const std::filesystem::path& name = request.output;
    if (request.frames > 0) {
        if (!canSaveAnimation(name)) {
            throw OptionError("an animation needs -o with a name that ends in .gif or .mp4, or "
                              "with a picture's name that has {frame} in it");
        }
    } else if (name == standardOutput) {
        if (isatty(STDOUT_FILENO) != 0) {
            throw OptionError("-o - writes a PNG file to standard output, which is a terminal");
        }
    } else if (!name.empty() && !canSavePicture(name)) {
        throw OptionError(name, canSaveAnimation(name)
                                    ? "an animation needs --turntable or --sweep"
                                    : "a picture's name must end in .png, .jpg or .webp");
    }
}

std::vector<std::filesystem::path> outputFiles(const Request& request) {
    if (request.output == standardOutput) {
        return {};
    }
    return request.frames > 0 ? animationFiles(request.output, request.frames)
                              : std::vector{request.output};
}

Renderer rendererFor(const Request& request) {
    RendererOptions engine = request.engine;
    engine.expectedFrames = std::max(request.frames, 1);
    return Renderer(engine);
}

void makeFolderFor(const std::filesystem::path& file) {
    std::error_code error;
    create_directories(absolute(file).parent_path(), error);
    if (error) {
        throw Error(file.parent_path(), "cannot make this folder: " + error.message());
    }
}

void writeText(std::string_view text, const std::filesystem::path& file) {
    makeFolderFor(file);
    saveFile(std::array{std::as_bytes(std::span(text))}, file);
}

void writeStill(const Request& request, const Picture& picture) {
    if (request.output != standardOutput) {
        savePicture(picture, request.output, request.engine.threads);
        return;
    }
    const std::vector<std::byte> file = encodePicture(picture, ".png", request.engine.threads);
    if (std::fwrite(file.data(), 1, file.size(), stdout) != file.size()) {
        throw Error("cannot write to standard output");
    }
}

void writeAnimation(const Request& request, Animation animation, const ProgressLine& progress) {
    animation.framesPerSecond = request.framesPerSecond;
    saveAnimation(animation, request.output,
                  {.threads = request.engine.threads,
                   .onProgress = [&](double share) { progress.show(share); }});
}

void drawScene(const Request& request, Renderer& renderer, const Scene& scene,
               const ProgressLine& progress) {
    if (request.frames > 0) {
        writeAnimation(request, turntable(renderer, scene, request.frames), progress);
    } else {
        writeStill(request, renderer.render(scene));
    }
}

} // namespace lamina::cli
