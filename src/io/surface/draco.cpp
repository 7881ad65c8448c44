#include "io/surface/draco.hpp"

#include "base/memory.hpp"

#include <draco/compression/decode.h>

namespace lamina::io {
namespace {

GltfElements elementsOf(const draco::PointAttribute& attribute, std::uint32_t points) {
    GltfElements elements{.count = points,
                          .components = attribute.num_components(),
                          .normalized = attribute.normalized()};
    switch (attribute.data_type()) {
    case draco::DT_INT8: elements.type = VoxelType::Int8; break;
    case draco::DT_UINT8: elements.type = VoxelType::UInt8; break;
    case draco::DT_INT16: elements.type = VoxelType::Int16; break;
    case draco::DT_UINT16: elements.type = VoxelType::UInt16; break;
    case draco::DT_INT32: elements.type = VoxelType::Int32; break;
    case draco::DT_UINT32: elements.type = VoxelType::UInt32; break;
    case draco::DT_FLOAT32: elements.type = VoxelType::Float32; break;
    default: throw Error("bad Draco data: an attribute has a type that glTF lacks");
    }
    elements.stride = elements.components * voxelBytes(elements.type);
    const Buffer<std::byte> bytes(elements.stride * points);
    for (draco::PointIndex point(0); point < points; ++point) {
        const bool mapped = attribute.is_mapping_identity() || point < attribute.indices_map_size();
        if (!mapped || attribute.mapped_index(point) >= attribute.size()) {
            throw Error("bad Draco data: a point has no value");
        }
        std::memcpy(bytes.data() + (elements.stride * point.value()),
                    attribute.GetAddressOfMappedIndex(point), elements.stride);
    }
    elements.bytes = bytes.share();
    return elements;
}

} // namespace

DracoMesh decodeDraco(const Bytes& packed) {
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char*>(packed.data()), packed.size());
    const auto decoded = draco::Decoder().DecodePointCloudFromBuffer(&buffer);
    if (!decoded.ok()) {
        throw Error("bad Draco data: " + decoded.status().error_msg_string());
    }
    const draco::PointCloud& cloud = *decoded.value();
    DracoMesh result;
    for (int i = 0; i < cloud.num_attributes(); ++i) {
        result.attributes[cloud.attribute(i)->unique_id()] =
            elementsOf(*cloud.attribute(i), cloud.num_points());
    }
    if (const auto* mesh = dynamic_cast<const draco::Mesh*>(&cloud)) {
        result.triangles.reserve(mesh->num_faces());
        for (draco::FaceIndex i(0); i < mesh->num_faces(); ++i) {
            const draco::Mesh::Face& face = mesh->face(i);
            result.triangles.emplace_back(face[0].value(), face[1].value(), face[2].value());
        }
    }
    return result;
}

} // namespace lamina::io
