#include "io/file_error.hpp"
#include "settings/fields.hpp"
#include "settings/scene_document.hpp"

namespace lamina {
namespace settings {
namespace {

Json entryOf(const Object& object, const Context& context) {
    const Provenance& from = object.provenance;
    Json entry{{"file", context.relative(from.file)}};
    if (from.count > 1) {
        entry["index"] = from.index;
    }
    Object usual{object.content, from.file.filename().string()};
    Object named = object;
    named.name = printable(object.name);
    entry.update(writeFields(objectFields(), named, usual, context));
    entry.update(writeFields(readingFields(), from.options, {}, context));
    if (const auto* medium = std::get_if<Medium>(&object.content)) {
        entry.update(writeFields(classificationFields(), medium->classification, {}, context));
        entry.update(writeFields(mediumFields(), *medium, {medium->volume}, context));
    } else {
        const auto& surface = std::get<Surface>(object.content);
        entry.update(writeFields(surfaceFields(), surface, {surface.mesh}, context));
    }
    return entry;
}

} // namespace
} // namespace settings

void saveScene(const Scene& scene, const std::filesystem::path& path) {
    using namespace settings;
    io::blaming(path, [&] {
        const Context context{path.parent_path()};
        Json document{{"lamina", formatVersion}, {"objects", Json::array()}};
        for (const Object& object : scene.objects) {
            document["objects"].push_back(entryOf(object, context));
        }
        if (Json camera = writeFields(cameraFields(), scene.camera, {}, context); !camera.empty()) {
            document["camera"] = std::move(camera);
        }
        document.update(writeFields(sceneFields(), scene, {}, context));
        // What could not be opened again is not written.
        validate(document, documentSchema(), "");
        try {
            const std::string text = formatted(document) + "\n";
            saveFile(std::array{std::as_bytes(std::span(text))}, path);
        } catch (const Json::type_error&) {
            throw Error("a path in the scene is not UTF-8, which JSON cannot hold");
        }
    });
}

} // namespace lamina
