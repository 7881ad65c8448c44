#include "cpu/voxel_pairs.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/voxel_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/voxels-inl.hpp"

// The one way in which the CPU back end reaches voxels. Each stage runs over a whole batch, since
// short loops of independent work hide the latency of memory and of each other.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

/// Reads Pairs.
class PairFormat {
public:
    explicit PairFormat(const VolumeData& volume)
        : bits_(packedBits(volume)),
          raise_(bits_ != 0 && (volume.type == VoxelType::Int8 || volume.type == VoxelType::Int16)
                     ? 1U << (bits_ - 1)
                     : 0) {}

    /// Flipping the sign bit turns signed voxels into unsigned ones that are higher by this much.
    float raise() const { return static_cast<float>(raise_); }

    /// Calls `work` with a function that gives one vector's pairs, raised.
    template <class Work> LEAF void visit(const Work& work) const {
        if (bits_ == 0) {
            work(Floats());
        } else {
            work(Packed{static_cast<int>(raise_ | (raise_ << bits_)), (1 << bits_) - 1, bits_});
        }
    }

private:
    struct Floats {
        LEAF Real2 operator()(const Pairs& pairs, std::size_t vector) const {
            Int first;
            Int second;
            hn::LoadInterleaved2(ints, &pairs[2 * vector * lanes], first.v, second.v);
            return {fromBits(first), fromBits(second)};
        }
    };
    struct Packed {
        int signs;
        int lowBits;
        int shift;

        LEAF Real2 operator()(const Pairs& pairs, std::size_t vector) const {
            const Int word = load(&pairs[vector * lanes]) ^ signs;
            const auto high = hn::ShiftRightSame(hn::BitCast(words, word.v), shift);
            return {Real(word & lowBits), Real(Int(hn::BitCast(ints, high)))};
        }
    };

    int bits_;
    std::uint32_t raise_;
};

/// The cells around some positions, and where in them the positions are.
struct Located {
    /// No cell is within `margin` voxels of a face.
    LEAF Located(const VolumeData& volume, std::span<const Real3> positions, int margin) {
        const glm::vec3 last(volume.size - 1);
        const glm::ivec3 lastCell = glm::max(volume.size - 2 - margin, 0);
        const int height = volume.size.y;
        for (std::size_t i = 0; i < positions.size(); ++i) {
            const Real3& at = positions[i];
            const Int x = cellAlong(at.x, last.x, margin, lastCell.x, shares[i].x);
            const Int y = cellAlong(at.y, last.y, margin, lastCell.y, shares[i].y);
            const Int z = cellAlong(at.z, last.z, margin, lastCell.z, shares[i].z);
            store(x, &cells.x[i * lanes]);
            store(z * height + y, &cells.row[i * lanes]);
        }
        cells.count = positions.size() * lanes;
    }

    static LEAF Int cellAlong(Real at, float last, int firstCell, int lastCell, Real& share) {
        // The integer clamp holds even for NaN, so no position can reach outside the voxels.
        const Real inside = min(max(at, 0.0F), last);
        const Int cell = clamp(wholeOf(floor(inside)), firstCell, lastCell);
        share = inside - Real(cell);
        return cell;
    }

    CellBatch cells;
    std::array<Real3, batchVectors> shares;
};

LEAF Real bilinear(const std::array<Real, 4>& corners, Real first, Real second) {
    return mix(mix(corners[0], corners[1], first), mix(corners[2], corners[3], first), second);
}

struct Interpolation {
    const std::array<Pairs, 4>& pairs;
    std::span<const Real3> shares;
    float raise;
    Real* values;

    template <class Read> LEAF void operator()(Read read) const {
        for (std::size_t i = 0; i < shares.size(); ++i) {
            std::array<Real, 4> rows;
            for (std::size_t row = 0; row < 4; ++row) {
                const Real2 pair = read(pairs[row], i);
                rows[row] = mix(pair.x, pair.y, shares[i].x);
            }
            values[i] = bilinear(rows, shares[i].y, shares[i].z) - raise;
        }
    }
};

/// The six samples of a gradient share their voxels, so that 32 are read rather than 48.
struct Differencing {
    const std::array<Pairs, 16>& pairs;
    std::span<const Real3> shares;
    Real3* gradients;

    template <class Read> LEAF void operator()(Read read) const {
        for (std::size_t i = 0; i < shares.size(); ++i) {
            const Real3 share = shares[i];
            std::array<Real, 4> alongX;
            std::array<Real, 4> alongY;
            std::array<Real, 4> alongZ;
            std::array<Real, 4> own;
            for (std::size_t row = 0; row < 4; ++row) {
                const Real2 left = read(pairs[row], i);
                const Real2 right = read(pairs[4 + row], i);
                own[row] = mix(left.y, right.x, share.x);
                alongX[row] = mix(right.x - left.x, right.y - left.y, share.x);
            }
            for (std::size_t row = 0; row < 4; ++row) {
                const Real2 besideY = read(pairs[8 + row], i);
                const Real2 besideZ = read(pairs[12 + row], i);
                const Real y = mix(besideY.x, besideY.y, share.x);
                const Real z = mix(besideZ.x, besideZ.y, share.x);
                alongY[row] = (row & 1U) != 0 ? y - own[row ^ 1U] : own[row ^ 1U] - y;
                alongZ[row] = (row & 2U) != 0 ? z - own[row ^ 2U] : own[row ^ 2U] - z;
            }
            gradients[i] = {bilinear(alongX, share.y, share.z), bilinear(alongY, share.y, share.z),
                            bilinear(alongZ, share.y, share.z)};
        }
    }
};

/// Works at the faces too, where the samples are clamped.
Real3 gradientFromSamples(const VolumeData& volume, const Real3& at) {
    std::array<Real3, 6> beside;
    for (int axis = 0; axis < 3; ++axis) {
        const glm::vec3 step = glm::mat3(1)[axis];
        beside[axis] = at + step;
        beside[3 + axis] = at - step;
    }
    std::array<Real, 6> values;
    sampleVoxels(volume, beside, values.data());
    return {values[0] - values[3], values[1] - values[4], values[2] - values[5]};
}

} // namespace

void sampleVoxels(const VolumeData& volume, std::span<const Real3> positions, Real* values,
                  int channel) {
    const Located located(volume, positions, 0);
    std::array<Pairs, 4> pairs;
    copyCells(volume, channel, located.cells, pairs);
    const PairFormat format(volume);
    format.visit(
        Interpolation{pairs, {located.shares.data(), positions.size()}, format.raise(), values});
}

void sampleGradients(const VolumeData& volume, std::span<const Real3> positions, Real3* gradients) {
    const Located located(volume, positions, 1);
    const bool hasInside = std::min({volume.size.x, volume.size.y, volume.size.z}) >= 4;
    if (hasInside) {
        std::array<Pairs, 16> pairs;
        copySurroundings(volume, located.cells, pairs);
        PairFormat(volume).visit(
            Differencing{pairs, {located.shares.data(), positions.size()}, gradients});
    }
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const Real3& share = located.shares[i];
        const Mask atFace = (min(min(share.x, share.y), share.z) < 0.0F) |
                            (max(max(share.x, share.y), share.z) > 1.0F);
        if (!hasInside) {
            gradients[i] = gradientFromSamples(volume, positions[i]);
        } else if (any(atFace)) {
            gradients[i] = select(atFace, gradientFromSamples(volume, positions[i]), gradients[i]);
        }
    }
}

void sampleColors(const VolumeData& volume, std::span<const Real3> positions, Real3* colors) {
    std::array<std::array<Real, batchVectors>, 3> channels;
    for (int channel = 0; channel < 3; ++channel) {
        sampleVoxels(volume, positions, channels[channel].data(), channel);
    }
    for (std::size_t i = 0; i < positions.size(); ++i) {
        colors[i] = Real3(channels[0][i], channels[1][i], channels[2][i]) * (1.0F / 255);
    }
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
