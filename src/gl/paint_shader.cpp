#include "gl/paint_shader.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <format>
#include <utility>

namespace lamina::gl {
namespace {

using prepare::Lookup;

/// In the order of the enumerations.
constexpr std::array sourceNames{"texel",
                                 "previous",
                                 "primary",
                                 "constant",
                                 "backdrop",
                                 "tangentLight",
                                 "packedDirection(objectLight)"};
constexpr std::array operationNames{"opReplace",  "opModulate",    "opAdd",  "opAddSigned",
                                    "opSubtract", "opInterpolate", "opDot3", "opDot3"};

std::string combinerCode(const Combiner& combiner, bool forAlpha) {
    std::vector<std::string> arguments;
    for (int i = 0; i < argumentCount(combiner.operation); ++i) {
        const Argument& argument = combiner.arguments.at(i);
        arguments.push_back(std::format("{}({}.{})", argument.invert ? "inverted" : "",
                                        sourceNames.at(std::to_underlying(argument.source)),
                                        forAlpha || argument.alpha ? "aaa" : "rgb"));
    }
    return std::format("{}({})", operationNames.at(std::to_underlying(combiner.operation)),
                       join(arguments, ", "));
}

class PaintWriter {
public:
    PaintWriter(Shader& shader, const prepare::Paint& paint, Resources& resources)
        : shader_(&shader), resources_(&resources) {
        // Volumes need their units. Images that then find none go to the heap, which needs one.
        int images = 0;
        for (const Lookup* lookup : paint.lookups()) {
            imageUnits_ -= lookup->volume ? 2 : 0;
            images += lookup->image ? 1 : 0;
        }
        imageUnits_ += shader.unitsLeft() - (images > 0 ? 1 : 0);
    }

    std::vector<int> write(const prepare::Paint& paint) {
        code_ = "vec4 paint(vec4 backdrop) {\nvec4 texel, constant, tangentLight;\n";
        code_ += std::format("vec4 primary = {};\n", shader_->uniform("ownColor", paint.color));
        if (paint.vertexColors) {
            code_ += paint.vertexAlpha ? "primary *= surface.color;\n"
                                       : "primary.rgb *= surface.color.rgb;\n";
        }
        if (paint.normalMap) {
            fetch(*paint.normalMap);
            code_ += std::format("primary.rgb *= lighting(mappedNormal(texel.rgb, {}, tangents(), "
                                 "normal), light);\n",
                                 shader_->uniform("normalScale", paint.normalScale));
        } else if (paint.lit) {
            code_ += "primary.rgb *= lighting(normal, light);\n";
        }
        code_ += "vec4 previous = primary;\n";
        std::ranges::for_each(paint.stages, [&](const prepare::Stage& stage) { apply(stage); });
        if (!heap_.empty()) {
            shader_->texture("samplerBuffer", "heap", resources_->heapOf(heap_));
        }
        shader_->add(code_ + "return previous;\n}");
        return uvSets_;
    }

private:
    template <class T> std::string value(const T& given) {
        return shader_->uniform(std::format("value{}", names_++), given);
    }

    std::string coordinates(const Lookup& lookup) {
        if (!lookup.uvSet) {
            return value(lookup.mapping) + " * vec4(surface.position, 1.0)";
        }
        if (!std::ranges::contains(uvSets_, *lookup.uvSet)) {
            uvSets_.push_back(*lookup.uvSet);
        }
        const std::string uv = std::format(
            "surface.uvs[{}]", std::ranges::find(uvSets_, *lookup.uvSet) - uvSets_.begin());
        const glm::mat3 mapping(lookup.mapping[0], lookup.mapping[1], lookup.mapping[3]);
        return std::format("{}vec3({}, 1.0)", mapping == glm::mat3(1) ? "" : value(mapping) + " * ",
                           uv);
    }

    /// The arguments by which `filtered` and `nearest` find the image.
    std::string imageArguments(const Lookup& lookup) {
        const auto& chain = lookup.image->chain;
        const glm::ivec2 size = chain->levels[0].size;
        const std::string wraps = std::format(", ivec2({}, {})", static_cast<int>(lookup.wrapU),
                                              static_cast<int>(lookup.wrapV));
        if (std::max(size.x, size.y) <= resources_->limits.imageSize && imageUnits_-- > 0) {
            const std::string image = shader_->texture(
                "sampler2D", std::format("image{}", names_++), resources_->textureOf(chain),
                resources_->samplerFor(lookup.wrapU, lookup.wrapV));
            return image + ", " + value(glm::vec2(size)) +
                   (lookup.filter == Filter::Nearest ? wraps : "");
        }
        const auto [start, isNew] = heapStarts_.try_emplace(chain.get(), heapSize_);
        if (isNew) {
            heap_.push_back(chain);
            for (const Picture& level : chain->levels) {
                heapSize_ += level.pixels.size();
            }
        }
        const std::string offset = value(static_cast<int>(start->second));
        return std::format("heap, {}, {}{}", offset, value(glm::vec2(size)), wraps);
    }

    void fetch(const Lookup& lookup) {
        const std::string at = coordinates(lookup);
        if (lookup.volume) {
            const std::string suffix = std::format("_{}", names_++);
            const Box box = lookup.volume->volume.indexBounds();
            resources_->addVoxels(*shader_, suffix, lookup.volume, lookup.table);
            const std::string low = value(glm::vec3(box.low));
            code_ += std::format("lookUp(vec3(0.0, 0.0, 1.0));\ntexel = texelAt{}({}, {}, {});\n",
                                 suffix, at, low, value(glm::vec3(box.high)));
            return;
        }
        code_ += std::format("lookUp({});\ntexel = {}({});\n", at,
                             lookup.filter == Filter::Nearest ? "nearest" : "filtered",
                             imageArguments(lookup));
        code_ += lookup.wrapU == Wrap::Border ? "texel *= withinImage(uv.x);\n" : "";
        code_ += lookup.wrapV == Wrap::Border ? "texel *= withinImage(uv.y);\n" : "";
        if (lookup.projector) {
            code_ += std::format(
                "texel *= reachedBy(toView * vec4({}, 1.0) - viewPosition, face, uvW);\n",
                value(*lookup.projector));
        }
        if (lookup.channels != prepare::Channels::Rgba) {
            code_ += lookup.channels == prepare::Channels::GreyAsAlpha
                         ? "texel = greyAsAlpha(texel);\n"
                         : "texel = redAsGrey(texel);\n";
        }
    }

    void apply(const prepare::Stage& stage) {
        if (stage.lookup.image || stage.lookup.volume) {
            fetch(stage.lookup);
        }
        if (stage.reads(Source::Constant)) {
            code_ += std::format("constant = {};\n", value(stage.constant));
        }
        if (stage.usesTangents) {
            code_ += "tangentLight = packedDirection(inTangentSpace(light, tangents(), normal));\n";
        }
        const std::string rgb = combinerCode(stage.rgb, false);
        const std::string alpha =
            stage.rgb.operation == Operation::Dot3Rgba ? rgb : combinerCode(stage.alpha, true);
        const std::string full = std::format("vec4(stageResult({}, {}.0), stageResult({}, {}.0).x)",
                                             rgb, stage.rgb.scale, alpha, stage.alpha.scale);
        code_ += stage.strength < 1 ? std::format("previous = mix(previous, {}, {});\n", full,
                                                  value(stage.strength))
                                    : std::format("previous = {};\n", full);
    }

    Shader* shader_;
    Resources* resources_;
    std::string code_;
    int names_ = 0;
    int imageUnits_ = 0;
    std::vector<int> uvSets_;
    std::vector<std::shared_ptr<const prepare::MipChain>> heap_;
    std::map<const void*, std::size_t> heapStarts_;
    std::size_t heapSize_ = 0;
};

} // namespace

std::vector<int> addPaint(Shader& shader, const prepare::Paint& paint, Resources& resources) {
    return PaintWriter(shader, paint, resources).write(paint);
}

} // namespace lamina::gl
