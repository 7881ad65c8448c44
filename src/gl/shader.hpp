#pragma once

#include "gl/objects.hpp"

#include <functional>
#include <string>
#include <unordered_map>
#include <vector>

namespace lamina::gl {

/// Linked programs, by their source text.
class Programs {
public:
    /// The geometry shader may be empty.
    GLuint find(const std::string& vertex, const std::string& geometry,
                const std::string& fragment);

private:
    std::unordered_map<std::string, Name> linked_;
};

/// A program that is put together for one draw. Each input is declared and given its value in one
/// call, so that source and values cannot drift apart.
class Shader {
public:
    explicit Shader(const Limits& limits) : unitsLeft_(limits.textureUnits) {}

    /// Each returns `name`, for use in the source.
    std::string uniform(const std::string& name, int value);
    std::string uniform(const std::string& name, float value);
    std::string uniform(const std::string& name, const glm::vec2& value);
    std::string uniform(const std::string& name, const glm::vec3& value);
    std::string uniform(const std::string& name, const glm::vec4& value);
    std::string uniform(const std::string& name, const glm::mat3& value);
    std::string uniform(const std::string& name, const glm::mat4x3& value);
    std::string uniform(const std::string& name, const glm::mat4& value);
    /// Throws BeyondDevice when the units are used up. Sampler 0 is the texture's own.
    std::string texture(std::string_view type, const std::string& name,
                        const TextureObject& texture, GLuint sampler = 0);
    /// A value for the preprocessor, in all stages.
    void define(std::string_view name, int value);

    int unitsLeft() const { return unitsLeft_; }

    /// Adds to the fragment shader. Each "_N" in `code` becomes `suffix`, if that is given.
    void add(std::string_view code, std::string_view suffix = {});

    /// Makes it the current program, with all its inputs.
    void use(Programs& programs, std::string_view vertex, std::string_view geometry = {}) const;

private:
    std::string declare(std::string_view type, const std::string& name,
                        std::function<void(GLint)> set);

    std::string declarations_;
    std::string fragment_;
    std::vector<std::pair<std::string, std::function<void(GLint)>>> inputs_;
    int unitsLeft_;
    int nextUnit_ = 0;
};

} // namespace lamina::gl
