#pragma once

#include "prepare/clusters.hpp"

#include <optional>

// Between the charts of an atlas lies filler, often black. Plain mip levels mix it into the charts'
// rims, which shows as dark seams in a small picture.
namespace lamina::prepare {

/// Faces that read an image through a UV set.
struct ChartFaces {
    const MeshData* mesh;
    std::span<const Cluster> clusters;
    int uvSet;
    glm::mat3 uvTransform;

    bool operator==(const ChartFaces& other) const {
        return clusters.data() == other.clusters.data() && uvSet == other.uvSet &&
               uvTransform == other.uvTransform;
    }
};

/// How far each texel of one mip level can be trusted to hold no filler.
class ChartMask {
public:
    /// Nothing if the faces tile the image or leave none of it unused.
    static std::optional<ChartMask> of(std::span<const ChartFaces> faces, glm::ivec2 size);

    /// `level` with the charts' inner colours spread over their rims and just beyond.
    Picture mend(const Picture& level) const;
    /// The next level, from the most trusted texels under each of its own. The mask follows it.
    Picture halve(const Picture& level);

private:
    enum Trust : std::uint8_t { Filler, Rim, Inner };

    explicit ChartMask(glm::ivec2 size);
    bool addTriangle(std::array<glm::vec2, 3> uvs);
    void findRims();
    std::size_t indexOf(int x, int y) const;

    glm::ivec2 size_;
    std::vector<Trust> trust_;
};

/// Whether one flat tone takes up a part of the picture, as filler does.
bool hasFlatTone(const Picture& picture);

} // namespace lamina::prepare
