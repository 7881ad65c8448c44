#pragma once

#include "io/limits.hpp"

#include <lamina/scene.hpp>

#include <cmath>
#include <format>

namespace lamina::io {

/// The objects that a graph of nodes places, kept within the limits.
class Instances {
public:
    /// Call it for each node on each path from the root.
    void visit(int depth) {
        if (depth > limits::nodeDepth) {
            throw Error(std::format("its nodes are nested more than {} deep, or contain themselves",
                                    limits::nodeDepth));
        }
        require(++nodes_, limits::placedNodes, "nodes");
    }

    void add(const Mesh& mesh, const glm::dmat4& transform, std::string_view name) {
        require(objects_.size() + 1, limits::placedObjects, "objects");
        require(triangles_ += mesh->primitiveCount(), limits::placedTriangles, "triangles");
        if (!std::isfinite(glm::length(transform * glm::dvec4(1)))) {
            throw Error("a node's transform is not finite");
        }
        constexpr std::size_t longestName = 256;
        objects_.push_back({.content = Surface{mesh},
                            .name = std::string(name.substr(0, longestName)),
                            .transform = transform});
    }

    bool empty() const { return objects_.empty(); }
    std::vector<Object> take() { return std::move(objects_); }

private:
    static void require(std::size_t count, std::size_t limit, const char* what) {
        if (count > limit) {
            throw Error(std::format("with its parts repeated, it has more than the limit of {} {}",
                                    limit, what));
        }
    }

    std::vector<Object> objects_;
    std::size_t nodes_ = 0;
    std::size_t triangles_ = 0;
};

} // namespace lamina::io
