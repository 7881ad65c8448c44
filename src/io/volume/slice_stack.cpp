#include "io/volume/slice_stack.hpp"

#include "io/formats.hpp"

#include <atomic>

namespace lamina::io {
namespace {

/// Writes one channel or three. False if it is one, and a pixel is not grey.
bool copyChannels(const Picture& picture, std::span<std::byte> target) {
    const bool grey = target.size() == picture.pixels.size();
    unsigned tinted = 0;
    auto* out = reinterpret_cast<std::uint8_t*>(target.data());
    for (const Rgba pixel : picture.pixels) {
        *out++ = pixel.r;
        if (grey) {
            tinted |= (pixel.r ^ pixel.g) | (pixel.r ^ pixel.b);
        } else {
            *out++ = pixel.g;
            *out++ = pixel.b;
        }
    }
    return tinted == 0;
}

} // namespace

VolumeData stackSlices(const ImageHeader& first, std::size_t count,
                       const std::function<ImageHeader(std::size_t)>& sliceAt,
                       const Reading& reading) {
    VolumeData volume{.size = {first.size, count}};
    for (const VoxelType type : {first.valueType.value_or(VoxelType::UInt8), VoxelType::Rgb8}) {
        const std::size_t sliceBytes = volume.voxelCount() / count * voxelBytes(type);
        requireMemory(static_cast<double>(sliceBytes) * static_cast<double>(count), "the volume");
        const Buffer<std::byte> voxels(sliceBytes * count);
        std::atomic<bool> fits = true;
        std::atomic<std::size_t> done = 0;
        parallelFor(count, [&](std::size_t i) {
            if (!fits) {
                return;
            }
            const ImageHeader slice = sliceAt(i);
            const auto target = voxels.subspan(i * sliceBytes, sliceBytes);
            if (!stacksWith(slice, first)) {
                throw Error("its slices differ in size or type");
            }
            if (slice.valueType == type) {
                slice.decodeValues(target);
            } else if (!copyChannels(slice.decoder(0), target)) {
                fits = false;
            }
            reading.progress(static_cast<double>(done++) / static_cast<double>(count));
        });
        volume.type = type;
        volume.voxels = voxels.share();
        if (fits) {
            break;
        }
    }
    return volume;
}

VolumeData readImageAsVolume(const File& file, Reading& reading) {
    const ImageHeader image = readImageHeader(file);
    return stackSlices(image, 1, [&](std::size_t) { return ImageHeader(image); }, reading);
}

} // namespace lamina::io
