#include "base/text.hpp"
#include "scene/histogram.hpp"

#include <lamina/error.hpp>
#include <lamina/volume_look.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <array>
#include <cmath>

namespace lamina {
namespace {

using Colors = Curve<glm::dvec3>;
using Opacities = Curve<double>;

/// Moves the function's points so that `from` lands on `to`.
TransferFunction stretched(TransferFunction function, glm::dvec2 from, glm::dvec2 to) {
    const double scale = from.y > from.x ? (to.y - to.x) / (from.y - from.x) : 0;
    const auto move = [&](auto& curve) {
        for (auto& point : curve.points) {
            point.at = to.x + ((point.at - from.x) * scale);
        }
    };
    move(function.color);
    move(function.opacity);
    return function;
}

glm::dvec2 domainOf(const TransferFunction& function) {
    return {std::min(function.color.points.front().at, function.opacity.points.front().at),
            std::max(function.color.points.back().at, function.opacity.points.back().at)};
}

/// A span that is never empty, and that keeps its top.
glm::dvec2 span(double low, double high) {
    return {high > low ? low : high - std::max(1.0, std::abs(high)), high};
}

/// Opacities are stated for a head, which is some 400 mm from corner to corner.
double scaledUnit(const Volume& volume) {
    return glm::length(volume.indexBounds().size() * volume.spacing()) / 400;
}

/// Puts a function of Hounsfield units on a volume that may be in other units.
TransferFunction fromHounsfield(const Volume& volume, Colors color, Opacities opacity) {
    const TransferFunction function{
        std::move(color), std::move(opacity), {}, std::min(1.0, scaledUnit(volume))};
    const Histogram histogram(volume);
    if (const auto offset = histogram.hounsfieldOffset(); offset || histogram.quantile(0) < -50) {
        return stretched(function, {0, 1}, offset.value_or(0) + glm::dvec2(0, 1));
    }
    const double tissue = histogram.quantileAbove(histogram.foreground(), 0.4);
    return stretched(function, {-1000, 40}, span(histogram.quantile(0.02), tissue));
}

TransferFunction ctBone(const Volume& volume) {
    return fromHounsfield(volume,
                          {{{140, {0.62, 0.3, 0.2}},
                            {300, {0.88, 0.74, 0.58}},
                            {600, {0.97, 0.92, 0.8}},
                            {1400, {1, 1, 0.98}}}},
                          {{{140, 0}, {260, 0.25}, {450, 0.85}, {1400, 0.95}}});
}

TransferFunction ctSoftTissue(const Volume& volume) {
    return fromHounsfield(volume,
                          {{{-550, {0.85, 0.62, 0.5}},
                            {-100, {0.94, 0.76, 0.62}},
                            {40, {0.75, 0.3, 0.25}},
                            {400, {1, 0.96, 0.88}}}},
                          {{{-550, 0}, {-300, 0.75}, {400, 0.9}}});
}

TransferFunction ctVessels(const Volume& volume) {
    return fromHounsfield(volume,
                          {{{110, {0.5, 0.05, 0.04}},
                            {230, {0.88, 0.2, 0.14}},
                            {400, {0.95, 0.55, 0.35}},
                            {650, {1, 0.97, 0.9}}}},
                          {{{110, 0}, {200, 0.35}, {400, 0.75}, {650, 0.85}}});
}

TransferFunction ctLung(const Volume& volume) {
    TransferFunction function =
        fromHounsfield(volume,
                       {{{-940, {0.3, 0.5, 0.9}},
                         {-750, {0.5, 0.75, 0.95}},
                         {-560, {1, 0.6, 0.55}},
                         {-400, {1, 0.85, 0.75}}}},
                       {{{-940, 0}, {-860, 0.015}, {-700, 0.035}, {-540, 0.1}, {-400, 0}}});
    function.shading = {.ambient = 0.45, .diffuse = 0.65, .specular = 0.05};
    return function;
}

/// A function over 0..1, whose ends go to the object's threshold and to its brightest values.
/// -1 is then the dark surroundings.
TransferFunction fromThreshold(const Volume& volume, double threshold, Colors color,
                               Opacities opacity) {
    const Histogram histogram(volume);
    const glm::dvec2 all = histogram.quantile(1) > histogram.quantile(0)
                               ? glm::dvec2(histogram.quantile(0), histogram.quantile(1))
                               : volume.range();
    double bright = histogram.quantileAbove(threshold, 0.99);
    double dark =
        histogram.quantile(histogram.shareBetween(all.x - 1 - std::abs(all.x), threshold) / 2);
    if (!(dark < threshold && threshold < bright)) {
        // So few voxels differ from the rest that the sample has missed them.
        dark = span(all.x, all.y).x;
        bright = all.y;
        threshold = (dark + bright) / 2;
    }
    const auto place = [&](auto& curve) {
        for (auto& point : curve.points) {
            point.at =
                threshold + (point.at * (point.at < 0 ? threshold - dark : bright - threshold));
        }
    };
    place(color);
    place(opacity);
    return {std::move(color), std::move(opacity), {}, scaledUnit(volume)};
}

/// The outside of whatever is brighter than its surroundings.
TransferFunction outside(const Volume& volume, glm::dvec3 rim, glm::dvec3 body) {
    return fromThreshold(volume, Histogram(volume).foreground(),
                         {{{-0.4, rim}, {0.1, body}, {1, {1, 0.98, 0.92}}}},
                         {{{-0.4, 0}, {0, 0.6}, {1, 0.9}}});
}

TransferFunction mri(const Volume& volume) {
    return outside(volume, {0.74, 0.52, 0.42}, {0.94, 0.78, 0.66});
}

/// A piece from within the body has no outside, so its faces show as slices do.
TransferFunction block(const Volume& volume) {
    TransferFunction function = sliceFunction(volume, {});
    function.unitDistance = scaledUnit(volume);
    return function;
}

TransferFunction microCt(const Volume& volume) {
    return fromThreshold(
        volume, Histogram(volume).foreground(),
        {{{-0.2, {0.72, 0.58, 0.42}}, {0.2, {0.93, 0.86, 0.72}}, {1, {1, 0.99, 0.95}}}},
        {{{-0.2, 0}, {0.1, 0.8}, {1, 0.95}}});
}

TransferFunction microscopy(const Volume& volume) {
    TransferFunction function = fromThreshold(
        volume, Histogram(volume).foreground(),
        {{{-0.7, {0, 0.25, 0.2}}, {0, {0.15, 0.75, 0.35}}, {0.5, {0.6, 1, 0.5}}, {1, {1, 1, 0.9}}}},
        {{{-0.7, 0}, {0, 0.012}, {0.6, 0.04}, {1, 0.4}}});
    function.shading.enabled = false;
    return function;
}

TransferFunction labels(const Volume& volume) {
    TransferFunction function{.unitDistance = glm::length(volume.spacing()) / 2,
                              .shading = {.ambient = 0.4, .diffuse = 0.65, .specular = 0.1},
                              .interpolate = false};
    const auto last = static_cast<int>(std::clamp(volume.range().y, 1.0, 4095.0));
    for (int label = 1; label <= last; ++label) {
        // Steps of the golden ratio keep the hues of neighbouring ids apart.
        const glm::dvec3 phase = glm::fract(0.618034 * label + glm::dvec3(0, 2, 1) / 3.0);
        const glm::dvec3 hue = glm::clamp(glm::abs(6.0 * phase - 3.0) - 1.0, 0.0, 1.0);
        const glm::dvec3 color =
            glm::mix(glm::dvec3(1), hue, label % 2 == 0 ? 0.5 : 0.7) * (label % 3 == 0 ? 0.8 : 1);
        function.color.points.insert(function.color.points.end(),
                                     {{label - 0.5, color}, {label + 0.5, color}});
    }
    function.opacity.points = {{0.5, 0}, {0.5, 0.999}};
    return function;
}

/// Evenly spaced 0xRRGGBB colours over all values, whose opacity grows with the value.
TransferFunction colorTable(const Volume& volume, std::initializer_list<unsigned> colors) {
    TransferFunction function{.opacity = {{{0, 0}, {1, 1}}}, .shading = {.enabled = false}};
    for (const unsigned color : colors) {
        const double at = static_cast<double>(function.color.points.size()) /
                          static_cast<double>(colors.size() - 1);
        function.color.points.push_back(
            {at, glm::dvec3(color >> 16, (color >> 8) & 255, color & 255) / 255.0});
    }
    const glm::dvec3 spacing = volume.spacing();
    function.unitDistance = std::min({spacing.x, spacing.y, spacing.z});
    return stretched(function, {0, 1}, span(volume.range().x, volume.range().y));
}

template <unsigned... Colors> TransferFunction table(const Volume& volume) {
    return colorTable(volume, {Colors...});
}

constexpr auto grey = table<0x000000, 0xFFFFFF>;

bool isOneSlice(const Volume& volume) {
    return glm::any(glm::equal(volume->size, glm::ivec3(1)));
}

TransferFunction automatic(const Volume& volume) {
    const Histogram histogram(volume);
    if (isOneSlice(volume)) {
        return sliceFunction(volume, {});
    }
    if (holdsLabels(volume)) {
        return labels(volume);
    }
    if (const auto offset = histogram.hounsfieldOffset()) {
        return histogram.quantile(0.998) > 300 + *offset ? ctBone(volume) : ctSoftTissue(volume);
    }
    if (histogram.lacksSurroundings()) {
        return block(volume);
    }
    switch (volume->modality) {
    case Modality::Ct: return microCt(volume);
    case Modality::Pet:
    case Modality::Microscopy: return microscopy(volume);
    case Modality::Mr: return mri(volume);
    default: return outside(volume, {0.76, 0.6, 0.48}, {0.95, 0.86, 0.73});
    }
}

struct Recipe {
    Preset preset;
    TransferFunction (*make)(const Volume&);
};

constexpr std::array recipes{
    Recipe{{"auto", "one of the others, chosen from the modality and the histogram"}, automatic},
    Recipe{{"ct-bone", "bone in a CT"}, ctBone},
    Recipe{{"ct-soft-tissue", "skin, fat and muscle in a CT"}, ctSoftTissue},
    Recipe{{"ct-vessels", "vessels with contrast agent, and bone, in a CT"}, ctVessels},
    Recipe{{"ct-lung", "lungs and airways in a CT"}, ctLung},
    Recipe{{"mri", "the outside of whatever is brighter than its surroundings"}, mri},
    Recipe{{"micro-ct", "dense material, with a sharp edge"}, microCt},
    Recipe{{"microscopy", "fluorescence, glowing and half clear"}, microscopy},
    Recipe{{"labels", "a colour for each whole number, without blending; 0 is empty"}, labels},
    Recipe{{"grey", "the value as both brightness and opacity per voxel"}, grey},
    Recipe{{"hot", "as grey, through black, red, yellow and white"},
           table<0x000000, 0xFF0000, 0xFFFF00, 0xFFFFFF>},
    Recipe{{"viridis", "as grey, through purple, teal and yellow"},
           table<0x440154, 0x472D7B, 0x3B528B, 0x2C728E, 0x21918C, 0x28AE80, 0x5EC962, 0xADDC30,
                 0xFDE725>},
    Recipe{{"magma", "as grey, through black, purple, coral and cream"},
           table<0x000004, 0x1D1147, 0x51127C, 0x832681, 0xB73779, 0xE75263, 0xFC8961, 0xFEC488,
                 0xFCFDBF>},
    Recipe{{"cool-warm", "as grey, through blue, grey and red"},
           table<0x3B4CC0, 0x8DB0FE, 0xDDDDDD, 0xF49A7B, 0xB40426>},
    Recipe{{"rainbow", "as grey, through blue, cyan, green, yellow and red"},
           table<0x0000FF, 0x00FFFF, 0x00FF00, 0xFFFF00, 0xFF0000>},
};

TransferFunction unwindowed(const Volume& volume, const Classification& classification) {
    if (const auto* own = std::get_if<TransferFunction>(&classification.function)) {
        if (own->color.points.empty() || own->opacity.points.empty() || !(own->unitDistance > 0)) {
            throw Error("a transfer function needs colours, opacities and a unit distance above 0");
        }
        TransferFunction function = *own;
        function.fitsData = false;
        return own->fitsData ? stretched(function, domainOf(function),
                                         span(volume.range().x, volume.range().y))
                             : function;
    }
    const auto& name = std::get<std::string>(classification.function);
    const auto* recipe =
        std::ranges::find(recipes, name, [](const Recipe& r) { return r.preset.name; });
    if (recipe == recipes.end()) {
        throw Error("there is no preset " + excerpt(name));
    }
    return recipe->make(volume);
}

} // namespace

std::span<const Preset> presets() {
    static const auto all = [] {
        std::array<Preset, recipes.size()> result{};
        std::ranges::transform(recipes, result.begin(), &Recipe::preset);
        return result;
    }();
    return all;
}

TransferFunction transferFunction(const Volume& volume, const Classification& classification) {
    const TransferFunction function = unwindowed(volume, classification);
    return classification.window ? stretched(function, domainOf(function), *classification.window)
                                 : function;
}

TransferFunction sliceFunction(const Volume& volume, const Classification& classification) {
    if (!classification.isAuto()) {
        return transferFunction(volume, classification);
    }
    if (!classification.window && holdsLabels(volume)) {
        return labels(volume);
    }
    const Histogram histogram(volume);
    const auto bright = [&, floor = histogram.foreground()](double share) {
        return histogram.quantileAbove(floor, share);
    };
    const double dark = histogram.quantile(0.005);
    // Markers and metal may be white, but must not leave the body black.
    glm::dvec2 window(dark, std::min(bright(0.995), dark + (2.5 * (bright(0.9) - dark))));
    if (const auto offset = histogram.hounsfieldOffset()) {
        window = *offset + glm::dvec2(-500, 1300);
    } else if (!(window.y > window.x)) {
        window = span(volume.range().x, volume.range().y);
    }
    window = classification.window.value_or(window);
    return {.color = {{{window.x, glm::dvec3(0)}, {window.y, glm::dvec3(1)}}},
            .opacity = {{{window.x, 1}}},
            .shading = {.enabled = false}};
}

} // namespace lamina
