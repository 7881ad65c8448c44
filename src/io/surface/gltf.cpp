#include "io/surface/gltf.hpp"

#include "base/text.hpp"
#include "io/surface/gltf_primitives.hpp"
#include "io/surface/instances.hpp"
#include "io/surface/texture_list.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <glm/gtc/quaternion.hpp>

namespace lamina::io {
namespace {

glm::dmat4 transformOf(const Json& node) {
    const glm::dvec4 turn = node["rotation"].numbers(glm::dvec4(0, 0, 0, 1));
    return node["matrix"].numbers(
        glm::translate(glm::dmat4(1), node["translation"].numbers(glm::dvec3(0))) *
        glm::mat4_cast(glm::normalize(glm::dquat(turn.w, turn.x, turn.y, turn.z))) *
        glm::scale(glm::dmat4(1), node["scale"].numbers(glm::dvec3(1))));
}

class GltfScene {
public:
    GltfScene(const File& file, Reading& reading)
        : data_(file, reading), root_(data_.root()), primitives_(data_, reading),
          reading_(&reading) {}

    std::vector<Object> read() {
        checkExtensions();
        const glm::dvec3 center =
            root_["extensions"]["CESIUM_RTC"]["center"].numbers(glm::dvec3(0));
        const glm::dmat4 transform = glm::translate(glm::dmat4(1), center);
        for (const Json& node : root_["nodes"].items()) {
            nodes_.push_back(readNode(node));
        }
        for (const std::size_t node : rootNodes()) {
            place(nodes_[node], transform, {}, 0);
        }
        for (std::size_t mesh = 0; nodes_.empty() && mesh < root_["meshes"].size(); ++mesh) {
            place({.mesh = mesh}, transform, {}, 0);
        }
        checkGivenTextures(primitives_.materialCount(), data_.path(), *reading_);
        if (instances_.empty()) {
            throw Error("its scene has no faces or points to draw");
        }
        return instances_.take();
    }

private:
    struct Node {
        glm::dmat4 transform{1};
        std::string_view name = {};
        std::optional<std::size_t> mesh = {};
        std::vector<std::size_t> children = {};
    };

    /// The other extensions leave the shape as it is.
    void checkExtensions() const {
        for (const Json& extension : root_["extensionsRequired"].items()) {
            const std::string_view name = extension.text();
            if (!name.starts_with("KHR_materials_") && !name.starts_with("KHR_lights_") &&
                !name.contains("_texture_") && name != "CESIUM_RTC" &&
                name != "KHR_draco_mesh_compression" && name != "KHR_mesh_quantization") {
                throw Error("it needs the extension " + excerpt(name) +
                            ", which Lamina does not read");
            }
        }
    }

    std::size_t checkedIndex(const Json& index, const char* array) const {
        root_[array].at(index);
        return index.whole();
    }

    Node readNode(const Json& source) {
        Node node{transformOf(source), source["name"].text()};
        if (source["mesh"]) {
            node.mesh = checkedIndex(source["mesh"], "meshes");
        }
        for (const Json& child : source["children"].items()) {
            node.children.push_back(checkedIndex(child, "nodes"));
        }
        if (source["extensions"]["EXT_mesh_gpu_instancing"]) {
            reading_->warn(data_.path(), "meshes with EXT_mesh_gpu_instancing are drawn only once");
        }
        return node;
    }

    /// Those of the default scene; without scenes, the nodes that have no parent.
    std::vector<std::size_t> rootNodes() const {
        std::vector<std::size_t> roots;
        if (root_["scenes"].size() > 0) {
            for (const Json& index : root_["scenes"].at(root_["scene"].whole(0))["nodes"].items()) {
                roots.push_back(checkedIndex(index, "nodes"));
            }
            return roots;
        }
        std::set<std::size_t> children;
        for (const Node& node : nodes_) {
            children.insert_range(node.children);
        }
        for (std::size_t i = 0; i < nodes_.size(); ++i) {
            if (!children.contains(i)) {
                roots.push_back(i);
            }
        }
        return roots;
    }

    void place(const Node& node, const glm::dmat4& parent, std::string_view name, int depth) {
        instances_.visit(depth);
        const glm::dmat4 transform = parent * node.transform;
        if (node.mesh) {
            const auto& [ownName, meshes] = meshesOf(*node.mesh);
            const std::string_view fallback = ownName.empty() ? name : ownName;
            for (const Mesh& mesh : meshes) {
                instances_.add(mesh, transform, node.name.empty() ? fallback : node.name);
            }
        }
        for (const std::size_t child : node.children) {
            place(nodes_[child], transform, node.name.empty() ? name : node.name, depth + 1);
        }
    }

    const std::pair<std::string_view, std::vector<Mesh>>& meshesOf(std::size_t index) {
        const auto [known, isNew] = meshes_.try_emplace(index);
        if (isNew) {
            const Json source = root_["meshes"].at(index);
            known->second.first = source["name"].text();
            for (const Json& primitive : source["primitives"].items()) {
                if (const auto mesh = primitives_.meshOf(primitive)) {
                    known->second.second.push_back(*mesh);
                }
            }
            reading_->progress(static_cast<double>(meshes_.size() - 1) /
                               static_cast<double>(root_["meshes"].size()));
        }
        return known->second;
    }

    GltfData data_;
    Json root_;
    GltfPrimitives primitives_;
    Reading* reading_;
    std::vector<Node> nodes_;
    std::map<std::size_t, std::pair<std::string_view, std::vector<Mesh>>> meshes_;
    Instances instances_;
};

} // namespace

std::vector<Object> readGltf(const File& file, Reading& reading) {
    return GltfScene(file, reading).read();
}

} // namespace lamina::io
