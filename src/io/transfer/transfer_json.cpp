#include "io/transfer/transfer_json.hpp"

#include "base/text.hpp"
#include "io/transfer/color_spaces.hpp"

#include <lamina/error.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::io {
namespace {

using Json = nlohmann::ordered_json;

/// A point of one of VTK's curves, with the shape of the piece that follows it.
struct Node {
    double at;
    glm::dvec3 value;
    double midpoint = 0.5;
    double sharpness = 0;
};

/// How far the value has moved at `share` of the way. It is halfway at the midpoint, and sharpness
/// turns a straight line into a step.
double eased(const Node& node, double share) {
    const double midpoint = std::clamp(node.midpoint, 1e-5, 1 - 1e-5);
    double s = share < midpoint ? share / midpoint / 2 : 1 - ((1 - share) / (1 - midpoint) / 2);
    if (node.sharpness < 0.01) {
        return s;
    }
    const double steepened = std::pow(1 - std::abs((2 * s) - 1), 1 + (10 * node.sharpness)) / 2;
    s = s < 0.5 ? steepened : 1 - steepened;
    return std::clamp(
        (s * s * (3 - (2 * s))) + ((1 - node.sharpness) * s * (1 - s) * (1 - (2 * s))), 0.0, 1.0);
}

template <class T>
Curve<T> curveThrough(std::vector<Node> nodes, ColorSpace space = ColorSpace::Rgb) {
    constexpr int stepsPerHalf = 24;
    std::ranges::stable_sort(nodes, {}, &Node::at);
    Curve<T> curve;
    const auto add = [&](double at, glm::dvec3 value) {
        if constexpr (std::is_class_v<T>) {
            curve.points.push_back({at, glm::clamp(value, 0.0, 1.0)});
        } else {
            curve.points.push_back({at, std::clamp(value.x, 0.0, 1.0)});
        }
    };
    for (auto node = nodes.begin(); node != nodes.end(); ++node) {
        add(node->at, node->value);
        const auto next = std::next(node);
        if (next == nodes.end() ||
            (space == ColorSpace::Rgb && node->midpoint == 0.5 && node->sharpness == 0)) {
            continue;
        }
        const double midpoint = std::clamp(node->midpoint, 0.0, 1.0);
        if (node->sharpness > 0.99) {
            add(glm::mix(node->at, next->at, midpoint), node->value);
            add(glm::mix(node->at, next->at, midpoint), next->value);
            continue;
        }
        for (int step = 1 - stepsPerHalf; step < stepsPerHalf; ++step) {
            const double share =
                midpoint + ((step < 0 ? midpoint : 1 - midpoint) * step / stepsPerHalf);
            add(glm::mix(node->at, next->at, share),
                mixIn(space, node->value, next->value, eased(*node, share)));
        }
    }
    return curve;
}

ColorSpace colorSpaceOf(const std::string& name, bool wraps) {
    const std::string space = lowercase(name);
    if (space == "hsv" || space == "wrapped") {
        return wraps || space == "wrapped" ? ColorSpace::WrappedHsv : ColorSpace::Hsv;
    }
    if (space.starts_with("lab") || space.starts_with("cielab")) {
        return ColorSpace::Lab;
    }
    return space == "diverging" ? ColorSpace::Diverging : ColorSpace::Rgb;
}

std::vector<Node> slicerNodes(const Json& function) {
    std::vector<Node> nodes;
    for (const Json& point : function.at("points")) {
        const auto c = point.contains("color") ? point["color"].get<std::array<double, 3>>()
                                               : std::array<double, 3>{point.at("y")};
        nodes.push_back({point.at("x"),
                         {c[0], c[1], c[2]},
                         point.value("midpoint", 0.5),
                         point.value("sharpness", 0.0)});
    }
    return nodes;
}

/// What the file leaves out has VTK's defaults.
TransferFunction fromSlicer(const Json& property) {
    const Json& component = property.at("components").at(0);
    const Json lighting = component.value("lighting", Json::object());
    TransferFunction function{
        .opacity = curveThrough<double>(slicerNodes(component.at("scalarOpacity"))),
        .unitDistance = component.value("scalarOpacityUnitDistance", 1.0),
        .shading = {component.value("shade", false), lighting.value("ambient", 0.1),
                    lighting.value("diffuse", 0.7), lighting.value("specular", 0.2),
                    lighting.value("specularPower", 10.0)},
        .interpolate = lowercase(property.value("interpolationType", "linear")) != "nearest"};
    const bool grey =
        !component.contains("rgbTransferFunction") && component.contains("grayTransferFunction");
    std::vector<Node> colors =
        slicerNodes(component.at(grey ? "grayTransferFunction" : "rgbTransferFunction"));
    for (Node& node : colors) {
        node.value = grey ? glm::dvec3(node.value.x) : node.value;
    }
    function.color = curveThrough<glm::dvec3>(colors);
    if (component.contains("gradientOpacity") &&
        !component.value("disableGradientOpacity", false)) {
        function.gradientOpacity = curveThrough<double>(slicerNodes(component["gradientOpacity"]));
    }
    return function;
}

std::vector<glm::dvec4> quadruples(const Json& map, const char* key) {
    const auto numbers = map.value(key, std::vector<double>());
    if (numbers.size() % 4 != 0) {
        throw Error(std::format("{} has {} numbers, which do not make points of four", key,
                                numbers.size()));
    }
    std::vector<glm::dvec4> points;
    for (std::size_t i = 0; i < numbers.size(); i += 4) {
        points.emplace_back(numbers[i], numbers[i + 1], numbers[i + 2], numbers[i + 3]);
    }
    return points;
}

TransferFunction fromParaView(const Json& map) {
    const std::string space = map.value("ColorSpace", "RGB");
    std::vector<Node> colors;
    for (const glm::dvec4& p : quadruples(map, "RGBPoints")) {
        // In a stepped map, each piece has the colour of its end.
        colors.push_back(
            {p.x, {p.y, p.z, p.w}, space == "Step" ? 0 : 0.5, space == "Step" ? 1.0 : 0.0});
    }
    std::vector<Node> opacities;
    for (const glm::dvec4& p : quadruples(map, "Points")) {
        opacities.push_back({p.x, glm::dvec3(p.y), p.z, p.w});
    }
    TransferFunction function{
        .color = curveThrough<glm::dvec3>(colors, colorSpaceOf(space, map.value("HSVWrap", false))),
        .opacity = curveThrough<double>(opacities),
        .shading = {.enabled = false}};
    if (!colors.empty()) {
        const glm::dvec2 span(function.color.points.front().at, function.color.points.back().at);
        // ParaView's own maps are stored over a unit range, and rescaled when they are applied.
        function.fitsData = span.y == 1 && (span.x == 0 || span.x == -1);
        if (opacities.empty()) {
            function.opacity.points = {{span.x, 0}, {span.y, 1}};
        }
    }
    return function;
}

} // namespace

TransferFunction readTransferJson(std::string_view text) {
    try {
        constexpr int deepest = 32;
        const Json document = Json::parse(text, [](int depth, Json::parse_event_t, Json&) {
            return depth < deepest
                       ? true
                       : throw Error("the JSON is nested too deeply for a transfer function");
        });
        const Json& first = document.is_array() ? document.at(0) : document;
        if (!first.contains("volumeProperties") && !first.contains("RGBPoints")) {
            throw Error(
                "this JSON has neither 3D Slicer's volumeProperties nor ParaView's RGBPoints");
        }
        TransferFunction function = first.contains("RGBPoints")
                                        ? fromParaView(first)
                                        : fromSlicer(first["volumeProperties"].at(0));
        if (function.color.points.empty() || function.opacity.points.empty() ||
            !(function.unitDistance > 0)) {
            throw Error("it needs colour points, opacity points and a unit distance above 0");
        }
        return function;
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw Error(message.substr(message.find("] ") + 2, 200));
    }
}

} // namespace lamina::io
