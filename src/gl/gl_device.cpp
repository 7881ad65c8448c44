#include "gl/gl_device.hpp"

#include "gl/surface_pass.hpp"
#include "gl/volume_pass.hpp"

#include <glsl.hpp>

namespace lamina::gl {
namespace {

using prepare::Frame;

/// The pictures that a frame is drawn through.
enum class Canvas {
    Back,
    BackCopy,
    OpaqueDepth,
    Layer,
    LayerDepth0,
    LayerDepth1,
    Front,
    Sum0,
    Sum1,
    Picture
};

std::string rendererName() {
    return reinterpret_cast<const char*>(glGetString(GL_RENDERER));
}

Limits queryLimits(const RendererOptions& options) {
    const auto limit = [](GLenum name, int wanted) {
        return wanted > 0 ? std::min(wanted, integerLimit(name)) : integerLimit(name);
    };
    const std::string name = rendererName();
    const auto named = [&](const char* part) { return name.contains(part); };
    return {.textureUnits = limit(GL_MAX_TEXTURE_IMAGE_UNITS, options.maxTextureUnits),
            .imageSize = limit(GL_MAX_TEXTURE_SIZE, options.maxTextureSize),
            .volumeSize = limit(GL_MAX_3D_TEXTURE_SIZE, options.maxTextureSize),
            .stackDepth = limit(GL_MAX_ARRAY_TEXTURE_LAYERS, options.maxTextureSize),
            .accelerated = !named("llvmpipe") && !named("softpipe") && !named("SwiftShader") &&
                           !named("Basic Render"),
            .zeroToOneDepth = epoxy_has_gl_extension("GL_ARB_clip_control")};
}

/// All that lives in the context.
class Painter {
public:
    explicit Painter(const Limits& limits) : resources(limits) {
        if (limits.zeroToOneDepth) {
            glClipControl(GL_LOWER_LEFT, GL_ZERO_TO_ONE);
        }
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    }

    void drawOpaque(const Frame& frame) {
        // Eight bits are the picture's own, but are too few to blend on.
        const GLint backFormat = frame.plan.blended.empty() ? GL_RGBA8 : GL_RGBA16;
        if (size_ != frame.view.size || backFormat_ != backFormat) {
            canvases_.clear();
        }
        size_ = frame.view.size;
        backFormat_ = backFormat;
        peels_ = 0;
        hasFront_ = false;
        glViewport(0, 0, size_.x, size_.y);
        drawInto(Canvas::Back, Canvas::OpaqueDepth);
        clear(frame.plan.background, 0);
        drawSurfaces(frame, frame.plan.opaque, {}, resources);
    }

    void blend(const Frame& frame, std::span<const prepare::Draw> draws) {
        drawInto(Canvas::BackCopy);
        glDisable(GL_BLEND);
        copy(Canvas::Back);
        drawInto(Canvas::Back, Canvas::LayerDepth0);
        clear({}, 0);
        drawSurfaces(frame, draws, {&canvas(Canvas::OpaqueDepth), &canvas(Canvas::BackCopy)},
                     resources);
    }

    bool peel(const Frame& frame) {
        const Canvas previous = layerDepth(peels_);
        const Canvas next = layerDepth(peels_ + 1);
        if (peels_++ == 0) {
            drawBehindFront();
            drawInto(Canvas::Layer, previous);
            clear({}, 1);
        }
        drawInto(Canvas::Layer, next);
        clear(glm::vec4(0), 0);
        glBeginQuery(GL_ANY_SAMPLES_PASSED, query_);
        try {
            drawSurfaces(frame, frame.plan.translucent,
                         {.opaqueDepth = &canvas(Canvas::OpaqueDepth),
                          .peeledTo = &canvas(previous),
                          .front = &canvas(Canvas::Front)},
                         resources);
        } catch (...) {
            glEndQuery(GL_ANY_SAMPLES_PASSED);
            throw;
        }
        glEndQuery(GL_ANY_SAMPLES_PASSED);
        addVolumes(frame, &canvas(previous), &canvas(next));
        drawBehindFront();
        copy(Canvas::Layer);
        GLuint covered = 0;
        glGetQueryObjectuiv(query_, GL_QUERY_RESULT, &covered);
        return covered != 0;
    }

    void finish(const Frame& frame) {
        addVolumes(frame, peels_ > 0 ? &canvas(layerDepth(peels_)) : nullptr, nullptr);
        const bool last = frame.number + 1 == frame.plan.offsets.size();
        if (!last || frame.number > 0 || hasFront_ || backFormat_ != GL_RGBA8) {
            resolve(frame, last);
        }
        if (last) {
            glPixelStorei(GL_PACK_ROW_LENGTH, static_cast<GLint>(frame.pictureWidth));
            glReadPixels(0, 0, size_.x, size_.y, GL_RGBA, GL_UNSIGNED_BYTE, frame.picture);
        }
        checkErrors("drawing");
    }

    Resources resources;

private:
    static Canvas layerDepth(int peel) {
        return peel % 2 == 0 ? Canvas::LayerDepth0 : Canvas::LayerDepth1;
    }
    static Canvas sum(std::size_t frame) { return frame % 2 == 0 ? Canvas::Sum0 : Canvas::Sum1; }

    GLint formatOf(Canvas which) const {
        switch (which) {
        case Canvas::Back:
        case Canvas::BackCopy: return backFormat_;
        case Canvas::OpaqueDepth:
        case Canvas::LayerDepth0:
        case Canvas::LayerDepth1: return GL_DEPTH_COMPONENT32F;
        case Canvas::Picture: return GL_RGBA8;
        default: return GL_RGBA32F;
        }
    }

    const TextureObject& canvas(Canvas which) {
        if (!canvases_.contains(which)) {
            canvases_.emplace(which, TextureObject::canvas(size_, formatOf(which)));
        }
        return canvases_.at(which);
    }

    void drawInto(Canvas color, std::optional<Canvas> depth = {}) {
        glFramebufferTexture(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, canvas(color).name(), 0);
        glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth ? canvas(*depth).name() : 0,
                             0);
    }

    static void clear(std::optional<glm::vec4> color, float closeness) {
        if (color) {
            glClearBufferfv(GL_COLOR, 0, &color->r);
        }
        glClearBufferfv(GL_DEPTH, 0, &closeness);
    }

    void copy(Canvas source) {
        Shader shader(resources.limits);
        shader.texture("sampler2D", "source", canvas(source));
        shader.add(glsl::copy_fragment);
        resources.drawEverywhere(shader, size_);
    }

    /// What is drawn next goes behind what `Front` has so far.
    void drawBehindFront() {
        drawInto(Canvas::Front);
        if (!std::exchange(hasFront_, true)) {
            clear(glm::vec4(0), 0);
        }
        glEnable(GL_BLEND);
        glBlendFunc(GL_ONE_MINUS_DST_ALPHA, GL_ONE);
    }

    void addVolumes(const Frame& frame, const TextureObject* from, const TextureObject* to) {
        if (!frame.plan.volumes.empty()) {
            drawBehindFront();
            drawVolumes(
                frame,
                {from, to, frame.plan.opaque.empty() ? nullptr : &canvas(Canvas::OpaqueDepth)},
                canvas(Canvas::Front), resources);
        }
    }

    void resolve(const Frame& frame, bool last) {
        Shader shader(resources.limits);
        shader.texture("sampler2D", "back", canvas(Canvas::Back));
        shader.define("HAS_FRONT", hasFront_ ? 1 : 0);
        if (hasFront_) {
            shader.texture("sampler2D", "front", canvas(Canvas::Front));
        }
        shader.define("HAS_SUM", frame.number > 0 ? 1 : 0);
        if (frame.number > 0) {
            shader.texture("sampler2D", "sum", canvas(sum(frame.number - 1)));
        }
        shader.define("IS_LAST", last ? 1 : 0);
        shader.uniform("frameWeight", 1.0F / static_cast<float>(frame.plan.offsets.size()));
        shader.uniform("backgroundAlpha", frame.plan.background.a);
        shader.add(glsl::resolve_fragment);
        drawInto(last ? Canvas::Picture : sum(frame.number));
        glDisable(GL_BLEND);
        resources.drawEverywhere(shader, size_);
    }

    Name framebuffer_{Kind::Framebuffer};
    Name query_{Kind::Query};
    std::map<Canvas, TextureObject> canvases_;
    glm::ivec2 size_{0};
    GLint backFormat_ = 0;
    int peels_ = 0;
    bool hasFront_ = false;
};

class GlDevice final : public prepare::Device {
public:
    explicit GlDevice(const RendererOptions& options) {
        context_.use([&] {
            const Limits limits = queryLimits(options);
            info_ = {Backend::Gl,         rendererName(),   limits.accelerated,
                     limits.textureUnits, limits.imageSize, limits.volumeSize};
            painter_ = std::make_unique<Painter>(limits);
        });
    }
    GlDevice(const GlDevice&) = delete;
    GlDevice& operator=(const GlDevice&) = delete;

    ~GlDevice() override {
        try {
            context_.use([&] { painter_.reset(); });
        } catch (const Error&) { // NOLINT(bugprone-empty-catch)
            // A lost context has taken its objects with it.
        }
    }

    BackendInfo info() const override { return info_; }

    void run(const std::function<void()>& work) override {
        context_.use([&] {
            painter_->resources.dropDead();
            work();
        });
    }

    void drawOpaque(const Frame& frame) override { painter_->drawOpaque(frame); }
    void blend(const Frame& frame, std::span<const prepare::Draw> draws) override {
        painter_->blend(frame, draws);
    }
    bool peel(const Frame& frame) override { return painter_->peel(frame); }
    void finish(const Frame& frame) override { painter_->finish(frame); }

private:
    Context context_;
    BackendInfo info_;
    std::unique_ptr<Painter> painter_;
};

} // namespace

std::unique_ptr<prepare::Device> makeDevice(const RendererOptions& options) {
    return std::make_unique<GlDevice>(options);
}

} // namespace lamina::gl
