#include "io/surface/obj_libraries.hpp"

#include "base/text.hpp"
#include "io/surface/texture_list.hpp"
#include "io/text_file.hpp"

#include <algorithm>
#include <format>

namespace lamina::io {
namespace {

/// The name of a tile's image, if `name` has a place for the tile or is that of the first tile.
std::optional<std::string> tileName(std::string name, glm::ivec2 tile) {
    const std::string udim = std::to_string(1001 + tile.x + (10 * tile.y));
    const std::string uv = std::format("u{}_v{}", tile.x + 1, tile.y + 1);
    const std::string lower = lowercase(name);
    for (const std::string_view mark : {"<udim>", "<uvtile>", "1001", "u1_v1"}) {
        const auto at = lower.rfind(mark);
        const auto isDigitAt = [&](std::size_t i) { return i < name.size() && isDigit(name[i]); };
        if (at != std::string::npos &&
            (mark[0] == '<' || (!isDigitAt(at - 1) && !isDigitAt(at + mark.size())))) {
            return name.replace(at, mark.size(), mark.contains('v') ? uv : udim);
        }
    }
    return std::nullopt;
}

/// Such a name stands for the tiles, and is not itself a file.
bool isPattern(const std::optional<MtlMap>& map) {
    return map && map->reference.contains('<') && tileName(map->reference, {0, 0});
}

} // namespace

void ObjLibraries::open(std::string_view statement) {
    if (statement.size() > 2 && statement.front() == '"' &&
        statement.find('"', 1) == statement.size() - 1) {
        statement = statement.substr(1, statement.size() - 2);
    }
    if (!statements_.emplace(statement).second || tryOpen(statement)) {
        return;
    }
    const auto names = words(statement);
    const auto isLibrary = [](std::string_view name) { return lowercase(name).ends_with(".mtl"); };
    const bool several = names.size() > 1 && std::ranges::all_of(names, isLibrary);
    for (const std::string_view name : several ? names : std::vector{statement}) {
        if (!tryOpen(name)) {
            missing_.emplace_back(name);
        }
    }
}

std::vector<Material> ObjLibraries::resolve(const std::vector<std::string>& names, bool hasUvs) {
    const bool unnamed = names == std::vector<std::string>{""};
    // People rename NAME.obj and NAME.mtl together, which leaves the statement behind.
    if (library_.empty() && (!unnamed || !missing_.empty()) &&
        tryOpen(model_.stem().string() + ".mtl")) {
        missing_.clear();
    }
    unnamedIsTheOnlyOne_ = unnamed && library_.size() == 1;
    std::vector<Material> materials(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
        const auto given = givenTexture(i, *reading_);
        if (const MtlMaterial* found = find(names[i])) {
            MtlMaterial source = *found;
            for (auto* map : source.maps()) {
                if (isPattern(*map) || (given && map == &source.colorMap)) {
                    map->reset();
                }
            }
            materials[i] = resolveMtl(source, *reading_);
        }
        materials[i].name = names[i];
        materials[i].colorMap = given ? given : materials[i].colorMap;
    }
    checkGivenTextures(names.size(), model_, *reading_);
    if (hasUvs && reading_->options().textures.empty() && library_.empty()) {
        applyNumberedTextures(materials, model_, *reading_);
    }
    for (const Material& material : materials) {
        if (opened_ && missing_.empty() && !material.colorMap && find(material.name) == nullptr) {
            reportUndefined(material.name);
        }
    }
    for (const std::string& name : missing_) {
        reading_->warn(model_, Reading::notFound(name, model_));
    }
    return materials;
}

void ObjLibraries::reportUndefined(const std::string& name) {
    // Blender writes "(null)" or "None" for faces without a material, and others "default".
    if (name.empty() || name == "(null)") {
        return;
    }
    if (!unfinished_ || isAmong(lowercase(name), "default none")) {
        reading_->warn(model_, "no MTL file defines the material " + excerpt(name));
    } else if (unfinished_->bytes.empty()) {
        throw FileError(unfinished_->path,
                        "the file is empty, but the model uses the material " + excerpt(name));
    } else {
        const std::string_view text = unfinished_->text();
        throw FileError(
            unfinished_->path,
            std::format("line {}: the file seems cut short: it ends inside a line, and lacks the "
                        "material {} (if it is whole, end it with a line break)",
                        lineOf(text, text.end()), excerpt(name)));
    }
}

bool ObjLibraries::mayHaveTiles(const std::string& name) const {
    const MtlMaterial* source = find(name);
    return source != nullptr && source->colorMap && reading_->options().textures.empty() &&
           tileName(source->colorMap->reference, {0, 0});
}

std::optional<Material> ObjLibraries::resolveTile(const std::string& name, glm::ivec2 tile) {
    MtlMaterial source = *find(name);
    if (!isPattern(source.colorMap) &&
        !reading_->find(*tileName(source.colorMap->reference, tile), source.file)) {
        return std::nullopt;
    }
    for (auto* map : source.maps()) {
        if (const auto own = *map ? tileName((*map)->reference, tile) : std::nullopt) {
            (*map)->reference = *own;
            Sampling& sampling = (*map)->sampling;
            sampling.uvTransform[2] -= glm::vec3(tile, 0);
            sampling.wrapU = sampling.wrapV = Wrap::Clamp;
        }
    }
    Material material = resolveMtl(source, *reading_);
    material.name = name;
    return material;
}

const MtlMaterial* ObjLibraries::find(const std::string& name) const {
    const auto found = unnamedIsTheOnlyOne_ ? library_.begin() : library_.find(name);
    return found == library_.end() ? nullptr : &found->second;
}

bool ObjLibraries::tryOpen(std::string_view name) {
    const auto path = reading_->find(name, model_);
    if (path) {
        const File file = reading_->open(*path);
        MtlLibrary added = readMtl(file);
        checkMtlEnd(file, *reading_);
        if (file.bytes.empty() || !unfinishedLine(file.text()).empty()) {
            unfinished_ = file;
        }
        std::vector<std::string> images;
        for (const auto& entry : added) {
            if (const auto& map = entry.second.colorMap) {
                images.push_back(map->reference);
            }
        }
        reading_->prefetch(images, *path);
        library_.merge(added);
        opened_ = true;
    }
    return path.has_value();
}

} // namespace lamina::io
