#include "gl/surface_pass.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "gl/paint_shader.hpp"
#include "prepare/draw_order.hpp"

#include <glsl.hpp>

namespace lamina::gl {
namespace {

/// From the View's clip coordinates to OpenGL's. Row 0 stays the top one, as pictures have it.
glm::mat4 clipToGl(glm::vec2 size, bool zeroToOneDepth) {
    const float depthScale = zeroToOneDepth ? 1 : 2;
    return {{2 / size.x, 0, 0, 0},
            {0, 2 / size.y, 0, 0},
            {0, 0, depthScale, 0},
            {-1, -1, 1 - depthScale, 1}};
}

void addBlend(Shader& shader, const std::string& name, const prepare::BlendWeights& weights) {
    shader.uniform(name + "Offset", weights.offset);
    shader.uniform(name + "Colors", weights.colors);
    shader.uniform(name + "Alphas", weights.alphas);
}

void addInput(Shader& shader, const std::string& name, const TextureObject* texture) {
    if (texture != nullptr) {
        shader.texture("sampler2D", name, *texture);
    }
}

/// `runs` are the first face and the count of each stretch of faces to draw.
void drawSurface(const prepare::Frame& frame, const prepare::ClusterList::Item& item,
                 std::span<const glm::uvec2> runs, bool cut, const SurfaceInputs& inputs,
                 Resources& resources) {
    const auto& [drawn, uniforms] = item;
    const prepare::Draw& draw = *drawn;
    const prepare::Paint& paint = draw.paint;
    Shader shader(resources.limits);
    const auto flag = [&](std::string_view name, bool set) { shader.define(name, set ? 1 : 0); };
    flag("POINTS", draw.mesh->mesh->isPointCloud());
    flag("WIREFRAME", paint.wireframe);
    flag("ALPHA_TEST", paint.alphaTest.has_value());
    flag("SOLID", paint.solid);
    flag("CUTS", cut);
    flag("BLENDED", inputs.frameSoFar != nullptr);
    flag("BLEND_EQUATION", paint.blend.has_value());
    flag("PEELED", inputs.peeledTo != nullptr);
    addInput(shader, "opaqueDepth", inputs.opaqueDepth);
    addInput(shader, "frameSoFar", inputs.frameSoFar);
    addInput(shader, "peeledTo", inputs.peeledTo);
    addInput(shader, "front", inputs.front);
    shader.uniform("toGl",
                   clipToGl(frame.view.size, resources.limits.zeroToOneDepth) * uniforms.toClip);
    shader.uniform("toView", uniforms.toView);
    shader.uniform("normalToView", uniforms.normalToView);
    shader.uniform("light", frame.plan.light);
    shader.uniform("objectLight", uniforms.objectLight);
    shader.uniform("pointSize", uniforms.pointSize);
    shader.uniform("depthCue", uniforms.depthCue);
    shader.uniform("levelBias", frame.plan.levelBias);
    shader.uniform("alphaTest", paint.alphaTest.value_or(0));
    shader.uniform("opacity", paint.opacity);
    if (paint.blend) {
        addBlend(shader, "source", paint.blend->source);
        addBlend(shader, "destination", paint.blend->destination);
    }
    addView(shader, frame.view);
    shader.add(glsl::surface_fragment);
    const std::vector<int> uvSets = addPaint(shader, paint, resources);
    shader.define("UV_SETS", static_cast<int>(uvSets.size()));

    const MeshBuffers& buffers = resources.buffersOf(draw.mesh);
    shader.use(resources.programs, glsl::surface_vertex,
               paint.wireframe ? glsl::wire_geometry : "");
    buffers.draw(runs, uvSets);
}

void drawWave(const prepare::Frame& frame, const prepare::ClusterList& list,
              std::span<const prepare::Candidate> wave, const SurfaceInputs& inputs,
              Resources& resources) {
    for (auto next = wave.begin(); next != wave.end();) {
        checkStop(frame.stop);
        const std::int32_t item = list.entries[next->cluster].item;
        std::vector<glm::uvec2> runs;
        bool cut = false;
        for (; next != wave.end() && list.entries[next->cluster].item == item; ++next) {
            const prepare::Cluster& cluster = *list.clusters[next->cluster];
            if (runs.empty() || runs.back().x + runs.back().y != cluster.first) {
                runs.emplace_back(cluster.first, 0);
            }
            runs.back().y += cluster.count;
            cut = cut || next->seen.cut;
        }
        drawSurface(frame, list.items[item], runs, cut, inputs, resources);
    }
}

/// From the depth that has been drawn so far.
prepare::Occluders readOccluders(glm::ivec2 size) {
    constexpr int side = prepare::Occluders::side;
    const Buffer<float> closeness(static_cast<std::size_t>(size.x) *
                                  static_cast<std::size_t>(size.y));
    glPixelStorei(GL_PACK_ROW_LENGTH, 0);
    glReadPixels(0, 0, size.x, size.y, GL_DEPTH_COMPONENT, GL_FLOAT, closeness.data());
    prepare::Occluders occluders;
    occluders.resize(size);
    for (int y = 0; y < size.y; ++y) {
        const auto row = closeness.subspan(static_cast<std::size_t>(y) * size.x, size.x);
        for (int x = 0; x < size.x; x += side) {
            const float furthest = std::ranges::min(row.subspan(x, std::min(side, size.x - x)));
            float& square = occluders.at({x, y});
            square = y % side == 0 ? furthest : std::min(square, furthest);
        }
    }
    return occluders;
}

} // namespace

void drawSurfaces(const prepare::Frame& frame, std::span<const prepare::Draw> draws,
                  const SurfaceInputs& inputs, Resources& resources) {
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    // Closer is greater, and of two equally close faces the later wins.
    glDepthFunc(GL_GEQUAL);
    glEnable(GL_PROGRAM_POINT_SIZE);
    const prepare::ClusterList list(draws, frame.plan, frame.view);
    // A GPU draws the hidden faces in less time than it takes to ask it which they are.
    auto waves = resources.limits.accelerated ? list.waves(1) : list.waves();
    for (std::size_t i = 0; i < waves.size(); ++i) {
        // The nearest wave seldom hides much.
        if (i > 1) {
            const prepare::Occluders occluders = readOccluders(frame.view.size);
            std::erase_if(waves[i], [&](const prepare::Candidate& candidate) {
                return occluders.hide(candidate.seen.footprint);
            });
        }
        drawWave(frame, list, waves[i], inputs, resources);
    }
    glDisable(GL_DEPTH_TEST);
}

} // namespace lamina::gl
