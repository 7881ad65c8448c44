#include "input.hpp"
#include "output.hpp"

namespace lamina::cli {

void runRender(const Request& request, const std::filesystem::path& sceneFile) {
    if (request.output.empty() && sceneFile.empty()) {
        throw OptionError("render needs -o, the picture to write");
    }
    if (!sceneFile.empty() && sceneFile.extension() != ".json") {
        throw OptionError(sceneFile, "a scene file's name must end in .lamina.json");
    }
    checkOutputName(request);
    std::vector<std::filesystem::path> outputs = outputFiles(request);
    outputs.push_back(sceneFile);
    const Input input = openInput(request, outputs);
    if (!request.output.empty()) {
        Renderer renderer = rendererFor(request);
        drawScene(request, renderer, input.scene, ProgressLine());
    }
    if (!sceneFile.empty()) {
        saveScene(input.scene, sceneFile);
    }
    printWarnings(input.warnings);
}

} // namespace lamina::cli
