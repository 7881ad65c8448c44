#pragma once

#include "io/file.hpp"

#include <glm/vec4.hpp>

#include <functional>
#include <string>

namespace lamina::io {

struct VrmlNode;

/// A field's value. Its syntax alone decides which member holds it.
struct VrmlField {
    /// Numbers, TRUE or FALSE, as written. They are parsed when they are needed.
    std::string_view text;
    std::vector<std::string> strings;
    std::vector<const VrmlNode*> nodes;
};

/// The getters give their fallback, or nothing, for a field that is not there.
struct VrmlNode {
    const File* file = nullptr;
    /// Where it stands in the file's text.
    std::string_view type;
    /// From DEF.
    std::string_view name = {};
    std::vector<std::pair<std::string_view, const VrmlField*>> fields = {};

    const VrmlField& operator[](std::string_view field) const;
    const VrmlNode* child(std::string_view field) const;
    bool flag(std::string_view field, bool fallback) const;
    double number(std::string_view field, double fallback) const;
    /// Takes the first `count` components from the field.
    glm::dvec4 vector(std::string_view field, int count, glm::dvec4 fallback) const;

    /// Hands a long list to `take` in pieces of whole groups of `width` numbers, with an estimate
    /// of how many times as many will follow.
    void groups(std::string_view field, std::size_t width,
                const std::function<void(std::span<const double>, double)>& take) const;
    /// Each is a whole number from -1 up.
    std::vector<std::int32_t> indices(std::string_view field) const;

    /// Throws an Error that names the file, the line and the node.
    [[noreturn]] void fail(std::string_view cause, const char* at = nullptr) const;
};

} // namespace lamina::io
