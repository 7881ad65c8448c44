#include "io/surface/gltf_data.hpp"

#include "io/limits.hpp"
#include "io/text_file.hpp"
#include "scene/voxels.hpp"

#include <format>

namespace lamina::io {
namespace {

/// The JSON text of a .gltf or .glb file. A GLB's data goes to `binary`.
std::string_view splitChunks(const File& file, Bytes& binary) {
    if (!file.text().starts_with("glTF")) {
        return plainText(file);
    }
    const auto require = [&](std::size_t end) {
        if (end > file.bytes.size()) {
            throw Error(std::format("the file is cut short: it needs {} bytes, and has {}", end,
                                    file.bytes.size()));
        }
    };
    const auto word = [&](std::size_t offset) -> std::size_t {
        require(offset + 4);
        return loadUnaligned<std::uint32_t>(&file.bytes[offset]);
    };
    const auto chunk = [&](std::size_t offset) {
        require(offset + 8 + word(offset));
        return file.bytes.slice(offset + 8, word(offset));
    };
    if (word(4) != 2) {
        throw Error(std::format("it is GLB version {}, and Lamina reads version 2", word(4)));
    }
    require(word(8));
    const Bytes json = chunk(12);
    if (20 + json.size() + 8 <= word(8)) {
        binary = chunk(20 + json.size());
    }
    return asText(json);
}

VoxelType componentType(const Json& code) {
    switch (code.whole()) {
    case 5120: return VoxelType::Int8;
    case 5121: return VoxelType::UInt8;
    case 5122: return VoxelType::Int16;
    case 5123: return VoxelType::UInt16;
    case 5125: return VoxelType::UInt32;
    case 5126: return VoxelType::Float32;
    default: code.fail("is not a component type");
    }
}

std::size_t elementSize(const GltfElements& elements) {
    return elements.components * voxelBytes(elements.type);
}

Bytes decodeBase64(std::string_view text, const Json& place) {
    constexpr auto sixBits = [] {
        constexpr std::string_view alphabet =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        std::array<std::uint8_t, 256> table{};
        for (std::size_t code = 0; code < table.size(); ++code) {
            table.at(code) = static_cast<std::uint8_t>(alphabet.find(static_cast<char>(code)));
        }
        return table;
    }();
    text = text.substr(0, text.find('='));
    const Buffer<std::uint8_t> bytes(text.size() * 3 / 4);
    unsigned seen = 0;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const unsigned high = sixBits[static_cast<unsigned char>(text[i * 4 / 3])];
        const unsigned low = sixBits[static_cast<unsigned char>(text[(i * 4 / 3) + 1])];
        bytes[i] = static_cast<std::uint8_t>(((high << 6) | low) >> (4 - (i % 3 * 2)));
        seen |= high | low;
    }
    if (seen > 63) {
        place.fail("is not valid base64");
    }
    return bytes.share().bytes();
}

} // namespace

template <class T> std::vector<T> GltfElements::as() const {
    using Component = std::conditional_t<std::is_integral_v<T>, T, float>;
    if (std::is_integral_v<T> && type == VoxelType::Float32) {
        throw Error("indices must have an integer component type");
    }
    std::vector<T> result;
    result.reserve(count);
    preferLargePages(result.data(), count * sizeof(T));
    result.resize(count, T(1));
    const std::size_t taken = std::min(components, sizeof(T) / 4);
    visitVoxels({.type = type}, [&](auto voxels) {
        using Value = decltype(voxels)::Value;
        const bool scaled = normalized && std::is_integral_v<Value> && !std::is_integral_v<T>;
        const auto scale =
            static_cast<Component>(scaled ? 1.0 / std::numeric_limits<Value>::max() : 1);
        parallelRuns(count, 1 << 18, [&](std::size_t first, std::size_t end) {
            for (std::size_t i = first; i < end; ++i) {
                for (std::size_t c = 0; c < taken; ++c) {
                    const auto stored =
                        loadUnaligned<Value>(&bytes[(i * stride) + (c * sizeof(Value))]);
                    reinterpret_cast<Component*>(&result[i])[c] =
                        static_cast<Component>(stored) * scale;
                }
            }
        });
    });
    releasePages(bytes);
    return result;
}

template std::vector<glm::vec2> GltfElements::as() const;
template std::vector<glm::vec3> GltfElements::as() const;
template std::vector<glm::vec4> GltfElements::as() const;
template std::vector<std::uint32_t> GltfElements::as() const;

GltfData::GltfData(const File& file, Reading& reading)
    : path_(file.path), reading_(&reading), root_(Json::parse(splitChunks(file, binaryChunk_))),
      storedBytes_(static_cast<double>(file.bytes.size())) {
    if (const Json version = root_["asset"]["version"]; !version.text().starts_with("2")) {
        version.fail("must be 2.0: Lamina reads glTF 2");
    }
}

std::optional<Bytes> GltfData::embedded(const Json& uri) {
    const std::string_view text = uri.text();
    if (!text.starts_with("data:")) {
        return std::nullopt;
    }
    return decodeBase64(text.substr(text.find(',') + 1), uri);
}

void GltfData::charge(std::size_t bytes) {
    limits::checkUnpacked(storedBytes_, decodedBytes_ += static_cast<double>(bytes));
}

const Bytes& GltfData::buffer(const Json& index) {
    const auto [known, isNew] = buffers_.try_emplace(index.whole());
    Bytes& bytes = known->second;
    if (isNew) {
        const Json buffer = root_["buffers"].at(index);
        const std::size_t length = buffer["byteLength"].whole();
        if (!buffer["uri"]) {
            bytes = binaryChunk_;
        } else if (const auto own = embedded(buffer["uri"])) {
            bytes = *own;
        } else {
            bytes =
                reading_->openData(buffer["uri"].text(), path_, static_cast<double>(length)).bytes;
            storedBytes_ += static_cast<double>(bytes.size());
        }
        if (bytes.size() < length) {
            buffer.fail(std::format("is cut short: it promises {} bytes, and has {}", length,
                                    bytes.size()));
        }
    }
    return bytes;
}

Bytes GltfData::view(const Json& index) {
    const Json view = root_["bufferViews"].at(index);
    const Bytes& all = buffer(view["buffer"]);
    const std::size_t offset = view["byteOffset"].whole(0);
    if (offset + view["byteLength"].whole() > all.size()) {
        view.fail("reaches past the end of its buffer");
    }
    return all.slice(offset, view["byteLength"].whole());
}

void GltfData::locate(GltfElements& elements, const Json& owner) {
    const Bytes all = view(owner["bufferView"]);
    const std::size_t size = elementSize(elements);
    const std::size_t offset = owner["byteOffset"].whole(0);
    constexpr std::size_t widest = 4096;
    const std::size_t stated = root_["bufferViews"].at(owner["bufferView"])["byteStride"].whole(0);
    elements.stride = std::max(stated, size);
    const std::size_t length =
        elements.count == 0 ? 0 : ((elements.count - 1) * elements.stride) + size;
    if (stated > widest || offset + length > all.size()) {
        owner.fail("reaches past the end of its bufferView");
    }
    elements.bytes = all.slice(offset, length);
}

void GltfData::applySparse(GltfElements& elements, const Json& sparse) {
    const std::size_t size = elementSize(elements);
    std::vector<std::byte> bytes(elements.count * size);
    for (std::size_t i = 0; i < elements.count && !elements.bytes.empty(); ++i) {
        std::copy_n(&elements.bytes[i * elements.stride], size, &bytes[i * size]);
    }
    if (sparse) {
        GltfElements values = elements;
        values.count = sparse["count"].whole();
        locate(values, sparse["values"]);
        GltfElements places{
            {}, values.count, 0, 1, componentType(sparse["indices"]["componentType"])};
        locate(places, sparse["indices"]);
        const std::vector<std::uint32_t> indices = places.as<std::uint32_t>();
        for (std::size_t i = 0; i < indices.size(); ++i) {
            if (indices[i] >= elements.count) {
                sparse.fail("has an index past the end of its accessor");
            }
            std::copy_n(&values.bytes[i * values.stride], size, &bytes[indices[i] * size]);
        }
    }
    elements.bytes = std::move(bytes);
    elements.stride = size;
}

GltfElements GltfData::accessor(const Json& index) {
    const Json accessor = root_["accessors"].at(index);
    constexpr std::array<std::string_view, 4> shapes{"SCALAR", "VEC2", "VEC3", "VEC4"};
    const auto* shape = std::ranges::find(shapes, accessor["type"].text());
    if (shape == shapes.end()) {
        accessor["type"].fail("must be SCALAR, VEC2, VEC3 or VEC4");
    }
    GltfElements elements{.count = accessor["count"].whole(),
                          .components = static_cast<std::size_t>(shape - shapes.begin()) + 1,
                          .type = componentType(accessor["componentType"]),
                          .normalized = accessor["normalized"].flag()};
    if (accessor["bufferView"]) {
        locate(elements, accessor);
    } else if (static_cast<double>(elements.count) > storedBytes_) {
        accessor.fail("has no bufferView, and more elements than the file has bytes");
    }
    charge(elements.count * sizeof(glm::vec4));
    if (accessor["sparse"] || !accessor["bufferView"]) {
        applySparse(elements, accessor["sparse"]);
    }
    return elements;
}

} // namespace lamina::io
