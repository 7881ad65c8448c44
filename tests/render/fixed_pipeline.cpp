#include "render/fixed_pipeline.hpp"

#include <epoxy/egl.h>
#include <epoxy/gl.h>

#include <array>
#include <stdexcept>

namespace lamina::test {
namespace {

/// Makes a compatibility context current for good; the renderer must put it back after its own.
void requireCompatibilityContext() {
    static const bool ready = [] {
        EGLDisplay display =
            eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
        eglInitialize(display, nullptr, nullptr);
        eglBindAPI(EGL_OPENGL_API);
        return eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE,
                              eglCreateContext(display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT,
                                               nullptr)) == EGL_TRUE;
    }();
    if (!ready || eglGetCurrentContext() == EGL_NO_CONTEXT) {
        throw std::runtime_error("Mesa's compatibility context is missing");
    }
}

template <class Enum, std::size_t Count>
GLint glValue(Enum value, const std::array<GLint, Count>& table) {
    return table.at(static_cast<std::size_t>(value));
}

void setCombiner(const Combiner& combiner, bool alpha) {
    constexpr std::array<GLint, 8> operations{GL_REPLACE,    GL_MODULATE, GL_ADD,
                                              GL_ADD_SIGNED, GL_SUBTRACT, GL_INTERPOLATE,
                                              GL_DOT3_RGB,   GL_DOT3_RGBA};
    constexpr std::array<GLint, 4> sources{GL_TEXTURE, GL_PREVIOUS, GL_PRIMARY_COLOR, GL_CONSTANT};
    glTexEnvi(GL_TEXTURE_ENV, alpha ? GL_COMBINE_ALPHA : GL_COMBINE_RGB,
              glValue(combiner.operation, operations));
    glTexEnvi(GL_TEXTURE_ENV, alpha ? GL_ALPHA_SCALE : GL_RGB_SCALE, combiner.scale);
    for (GLenum i = 0; i < 3; ++i) {
        const Argument& argument = combiner.arguments.at(i);
        const GLint ofAlpha = argument.invert ? GL_ONE_MINUS_SRC_ALPHA : GL_SRC_ALPHA;
        const GLint ofColor = argument.invert ? GL_ONE_MINUS_SRC_COLOR : GL_SRC_COLOR;
        glTexEnvi(GL_TEXTURE_ENV, (alpha ? GL_SOURCE0_ALPHA : GL_SOURCE0_RGB) + i,
                  glValue(argument.source, sources));
        glTexEnvi(GL_TEXTURE_ENV, (alpha ? GL_OPERAND0_ALPHA : GL_OPERAND0_RGB) + i,
                  alpha || argument.alpha ? ofAlpha : ofColor);
    }
}

void upload(GLuint texture, const Picture& picture) {
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, picture.size.x, picture.size.y, 0, GL_RGBA,
                 GL_UNSIGNED_BYTE, picture.pixels.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
}

void setLayer(const Layer& layer, GLuint texture) {
    constexpr std::array<GLint, 5> modes{GL_REPLACE, GL_MODULATE, GL_ADD, GL_DECAL, GL_BLEND};
    glEnable(GL_TEXTURE_2D);
    upload(texture, layer.images[0].decode(0).picture);
    glTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, &layer.constant.r);
    const auto* both = std::get_if<Combiners>(&layer.combine);
    glTexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE,
              both != nullptr ? GL_COMBINE : glValue(std::get<LayerMode>(layer.combine), modes));
    if (both != nullptr) {
        setCombiner(both->rgb, false);
        setCombiner(both->alpha, true);
    }
}

} // namespace

Picture drawWithFixedPipeline(const Surface& surface, const Picture& backdrop) {
    constexpr std::array<GLint, 15> factors{GL_ZERO,
                                            GL_ONE,
                                            GL_SRC_COLOR,
                                            GL_ONE_MINUS_SRC_COLOR,
                                            GL_DST_COLOR,
                                            GL_ONE_MINUS_DST_COLOR,
                                            GL_SRC_ALPHA,
                                            GL_ONE_MINUS_SRC_ALPHA,
                                            GL_DST_ALPHA,
                                            GL_ONE_MINUS_DST_ALPHA,
                                            GL_CONSTANT_COLOR,
                                            GL_ONE_MINUS_CONSTANT_COLOR,
                                            GL_CONSTANT_ALPHA,
                                            GL_ONE_MINUS_CONSTANT_ALPHA,
                                            GL_SRC_ALPHA_SATURATE};
    requireCompatibilityContext();
    glPushAttrib(GL_ALL_ATTRIB_BITS);
    std::array<GLuint, 9> textures{};
    GLuint framebuffer = 0;
    glGenTextures(textures.size(), textures.data());
    glGenFramebuffers(1, &framebuffer);
    upload(textures.back(), backdrop);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, textures.back(), 0);
    glViewport(0, 0, backdrop.size.x, backdrop.size.y);
    for (GLenum unit = 0; unit < surface.layers.size(); ++unit) {
        glActiveTexture(GL_TEXTURE0 + unit);
        setLayer(surface.layers[unit], textures.at(unit));
    }
    glEnable(GL_BLEND);
    glBlendFunc(glValue(surface.blend->source, factors),
                glValue(surface.blend->destination, factors));
    glBlendColor(surface.blendColor.r, surface.blendColor.g, surface.blendColor.b,
                 surface.blendColor.a);
    glEnable(GL_ALPHA_TEST);
    glAlphaFunc(GL_GEQUAL, surface.alphaTest.value_or(0));
    glColor4fv(&surface.color->r);
    glBegin(GL_QUADS);
    for (const glm::vec2 corner :
         {glm::vec2(0, 0), glm::vec2(1, 0), glm::vec2(1, 1), glm::vec2(0, 1)}) {
        for (GLenum unit = 0; unit < surface.layers.size(); ++unit) {
            glMultiTexCoord2f(GL_TEXTURE0 + unit, corner.x, corner.y);
        }
        glVertex2f((2 * corner.x) - 1, (2 * corner.y) - 1);
    }
    glEnd();
    std::vector<Rgba> pixels(backdrop.pixels.size());
    glReadPixels(0, 0, backdrop.size.x, backdrop.size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    glPopAttrib();
    glDeleteFramebuffers(1, &framebuffer);
    glDeleteTextures(textures.size(), textures.data());
    if (glGetError() != GL_NO_ERROR) {
        throw std::runtime_error("the fixed pipeline reported an error");
    }
    return {backdrop.size, pixels};
}

} // namespace lamina::test
