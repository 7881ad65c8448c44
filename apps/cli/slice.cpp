#include "input.hpp"
#include "output.hpp"

#include <glm/gtc/type_ptr.hpp>

#include <map>

namespace lamina::cli {
namespace {

glm::dvec3 normalOf(const std::string& plane) {
    const std::map<std::string, glm::dvec3> named{{"axial", axialPlane},
                                                  {"coronal", coronalPlane},
                                                  {"sagittal", sagittalPlane},
                                                  {"all", axialPlane}};
    if (named.contains(plane)) {
        return named.at(plane);
    }
    const glm::dvec3 normal = plane.contains(',')
                                  ? glm::make_vec3(parseNumbers("plane", plane, 3).data())
                                  : glm::dvec3(0);
    if (normal == glm::dvec3(0)) {
        throw OptionError("--plane: expected axial, coronal, sagittal, all, or a normal NX,NY,NZ "
                          "that is not zero");
    }
    return normal;
}

/// Fused volumes are in different units, so --window is for the first and --tf for the others.
void shareOutLooks(const Request& request, Scene& scene) {
    std::vector<Classification*> looks;
    for (Object& object : scene.objects) {
        if (auto* medium = std::get_if<Medium>(&object.content)) {
            looks.push_back(&medium->classification);
        }
    }
    for (std::size_t i = 1; i < looks.size(); ++i) {
        if (hasOption(request, "window")) {
            looks[i]->window.reset();
        }
        if (hasOption(request, "tf")) {
            looks[0]->function = "auto";
        }
    }
}

} // namespace

void runSlice(const Request& request, const std::string& plane, Slice slice) {
    if (request.output.empty()) {
        throw OptionError("slice needs -o, the picture to write");
    }
    if (plane == "all" && request.frames > 0) {
        throw OptionError("--sweep moves one plane, and does not go with --plane all");
    }
    checkOutputName(request);
    slice.normal = normalOf(plane);
    Input input = openInput(request, outputFiles(request), {.expectedPixels = 0});
    shareOutLooks(request, input.scene);
    // Air is black, and a lighter background would frame it.
    if (input.scene.background == Scene().background && !hasOption(request, "background-color")) {
        input.scene.background = glm::vec3(0);
    }
    if (plane == "all" && input.scene.resolution == Scene().resolution &&
        !hasOption(request, "resolution")) {
        input.scene.resolution = {1920, 640};
    }
    Renderer renderer = rendererFor(request);
    if (request.frames > 0) {
        writeAnimation(request, sweep(renderer, input.scene, slice, request.frames),
                       ProgressLine());
    } else {
        writeStill(request, (plane == "all" ? renderThreeSlices
                                            : renderSlice)(renderer, input.scene, slice, {}));
    }
    printWarnings(input.warnings);
}

} // namespace lamina::cli
