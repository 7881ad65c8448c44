#pragma once

#include "io/json.hpp"
#include "io/reading.hpp"

namespace lamina::io {

/// Vectors as a glTF file or the Draco decoder stores them.
struct GltfElements {
    Bytes bytes = {};
    std::size_t count = 0;
    std::size_t stride = 0;
    std::size_t components = 0;
    VoxelType type = VoxelType::Float32;
    /// Whether integers stand for 0..1 or -1..1.
    bool normalized = false;

    /// Components that are not stored are 1. Defined for vec2, vec3, vec4 and std::uint32_t.
    template <class T> std::vector<T> as() const;
};

/// A glTF file's JSON and the bytes that it points to, with every range checked.
class GltfData {
public:
    GltfData(const File& file, Reading& reading);

    const Json& root() const { return root_; }
    const std::filesystem::path& path() const { return path_; }

    /// These take the index of a bufferView and of an accessor.
    Bytes view(const Json& index);
    GltfElements accessor(const Json& index);
    /// The contents of a `data:` URI, or nothing for another kind.
    static std::optional<Bytes> embedded(const Json& uri);

    /// Counts decoded bytes against `limits::unpackedBytes`.
    void charge(std::size_t bytes);

private:
    const Bytes& buffer(const Json& index);
    /// Sets the bytes and the stride from the bufferView and byteOffset of `owner`.
    void locate(GltfElements& elements, const Json& owner);
    void applySparse(GltfElements& elements, const Json& sparse);

    std::filesystem::path path_;
    Reading* reading_;
    Bytes binaryChunk_;
    Json root_;
    std::map<std::size_t, Bytes> buffers_;
    double storedBytes_;
    double decodedBytes_ = 0;
};

} // namespace lamina::io
