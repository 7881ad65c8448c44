#include "settings/layer_fields.hpp"

#include "settings/fields.hpp"

#include <glm/gtc/matrix_access.hpp>

#include <format>
#include <utility>

namespace lamina::settings {

template <>
constexpr std::string_view namesOf<Operation> =
    "replace modulate add add_signed subtract interpolate dot3_rgb dot3_rgba";
template <>
constexpr std::string_view namesOf<Source> =
    "texture previous primary constant backdrop light object_light";
template <> constexpr std::string_view namesOf<Wrap> = "repeat clamp mirror border";
template <> constexpr std::string_view namesOf<Filter> = "linear nearest";

template <> struct Codec<Argument> {
    static Argument numbered(std::size_t number) {
        return {static_cast<Source>(number / 4), number % 2 != 0, number % 4 >= 2};
    }
    static Json schema() {
        Json names;
        for (std::size_t i = 0; i < 4 * words(namesOf<Source>).size(); ++i) {
            names.push_back(write(numbered(i), {}));
        }
        const std::string title =
            describe(Codec<Source>::schema()) + ", with .alpha after it or 1- before it if wanted";
        return {{"type", "string"}, {"title", title}, {"enum", names}};
    }
    static Argument read(const Json& json, const Context& context) {
        std::size_t number = 0;
        while (write(numbered(number), context) != json) {
            ++number;
        }
        return numbered(number);
    }
    static Json write(const Argument& argument, const Context& /*context*/) {
        return std::format("{}{}{}", argument.invert ? "1-" : "",
                           words(namesOf<Source>).at(std::to_underlying(argument.source)),
                           argument.alpha ? ".alpha" : "");
    }
};

namespace {

const Fields<PlaneProjection>& planeFields() {
    using F = Field<PlaneProjection>;
    static const Fields<PlaneProjection> fields{
        F("origin", &PlaneProjection::origin, "Where the image's bottom left corner lies")
            .mandatory(),
        F("u", &PlaneProjection::u, "From there along its bottom edge").mandatory(),
        F("v", &PlaneProjection::v, "From there along its left edge").mandatory(),
    };
    return fields;
}

const Fields<CameraProjection>& projectorFields() {
    using F = Field<CameraProjection>;
    static const Fields<CameraProjection> fields{
        F("position", &CameraProjection::position, "Where the photo was taken from").mandatory(),
        F("focal_point", &CameraProjection::focalPoint, "A point in the middle of the photo")
            .mandatory(),
        F("view_up", &CameraProjection::viewUp, "What is up in the photo; +Y by default"),
        F("view_angle", &CameraProjection::viewAngle, "Its vertical angle of view; 30 by default")
            .positive()
            .limit("exclusiveMaximum", 180),
    };
    return fields;
}

const Fields<Combiner>& combinerFields() {
    using F = Field<Combiner>;
    using Arguments = Codec<std::vector<Argument>>;
    const auto read = [](Combiner& combiner, const Json& json, const Context& context) {
        if (std::ssize(json) < argumentCount(combiner.operation)) {
            throw Error(std::format("this op takes {} arguments; found {}",
                                    argumentCount(combiner.operation), json.size()));
        }
        std::ranges::copy(Arguments::read(json, context), combiner.arguments.begin());
    };
    const auto write = [](const Combiner& combiner, const Context& context) {
        return Arguments::write({combiner.arguments.begin(),
                                 combiner.arguments.begin() + argumentCount(combiner.operation)},
                                context);
    };
    static const Fields<Combiner> fields = [&] {
        F scale("scale", &Combiner::scale, "Multiplies the result, which is then clamped to 0..1");
        scale.schema["enum"] = {1, 2, 4};
        return Fields<Combiner>{
            F("op", &Combiner::operation, "What is done with the arguments").mandatory(),
            F("args", "The arguments", listOf(Codec<Argument>::schema(), 1, 3), read, write)
                .mandatory(),
            scale};
    }();
    return fields;
}

Field<Layer> combinerField(const std::string& key, Combiner Combiners::* half,
                           const std::string& help) {
    using CombinerCodec = ObjectCodec<Combiner, combinerFields>;
    Json schema = CombinerCodec::schema();
    if (half == &Combiners::alpha) {
        Json& operation = schema["properties"]["op"];
        operation["enum"].erase(operation["enum"].end() - 2, operation["enum"].end());
        operation["x-values"] = describe(operation);
    }
    const auto read = [half](Layer& layer, const Json& json, const Context& context) {
        const auto* known = std::get_if<Combiners>(&layer.combine);
        Combiners both = known != nullptr ? *known : Combiners();
        both.*half = CombinerCodec::read(json, context);
        layer.combine = both;
    };
    const auto write = [half](const Layer& layer, const Context& context) {
        const auto* both = std::get_if<Combiners>(&layer.combine);
        return both != nullptr ? CombinerCodec::write(both->*half, context) : Json();
    };
    return {key, help, schema, read, write};
}

void readImages(Layer& layer, const Json& json, const Context& context) {
    const auto load = [&](const std::string& name) {
        layer.images.push_back(context.library->image(context.resolve(name)));
    };
    const std::string pattern = json.is_string() ? json.get<std::string>() : "";
    const auto slot = pattern.find("{n}");
    if (slot == std::string::npos) {
        std::ranges::for_each(json, load);
        return;
    }
    // Atlases are numbered across all objects of the file.
    const Provenance& from = context.object->provenance;
    const std::vector<Image> all =
        numberedAtlases(context.library->objects(from.file, from.options));
    for (const Image& atlas : std::get<Surface>(context.object->content).mesh.atlases()) {
        const auto number =
            std::ranges::find(all, atlas.identity(), &Image::identity) - all.begin();
        load(std::string(pattern).replace(slot, 3, std::to_string(number)));
    }
    if (all.empty()) {
        load(std::string(pattern).replace(slot, 3, "0"));
    }
}

Json writeImages(const Layer& layer, const Context& context) {
    Json list;
    for (const Image& image : layer.images) {
        list.push_back(context.relative(image.path()));
    }
    return list.size() == 1 ? list[0] : list;
}

/// The first of a layer's sampling keys starts from what the layer would do without any.
Sampling& samplingOf(Layer& layer) {
    const Wrap wrap = layer.projection ? Wrap::Border : Wrap::Repeat;
    return layer.sampling ? *layer.sampling
                          : layer.sampling.emplace(Sampling{.wrapU = wrap, .wrapV = wrap});
}

template <class T>
Field<Layer> samplingField(std::string key, T Sampling::* member, std::string help) {
    return {std::move(key), std::move(help), Codec<T>::schema(),
            [member](Layer& layer, const Json& json, const Context& context) {
                samplingOf(layer).*member = Codec<T>::read(json, context);
            },
            [member](const Layer& layer, const Context& context) {
                return layer.sampling ? Codec<T>::write((*layer.sampling).*member, context)
                                      : Json();
            }};
}

Field<Layer> uvTransformField() {
    using Rows = Codec<std::vector<glm::vec3>>;
    const auto read = [](Layer& layer, const Json& json, const Context& context) {
        auto rows = Rows::read(json, context);
        rows.emplace_back(0, 0, 1);
        samplingOf(layer).uvTransform = glm::transpose(glm::mat3(rows[0], rows[1], rows[2]));
    };
    const auto write = [](const Layer& layer, const Context& context) {
        const glm::mat3 rows = glm::transpose(layer.sampling.value_or(Sampling()).uvTransform);
        return Rows::write({rows[0], rows[1], rows[2]}, context);
    };
    return {"uv_transform",
            "The rows of the matrix that multiplies (u, v, 1); the third may be left out",
            listOf(Codec<glm::vec3>::schema(), 2, 3), read, write};
}

Field<Layer> wrapField() {
    const auto read = [](Layer& layer, const Json& json, const Context& context) {
        samplingOf(layer).wrapU = Codec<Wrap>::read(json.front(), context);
        samplingOf(layer).wrapV = Codec<Wrap>::read(json.back(), context);
    };
    const auto write = [](const Layer& layer, const Context& context) {
        if (!layer.sampling) {
            return Json();
        }
        const Json both = Codec<std::vector<Wrap>>::write(
            {layer.sampling->wrapU, layer.sampling->wrapV}, context);
        return both[0] == both[1] ? both[0] : both;
    };
    return {"wrap",
            "What lies outside the image, or that for u and v apart; repeat by default, and border "
            "(nothing) if projected",
            either(Codec<Wrap>::schema(), listOf(Codec<Wrap>::schema(), 2, 2)), read, write};
}

Field<Layer> projectionField() {
    using Plane = ObjectCodec<PlaneProjection, planeFields>;
    using Projector = ObjectCodec<CameraProjection, projectorFields>;
    const auto read = [](Layer& layer, const Json& json, const Context& context) {
        layer.projection = json.contains("origin") ? Projection(Plane::read(json, context))
                                                   : Projector::read(json, context);
    };
    const auto write = [](const Layer& layer, const Context& context) {
        if (!layer.projection) {
            return Json();
        }
        const auto* plane = std::get_if<PlaneProjection>(&*layer.projection);
        return plane != nullptr
                   ? Plane::write(*plane, context)
                   : Projector::write(std::get<CameraProjection>(*layer.projection), context);
    };
    return {"project", "A plane or a camera, in the mesh's coordinates, that takes the place of uv",
            either(Plane::schema(), Projector::schema()), read, write};
}

const Fields<Layer>& layerFields() {
    using F = Field<Layer>;
    using Path = Codec<std::filesystem::path>;
    static const Fields<Layer> fields{
        F("image",
          "The image. With {n} in its name, or as a list, each atlas has its own. Without one, "
          "each face's own texture",
          either(Path::schema(), listOf(Path::schema(), 1, 1 << 16)), readImages, writeImages),
        F(
            "volume",
            "A volume whose values are painted on the surface, by the layer's tf and window",
            Path::schema(),
            [](Layer& layer, const Json& json, const Context& context) {
                layer.volume = {
                    context.library->volume(context.resolve(json)), {}, context.resolve(json)};
            },
            [](const Layer& layer, const Context& context) {
                return layer.volume ? Path::write(layer.volume->path, context) : Json();
            }),
        F(
            "mode", "How the layer is combined with those below; modulate by default",
            Codec<LayerMode>::schema(),
            [](Layer& layer, const Json& json, const Context& context) {
                layer.combine = Codec<LayerMode>::read(json, context);
            },
            [](const Layer& layer, const Context& context) {
                const auto* mode = std::get_if<LayerMode>(&layer.combine);
                return mode != nullptr ? Codec<LayerMode>::write(*mode, context) : Json();
            }),
        combinerField(
            "rgb", &Combiners::rgb,
            "In place of mode: how colour is combined. Without it, previous is passed on"),
        combinerField("alpha", &Combiners::alpha, "The same for alpha"),
        F("constant", &Layer::constant, "The argument of that name; 0, 0, 0, 0 by default")
            .between(0, 1),
        F("strength", &Layer::strength, "Fades the layer, from 0 (no effect) to 1, the default")
            .between(0, 1),
        projectionField(),
        samplingField("uv", &Sampling::uvSet, "The mesh's UV set, from 0").limit("minimum", 0),
        uvTransformField(),
        wrapField(),
        samplingField("filter", &Sampling::filter, "linear, the default, uses mip levels"),
        F(
            "as", "alpha reads a grey mask as the alpha of a white image",
            {{"type", "string"}, {"enum", {"color", "alpha"}}},
            [](Layer& layer, const Json& json, const Context&) { layer.asAlpha = json == "alpha"; },
            [](const Layer& layer, const Context&) { return layer.asAlpha ? "alpha" : "color"; }),
    };
    return fields;
}

} // namespace

Json Codec<Layer>::schema() {
    Json schema = schemaOf(classificationFields(), schemaOf(layerFields()));
    for (Json& property : schema["properties"]) {
        property.erase("x-option");
    }
    return schema;
}

Layer Codec<Layer>::read(const Json& json, const Context& context) {
    for (const auto& [one, other] :
         {std::pair{"mode", "rgb"}, {"mode", "alpha"}, {"image", "volume"}, {"uv", "project"}}) {
        if (json.contains(one) && json.contains(other)) {
            throw Error(std::format("a layer has either {} or {}, not both", one, other));
        }
    }
    Layer layer;
    readFields(layerFields(), layer, json, context);
    Classification classification;
    readFields(classificationFields(), classification, json, context);
    if (layer.volume) {
        layer.volume->classification = classification;
    } else if (classification != Classification()) {
        throw Error("tf, window and alpha_threshold are for a layer that has a volume");
    }
    return layer;
}

Json Codec<Layer>::write(const Layer& layer, const Context& context) {
    Json json = writeFields(layerFields(), layer, Layer(), context);
    if (layer.projection) {
        json.erase("uv");
    }
    if (layer.volume) {
        json.erase("image");
        json.update(writeFields(classificationFields(), layer.volume->classification, {}, context));
    }
    return json;
}

} // namespace lamina::settings
