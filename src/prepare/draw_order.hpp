#pragma once

#include "prepare/culling.hpp"

// Which clusters are drawn when, so that what is near can hide what is far.
namespace lamina::prepare {

struct Candidate {
    /// Its number among the clusters of all draws.
    std::uint32_t cluster;
    SeenCluster seen;
};

/// The draws of one pass as seen in one view, with their clusters numbered through.
struct ClusterList {
    struct Item {
        const Draw* draw;
        SurfaceUniforms uniforms;
    };
    struct Entry {
        std::int32_t item;
        std::int32_t firstPrimitive;
    };

    ClusterList(std::span<const Draw> draws, const Plan& plan, const View& seenIn);

    /// Those in view, in up to `most` groups of like size from near to far. Each group is in the
    /// file's order.
    std::vector<std::vector<Candidate>> waves(std::size_t most = 4) const;

    const View* view;
    std::vector<Item> items;
    std::vector<Entry> entries;
    std::vector<const Cluster*> clusters;
};

/// The closeness of the furthest pixel in each square of a frame.
class Occluders {
public:
    static constexpr int side = 8;

    /// `frame` is in pixels.
    void resize(glm::ivec2 frame);
    /// That of the square which has this pixel.
    float& at(glm::ivec2 pixel) { return furthest_[indexOf(pixel / side)]; }
    bool hide(const Footprint& footprint) const;

private:
    std::size_t indexOf(glm::ivec2 square) const {
        return (static_cast<std::size_t>(square.y) * squares_.x) + square.x;
    }

    glm::ivec2 squares_{0};
    std::vector<float> furthest_;
};

} // namespace lamina::prepare
