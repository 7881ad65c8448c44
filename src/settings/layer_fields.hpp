#pragma once

#include "settings/field.hpp"

namespace lamina::settings {

template <>
inline constexpr std::string_view namesOf<LayerMode> = "replace modulate add decal blend";

template <> struct Codec<Layer> {
    static Json schema();
    static Layer read(const Json& json, const Context& context);
    static Json write(const Layer& layer, const Context& context);
};

} // namespace lamina::settings
