#include "io/surface/obj.hpp"

#include "base/text.hpp"
#include "io/surface/mtl.hpp"
#include "io/surface/obj_contents.hpp"
#include "io/surface/texture_list.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace lamina::io {
namespace {

/// The material libraries of one OBJ file.
class ObjLibraries {
public:
    ObjLibraries(const File& model, Reading& reading) : model_(&model), reading_(&reading) {}

    /// An `mtllib` statement names one file with spaces in its name, or several files.
    void open(std::string_view statement) {
        if (statement.size() > 2 && statement.front() == '"' &&
            statement.find('"', 1) == statement.size() - 1) {
            statement = statement.substr(1, statement.size() - 2);
        }
        if (!statements_.emplace(statement).second || tryOpen(statement)) {
            return;
        }
        const auto names = words(statement);
        const auto isLibrary = [](std::string_view name) {
            return lowercase(name).ends_with(".mtl");
        };
        const bool several = names.size() > 1 && std::ranges::all_of(names, isLibrary);
        for (const std::string_view name : several ? names : std::vector{statement}) {
            if (!tryOpen(name)) {
                missing_.emplace_back(name);
            }
        }
    }

    std::vector<Material> resolve(const std::vector<std::string>& names) {
        const std::filesystem::path& path = model_->path;
        // People rename NAME.obj and NAME.mtl together, which leaves the statement behind.
        if (library_.empty() && names != std::vector<std::string>{""} &&
            tryOpen(path.stem().string() + ".mtl")) {
            missing_.clear();
        }
        std::vector<Material> materials(names.size());
        const std::size_t given = reading_->options().textures.size();
        for (std::size_t i = 0; i < names.size(); ++i) {
            // Some tools write a single material and no `usemtl`.
            const bool onlyOne = names.size() == 1 && names[0].empty() && library_.size() == 1;
            if (const auto source = onlyOne ? library_.begin() : library_.find(names[i]);
                source != library_.end()) {
                if (i < given) {
                    source->second.colorMap.reset();
                }
                materials[i] = resolveMtl(source->second, *reading_);
            } else if (!names[i].empty() && names[i] != "(null)" && missing_.empty() && opened_ &&
                       i >= given) {
                reading_->warn(path, "no MTL file defines the material " + excerpt(names[i]));
            }
            materials[i].name = names[i];
        }
        applyTextureList(materials, path, *reading_);
        if (given == 0 && library_.empty()) {
            applyNumberedTextures(materials, path, *reading_);
        }
        for (const std::string& name : missing_) {
            reading_->warn(path, Reading::notFound(name, path));
        }
        return materials;
    }

private:
    bool tryOpen(std::string_view name) {
        const auto path = name.empty() ? std::nullopt : reading_->find(name, model_->path);
        if (path) {
            MtlLibrary added = readMtl(reading_->open(*path));
            prefetch(added);
            library_.merge(added);
            opened_ = true;
        }
        return path.has_value();
    }

    void prefetch(const MtlLibrary& library) {
        std::vector<Image> images;
        for (const auto& [name, material] : library) {
            try {
                const auto path = material.colorMap
                                      ? reading_->find(material.colorMap->reference, material.file)
                                      : std::nullopt;
                if (path) {
                    images.push_back(reading_->image(*path));
                }
            } catch (const FileError&) { // NOLINT(bugprone-empty-catch)
                // No face may use this material. If one does, resolve() meets the error again.
            }
        }
        if (reading_->options().textures.empty()) {
            reading_->prefetch(images);
        }
    }

    const File* model_;
    Reading* reading_;
    MtlLibrary library_;
    bool opened_ = false;
    std::set<std::string, std::less<>> statements_;
    std::vector<std::string> missing_;
};

/// Parses pieces of the text side by side while their results are joined in order.
void parseObj(std::string_view text, ObjContents& contents, ObjLibraries& libraries,
              Reading& reading) {
    // A piece and what is parsed from it stay in a core's own cache.
    constexpr std::size_t pieceSize = 512 << 10;
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start < text.size(); start += pieces.back().size()) {
        pieces.push_back(text.substr(start, nextObjStatement(text, start + pieceSize) - start));
        releasePages(std::as_bytes(std::span(pieces.back())));
    }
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

/// Gives faces without texture coordinates a twin of their material that has no images.
void untextureBareFaces(MeshData& mesh, ObjContents& contents) {
    const auto count = static_cast<std::uint32_t>(mesh.materials.size());
    for (std::uint32_t i = 0; i < count; ++i) {
        const Material& textured = mesh.materials[i];
        mesh.materials.push_back(
            {.name = textured.name, .color = textured.color, .opacity = textured.opacity});
    }
    contents.runs = splitRuns(contents.runs, [&](const FaceRun& run, std::uint32_t triangle) {
        const bool bare =
            mesh.uvSets.empty() || mesh.uvSets[0].corners[triangle].x == contents.missingUv;
        return run.material + (bare ? count : 0);
    });
}

} // namespace

std::vector<Object> readObj(const File& file, Reading& reading) {
    const std::string_view text = withoutByteOrderMark(file.text());
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Error("the file is UTF-16 text; save it as UTF-8");
    }
    ObjContents contents(text);
    ObjLibraries libraries(file, reading);
    parseObj(text, contents, libraries, reading);
    MeshData mesh = contents.finish();
    mesh.materials = libraries.resolve(contents.materials.names());
    if (mesh.uvSets.empty() && std::ranges::any_of(mesh.materials, [](const Material& m) {
            return m.colorMap.has_value();
        })) {
        reading.warn(file.path,
                     "its faces have no texture coordinates, so its textures cannot be shown");
        untextureBareFaces(mesh, contents);
    } else if (contents.missingUv) {
        untextureBareFaces(mesh, contents);
    }
    if (!contents.unread.empty()) {
        reading.warn(file.path, "only faces are drawn; skipped statements: " +
                                    excerpt(fmt::to_string(fmt::join(contents.unread, ", "))));
    }
    auto objects = splitIntoObjects(std::move(mesh), std::move(contents.runs),
                                    contents.objects.names(), contents.groups.names());

    // 3D Slicer says in a comment which anatomical space its models are in.
    const std::string_view head = text.substr(0, 512);
    const bool ras = head.find("SPACE=RAS") != std::string_view::npos;
    if (ras || head.find("SPACE=LPS") != std::string_view::npos) {
        for (Object& object : objects) {
            object.transform[0].x = object.transform[1].y = ras ? -1 : 1;
            object.up = {0, 0, 1};
        }
    }
    return objects;
}

} // namespace lamina::io
