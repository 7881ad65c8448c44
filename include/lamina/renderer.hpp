#pragma once

#include <lamina/scene.hpp>

#include <memory>
#include <optional>
#include <stop_token>
#include <string>

namespace lamina {

enum class Backend {
    /// OpenGL for many frames on a real GPU that can hold the scene; else the CPU.
    Auto,
    Cpu,
    Gl,
};

struct RendererOptions {
    Backend backend = Backend::Auto;
    /// 0 uses all cores. The pixels do not depend on it.
    int threads = 0;
    /// How many pictures will be drawn. A GPU's start-up only pays over several.
    int expectedFrames = 1;
    /// Uses no more OpenGL texture units, and no longer texture sides, than these.
    /// 0 is the driver's own limit.
    int maxTextureUnits = 0;
    int maxTextureSize = 0;
};

struct BackendInfo {
    /// Cpu or Gl.
    Backend backend = Backend::Cpu;
    /// The instruction set, or the driver's name for the GPU.
    std::string renderer = {};
    bool accelerated = false;
    /// 0 where there is no limit.
    int textureUnits = 0;
    int maxImageSize = 0;
    int maxVolumeSize = 0;
};

/// What is seen at a pixel.
struct Hit {
    /// An index into `Scene::objects`.
    std::size_t object = 0;
    glm::dvec3 position{0};
    /// For a surface, an index into its mesh's triangles or points.
    std::optional<std::size_t> primitive = {};
};

/// Draws scenes. It keeps what it derived from the assets of the last scene, so that later frames
/// are quick. One thread at a time may use it.
class Renderer {
public:
    /// Throws Error if Backend::Gl is asked for and OpenGL 3.3 is not to be had.
    explicit Renderer(const RendererOptions& options = {});
    Renderer(Renderer&& other) noexcept;
    Renderer& operator=(Renderer&& other) noexcept;
    Renderer(const Renderer&) = delete;
    Renderer& operator=(const Renderer&) = delete;
    ~Renderer();

    /// Throws Error if the scene cannot be drawn, and Cancelled when `stop` asks.
    Picture render(const Scene& scene, const std::stop_token& stop = {});

    /// The scene's camera with every field set, and azimuth, elevation and zoom applied.
    Camera fittedCamera(const Scene& scene);

    /// The nearest surface at `pixel`, or the place where a volume has stopped half of the light.
    /// (0.5, 0.5) is the centre of the top left pixel.
    std::optional<Hit> pick(const Scene& scene, glm::dvec2 pixel);

    /// The back end that drew the last picture, or that will draw the first.
    BackendInfo info() const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace lamina
