#include "settings/fields.hpp"

#include <format>

namespace lamina::settings {
namespace {

const Fields<VolumeShading>& shadingFields() {
    using F = Field<VolumeShading>;
    static const Fields<VolumeShading> fields{
        F("enabled", &VolumeShading::enabled, "false leaves the colours as they are"),
        F("ambient", &VolumeShading::ambient, "0.2 by default").limit("minimum", 0),
        F("diffuse", &VolumeShading::diffuse, "0.8 by default").limit("minimum", 0),
        F("specular", &VolumeShading::specular, "0.2 by default").limit("minimum", 0),
        F("specular_power", &VolumeShading::specularPower, "20 by default").limit("minimum", 0),
    };
    return fields;
}

} // namespace

template <> struct Codec<VolumeShading> : ObjectCodec<VolumeShading, shadingFields> {};

template <class T> struct Codec<Curve<T>> {
    static constexpr bool isColor = std::is_class_v<T>;
    using Row = glm::vec<isColor ? 4 : 2, double>;

    static Json schema() { return listOf(Codec<Row>::schema(), 1, 1 << 16); }
    static Curve<T> read(const Json& json, const Context& context) {
        Curve<T> curve;
        for (const Row& row : Codec<std::vector<Row>>::read(json, context)) {
            if constexpr (isColor) {
                curve.points.push_back({row[0], {row[1], row[2], row[3]}});
            } else {
                curve.points.push_back({row[0], row[1]});
            }
        }
        std::ranges::stable_sort(curve.points, {}, &Curve<T>::Point::at);
        return curve;
    }
    static Json write(const Curve<T>& curve, const Context& context) {
        Json list;
        for (const auto& point : curve.points) {
            list.push_back(Codec<Row>::write(Row(point.at, point.value), context));
        }
        return list;
    }
};

namespace {

const Fields<TransferFunction>& functionFields() {
    using F = Field<TransferFunction>;
    static const Fields<TransferFunction> fields{
        F("color", &TransferFunction::color, "Points [value, red, green, blue]").mandatory(),
        F("opacity", &TransferFunction::opacity, "Points [value, opacity for each unit distance]")
            .mandatory(),
        F("gradient_opacity", &TransferFunction::gradientOpacity,
          "Points [change across a voxel, factor of opacity]"),
        F("unit_distance", &TransferFunction::unitDistance, "In millimetres; 1 by default")
            .positive(),
        F("shading", &TransferFunction::shading, "Phong shading on the gradient"),
        F("fits_data", &TransferFunction::fitsData,
          "true stretches the curves over the volume's range"),
        F("interpolate", &TransferFunction::interpolate,
          "false takes the nearest voxel, as labels need"),
    };
    return fields;
}

using FunctionCodec = ObjectCodec<TransferFunction, functionFields>;

bool isPreset(const std::string& name) {
    return std::ranges::contains(presets(), name, &Preset::name);
}

void requirePresetOrFile(const Json& json) {
    const std::string name = json.is_string() ? json.get<std::string>() : "auto";
    if (!isPreset(name) && name.find_first_of("./\\") == std::string::npos) {
        std::string names;
        for (const Preset& preset : presets()) {
            names.append(preset.name).append(", ");
        }
        throw Error(std::format("expected one of {}or a file; found {}", names, excerpt(name)));
    }
}

void readFunction(Classification& classification, const Json& json, const Context& context) {
    if (json.is_object()) {
        classification.function = FunctionCodec::read(json, context);
    } else if (isPreset(json)) {
        classification.function = json.get<std::string>();
    } else {
        classification.function =
            loadTransferFunction(context.resolve(json), *context.library->control);
    }
}

bool matchesItsFile(const TransferFunction& function) {
    try {
        return !function.path.empty() && loadTransferFunction(function.path) == function;
    } catch (const Error&) {
        return false;
    }
}

Json writeFunction(const Classification& classification, const Context& context) {
    const auto* function = std::get_if<TransferFunction>(&classification.function);
    if (function == nullptr) {
        return std::get<std::string>(classification.function);
    }
    const bool byName = matchesItsFile(*function) && function->path.has_extension();
    return byName ? Json(context.relative(function->path))
                  : FunctionCodec::write(*function, context);
}

void requireAscending(const Json& window) {
    if (!(window[0] < window[1])) {
        throw Error("expected the lower value first, then a higher one");
    }
}

} // namespace

const Fields<Classification>& classificationFields() {
    using F = Field<Classification>;
    static const Fields<Classification> fields{
        F("tf", "The transfer function: a preset (see lamina info --presets) or a file",
          either({{"type", "string"}, {"title", "a preset or a path"}}, FunctionCodec::schema()),
          readFunction, writeFunction)
            .checked(requirePresetOrFile)
            .option("PRESET|FILE"),
        F("window", &Classification::window,
          "The values that the transfer function, or a grey ramp, is stretched over")
            .checked(requireAscending)
            .option("LO,HI"),
        F("alpha_threshold", &Classification::alphaThreshold,
          "Drop samples with less opacity than this")
            .between(0, 1)
            .option("A"),
    };
    return fields;
}

} // namespace lamina::settings
