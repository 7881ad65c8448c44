#include "io/dicom/dicom_voxels.hpp"

#include "io/dicom/dicom_file.hpp"
#include "scene/voxels.hpp"

#include <atomic>
#include <cmath>

namespace lamina::io {
namespace {

template <class T> std::span<T> as(std::span<std::byte> bytes) {
    return {reinterpret_cast<T*>(bytes.data()), bytes.size() / sizeof(T)};
}

/// The other bits may hold an overlay or junk.
template <class T> void keepStoredBits(std::span<T> values, const DicomPixels& pixels) {
    const int unused = (8 * static_cast<int>(sizeof(T))) - pixels.bitsStored;
    const int above = unused - pixels.lowBit;
    for (T& value : values.first(unused > 0 ? values.size() : 0)) {
        value =
            static_cast<T>(static_cast<T>(static_cast<std::uint32_t>(value) << above) >> unused);
    }
}

/// Padding becomes background, so that it is neither drawn nor counted in the range.
template <class T> void replacePadding(std::span<T> values, const StackedSlice& source) {
    const bool ct = source.image->modality == Modality::Ct;
    const double background = ct ? -1000 : 0;
    const glm::dvec2 padding = *source.image->pixels.padding;
    const glm::dvec2 real = padding * source.slice->slope + source.slice->intercept;
    if (real.x >= (ct ? -1024 : 0) && real.y <= background) {
        return;
    }
    const auto nearest = [](double value) {
        using Limits = std::numeric_limits<T>;
        return static_cast<T>(std::clamp<double>(value, Limits::lowest(), Limits::max()));
    };
    const T low = nearest(padding.x);
    const T high = nearest(padding.y);
    if (low != padding.x && high != padding.y) {
        return;
    }
    T fill = nearest((background - source.slice->intercept) / source.slice->slope);
    for (const T value : values) {
        const T counted = value < low || value > high ? value : std::numeric_limits<T>::max();
        fill = std::min(fill, counted);
    }
    for (T& value : values) {
        value = value < low || value > high ? value : fill;
    }
}

template <class T> void correctValues(std::span<T> values, const StackedSlice& source) {
    const DicomPixels& pixels = source.image->pixels;
    keepStoredBits(values, pixels);
    if (pixels.padding && !pixels.inverted) {
        replacePadding(values, source);
    }
    // The lowest stored value becomes the highest, as in ITK.
    const auto allBits =
        static_cast<T>(std::is_signed_v<T> ? ~0ULL : (1ULL << pixels.bitsStored) - 1);
    for (T& value : values.first(pixels.inverted ? values.size() : 0)) {
        value ^= allBits;
    }
}

void toInterleavedRgb(std::span<std::byte> frame, DicomFile::Colors colors) {
    const auto stored = as<std::uint8_t>(frame);
    const std::vector<std::uint8_t> copy(stored.begin(), stored.end());
    const std::size_t plane = colors.planar ? copy.size() / 3 : 1;
    for (std::size_t i = 0; i < copy.size() / 3; ++i) {
        const std::size_t at = colors.planar ? i : 3 * i;
        glm::vec3 color(copy[at], copy[at + plane], copy[at + (2 * plane)]);
        if (colors.yCbCr) {
            color = color.x + (color.y - 128) * glm::vec3(0, -0.344136, 1.772) +
                    (color.z - 128) * glm::vec3(1.402, -0.714136, 0);
        }
        as<glm::u8vec3>(frame)[i] = glm::clamp(color + 0.5F, 0.0F, 255.0F);
    }
}

/// Decodes the slices of one file.
class SliceDecoder {
public:
    SliceDecoder(const DicomImage& image, Bytes bytes)
        : pixels_(&image.pixels), bytes_(std::move(bytes)), file_(openDicom(bytes_)) {}

    /// `target` takes the stored type, or real values as floats.
    void decode(const StackedSlice& source, std::span<std::byte> target, bool asFloats) {
        scratch_.resize(asFloats ? pixels_->sliceBytes() : 0);
        const std::span<std::byte> stored = asFloats ? scratch_ : target;
        if (pixels_->tilesPerSide > 1) {
            copyTile(source.slice->tile, stored);
        } else {
            decodeFrame(source.slice->frame, stored);
        }
        visitVoxels({.type = pixels_->type}, [&]<class Voxels>(Voxels) {
            using Value = Voxels::Value;
            if constexpr (std::is_integral_v<Value> && !std::is_same_v<Voxels, RgbVoxels>) {
                correctValues(as<Value>(stored), source);
                if (asFloats) {
                    std::ranges::transform(
                        as<Value>(stored), as<float>(target).begin(), [&](Value value) {
                            return static_cast<float>((value * source.slice->slope) +
                                                      source.slice->intercept);
                        });
                }
            }
        });
    }

private:
    void decodeFrame(std::size_t frame, std::span<std::byte> target) {
        const DicomFile::Colors colors = file_->decode(frame, target);
        if (pixels_->type == VoxelType::Rgb8 && (colors.planar || colors.yCbCr)) {
            toInterleavedRgb(target, colors);
        }
    }

    void copyTile(int tile, std::span<std::byte> target) {
        if (mosaic_.empty()) {
            mosaic_.resize(pixels_->frameBytes());
            decodeFrame(0, mosaic_);
        }
        const auto side = static_cast<std::size_t>(pixels_->tilesPerSide);
        const auto rows = static_cast<std::size_t>(pixels_->size.y);
        const std::size_t rowBytes = target.size() / rows;
        for (std::size_t row = 0; row < rows; ++row) {
            const std::size_t from = (((tile / side * rows) + row) * side) + (tile % side);
            std::copy_n(&mosaic_[from * rowBytes], rowBytes, &target[row * rowBytes]);
        }
    }

    const DicomPixels* pixels_;
    Bytes bytes_;
    std::unique_ptr<DicomFile> file_;
    std::vector<std::byte> scratch_;
    std::vector<std::byte> mosaic_;
};

/// The slices' indices in lists that each come from one file. A file with many frames is shared
/// among the threads.
std::vector<std::vector<std::size_t>> jobsOf(std::span<const StackedSlice> slices) {
    const std::size_t longest = (slices.size() + threadCount() - 1) / threadCount();
    std::map<const DicomImage*, std::size_t> current;
    std::vector<std::vector<std::size_t>> jobs;
    for (std::size_t i = 0; i < slices.size(); ++i) {
        const DicomImage* image = slices[i].image;
        const auto [job, isNew] = current.try_emplace(image);
        if (isNew || (jobs[job->second].size() == longest && image->pixels.tilesPerSide == 1)) {
            job->second = jobs.size();
            jobs.emplace_back();
        }
        jobs[job->second].push_back(i);
    }
    return jobs;
}

} // namespace

VolumeData decodeSlices(std::span<const StackedSlice> slices, const Reading& reading) {
    const DicomPixels& pixels = slices[0].image->pixels;
    const DicomSlice& first = *slices[0].slice;
    bool uniform = true;
    for (const auto& [image, slice] : slices) {
        if (!image->pixels.problem.empty()) {
            throw FileError(image->path, image->pixels.problem);
        }
        uniform = uniform && image->pixels.type == pixels.type && slice->slope == first.slope &&
                  slice->intercept == first.intercept;
    }
    const bool asFloats = !uniform && pixels.type != VoxelType::Rgb8;
    VolumeData volume{.size = {pixels.size, slices.size()},
                      .type = asFloats ? VoxelType::Float32 : pixels.type};
    if (!asFloats && pixels.type != VoxelType::Rgb8) {
        volume.slope = first.slope;
        volume.intercept = first.intercept;
    }
    const std::size_t sliceBytes = volume.voxelCount() / slices.size() * voxelBytes(volume.type);
    requireMemory(static_cast<double>(sliceBytes * slices.size()), "the volume");
    const Buffer<std::byte> voxels(sliceBytes * slices.size());
    const auto jobs = jobsOf(slices);
    std::atomic<std::size_t> done = 0;
    parallelFor(jobs.size(), [&](std::size_t job) {
        const DicomImage& image = *slices[jobs[job][0]].image;
        blaming(image.path, [&] {
            SliceDecoder decoder(image, image.contents.empty() ? reading.open(image.path).bytes
                                                               : image.contents);
            for (const std::size_t i : jobs[job]) {
                decoder.decode(slices[i], voxels.subspan(i * sliceBytes, sliceBytes), asFloats);
                reading.progress(static_cast<double>(done++) / static_cast<double>(slices.size()));
            }
        });
    });
    volume.voxels = voxels.share();
    return volume;
}

} // namespace lamina::io
