#include "input.hpp"
#include "output.hpp"

#include <chrono>
#include <format>
#include <fstream>
#include <print>

namespace lamina::cli {
namespace {

/// `getrusage` would also count what the parent process had when it started this one.
long peakMegabytes() {
    std::ifstream status("/proc/self/status");
    std::string word;
    while (status >> word && word != "VmHWM:") {
    }
    long kilobytes = 0;
    status >> kilobytes;
    return kilobytes / 1024;
}

} // namespace

void runBench(const Request& request, int frames) {
    if (request.output == standardOutput) {
        throw OptionError("bench prints its figures on standard output, so -o needs a file");
    }
    checkOutputName(request);
    const auto start = std::chrono::steady_clock::now();
    const auto seconds = [&] {
        return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    };
    Input input = openInput(request, {request.output});
    const double loaded = seconds();

    RendererOptions engine = request.engine;
    engine.expectedFrames = frames + 1;
    Renderer renderer(engine);
    Scene& scene = input.scene;
    const Picture first = renderer.render(scene);
    const double shown = seconds();

    const glm::dvec3 axis = turntableAxis(scene);
    const Camera camera = renderer.fittedCamera(scene);
    const double turnStarted = seconds();
    for (int frame = 1; frame <= frames; ++frame) {
        scene.camera = orbited(camera, axis, 360.0 * frame / frames);
        renderer.render(scene);
    }
    const std::string frameMs =
        frames > 0 ? std::format("{:.3f}", 1000 * (seconds() - turnStarted) / frames) : "null";

    if (!request.output.empty()) {
        writeStill(request, first);
    }
    printWarnings(input.warnings);
    const char* backend = renderer.info().backend == Backend::Gl ? "gl" : "cpu";
    if (request.json) {
        std::print(
            R"({{"backend": "{}", "load_s": {:.4f}, "first_image_s": {:.4f}, "frame_ms": {}, "peak_mb": {}}})"
            "\n",
            backend, loaded, shown, frameMs, peakMegabytes());
    } else {
        std::print("back end       {} ({})\nloaded         {:.3f} s\nfirst picture  {:.3f} "
                   "s\n{}peak memory    {} MB\n",
                   backend, printable(renderer.info().renderer), loaded, shown,
                   frames > 0 ? std::format("each frame     {} ms\n", frameMs) : "",
                   peakMegabytes());
    }
}

} // namespace lamina::cli
