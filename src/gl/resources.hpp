#pragma once

#include "gl/cache.hpp"
#include "gl/mesh_buffers.hpp"
#include "gl/shader.hpp"
#include "gl/voxel_texture.hpp"
#include "prepare/plan.hpp"
#include "prepare/slice_geometry.hpp"

namespace lamina::gl {

/// The context's copies of prepared data, and the pieces of shaders that read them.
class Resources {
public:
    explicit Resources(const Limits& deviceLimits);

    void dropDead();

    const MeshBuffers& buffersOf(const std::shared_ptr<const prepare::PreparedMesh>& mesh);
    const TextureObject& textureOf(const std::shared_ptr<const prepare::MipChain>& chain);
    /// The levels of all chains, one after another.
    const TextureObject&
    heapOf(const std::vector<std::shared_ptr<const prepare::MipChain>>& chains);
    GLuint samplerFor(Wrap wrapU, Wrap wrapV);

    /// Gives the shader a copy of shaders/voxels.glsl for this volume.
    void addVoxels(Shader& shader, const std::string& suffix,
                   const std::shared_ptr<prepare::PreparedVolume>& volume,
                   const std::shared_ptr<const prepare::TransferTable>& table,
                   std::optional<int> stackAxis = {});
    /// The skip map or the cell ranges, whichever the volume's mode reads.
    void addCells(Shader& shader, const std::string& suffix, const prepare::VolumeDraw& draw);

    /// Runs the shader on the slabs' rectangles, in order.
    void drawRectangles(Shader shader, glm::ivec2 frameSize, std::span<const prepare::Slab> slabs);
    void drawEverywhere(Shader shader, glm::ivec2 frameSize);

    const Limits limits;
    Programs programs;

private:
    Cache<MeshBuffers> meshes_;
    Cache<VoxelTexture> voxels_;
    Cache<TextureObject> textures_;
    std::map<std::pair<Wrap, Wrap>, Name> samplers_;
    Name rectangles_{Kind::VertexArray};
};

/// Declares the view's rays and `uncutDepths`.
void addView(Shader& shader, const prepare::View& view);

} // namespace lamina::gl
