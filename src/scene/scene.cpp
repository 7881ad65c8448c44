#include <lamina/scene.hpp>

#include "base/text.hpp"
#include "scene/terrain.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace lamina {

Box Object::bounds() const {
    if (const auto* surface = std::get_if<Surface>(&content)) {
        return surface->mesh.bounds(transform);
    }
    const Volume& volume = std::get<Medium>(content).volume;
    return volume.indexBounds().transformed(transform * volume->indexToWorld);
}

std::vector<Image> numberedAtlases(std::span<const Object> objects) {
    std::vector<Image> inOrderOfUse;
    std::set<const void*> seen;
    std::map<long long, Image> byName;
    for (const Object& object : objects) {
        const auto* surface = std::get_if<Surface>(&object.content);
        for (const Image& image :
             surface != nullptr ? surface->mesh.atlases() : std::vector<Image>()) {
            if (seen.insert(image.identity()).second) {
                const std::string stem = image.path().stem().string();
                byName.emplace(
                    toInteger(stem.substr(stem.find_last_not_of("0123456789") + 1)).value_or(-1),
                    image);
                inOrderOfUse.push_back(image);
            }
        }
    }
    if (!byName.empty() && byName.size() == seen.size() && byName.begin()->first == 0 &&
        byName.rbegin()->first + 1 == std::ssize(seen)) {
        std::ranges::transform(byName, inOrderOfUse.begin(),
                               [](const auto& entry) { return entry.second; });
    }
    return inOrderOfUse;
}

Box Scene::bounds() const {
    Box all;
    for (const Object& object : objects) {
        if (object.visible) {
            all.include(object.bounds());
        }
    }
    return all;
}

glm::dvec3 Scene::upDirection() const {
    constexpr glm::dvec3 plusZ(0, 0, 1);
    if (up) {
        return *up;
    }
    const auto isMedium = [](const Object& o) { return std::holds_alternative<Medium>(o.content); };
    if (std::ranges::any_of(objects, isMedium)) {
        return plusZ;
    }
    for (const Object& object : objects) {
        if (object.up) {
            return *object.up;
        }
    }
    return isTerrain(bounds()) ? plusZ : glm::dvec3(0, 1, 0);
}

} // namespace lamina
