#include <lamina/lamina.hpp>

int main(int /*argc*/, char** argv) {
    const lamina::Scene scene = lamina::loadScene(
        {argv[1]}, {{"resolution", "64,64"}, {"mode", "mip"}, {"window", "0,255"}});
    lamina::savePicture(lamina::Renderer().render(scene), argv[2]);
}
