#include <lamina/renderer.hpp>

#include "base/parallel.hpp"
#include "cpu/cpu_device.hpp"
#include "gl/gl_device.hpp"
#include "prepare/camera_fit.hpp"
#include "prepare/texture_levels.hpp"
#include "render/pick.hpp"

#include <lamina/error.hpp>

namespace lamina {
namespace {

using prepare::Device;

/// Starting a driver and uploading a scan take about as long as this many frames on the CPU.
constexpr int framesWorthAGpu = 8;

/// No picture needs more, and rounding must not be able to keep peeling going.
constexpr int mostPeels = 256;

prepare::View viewOf(const Scene& scene, const prepare::Plan& plan) {
    return prepare::makeView(plan, prepare::fitCamera(scene, plan), scene.resolution);
}

void drawFrame(Device& device, const prepare::Frame& frame) {
    checkStop(frame.stop);
    device.drawOpaque(frame);
    for (const std::vector<prepare::Draw>& object : frame.plan.blended) {
        device.blend(frame, object);
    }
    for (int peels = 0; !frame.plan.translucent.empty() && peels < mostPeels && device.peel(frame);
         ++peels) {
        checkStop(frame.stop);
    }
    device.finish(frame);
}

Picture drawPicture(Device& device, const prepare::Plan& plan, const prepare::View& whole,
                    const std::stop_token& stop) {
    const auto width = static_cast<std::size_t>(whole.size.x);
    const Buffer<Rgba> pixels(width * static_cast<std::size_t>(whole.size.y));
    device.run([&] {
        for (int y = 0; y < whole.size.y; y += prepare::maxFrameSide) {
            for (int x = 0; x < whole.size.x; x += prepare::maxFrameSide) {
                prepare::View view = whole;
                view.size = glm::min(whole.size - glm::ivec2(x, y), prepare::maxFrameSide);
                for (std::size_t number = 0; number < plan.offsets.size(); ++number) {
                    view.center = whole.center - glm::dvec2(x, y) + plan.offsets[number];
                    drawFrame(device, {plan, view, number, &pixels[(y * width) + x], width, stop});
                }
            }
        }
    });
    return {whole.size, pixels.share()};
}

} // namespace

struct Renderer::State {
    RendererOptions options;
    prepare::Assets assets;
    std::unique_ptr<Device> cpu = cpu::makeDevice();
    std::unique_ptr<Device> gl;
    bool prefersGl = false;
    Device* last = nullptr;

    Device& openGl() {
        if (!gl) {
            gl = gl::makeDevice(options);
        }
        return *gl;
    }

    Picture draw(const Scene& scene, const std::stop_token& stop) {
        const bool slicing = scene.technique != Technique::Raycast;
        if (slicing && options.backend == Backend::Cpu) {
            throw Error("the slicing techniques need OpenGL, and the CPU back end was asked for");
        }
        const prepare::Plan plan = prepare::makePlan(scene, assets);
        const prepare::View view = viewOf(scene, plan);
        prepare::loadTextures(plan, view, stop);
        if (slicing || prefersGl) {
            try {
                return drawPicture(*(last = &openGl()), plan, view, stop);
            } catch (const gl::BeyondDevice&) {
                if (slicing || options.backend == Backend::Gl) {
                    throw;
                }
            }
        }
        return drawPicture(*(last = cpu.get()), plan, view, stop);
    }
};

Renderer::Renderer(const RendererOptions& options) : state_(std::make_unique<State>()) {
    state_->options = options;
    if (options.backend == Backend::Gl) {
        state_->openGl();
        state_->prefersGl = true;
    } else if (options.backend == Backend::Auto && options.expectedFrames >= framesWorthAGpu &&
               gl::mayHaveGpu()) {
        try {
            state_->prefersGl = state_->openGl().info().accelerated;
        } catch (const gl::BeyondDevice&) {
            state_->prefersGl = false;
        }
    }
    state_->last = state_->prefersGl ? state_->gl.get() : state_->cpu.get();
}

Renderer::Renderer(Renderer&& other) noexcept = default;
Renderer& Renderer::operator=(Renderer&& other) noexcept = default;
Renderer::~Renderer() = default;

Picture Renderer::render(const Scene& scene, const std::stop_token& stop) {
    Picture picture;
    withThreads(state_->options.threads, [&] { picture = state_->draw(scene, stop); });
    return picture;
}

Camera Renderer::fittedCamera(const Scene& scene) {
    Camera camera;
    withThreads(state_->options.threads, [&] {
        camera = prepare::fitCamera(scene, prepare::makePlan(scene, state_->assets));
    });
    return camera;
}

std::optional<Hit> Renderer::pick(const Scene& scene, glm::dvec2 pixel) {
    std::optional<Hit> hit;
    withThreads(state_->options.threads, [&] {
        const prepare::Plan plan = prepare::makePlan(scene, state_->assets);
        hit = render::pick(plan, viewOf(scene, plan), pixel);
    });
    return hit;
}

BackendInfo Renderer::info() const {
    return state_->last->info();
}

} // namespace lamina
