#include "io/surface/obj.hpp"

#include "base/text.hpp"
#include "io/surface/obj_contents.hpp"
#include "io/surface/obj_libraries.hpp"
#include "io/surface/slicer_space.hpp"
#include "io/surface/texture_list.hpp"
#include "io/text_file.hpp"

#include <algorithm>

namespace lamina::io {
namespace {

/// Parses pieces of the text side by side while their results are joined in order.
void parseObj(std::string_view text, ObjContents& contents, ObjLibraries& libraries,
              Reading& reading) {
    const auto pieces =
        cutIntoPieces(text, [&](std::size_t at) { return nextObjStatement(text, at); });
    std::vector<ObjChunk> chunks(3 * threadCount());
    const auto parse = [&](std::size_t piece, std::size_t slot) {
        chunks[slot].parse(pieces[piece]);
        releasePages(std::as_bytes(std::span(pieces[piece])));
    };
    const auto join = [&](std::size_t piece, std::size_t slot) {
        contents.append(chunks[slot], pieces[piece]);
        for (const ObjChunk::Event& event : chunks[slot].events) {
            if (event.statement == ObjChunk::Statement::Library) {
                libraries.open(event.text);
            }
        }
        reading.progress(static_cast<double>(piece) / static_cast<double>(pieces.size()));
    };
    parallelOrdered(pieces.size(), chunks.size(), parse, join);
}

/// Gives each UDIM tile in use a twin of its material that has the tile's own images.
void splitIntoTiles(MeshData& mesh, ObjContents& contents, ObjLibraries& libraries) {
    std::vector<bool> tiled;
    tiled.reserve(mesh.materials.size());
    for (const Material& material : mesh.materials) {
        tiled.push_back(libraries.mayHaveTiles(material.name));
    }
    if (mesh.uvSets.empty() || !std::ranges::contains(tiled, true)) {
        return;
    }
    const Attribute<glm::vec2>& uvs = mesh.uvSets[0];
    std::map<std::tuple<std::uint32_t, int, int>, std::uint32_t> twins;
    contents.runs = splitRuns(contents.runs, [&](const FaceRun& run, std::uint32_t triangle) {
        const glm::uvec3 at = uvs.corners[triangle];
        const glm::vec2 middle = (uvs.values[at.x] + uvs.values[at.y] + uvs.values[at.z]) / 3.0F;
        if (!tiled[run.material] ||
            !(middle.x >= 0 && middle.x < 100 && middle.y >= 0 && middle.y < 100)) {
            return run.material;
        }
        const glm::ivec2 tile(middle);
        const auto [twin, isNew] = twins.try_emplace({run.material, tile.x, tile.y}, run.material);
        if (isNew) {
            if (auto material = libraries.resolveTile(mesh.materials[run.material].name, tile)) {
                twin->second = static_cast<std::uint32_t>(mesh.materials.size());
                mesh.materials.push_back(std::move(*material));
            }
        }
        return twin->second;
    });
}

/// Gives faces without texture coordinates a twin of their material that has no images.
void untextureBareFaces(MeshData& mesh, ObjContents& contents) {
    const auto count = static_cast<std::uint32_t>(mesh.materials.size());
    for (std::uint32_t i = 0; i < count; ++i) {
        const Material& textured = mesh.materials[i];
        mesh.materials.push_back(
            {.name = textured.name, .color = textured.color, .opacity = textured.opacity});
    }
    contents.runs = splitRuns(contents.runs, [&](const FaceRun& run, std::uint32_t triangle) {
        const bool bare = mesh.uvSets[0].corners[triangle].x == contents.missingUv;
        return run.material + (bare ? count : 0);
    });
}

} // namespace

std::vector<Object> readObj(const File& file, Reading& reading) {
    std::string_view text = plainText(file);
    // ZBrush ends the text as C ends a string. More zeros are the rest of an unfinished copy.
    text.remove_suffix(text.ends_with('\0') ? 1 : 0);
    ObjContents contents(text);
    ObjLibraries libraries(file.path, reading);
    parseObj(text, contents, libraries, reading);
    MeshData mesh = contents.finish();
    std::vector<Object> objects;
    if (mesh.isPointCloud()) {
        if (libraries.definesMaterials()) {
            failAt(text, text.end(),
                   "the file has materials, but ends without any faces; it seems cut short");
        }
        contents.unread.erase("p");
        dropUnmeasuredPoints(mesh);
        objects.push_back({.content = Surface{Mesh(std::move(mesh))},
                           .name = std::string(contents.lastObject())});
    } else {
        mesh.materials = libraries.resolve(contents.materials.names(), !mesh.uvSets.empty());
        splitIntoTiles(mesh, contents, libraries);
        dropUnmappedTextures(mesh, file.path, reading);
        if (contents.missingUv) {
            untextureBareFaces(mesh, contents);
        }
        objects = splitIntoObjects(std::move(mesh), std::move(contents.runs),
                                   contents.objects.names(), contents.groups.names());
    }
    if (!contents.unread.empty()) {
        reading.warn(file.path, "only faces are drawn; skipped statements: " +
                                    excerpt(join(contents.unread, ", ")));
    }
    applySlicerSpace(objects, text.substr(0, 512));
    return objects;
}

} // namespace lamina::io
