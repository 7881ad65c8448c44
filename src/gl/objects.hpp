#pragma once

#include <epoxy/gl.h>
#include <glm/glm.hpp>

#include <cstddef>
#include <span>
#include <string_view>
#include <utility>

// Owners of OpenGL objects. They live and die while their context is current.
namespace lamina::gl {

enum class Kind { Buffer, Framebuffer, Program, Query, Sampler, Texture, VertexArray };

class Name {
public:
    explicit Name(Kind kind);
    Name(Name&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
    Name& operator=(Name&& other) noexcept {
        std::swap(kind_, other.kind_);
        std::swap(name_, other.name_);
        return *this;
    }
    Name(const Name&) = delete;
    Name& operator=(const Name&) = delete;
    ~Name();

    operator GLuint() const { return name_; }

private:
    Kind kind_;
    GLuint name_ = 0;
};

/// A new buffer, bound to `target`.
Name makeBuffer(GLenum target, std::span<const std::byte> contents);

class TextureObject {
public:
    /// A new texture, bound to the active unit, that clamps and has one level.
    explicit TextureObject(GLenum target, GLint filter = GL_NEAREST);

    /// A texture to draw into.
    static TextureObject canvas(glm::ivec2 size, GLint format);
    /// A linear array for `texelFetch`, which is filled from the pieces in order.
    static TextureObject array(GLenum format, std::size_t texelBytes,
                               std::span<const std::span<const std::byte>> pieces);

    void bind() const { glBindTexture(target_, name_); }
    GLuint name() const { return name_; }

private:
    GLenum target_;
    Name name_{Kind::Texture};
    Name storage_{Kind::Buffer};
};

GLint integerLimit(GLenum name);

/// Throws BeyondDevice if OpenGL has reported an error since the last call.
void checkErrors(std::string_view doing);

struct Limits {
    int textureUnits;
    int imageSize;
    int volumeSize;
    int stackDepth;
    bool accelerated;
    /// Depth runs from 0 to 1 in clip space, which keeps the precision of floats.
    bool zeroToOneDepth;
};

} // namespace lamina::gl
