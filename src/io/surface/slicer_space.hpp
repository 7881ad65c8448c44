#pragma once

#include <lamina/scene.hpp>

namespace lamina::io {

/// 3D Slicer says in a comment which anatomical space its models are in. This turns them into LPS.
inline void applySlicerSpace(std::span<Object> objects, std::string_view header) {
    const bool ras = header.contains("SPACE=RAS");
    if (ras || header.contains("SPACE=LPS")) {
        for (Object& object : objects) {
            object.transform[0].x = object.transform[1].y = ras ? -1 : 1;
            object.up = {0, 0, 1};
        }
    }
}

} // namespace lamina::io
