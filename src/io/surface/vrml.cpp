#include "io/surface/vrml.hpp"

#include "base/text.hpp"
#include "io/gzip.hpp"
#include "io/surface/instances.hpp"
#include "io/surface/texture_list.hpp"
#include "io/surface/vrml_geometry.hpp"
#include "io/surface/vrml_parser.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace lamina::io {
namespace {

glm::dmat4 rotationOf(const VrmlNode& node, std::string_view field) {
    const glm::dvec4 turn = node.vector(field, 4, {0, 0, 1, 0});
    return glm::dvec3(turn) == glm::dvec3(0) || turn.w == 0
               ? glm::dmat4(1)
               : glm::rotate(glm::dmat4(1), turn.w, glm::dvec3(turn));
}

glm::dmat4 transformOf(const VrmlNode& node) {
    const glm::dmat4 one(1);
    const glm::dvec3 center = node.vector("center", 3, glm::dvec4(0));
    const glm::dmat4 scaleAxes = rotationOf(node, "scaleOrientation");
    return glm::translate(one, center + glm::dvec3(node.vector("translation", 3, glm::dvec4(0)))) *
           rotationOf(node, "rotation") * scaleAxes *
           glm::scale(one, glm::dvec3(node.vector("scale", 3, glm::dvec4(1)))) *
           glm::transpose(scaleAxes) * glm::translate(one, -center);
}

/// The standard moves first, then turns and scales about the centre.
glm::mat3 uvTransformOf(const VrmlNode& node) {
    const glm::dvec2 center = node.vector("center", 2, glm::dvec4(0));
    const glm::dvec2 scale = node.vector("scale", 2, glm::dvec4(1));
    const glm::dvec2 shift = node.vector("translation", 2, glm::dvec4(0));
    const double angle = node.number("rotation", 0);
    const glm::dmat2 linear(scale * glm::dvec2(std::cos(angle), std::sin(angle)),
                            scale * glm::dvec2(-std::sin(angle), std::cos(angle)));
    return {glm::vec3(linear[0], 0), glm::vec3(linear[1], 0),
            glm::vec3(linear * (shift + center) - center, 1)};
}

std::optional<Image> pixelTexture(const VrmlNode& node) {
    std::vector<std::uint32_t> numbers;
    node.groups("image", 1, [&](std::span<const double> some, double) {
        for (const double number : some) {
            numbers.push_back(
                number > 0 && number <= UINT32_MAX ? static_cast<std::uint32_t>(number) : 0);
        }
    });
    if (numbers.size() <= 3) {
        return std::nullopt;
    }
    const std::size_t width = numbers[0];
    const std::size_t height = numbers[1];
    const std::uint32_t channels = numbers[2];
    if (width * height != numbers.size() - 3 || channels - 1 > 3) {
        node.fail(
            "its image needs a width, a height, 1 to 4 channels and one number for each pixel");
    }
    std::vector<Rgba> pixels(width * height);
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const std::uint32_t bits =
            channels % 2 == 0 ? numbers[3 + i] : (numbers[3 + i] << 8) | 0xFF;
        const int step = channels > 2 ? 8 : 0;
        pixels[((height - 1 - (i / width)) * width) + (i % width)] = {
            bits >> (8 + (2 * step)), bits >> (8 + step), bits >> 8, bits};
    }
    return Image({{width, height}, std::move(pixels)});
}

/// Walks the nodes of a file and of those it includes.
class VrmlScene {
public:
    explicit VrmlScene(Reading& reading) : reading_(&reading) {}

    std::vector<Object> read(const File& file) {
        placeDocument(file.path, [&] { return file; }, {});
        checkGivenTextures(materials_.size(), file.path, *reading_);
        const std::string skipped = join(skipped_, ", ");
        if (instances_.empty()) {
            throw Error("it has no faces or points to draw" +
                        (skipped.empty() ? "" : "; not read: " + skipped));
        }
        if (!skipped.empty()) {
            reading_->warn(file.path, "skipped nodes that Lamina does not draw: " + skipped);
        }
        return instances_.take();
    }

private:
    struct Place {
        glm::dmat4 transform{1};
        std::string_view name;
        int depth = 0;
    };

    void placeDocument(const std::filesystem::path& path, const std::function<File()>& open,
                       const Place& place) {
        const auto key = path.lexically_normal();
        if (!including_.insert(key).second) {
            throw FileError(path, "it includes itself through Inline nodes");
        }
        if (!documents_.contains(key)) {
            blaming(path, [&] {
                const File file = open();
                documents_.try_emplace(
                    key, File{path, isGzip(file.bytes) ? gunzip(file.bytes) : file.bytes});
            });
            prefetch(documents_.at(key));
        }
        placeAll(documents_.at(key).roots, place);
        including_.erase(key);
    }

    void prefetch(const VrmlDocument& document) {
        std::vector<std::string> references;
        for (const VrmlNode& node : document.nodes) {
            if (node.type == "ImageTexture" && !node["url"].strings.empty()) {
                references.push_back(node["url"].strings[0]);
            }
        }
        reading_->prefetch(references, document.file.path);
    }

    void placeAll(std::span<const VrmlNode* const> nodes, const Place& place) {
        for (const VrmlNode* node : nodes) {
            placeNode(*node, {place.transform, node->name.empty() ? place.name : node->name,
                              place.depth + 1});
        }
    }

    void placeNode(const VrmlNode& node, Place place) {
        instances_.visit(place.depth);
        const std::string_view type = node.type;
        if (type == "Shape") {
            if (const auto& mesh = meshOf(node)) {
                instances_.add(*mesh, place.transform, place.name);
            }
        } else if (type == "Transform") {
            const auto known = transforms_.find(&node);
            place.transform *=
                known != transforms_.end() ? known->second : transforms_[&node] = transformOf(node);
            placeAll(node["children"].nodes, place);
        } else if (type == "Group" || type == "Anchor" || type == "Billboard" ||
                   type == "Collision") {
            placeAll(node["children"].nodes, place);
        } else if (type == "Switch" || type == "LOD") {
            // The first level is the finest.
            const std::span choices(node[type == "LOD" ? "level" : "choice"].nodes);
            const double choice = type == "LOD" ? 0 : node.number("whichChoice", -1);
            if (choice >= 0 && choice < static_cast<double>(choices.size())) {
                placeAll(choices.subspan(static_cast<std::size_t>(choice), 1), place);
            }
        } else if (type == "Inline") {
            if (const auto path = locate(node)) {
                placeDocument(*path, [&] { return reading_->open(*path); }, place);
            }
        } else if (!drawsNothing(type)) {
            skip(node);
        }
    }

    static bool drawsNothing(std::string_view type) {
        return type.ends_with("Light") || type.ends_with("Sensor") ||
               type.ends_with("Interpolator") ||
               isAmong(type,
                       "AudioClip Background Fog NavigationInfo Script Sound Viewpoint WorldInfo");
    }

    void skip(const VrmlNode& node) {
        if (skipped_.size() < 20) {
            skipped_.insert(node.type.substr(0, 40));
        }
    }

    /// The first of the node's URLs that is a file here. A web address among others is passed over.
    std::optional<std::filesystem::path> locate(const VrmlNode& node) {
        const auto [known, isNew] = located_.try_emplace(&node);
        const std::vector<std::string>& urls = node["url"].strings;
        const auto local = std::ranges::find_if_not(urls, isUrl);
        if (!isNew || urls.empty() || urls[0].empty()) {
            return known->second;
        }
        for (auto url = urls.begin(); url != urls.end() && !known->second; ++url) {
            if (!isUrl(*url) || local == urls.end()) {
                known->second = reading_->find(*url, node.file->path);
            }
        }
        if (!known->second) {
            reading_->warn(node.file->path, Reading::notFound(*local, node.file->path));
        }
        return known->second;
    }

    std::optional<Texture> textureOf(const VrmlNode& node) {
        const auto [known, isNew] = textures_.try_emplace(&node);
        if (!isNew) {
            return known->second;
        }
        std::optional<Image> image;
        if (node.type == "PixelTexture") {
            image = pixelTexture(node);
        } else if (node.type != "ImageTexture") {
            skip(node);
        } else if (const auto path = locate(node)) {
            image = reading_->image(*path);
        }
        const auto wrap = [&](const char* field) {
            return node.flag(field, true) ? Wrap::Repeat : Wrap::Clamp;
        };
        if (image) {
            known->second = Texture{*image, {.wrapU = wrap("repeatS"), .wrapV = wrap("repeatT")}};
        }
        return known->second;
    }

    Material materialOf(const VrmlNode* appearance) {
        Material material{.colorMap = givenTexture(materials_.size(), *reading_)};
        if (appearance == nullptr) {
            return material;
        }
        const VrmlNode* texture = appearance->child("texture");
        if (texture != nullptr && !material.colorMap) {
            material.colorMap = textureOf(*texture);
        }
        if (const VrmlNode* transform = appearance->child("textureTransform");
            transform != nullptr && material.colorMap) {
            material.colorMap->sampling.uvTransform = uvTransformOf(*transform);
        }
        if (const VrmlNode* source = appearance->child("material")) {
            material.name = source->name;
            material.opacity =
                1 - static_cast<float>(std::clamp(source->number("transparency", 0), 0.0, 1.0));
            const glm::dvec3 diffuse = source->vector("diffuseColor", 3, glm::dvec4(0.8));
            const glm::dvec3 glow = source->vector("emissiveColor", 3, glm::dvec4(0));
            const bool glowOnly = glow != glm::dvec3(0) && (*source)["diffuseColor"].text.empty();
            // Beside a texture, the colour is a filler that is often black.
            if (texture == nullptr) {
                material.color = glm::clamp(glowOnly ? glow : diffuse + glow, 0.0, 1.0);
            }
        }
        return material;
    }

    const std::optional<Mesh>& meshOf(const VrmlNode& shape) {
        const VrmlNode* geometry = shape.child("geometry");
        const VrmlNode* appearance = shape.child("appearance");
        const auto [known, isNew] = meshes_.try_emplace({geometry, appearance});
        if (!isNew || geometry == nullptr) {
            return known->second;
        }
        if (!materials_.contains(appearance)) {
            materials_.emplace(appearance, materialOf(appearance));
        }
        const Material& material = materials_[appearance];
        std::optional<MeshData> mesh = geometry_.meshOf(*geometry, material.colorMap.has_value());
        if (!mesh) {
            skip(*geometry);
        } else if (!mesh->positions.empty()) {
            mesh->materials = {material};
            dropUnmappedTextures(*mesh, shape.file->path, *reading_);
            known->second.emplace(std::move(*mesh));
            reading_->progress(
                static_cast<double>(shape.type.begin() - shape.file->text().begin()) /
                static_cast<double>(shape.file->bytes.size()));
        }
        return known->second;
    }

    Reading* reading_;
    std::map<std::filesystem::path, VrmlDocument> documents_;
    std::set<std::filesystem::path> including_;
    VrmlGeometry geometry_;
    // A node may be placed millions of times, so nothing is derived from it twice.
    std::map<const VrmlNode*, glm::dmat4> transforms_;
    std::map<const VrmlNode*, std::optional<std::filesystem::path>> located_;
    std::map<const VrmlNode*, std::optional<Texture>> textures_;
    std::map<const VrmlNode*, Material> materials_;
    std::map<std::pair<const VrmlNode*, const VrmlNode*>, std::optional<Mesh>> meshes_;
    std::set<std::string_view> skipped_;
    Instances instances_;
};

} // namespace

std::vector<Object> readVrml(const File& file, Reading& reading) {
    return VrmlScene(reading).read(file);
}

} // namespace lamina::io
