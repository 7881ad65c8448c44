#include "io/surface/face_runs.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"

#include <algorithm>
#include <tuple>

namespace lamina::io {
namespace {

std::vector<Array<glm::uvec3>*> cornerArraysOf(MeshData& mesh) {
    std::vector<Array<glm::uvec3>*> arrays{&mesh.triangles, &mesh.normals.corners,
                                           &mesh.colors.corners};
    for (auto& uvs : mesh.uvSets) {
        arrays.push_back(&uvs.corners);
    }
    std::erase_if(arrays, [](const auto* array) { return array->empty(); });
    return arrays;
}

void sortFaces(MeshData& mesh, std::vector<FaceRun>& runs) {
    const auto key = [](const FaceRun& run) {
        return std::tuple(run.object, run.material, run.group);
    };
    if (std::ranges::is_sorted(runs, {}, key)) {
        return;
    }
    std::ranges::stable_sort(runs, {}, key);
    const auto arrays = cornerArraysOf(mesh);
    parallelFor(arrays.size(), [&](std::size_t i) {
        const Buffer<glm::uvec3> sorted(arrays[i]->size());
        auto out = sorted.begin();
        for (const FaceRun& run : runs) {
            out = std::ranges::copy(arrays[i]->subspan(run.first, run.count), out).out;
        }
        *arrays[i] = sorted.share();
    });
    std::uint32_t first = 0;
    for (FaceRun& run : runs) {
        run.first = std::exchange(first, first + run.count);
    }
}

Mesh meshOf(MeshData mesh, std::span<const FaceRun> runs, std::span<const Material> materials,
            std::span<const std::string> groupNames) {
    const std::size_t start = runs.front().first;
    for (Array<glm::uvec3>* corners : cornerArraysOf(mesh)) {
        *corners = corners->slice(start, runs.back().first + runs.back().count - start);
    }
    const FaceRun* previous = nullptr;
    for (const FaceRun& run : runs) {
        const bool newMaterial = previous == nullptr || run.material != previous->material;
        if (newMaterial) {
            mesh.materials.push_back(materials[run.material]);
        }
        if (newMaterial || run.group != previous->group) {
            mesh.parts.push_back(
                {run.first - start, 0, mesh.materials.size() - 1, groupNames[run.group]});
        }
        mesh.parts.back().count += run.count;
        previous = &run;
    }
    return Mesh(std::move(mesh));
}

} // namespace

std::vector<FaceRun>
splitRuns(std::span<const FaceRun> runs,
          const std::function<std::uint32_t(const FaceRun&, std::uint32_t)>& materialOf) {
    std::vector<FaceRun> result;
    for (const FaceRun& run : runs) {
        for (std::uint32_t triangle = run.first; triangle < run.first + run.count; ++triangle) {
            const std::uint32_t material = materialOf(run, triangle);
            if (triangle == run.first || material != result.back().material) {
                result.push_back({triangle, 0, run.object, material, run.group});
            }
            ++result.back().count;
        }
    }
    return result;
}

std::vector<Object> splitIntoObjects(MeshData whole, std::vector<FaceRun> runs,
                                     std::span<const std::string> objectNames,
                                     std::span<const std::string> groupNames) {
    sortFaces(whole, runs);
    const std::vector<Material> materials = std::exchange(whole.materials, {});
    whole.parts.clear();
    std::vector<Object> objects;
    for (auto first = runs.begin(); first != runs.end();) {
        const auto end =
            std::ranges::upper_bound(first, runs.end(), first->object, {}, &FaceRun::object);
        objects.push_back({.content = Surface{meshOf(whole, {first, end}, materials, groupNames)},
                           .name = objectNames[first->object]});
        first = end;
    }
    return objects;
}

} // namespace lamina::io
