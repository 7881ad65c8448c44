#include "gl/objects.hpp"

#include "gl/context.hpp"

#include <format>

namespace lamina::gl {

Name::Name(Kind kind) : kind_(kind) {
    switch (kind) {
    case Kind::Buffer: glGenBuffers(1, &name_); break;
    case Kind::Framebuffer: glGenFramebuffers(1, &name_); break;
    case Kind::Program: name_ = glCreateProgram(); break;
    case Kind::Query: glGenQueries(1, &name_); break;
    case Kind::Sampler: glGenSamplers(1, &name_); break;
    case Kind::Texture: glGenTextures(1, &name_); break;
    case Kind::VertexArray: glGenVertexArrays(1, &name_); break;
    }
}

Name::~Name() {
    switch (kind_) {
    case Kind::Buffer: glDeleteBuffers(1, &name_); break;
    case Kind::Framebuffer: glDeleteFramebuffers(1, &name_); break;
    case Kind::Program: glDeleteProgram(name_); break;
    case Kind::Query: glDeleteQueries(1, &name_); break;
    case Kind::Sampler: glDeleteSamplers(1, &name_); break;
    case Kind::Texture: glDeleteTextures(1, &name_); break;
    case Kind::VertexArray: glDeleteVertexArrays(1, &name_); break;
    }
}

Name makeBuffer(GLenum target, std::span<const std::byte> contents) {
    Name buffer(Kind::Buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(contents.size()), contents.data(), GL_STATIC_DRAW);
    return buffer;
}

TextureObject::TextureObject(GLenum target, GLint filter) : target_(target) {
    bind();
    if (target != GL_TEXTURE_BUFFER) {
        glTexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
        glTexParameteri(target, GL_TEXTURE_MAG_FILTER, filter);
        for (const GLenum axis : {GL_TEXTURE_WRAP_S, GL_TEXTURE_WRAP_T, GL_TEXTURE_WRAP_R}) {
            glTexParameteri(target, axis, GL_CLAMP_TO_EDGE);
        }
    }
}

TextureObject TextureObject::canvas(glm::ivec2 size, GLint format) {
    TextureObject texture(GL_TEXTURE_2D);
    const GLenum layout = format == GL_DEPTH_COMPONENT32F ? GL_DEPTH_COMPONENT : GL_RGBA;
    glTexImage2D(GL_TEXTURE_2D, 0, format, size.x, size.y, 0, layout, GL_FLOAT, nullptr);
    return texture;
}

TextureObject TextureObject::array(GLenum format, std::size_t texelBytes,
                                   std::span<const std::span<const std::byte>> pieces) {
    GLsizeiptr size = 0;
    for (const auto piece : pieces) {
        size += std::ssize(piece);
    }
    if (std::cmp_greater(size / texelBytes, integerLimit(GL_MAX_TEXTURE_BUFFER_SIZE))) {
        throw BeyondDevice(
            "the scene is too large for this OpenGL driver's buffers; use --backend cpu");
    }
    TextureObject texture(GL_TEXTURE_BUFFER);
    glBindBuffer(GL_TEXTURE_BUFFER, texture.storage_);
    glBufferData(GL_TEXTURE_BUFFER, size, nullptr, GL_STATIC_DRAW);
    GLintptr offset = 0;
    for (const auto piece : pieces) {
        glBufferSubData(GL_TEXTURE_BUFFER, offset, std::ssize(piece), piece.data());
        offset += std::ssize(piece);
    }
    glTexBuffer(GL_TEXTURE_BUFFER, format, texture.storage_);
    return texture;
}

GLint integerLimit(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return value;
}

void checkErrors(std::string_view doing) {
    if (const GLenum error = glGetError(); error != GL_NO_ERROR) {
        const std::string cause = error == GL_OUT_OF_MEMORY
                                      ? "ran out of memory"
                                      : std::format("reported error {:#x}", error);
        throw BeyondDevice(std::format("OpenGL {} while {}; use --backend cpu", cause, doing));
    }
}

} // namespace lamina::gl
