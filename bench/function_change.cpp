// Prints the milliseconds that a change of transfer function adds to a frame, on the CPU and with
// OpenGL: lamina-function-change VOLUME FUNCTION

#include <lamina/lamina.hpp>

#include <algorithm>
#include <chrono>
#include <iostream>

namespace {

double medianChangeMs(lamina::Scene scene, lamina::Backend backend) {
    auto& classification = std::get<lamina::Medium>(scene.objects.at(0).content).classification;
    lamina::Renderer renderer({.backend = backend});
    scene.camera = renderer.fittedCamera(scene);
    renderer.render(scene);
    std::array<double, 11> times{};
    for (double& time : times) {
        std::get<lamina::TransferFunction>(classification.function).opacity.points.at(1).at -= 5;
        const auto start = std::chrono::steady_clock::now();
        renderer.render(scene);
        time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
                   .count();
    }
    std::ranges::sort(times);
    return times[times.size() / 2];
}

} // namespace

int main(int argc, char** argv) {
    try {
        const std::vector<std::string> arguments(argv, argv + argc);
        // In so small a picture, nearly all the time goes into what is rebuilt.
        const lamina::Scene scene = lamina::loadScene(
            {arguments.at(1)},
            {{"tf", arguments.at(2)}, {"resolution", "4,4"}, {"anti-aliasing", "none"}});
        std::cout.precision(3);
        std::cout << medianChangeMs(scene, lamina::Backend::Cpu) << ' '
                  << medianChangeMs(scene, lamina::Backend::Gl) << '\n';
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
