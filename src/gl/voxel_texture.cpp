#include "gl/voxel_texture.hpp"

#include "base/parallel.hpp"
#include "gl/context.hpp"
#include "scene/voxels.hpp"

#include <format>

namespace lamina::gl {
namespace {

struct Format {
    GLint stored;
    GLenum layout;
    GLenum type;
    std::size_t bytes;
    glm::dvec2 toStored;
};

Format formatOf(VoxelType type, const Limits& limits) {
    // Mesa's software driver rounds filtered 8-bit texels to 8 bits, which would roughen gradients.
    const GLint byteFormat = limits.accelerated ? GL_R8 : GL_R16;
    switch (type) {
    case VoxelType::UInt8: return {byteFormat, GL_RED, GL_UNSIGNED_BYTE, 1, {255, 0}};
    case VoxelType::Int8: return {byteFormat, GL_RED, GL_UNSIGNED_BYTE, 1, {255, -128}};
    case VoxelType::UInt16: return {GL_R16, GL_RED, GL_UNSIGNED_SHORT, 2, {65535, 0}};
    case VoxelType::Int16: return {GL_R16, GL_RED, GL_UNSIGNED_SHORT, 2, {65535, -32768}};
    case VoxelType::Rgb8:
        return {limits.accelerated ? GL_RGBA8 : GL_RGBA16, GL_RGBA, GL_UNSIGNED_BYTE, 4, {255, 0}};
    default: return {GL_R32F, GL_RED, GL_FLOAT, 4, {1, 0}};
    }
}

template <class Value> auto texelOf(ScalarVoxels<Value> voxels, std::size_t index) {
    if constexpr (sizeof(Value) > 2) {
        return static_cast<float>(voxels[index]);
    } else {
        return static_cast<std::make_unsigned_t<Value>>(voxels[index] -
                                                        std::numeric_limits<Value>::lowest());
    }
}

std::array<std::byte, 4> texelOf(RgbVoxels voxels, std::size_t index) {
    const std::byte* rgb = voxels.data + (3 * index);
    return {rgb[0], rgb[1], rgb[2], std::byte{voxels[index]}};
}

/// Converts the box of voxels at `start`; `strides` are those of its axes in the volume.
void stage(const VolumeData& volume, std::size_t start, glm::vec<3, std::size_t> strides,
           glm::ivec3 size, std::byte* out) {
    parallelRuns(static_cast<std::size_t>(size.y) * size.z, 64,
                 [&](std::size_t first, std::size_t end) {
                     visitVoxels(volume, [=](auto voxels) {
                         const auto width = static_cast<std::size_t>(size.x);
                         for (std::size_t row = first; row < end; ++row) {
                             const std::size_t at =
                                 start + (row % size.y * strides.y) + (row / size.y * strides.z);
                             for (std::size_t x = 0; x < width; ++x) {
                                 const auto texel = texelOf(voxels, at + (x * strides.x));
                                 std::memcpy(out + (((row * width) + x) * sizeof texel), &texel,
                                             sizeof texel);
                             }
                         }
                     });
                 });
}

/// Tries ever smaller bricks until they all find room.
bool layOutBricks(VoxelTexture& layout, glm::ivec3 size, glm::ivec3 limit) {
    for (glm::ivec3 most = limit; glm::all(glm::greaterThan(most, glm::ivec3(2)));
         most = most / 2 + 1) {
        layout.bricks = glm::max((size - 1 + most - 2) / (most - 1), 1);
        layout.brickSize = (size - 1 + layout.bricks - 1) / layout.bricks + 1;
        std::int64_t left = std::int64_t{layout.bricks.x} * layout.bricks.y * layout.bricks.z;
        for (int axis = 0; axis < 3; ++axis) {
            layout.slots[axis] = static_cast<int>(
                std::min<std::int64_t>(left, limit[axis] / layout.brickSize[axis]));
            left = (left + layout.slots[axis] - 1) / layout.slots[axis];
        }
        if (left == 1) {
            return true;
        }
    }
    return false;
}

/// Drivers that say how much is free would otherwise swap, very slowly, rather than fail.
bool fitsMemory(double bytes) {
    std::array<GLint, 4> freeKilobytes{INT32_MAX};
    if (epoxy_has_gl_extension("GL_NVX_gpu_memory_info")) {
        glGetIntegerv(GL_GPU_MEMORY_INFO_CURRENT_AVAILABLE_VIDMEM_NVX, freeKilobytes.data());
    } else if (epoxy_has_gl_extension("GL_ATI_meminfo")) {
        glGetIntegerv(GL_TEXTURE_FREE_MEMORY_ATI, freeKilobytes.data());
    }
    return bytes < 1024.0 * freeKilobytes[0];
}

} // namespace

VoxelTexture::VoxelTexture(const Volume& volume, std::optional<int> stackAxis, const Limits& limits)
    : texture(stackAxis ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_3D, GL_LINEAR) {
    const GLenum target = stackAxis ? GL_TEXTURE_2D_ARRAY : GL_TEXTURE_3D;
    const Format format = formatOf(volume->type, limits);
    toStored = format.toStored;
    const int last = stackAxis.value_or(2);
    axes = {last == 0 ? 1 : 0, last == 2 ? 1 : 2, last};
    glm::ivec3 size;
    glm::vec<3, std::size_t> strides;
    for (int axis = 0; axis < 3; ++axis) {
        size[axis] = volume->size[axes[axis]];
        strides[axis] = voxelIndex(*volume, glm::mat<3, 3, int>(1)[axes[axis]]);
    }
    const bool fits =
        layOutBricks(*this, size,
                     stackAxis ? glm::ivec3(limits.imageSize, limits.imageSize, limits.stackDepth)
                               : glm::ivec3(limits.volumeSize));
    const glm::ivec3 whole = slots * brickSize;
    const double bytes = static_cast<double>(format.bytes) * whole.x * whole.y * whole.z;
    if (!fits || !fitsMemory(bytes)) {
        throw BeyondDevice(
            std::format("a volume of {:.1f} GB is too large for this GPU; use --backend cpu",
                        static_cast<double>(volume->voxels.size()) / 1e9));
    }
    glTexImage3D(target, 0, format.stored, whole.x, whole.y, whole.z, 0, format.layout, format.type,
                 nullptr);
    checkErrors("making room for a volume");

    const std::size_t layerBytes = format.bytes * brickSize.x * brickSize.y;
    const int layersAtOnce = static_cast<int>(std::max<std::size_t>(1, (8 << 20) / layerBytes));
    const Buffer<std::byte> staging(layerBytes * std::min(layersAtOnce, brickSize.z));
    const auto digits = [](int number, glm::ivec3 base) {
        return glm::ivec3(number % base.x, number / base.x % base.y, number / base.x / base.y);
    };
    for (int number = 0; number < bricks.x * bricks.y * bricks.z; ++number) {
        const glm::ivec3 start = glm::min(digits(number, bricks) * (brickSize - 1), size - 1);
        const glm::ivec3 corner = digits(number, slots) * brickSize;
        const glm::ivec3 extent = glm::min(brickSize, size - start);
        for (int z = 0; z < extent.z; z += layersAtOnce) {
            const glm::ivec3 piece(extent.x, extent.y, std::min(layersAtOnce, extent.z - z));
            stage(*volume,
                  (start.x * strides.x) + (start.y * strides.y) + ((start.z + z) * strides.z),
                  strides, piece, staging.data());
            glTexSubImage3D(target, 0, corner.x, corner.y, corner.z + z, piece.x, piece.y, piece.z,
                            format.layout, format.type, staging.data());
        }
    }
    checkErrors("loading a volume");
}

} // namespace lamina::gl
