#include "settings/fields.hpp"
#include "settings/layer_fields.hpp"

namespace lamina::settings {

template <> constexpr std::string_view namesOf<Lighting> = "auto on off";
template <>
constexpr std::string_view namesOf<BlendFactor> =
    "zero one src_color one_minus_src_color dst_color one_minus_dst_color src_alpha "
    "one_minus_src_alpha "
    "dst_alpha one_minus_dst_alpha constant_color one_minus_constant_color constant_alpha "
    "one_minus_constant_alpha src_alpha_saturate";

template <> struct Codec<Blend> {
    using Factors = Codec<std::vector<BlendFactor>>;
    static Json schema() { return listOf(Codec<BlendFactor>::schema(), 2, 2); }
    static Blend read(const Json& json, const Context& context) {
        const auto factors = Factors::read(json, context);
        return {factors[0], factors[1]};
    }
    static Json write(const Blend& blend, const Context& context) {
        return Factors::write({blend.source, blend.destination}, context);
    }
};

namespace {

constexpr std::size_t mostLayers = 64;

/// The layer that `IMAGE[:MODE]` means.
Json shorthandLayer(const std::string& text) {
    const auto colon = text.rfind(':');
    std::error_code ignored;
    if (colon == std::string::npos || text.find_first_of("./", colon) != std::string::npos ||
        std::filesystem::exists(text, ignored)) {
        return {{"image", text}};
    }
    const Json mode = text.substr(colon + 1);
    validate(mode, Codec<LayerMode>::schema(), "the mode");
    return {{"image", text.substr(0, colon)}, {"mode", mode}};
}

void addShorthandLayers(Surface& surface, const Json& texts, const Context& context) {
    if (surface.layers.empty()) {
        surface.layers.emplace_back();
    }
    for (const Json& text : texts) {
        const Json json = shorthandLayer(text);
        Layer layer = Codec<Layer>::read(json, context);
        // Multiplied by a clear image, the surface would vanish.
        if (!json.contains("mode") && !std::ranges::all_of(layer.images, &Image::opaque)) {
            layer.combine = LayerMode::Decal;
        }
        // An object without atlases has no image of a numbered set.
        if (!layer.images.empty()) {
            surface.layers.push_back(std::move(layer));
        }
    }
}

Field<Surface> layerOption() {
    Field<Surface> field(
        "layer",
        "Lay an image over the surface. MODE is replace, modulate, add, decal or blend; by default "
        "decal for "
        "an image with clear parts, and else modulate. {n} in the name is the atlas's number",
        listOf(Codec<std::string>::schema(), 0, mostLayers - 1), addShorthandLayers, {});
    field.inFile = false;
    field.check = [](const Json& texts) { std::ranges::for_each(texts, shorthandLayer); };
    return std::move(field).option("IMAGE[:MODE]", Option::Form::Repeated);
}

} // namespace

const Fields<Surface>& surfaceFields() {
    using F = Field<Surface>;
    static const Fields<Surface> fields{
        F("layers", &Surface::layers,
          "The layers from the bottom up. Without any, each face shows its own texture")
            .atMost(mostLayers),
        layerOption(),
        F("color", &Surface::color, "Red, green, blue and alpha, in place of the file's colours")
            .between(0, 1),
        F("opacity", &Surface::opacity, "Multiplies the surface's opacity")
            .between(0, 1)
            .option("A"),
        F("lighting", &Surface::lighting, "auto, the default, leaves photos unlit")
            .option("auto|on|off"),
        F("no_textures", &Surface::bare, "Show the bare shape").option(),
        F("wireframe", &Surface::wireframe, "Draw the edges of the triangles").option(),
        F("blend", &Surface::blend,
          "The source and destination factors with which the surface is combined with the frame"),
        F("blend_color", &Surface::blendColor, "What the constant factors read").between(0, 1),
        F("alpha_test", &Surface::alphaTest,
          "Points with less alpha are holes. Without blend, the others are solid")
            .between(0, 1),
    };
    return fields;
}

} // namespace lamina::settings
