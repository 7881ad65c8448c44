#include "input.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <nlohmann/json.hpp>

#include <format>
#include <print>
#include <set>

namespace lamina::cli {
namespace {

using Json = nlohmann::ordered_json;

template <int Size, class T> Json listOf(const glm::vec<Size, T>& vector) {
    Json list;
    for (int i = 0; i < Size; ++i) {
        // Adding zero turns -0 into 0.
        list.push_back(vector[i] + T{0});
    }
    return list;
}

void describeSurface(const Object& object, const Mesh& mesh, Json& facts) {
    facts["triangles"] = mesh->triangles.size();
    if (mesh->isPointCloud()) {
        facts["points"] = mesh->positions.size();
    }
    const std::vector<Image> atlases = numberedAtlases({&object, 1});
    facts["textures"] = atlases.size();
    for (const Image& atlas : atlases) {
        facts["atlases"].push_back(printable(atlas.path().filename().string()));
    }
    std::set<std::string> seen{""};
    for (const Part& part : mesh->parts) {
        if (seen.insert(part.name).second) {
            facts["groups"].push_back(printable(part.name));
        }
    }
}

void describeVolume(const Object& object, const Volume& volume, const std::optional<glm::dvec3>& at,
                    Json& facts) {
    facts["size"] = listOf(volume->size);
    facts["spacing"] = listOf(volume.spacing());
    facts["range"] = listOf(volume.range());
    for (int row = 0; row < 4; ++row) {
        facts["index_to_world"].push_back(
            listOf(glm::row(object.transform * volume->indexToWorld, row)));
    }
    if (at) {
        const auto value = volume.valueAt(glm::inverse(object.transform) * glm::dvec4(*at, 1));
        facts["value"] = value ? Json(*value) : Json();
    }
}

Json describeObjects(const Scene& scene, const std::optional<glm::dvec3>& at) {
    Json objects = Json::array();
    for (const Object& object : scene.objects) {
        const auto* surface = std::get_if<Surface>(&object.content);
        Json facts{{"kind", surface != nullptr ? "surface" : "volume"},
                   {"name", printable(object.name)}};
        if (surface != nullptr) {
            describeSurface(object, surface->mesh, facts);
        } else {
            describeVolume(object, std::get<Medium>(object.content).volume, at, facts);
        }
        const Box bounds = object.bounds();
        facts["bounds"] = {listOf(bounds.low), listOf(bounds.high)};
        objects.push_back(std::move(facts));
    }
    return objects;
}

Json describeBackend(Backend backend) {
    Json facts{{"name", backend == Backend::Gl ? "gl" : "cpu"}, {"available", true}};
    try {
        const BackendInfo info = Renderer({.backend = backend}).info();
        const auto limit = [](int most) { return most > 0 ? Json(most) : Json("unlimited"); };
        facts.update({{"renderer", printable(info.renderer)},
                      {"accelerated", info.accelerated},
                      {"texture_units", limit(info.textureUnits)},
                      {"max_image_size", limit(info.maxImageSize)},
                      {"max_volume_size", limit(info.maxVolumeSize)}});
    } catch (const Error& error) {
        facts.update({{"available", false}, {"reason", error.what()}});
    }
    return facts;
}

std::string inWords(const Json& value) {
    if (value.is_array()) {
        constexpr std::size_t mostShown = 12;
        std::string text;
        for (std::size_t i = 0; i < std::min(value.size(), mostShown); ++i) {
            text += (i == 0 ? "" : ", ") +
                    (value[i].is_array() ? "(" + inWords(value[i]) + ")" : inWords(value[i]));
        }
        return value.size() > mostShown
                   ? std::format("{} and {} more", text, value.size() - mostShown)
                   : text;
    }
    if (value.is_number_float()) {
        return std::format("{:.{}g}", value.get<double>(),
                           std::abs(value.get<double>()) < 1e4 ? 6 : 10);
    }
    if (value.is_null()) {
        return "none";
    }
    return value.is_string() ? value.get<std::string>() : value.dump();
}

void printEntries(const Json& entries) {
    for (const Json& entry : entries) {
        std::println("{}", inWords(entry["name"]));
        for (const auto& fact : entry.items()) {
            if (fact.key() != "name") {
                std::println("  {:<17}{}", fact.key(), inWords(fact.value()));
            }
        }
    }
}

} // namespace

void runInfo(const Request& request, const InfoRequest& info) {
    if (info.schema) {
        std::print("{}", sceneSchema());
        return;
    }
    if (request.files.empty() && !info.presets && !info.backends) {
        throw OptionError("info needs a file, --presets, --backends or --schema");
    }
    Json report = Json::object();
    if (!request.files.empty()) {
        const Input input = openInput(request, {}, {.expectedPixels = 0});
        report["objects"] = describeObjects(input.scene, info.at);
        report["warnings"] = input.warnings;
        printWarnings(input.warnings);
    }
    if (info.backends) {
        report["backends"] = {describeBackend(Backend::Cpu), describeBackend(Backend::Gl)};
    }
    for (const Preset& preset : info.presets ? presets() : std::span<const Preset>()) {
        report["presets"].push_back({{"name", preset.name}, {"description", preset.description}});
    }
    if (request.json) {
        std::println("{}", report.dump());
        return;
    }
    printEntries(report["objects"]);
    printEntries(report["backends"]);
    for (const Json& preset : report["presets"]) {
        std::println("{:<16}{}", inWords(preset["name"]), inWords(preset["description"]));
    }
}

} // namespace lamina::cli
