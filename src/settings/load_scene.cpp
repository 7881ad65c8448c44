#include "base/parallel.hpp"
#include "io/file_error.hpp"
#include "settings/fields.hpp"
#include "settings/options.hpp"
#include "settings/scene_document.hpp"

#include <format>

namespace lamina {
namespace settings {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t mostObjects = 1'000'000;
constexpr std::size_t mostSceneFiles = 1000;

template <class Owner>
void refuseKeys(const Fields<Owner>& fields, const Json& entry, std::string_view kind) {
    for (const Declaration& field : fields) {
        if (entry.contains(field.key)) {
            throw KeyError(
                std::format("{}: this key is not for a {}, which the file is", field.key, kind));
        }
    }
}

class SceneLoader {
public:
    SceneLoader(Json options, const LoadControl& control)
        : options_(std::move(options)), library_(control) {}

    Scene load(const std::vector<fs::path>& files) {
        Scene scene;
        for (const fs::path& file : files) {
            const std::vector<Object> objects = open(file, {}, scene);
            scene.objects.append_range(objects);
        }
        const Context here{"", &library_};
        for (Object& object : scene.objects) {
            applyLook(object, options_["object"], here);
        }
        applyView(scene, options_, here);
        return scene;
    }

private:
    static void applyView(Scene& scene, const Json& json, const Context& context) {
        readFields(sceneFields(), scene, json, context);
        underKey("camera", [&] {
            readFields(cameraFields(), scene.camera, json.value("camera", Json::object()), context);
        });
    }

    static void applyLook(Object& object, const Json& json, Context context) {
        context.object = &object;
        readFields(objectFields(), object, json, context);
        if (auto* medium = std::get_if<Medium>(&object.content)) {
            readFields(classificationFields(), medium->classification, json, context);
            readFields(mediumFields(), *medium, json, context);
        } else {
            readFields(surfaceFields(), std::get<Surface>(object.content), json, context);
        }
    }

    /// A scene file also sets the view of `scene`.
    std::vector<Object> open(const fs::path& file, ReadOptions reading, Scene& scene) {
        if (lowercase(file.extension().native()) == ".json") {
            return io::blaming(file, [&] { return openSceneFile(file, scene); });
        }
        readFields(readingFields(), reading, options_["object"], {});
        return library_.objects(file, reading);
    }

    std::vector<Object> openSceneFile(const fs::path& file, Scene& scene) {
        const LoadControl& control = *library_.control;
        checkStop(control.stop);
        if (control.onFile) {
            control.onFile(file);
        }
        const Json document = parseDocument(file);
        if (std::ranges::any_of(including_,
                                [&](const fs::path& outer) { return equivalent(outer, file); })) {
            throw Error("the scene file includes itself");
        }
        if (++sceneFiles_ > mostSceneFiles || including_.size() > 16) {
            throw Error(
                std::format("a scene may include at most {} scene files, 16 deep", mostSceneFiles));
        }
        const Context context{file.parent_path(), &library_};
        applyView(scene, document, context);

        // All files open before any look is read, so that a layer can share an object's volume.
        including_.push_back(file);
        std::vector<std::vector<Object>> groups;
        const auto eachEntry = [&](const auto& work) {
            for (std::size_t i = 0; i < document["objects"].size(); ++i) {
                underKey(std::format("objects[{}]", i), [&] { work(i, document["objects"][i]); });
            }
        };
        eachEntry(
            [&](std::size_t, const Json& entry) { groups.push_back(openEntry(entry, context)); });
        including_.pop_back();
        std::vector<Object> objects;
        eachEntry([&](std::size_t i, const Json& entry) {
            for (Object& object : groups[i]) {
                applyLook(object, entry, context);
                objects.push_back(std::move(object));
            }
        });
        return objects;
    }

    std::vector<Object> openEntry(const Json& entry, const Context& context) {
        ReadOptions reading;
        readFields(readingFields(), reading, entry, context);
        Scene unusedView;
        std::vector<Object> objects = open(context.resolve(entry["file"]), reading, unusedView);
        if (entry.contains("index")) {
            if (entry["index"] >= objects.size()) {
                throw KeyError(std::format("index: the file has {} object(s), counted from 0",
                                           objects.size()));
            }
            objects = {objects[entry["index"]]};
        }
        const auto media = std::ranges::count_if(
            objects, [](const Object& o) { return std::holds_alternative<Medium>(o.content); });
        if (media == 0) {
            refuseKeys(classificationFields(), entry, "surface");
            refuseKeys(mediumFields(), entry, "surface");
        } else if (media == std::ssize(objects)) {
            refuseKeys(surfaceFields(), entry, "volume");
        }
        objects_ += objects.size();
        if (objects_ > mostObjects) {
            throw Error(std::format("a scene may have at most {} objects", mostObjects));
        }
        return objects;
    }

    Json options_;
    Library library_;
    std::vector<fs::path> including_;
    std::size_t sceneFiles_ = 0;
    std::size_t objects_ = 0;
};

} // namespace
} // namespace settings

Scene loadScene(const std::vector<std::filesystem::path>& files, const OptionValues& values,
                const LoadControl& control) {
    settings::Json options = settings::parseOptions(values);
    Scene view;
    settings::readFields(settings::sceneFields(), view, options, {});
    LoadControl fitted = control;
    if (options.contains("resolution") || options.contains("anti_aliasing")) {
        fitted.expectedPixels = (view.antiAliasing == AntiAliasing::None ? 1.0 : 2.0) *
                                view.resolution.x * view.resolution.y;
    }
    return settings::SceneLoader(std::move(options), fitted).load(files);
}

} // namespace lamina
