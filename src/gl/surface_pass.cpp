#include "gl/surface_pass.hpp"

#include "base/parallel.hpp"
#include "gl/paint_shader.hpp"
#include "prepare/culling.hpp"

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

void drawSurface(const prepare::Frame& frame, const prepare::Draw& draw,
                 const SurfaceInputs& inputs, Resources& resources) {
    const prepare::SurfaceUniforms uniforms(draw, frame.plan, frame.view);
    std::vector<glm::uvec2> runs;
    bool cut = false;
    for (const prepare::Cluster& cluster : draw.clusters) {
        if (const auto seen = prepare::seeCluster(cluster, uniforms, frame.view)) {
            if (runs.empty() || runs.back().x + runs.back().y != cluster.first) {
                runs.emplace_back(cluster.first, 0);
            }
            runs.back().y += cluster.count;
            cut = cut || seen->cut;
        }
    }
    if (runs.empty()) {
        return;
    }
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

} // namespace

void drawSurfaces(const prepare::Frame& frame, std::span<const prepare::Draw> draws,
                  const SurfaceInputs& inputs, Resources& resources) {
    glDisable(GL_BLEND);
    glEnable(GL_DEPTH_TEST);
    // Closer is greater, and of two equally close faces the later wins.
    glDepthFunc(GL_GEQUAL);
    glEnable(GL_PROGRAM_POINT_SIZE);
    for (const prepare::Draw& draw : draws) {
        checkStop(frame.stop);
        drawSurface(frame, draw, inputs, resources);
    }
    glDisable(GL_DEPTH_TEST);
}

} // namespace lamina::gl
