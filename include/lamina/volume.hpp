#pragma once

#include <lamina/array.hpp>
#include <lamina/box.hpp>

#include <glm/glm.hpp>

#include <memory>
#include <optional>

namespace lamina {

/// The value of an Rgb8 voxel is its brightest channel.
enum class VoxelType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64, Rgb8 };

std::size_t voxelBytes(VoxelType type);

/// What the file says that it holds. It guides the default look.
enum class Modality { Unknown, Ct, Mr, Pet, Microscopy, Labels };

struct VolumeData {
    glm::ivec3 size{0};
    VoxelType type = VoxelType::UInt8;
    /// x runs fastest. Native byte order, any alignment. NaN is empty space.
    Array<std::byte> voxels = {};
    /// From voxel centres, which lie at whole indices, to LPS millimetres.
    glm::dmat4 indexToWorld{1};
    /// real value = slope * stored value + intercept
    double slope = 1;
    double intercept = 0;
    Modality modality = Modality::Unknown;

    std::size_t voxelCount() const {
        return static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y) *
               static_cast<std::size_t>(size.z);
    }
};

/// Checked, shared and immutable volume data. Thread-safe.
class Volume {
public:
    /// Throws Error if `voxels` has the wrong length or `indexToWorld` has no inverse.
    explicit Volume(VolumeData data);

    const VolumeData& operator*() const;
    const VolumeData* operator->() const { return &**this; }

    /// From the first voxel centre to the last. An axis of one voxel is one voxel thick.
    Box indexBounds() const;
    /// The lengths of a voxel's three edges.
    glm::dvec3 spacing() const;
    /// The lowest and highest finite real value; zeros if there is none. Computed once.
    glm::dvec2 range() const;
    /// The real values of up to 2^16 finite voxels from all over the volume, sorted. Computed once.
    std::span<const float> sortedSample() const;
    /// The interpolated real value at a world position, or nothing outside and in empty space.
    std::optional<double> valueAt(const glm::dvec3& world) const;

    /// The same for all copies of one volume, and for nothing else while one of them lives.
    const void* identity() const { return state_.get(); }

private:
    struct State;
    std::shared_ptr<State> state_;
};

} // namespace lamina
