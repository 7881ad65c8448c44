#include <lamina/scene.hpp>

#include <algorithm>

namespace lamina {
namespace {

/// Surveyed ground has map coordinates in x and y, and a height above the sea in z.
/// Shape alone cannot tell it from a relief that faces +Z.
bool isTerrain(const Box& box) {
    const glm::dvec3 size = box.size();
    const glm::dvec3 distance = glm::abs(box.center());
    const double nearer = std::min(distance.x, distance.y);
    return size.z > 0 && size.z < std::min(size.x, size.y) && distance.z < 9000 &&
           nearer > std::max({1000.0, 2 * std::max(size.x, size.y), 5 * distance.z});
}

} // namespace

Box Object::bounds() const {
    if (const auto* surface = std::get_if<Surface>(&content)) {
        return surface->mesh.bounds(transform);
    }
    const Volume& volume = std::get<Medium>(content).volume;
    return volume.indexBounds().transformed(transform * volume->indexToWorld);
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
