#pragma once

#include "io/surface/mtl.hpp"

namespace lamina::io {

/// The material libraries of one OBJ file.
class ObjLibraries {
public:
    ObjLibraries(std::filesystem::path model, Reading& reading)
        : model_(std::move(model)), reading_(&reading) {}

    /// An `mtllib` statement names one file with spaces in its name, or several files.
    void open(std::string_view statement);
    bool definesMaterials() const { return !library_.empty(); }

    /// The materials of these names, which are in order of first use.
    std::vector<Material> resolve(const std::vector<std::string>& names, bool hasUvs);

    /// Whether the material's colour map is named like one of a set of UDIM tiles.
    bool mayHaveTiles(const std::string& name) const;
    /// The material for one unit square of UV space; nothing if that has no image of its own.
    std::optional<Material> resolveTile(const std::string& name, glm::ivec2 tile);

private:
    bool tryOpen(std::string_view name);
    /// Warns, or throws Error if a library that seems cut short may have held the material.
    void reportUndefined(const std::string& name);
    const MtlMaterial* find(const std::string& name) const;

    std::filesystem::path model_;
    Reading* reading_;
    MtlLibrary library_;
    bool opened_ = false;
    /// A library that is empty, or that ends inside a line.
    std::optional<File> unfinished_;
    /// Some tools write a single material and no `usemtl`.
    bool unnamedIsTheOnlyOne_ = false;
    std::set<std::string, std::less<>> statements_;
    std::vector<std::string> missing_;
};

} // namespace lamina::io
