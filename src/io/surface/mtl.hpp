#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// A `map_` statement, whose image has not been sought yet.
struct MtlMap {
    std::string reference;
    Sampling sampling;
    float bumpScale = 1;
};

struct MtlMaterial {
    std::filesystem::path file;
    std::optional<glm::vec3> diffuse;
    std::optional<float> dissolve;
    std::optional<float> transparency;
    std::optional<MtlMap> colorMap;
    std::optional<MtlMap> alphaMap;
    std::optional<MtlMap> bumpMap;
    std::optional<MtlMap> occlusionMap;

    std::array<std::optional<MtlMap>*, 4> maps() {
        return {&colorMap, &alphaMap, &bumpMap, &occlusionMap};
    }
};

using MtlLibrary = std::map<std::string, MtlMaterial, std::less<>>;

MtlLibrary readMtl(const File& file);

/// MTL states no counts. Throws Error if the last line has no end and is plainly half a statement,
/// and warns if it may be.
void checkMtlEnd(const File& file, Reading& reading);

/// Opens the material's images, and warns of those that are missing.
Material resolveMtl(const MtlMaterial& source, Reading& reading);

} // namespace lamina::io
