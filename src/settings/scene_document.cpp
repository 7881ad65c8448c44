#include "settings/scene_document.hpp"

#include "io/file.hpp"
#include "settings/fields.hpp"

#include <format>

namespace lamina {
namespace settings {

Json documentSchema() {
    Json object;
    addProperty(object,
                {.key = "file",
                 .help = "A model, a volume or another scene file",
                 .schema = Codec<std::filesystem::path>::schema(),
                 .required = true},
                "");
    addProperty(object,
                {"index",
                 "Which of the file's objects this is, from 0. Without it, all of them",
                 {{"type", "integer"}, {"minimum", 0}}},
                "");
    object = schemaOf(surfaceFields(), schemaOf(objectFields(), object));
    object = schemaOf(readingFields(),
                      schemaOf(mediumFields(), schemaOf(classificationFields(), object)));

    Json document{{"$schema", "https://json-schema.org/draft/2020-12/schema"}};
    addProperty(document,
                {"$schema", "For editors; Lamina ignores it", Codec<std::string>::schema()}, "");
    addProperty(document,
                {.key = "lamina",
                 .help = "The format's version",
                 .schema = {{"type", "integer"}, {"enum", {formatVersion}}},
                 .required = true},
                "");
    addProperty(document,
                {.key = "objects",
                 .help = "What the scene holds",
                 .schema = {{"type", "array"}, {"items", object}},
                 .required = true},
                "");
    addProperty(document,
                {"camera", "Whatever is not given is fitted to the scene",
                 schemaOf(cameraFields(), {}, cameraPrefix)},
                "");
    return schemaOf(sceneFields(), document);
}

Json parseDocument(const std::filesystem::path& path) {
    const io::Bytes bytes = io::readFile(path);
    try {
        Json document = Json::parse(io::asText(bytes), nullptr, true, true);
        if (document.is_object() && document.value("lamina", Json()).is_number() &&
            document["lamina"] > formatVersion) {
            throw Error(std::format("lamina: the file has version {}, and this Lamina reads {}",
                                    document["lamina"].dump(), formatVersion));
        }
        validate(document, documentSchema(), "");
        return document;
    } catch (const Json::exception& error) {
        const std::string_view message = error.what();
        throw Error("not valid JSON: " + std::string(message.substr(message.find("] ") + 2, 200)));
    }
}

std::string formatted(const Json& json, const std::string& indent) {
    constexpr std::size_t lineLength = 72;
    if (std::string flat = json.dump(); !json.is_structured() || flat.size() <= lineLength) {
        return flat;
    }
    std::string text;
    for (const auto& item : json.items()) {
        text += std::format("{}\n{}  {}{}", text.empty() ? "" : ",", indent,
                            json.is_object() ? Json(item.key()).dump() + ": " : "",
                            formatted(item.value(), indent + "  "));
    }
    return std::format("{}{}\n{}{}", json.is_object() ? '{' : '[', text, indent,
                       json.is_object() ? '}' : ']');
}

} // namespace settings

std::string sceneSchema() {
    return settings::formatted(settings::documentSchema()) + "\n";
}

} // namespace lamina
