#pragma once

#include <lamina/scene.hpp>

#include <algorithm>

namespace lamina::slice {

inline const Medium* shownMedium(const Object& object) {
    return object.visible ? std::get_if<Medium>(&object.content) : nullptr;
}

/// The box around the first volume or, without one, the surfaces, after `fromWorld`.
inline Box framedBox(const Scene& scene, const glm::dmat4& fromWorld) {
    const auto first = std::ranges::find_if(scene.objects, shownMedium);
    if (first == scene.objects.end()) {
        return scene.bounds().transformed(fromWorld);
    }
    const Volume& volume = shownMedium(*first)->volume;
    return volume.indexBounds().transformed(fromWorld * first->transform * volume->indexToWorld);
}

} // namespace lamina::slice
