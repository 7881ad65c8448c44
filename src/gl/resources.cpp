#include "gl/resources.hpp"

#include "gl/context.hpp"
#include "prepare/uniforms.hpp"

#include <glsl.hpp>

#include <bit>
#include <format>

namespace lamina::gl {
namespace {

TextureObject uploadTable(const prepare::TransferTable& table) {
    const std::size_t width =
        std::max<std::size_t>(table.sums.size(), prepare::TransferTable::gradientBins);
    std::vector<glm::ivec4> rows(3 * width, glm::ivec4(0));
    const auto row = [&](std::size_t number) { return &rows[number * width]; };
    std::ranges::copy(table.sums, row(0));
    std::ranges::copy(table.points, row(1));
    std::ranges::transform(table.gradientOpacity, row(2),
                           [](float factor) { return glm::ivec4(std::bit_cast<int>(factor)); });
    TextureObject texture(GL_TEXTURE_2D);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32I, static_cast<GLsizei>(width), 3, 0, GL_RGBA_INTEGER,
                 GL_INT, rows.data());
    return texture;
}

GLint wrapMode(Wrap wrap) {
    if (wrap == Wrap::Repeat) {
        return GL_REPEAT;
    }
    return wrap == Wrap::Mirror ? GL_MIRRORED_REPEAT : GL_CLAMP_TO_EDGE;
}

} // namespace

Resources::Resources(const Limits& deviceLimits) : limits(deviceLimits) {
    glPixelStorei(GL_UNPACK_ALIGNMENT, 1);
}

void Resources::dropDead() {
    meshes_.dropDead();
    voxels_.dropDead();
    textures_.dropDead();
}

const MeshBuffers& Resources::buffersOf(const std::shared_ptr<const prepare::PreparedMesh>& mesh) {
    return meshes_.find({mesh}, mesh->normals.values.empty() ? 0 : 1,
                        [&] { return MeshBuffers(*mesh); });
}

const TextureObject& Resources::textureOf(const std::shared_ptr<const prepare::MipChain>& chain) {
    return textures_.find({chain}, 0, [&] {
        TextureObject texture(GL_TEXTURE_2D);
        GLint number = 0;
        for (const Picture& level : chain->levels) {
            glTexImage2D(GL_TEXTURE_2D, number++, GL_RGBA8, level.size.x, level.size.y, 0, GL_RGBA,
                         GL_UNSIGNED_BYTE, level.pixels.data());
        }
        checkErrors("loading an image");
        return texture;
    });
}

const TextureObject&
Resources::heapOf(const std::vector<std::shared_ptr<const prepare::MipChain>>& chains) {
    return textures_.find({chains.begin(), chains.end()}, 1, [&] {
        std::vector<std::span<const std::byte>> pieces;
        for (const auto& chain : chains) {
            for (const Picture& level : chain->levels) {
                pieces.push_back(level.pixels.bytes());
            }
        }
        return TextureObject::array(GL_RGBA8, sizeof(Rgba), pieces);
    });
}

GLuint Resources::samplerFor(Wrap wrapU, Wrap wrapV) {
    const auto [entry, isNew] = samplers_.try_emplace({wrapU, wrapV}, Kind::Sampler);
    if (isNew) {
        glSamplerParameteri(entry->second, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
        glSamplerParameteri(entry->second, GL_TEXTURE_WRAP_S, wrapMode(wrapU));
        glSamplerParameteri(entry->second, GL_TEXTURE_WRAP_T, wrapMode(wrapV));
    }
    return entry->second;
}

void Resources::addVoxels(Shader& shader, const std::string& suffix,
                          const std::shared_ptr<prepare::PreparedVolume>& volume,
                          const std::shared_ptr<const prepare::TransferTable>& table,
                          std::optional<int> stackAxis) {
    const VoxelTexture& voxels = voxels_.find({volume}, stackAxis.value_or(-1), [&] {
        return VoxelTexture(volume->volume, stackAxis, limits);
    });
    shader.texture(stackAxis ? "sampler2DArray" : "sampler3D", "voxels" + suffix, voxels.texture);
    shader.texture("isampler2D", "table" + suffix,
                   textures_.find({table}, 0, [&] { return uploadTable(*table); }));
    shader.define("STACKED" + suffix, stackAxis ? 1 : 0);
    shader.define("BRICKED" + suffix, voxels.bricks != glm::ivec3(1) ? 1 : 0);
    shader.define("RGB" + suffix, volume->volume->type == VoxelType::Rgb8 ? 1 : 0);
    shader.define("INTERPOLATE" + suffix, table->interpolate ? 1 : 0);
    const glm::mat3 identity(1);
    shader.uniform("textureAxes" + suffix,
                   glm::transpose(glm::mat3(identity[voxels.axes.x], identity[voxels.axes.y],
                                            identity[voxels.axes.z])));
    shader.uniform("lastVoxel" + suffix, glm::vec3(volume->volume->size - 1));
    shader.uniform("brickSize" + suffix, glm::vec3(voxels.brickSize));
    shader.uniform("brickStep" + suffix, glm::vec3(glm::max(voxels.brickSize - 1, 1)));
    shader.uniform("bricks" + suffix, glm::vec3(voxels.bricks));
    shader.uniform("slots" + suffix, glm::vec3(voxels.slots));
    shader.uniform("perTexel" + suffix, 1.0F / glm::vec3(voxels.slots * voxels.brickSize));
    shader.uniform("toBins" + suffix, glm::vec2(voxels.toStored * double{table->binScale} +
                                                glm::dvec2(0, table->binOffset)));
    shader.uniform("lastBin" + suffix, static_cast<float>(table->bins - 1));
    shader.add(glsl::voxels, suffix);
}

void Resources::addCells(Shader& shader, const std::string& suffix,
                         const prepare::VolumeDraw& draw) {
    const auto upload = [&](const std::shared_ptr<const void>& source, GLenum format,
                            auto values) -> const TextureObject& {
        return textures_.find({source}, 0, [&] {
            return TextureObject::array(format, sizeof values[0],
                                        std::array{std::as_bytes(values)});
        });
    };
    if (draw.skipMap) {
        shader.texture("usamplerBuffer", "cells" + suffix,
                       upload(draw.skipMap, GL_RG8UI, draw.skipMap->entries));
    } else {
        shader.texture("samplerBuffer", "cells" + suffix,
                       upload(draw.cells, GL_RG32F, draw.cells->ranges));
    }
    shader.uniform("cellCounts" + suffix, glm::vec3(draw.cells->size));
}

void Resources::drawRectangles(Shader shader, glm::ivec2 frameSize,
                               std::span<const prepare::Slab> slabs) {
    shader.uniform("frameSize", glm::vec2(frameSize));
    shader.use(programs, glsl::screen_vertex);
    glBindVertexArray(rectangles_);
    const Name buffer = makeBuffer(GL_ARRAY_BUFFER, std::as_bytes(slabs));
    for (const GLuint input : {0, 1}) {
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
        const auto* offset = reinterpret_cast<const void*>(input * sizeof(glm::vec4));
        glEnableVertexAttribArray(input);
        glVertexAttribPointer(input, input == 0 ? 4 : 2, GL_FLOAT, GL_FALSE, sizeof(prepare::Slab),
                              offset);
        glVertexAttribDivisor(input, 1);
    }
    glDrawArraysInstanced(GL_TRIANGLE_STRIP, 0, 4, static_cast<GLsizei>(slabs.size()));
}

void Resources::drawEverywhere(Shader shader, glm::ivec2 frameSize) {
    drawRectangles(std::move(shader), frameSize,
                   std::array{prepare::Slab{{0, 0, frameSize}, {0, 0}}});
}

void addView(Shader& shader, const prepare::View& view) {
    const prepare::RayUniforms rays(view);
    shader.uniform("rayOrigins", rays.origins);
    shader.uniform("rayDirections", rays.directions);
    shader.uniform("depthTerms", rays.depthTerms);
    shader.uniform("slackTerms", rays.slackTerms);
    shader.add("Span uncutDepths(vec3 at) { Span span = Span(0.0, endless);");
    for (std::size_t i = 0; i < view.cuts.size(); ++i) {
        shader.add(std::format("span = intersection(span, spanKeptBy({0}.xyz, {0}.w, rayOrigins * "
                               "at, rayDirections * at));",
                               shader.uniform(std::format("cut{}", i), view.cuts[i])));
    }
    shader.add("return span; }");
}

} // namespace lamina::gl
