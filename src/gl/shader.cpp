#include "gl/shader.hpp"

#include "gl/context.hpp"

#include <glsl.hpp>

#include <array>
#include <format>

namespace lamina::gl {
namespace {

void attach(GLuint program, GLenum stage, const std::string& source) {
    const GLuint shader = glCreateShader(stage);
    const char* text = source.c_str();
    glShaderSource(shader, 1, &text, nullptr);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glDeleteShader(shader);
    GLint compiled = 0;
    glGetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (compiled == 0) {
        std::array<char, 400> log{};
        glGetShaderInfoLog(shader, log.size(), nullptr, log.data());
        throw BeyondDevice(std::format("the OpenGL driver refused a shader: {}", log.data()));
    }
}

} // namespace

GLuint Programs::find(const std::string& vertex, const std::string& geometry,
                      const std::string& fragment) {
    std::string key = vertex + geometry + fragment;
    if (const auto known = linked_.find(key); known != linked_.end()) {
        return known->second;
    }
    Name program(Kind::Program);
    attach(program, GL_VERTEX_SHADER, vertex);
    if (!geometry.empty()) {
        attach(program, GL_GEOMETRY_SHADER, geometry);
    }
    attach(program, GL_FRAGMENT_SHADER, fragment);
    glLinkProgram(program);
    GLint linked = 0;
    glGetProgramiv(program, GL_LINK_STATUS, &linked);
    if (linked == 0) {
        std::array<char, 400> log{};
        glGetProgramInfoLog(program, log.size(), nullptr, log.data());
        throw BeyondDevice(std::format("the OpenGL driver refused a program: {}", log.data()));
    }
    return linked_.emplace(std::move(key), std::move(program)).first->second;
}

std::string Shader::declare(std::string_view type, const std::string& name,
                            std::function<void(GLint)> set) {
    declarations_ += std::format("uniform {} {};\n", type, name);
    inputs_.emplace_back(name, std::move(set));
    return name;
}

std::string Shader::uniform(const std::string& name, int value) {
    return declare("int", name, [=](GLint at) { glUniform1i(at, value); });
}

std::string Shader::uniform(const std::string& name, float value) {
    return declare("float", name, [=](GLint at) { glUniform1f(at, value); });
}

std::string Shader::uniform(const std::string& name, const glm::vec2& value) {
    return declare("vec2", name, [=](GLint at) { glUniform2fv(at, 1, &value.x); });
}

std::string Shader::uniform(const std::string& name, const glm::vec3& value) {
    return declare("vec3", name, [=](GLint at) { glUniform3fv(at, 1, &value.x); });
}

std::string Shader::uniform(const std::string& name, const glm::vec4& value) {
    return declare("vec4", name, [=](GLint at) { glUniform4fv(at, 1, &value.x); });
}

std::string Shader::uniform(const std::string& name, const glm::mat3& value) {
    return declare("mat3", name,
                   [=](GLint at) { glUniformMatrix3fv(at, 1, GL_FALSE, &value[0].x); });
}

std::string Shader::uniform(const std::string& name, const glm::mat4x3& value) {
    return declare("mat4x3", name,
                   [=](GLint at) { glUniformMatrix4x3fv(at, 1, GL_FALSE, &value[0].x); });
}

std::string Shader::uniform(const std::string& name, const glm::mat4& value) {
    return declare("mat4", name,
                   [=](GLint at) { glUniformMatrix4fv(at, 1, GL_FALSE, &value[0].x); });
}

std::string Shader::texture(std::string_view type, const std::string& name,
                            const TextureObject& texture, GLuint sampler) {
    if (unitsLeft_-- == 0) {
        throw BeyondDevice("the scene has more volumes than this OpenGL driver has texture units "
                           "for; use --backend cpu");
    }
    return declare(type, name, [&texture, sampler, unit = nextUnit_++](GLint at) {
        glActiveTexture(GL_TEXTURE0 + unit);
        texture.bind();
        glBindSampler(unit, sampler);
        glUniform1i(at, unit);
    });
}

void Shader::define(std::string_view name, int value) {
    declarations_ += std::format("#define {} {}\n", name, value);
}

void Shader::add(std::string_view code, std::string_view suffix) {
    constexpr std::string_view marker = "_N";
    for (auto at = code.find(marker); !suffix.empty() && at != std::string_view::npos;
         at = code.find(marker)) {
        fragment_.append(code.substr(0, at)).append(suffix);
        code.remove_prefix(at + marker.size());
    }
    fragment_.append(code).append("\n");
}

void Shader::use(Programs& programs, std::string_view vertex, std::string_view geometry) const {
    const std::string start =
        std::format("#version 330 core\n{}{}{}{}{}{}{}", declarations_, glsl::prelude, glsl::color,
                    glsl::combine, glsl::surface, glsl::ray, glsl::volume);
    const GLuint program =
        programs.find(start + std::string(vertex),
                      geometry.empty() ? "" : start + std::string(geometry), start + fragment_);
    glUseProgram(program);
    for (const auto& [name, set] : inputs_) {
        set(glGetUniformLocation(program, name.c_str()));
    }
}

} // namespace lamina::gl
