#include "input.hpp"

namespace lamina::cli {

void runRender(const Request& request, const std::filesystem::path& sceneFile) {
    if (request.output.empty() && sceneFile.empty()) {
        throw OptionError("render needs -o, the picture to write");
    }
    if (!sceneFile.empty() && sceneFile.extension() != ".json") {
        throw OptionError(sceneFile, "a scene file's name must end in .lamina.json");
    }
    const Input input = openInput(request, {request.output, sceneFile});
    if (!request.output.empty()) {
        savePicture(Renderer(request.engine).render(input.scene), request.output);
    }
    if (!sceneFile.empty()) {
        saveScene(input.scene, sceneFile);
    }
    printWarnings(input);
}

} // namespace lamina::cli
