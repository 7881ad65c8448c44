#if defined(LAMINA_CPU_VOXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_VOXELS_INL
#undef LAMINA_CPU_VOXELS_INL
#else
#define LAMINA_CPU_VOXELS_INL
#endif

#include "cpu/simd-inl.hpp"
#include "cpu/voxel_pairs.hpp"

// The one way in which the CPU back end reaches voxels. Values are as stored.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// How voxels are fetched. Kernels that know it at compile time have it inlined.
enum class Fetch {
    /// One gather brings two neighbours.
    Bytes,
    Shorts,
    /// 32-bit and RGB voxels take a gather each.
    Words,
    /// Doubles, and volumes beyond the 4 GB that a gather can reach.
    OneByOne,
    /// Whichever of these suits the volume, through a call.
    Any,
};

LEAF Fetch fetchFor(const VolumeData& volume) {
    const std::size_t bytes = voxelBytes(volume.type);
    if (HWY_TARGET == HWY_SCALAR || bytes == 8 || volume.size.x < 2 || volume.voxels.size() < 8 ||
        volume.voxels.size() > UINT32_MAX - 8) {
        return Fetch::OneByOne;
    }
    if (bytes > 2) {
        return Fetch::Words;
    }
    return bytes == 1 ? Fetch::Bytes : Fetch::Shorts;
}

class Voxels {
public:
    Voxels() = default;
    explicit Voxels(const VolumeData& volume)
        : volume_(&volume), fetch_(fetchFor(volume)), last_(volume.size - 1),
          lastCell_(glm::max(volume.size - 2, 0)) {
        // Offsets are signed and count from the middle, which doubles their reach.
        const std::size_t half = fetch_ == Fetch::OneByOne ? 0 : volume.voxels.size() / 2;
        const auto width = static_cast<std::uint32_t>(voxelBytes(volume.type));
        const glm::uvec3 size = volume.size;
        middle_ = volume.voxels.data() + half;
        firstOffset_ = -static_cast<int>(half);
        lastWord_ = static_cast<int>(volume.voxels.size() - half - 4);
        strides_ = fetch_ == Fetch::OneByOne ? glm::uvec3(1, 1, size.y)
                                             : width * glm::uvec3(1, size.x, size.x * size.y);
        signBits_ = volume.type == VoxelType::Int8 ? 0x80 : 0;
        signBits_ = volume.type == VoxelType::Int16 ? 0x8000 : signBits_;
    }

    Fetch fetch() const { return fetch_; }

    /// The trilinear sample at a voxel index, which is clamped to the volume.
    template <Fetch How> LEAF Real sample(const Real3& at, int channel = -1) const {
        if constexpr (How == Fetch::Any) {
            return anySample(at, channel);
        } else {
            const Cell c = cellAt(at);
            const Real near = mix(along<How>(c, c.y0 + c.z0, channel),
                                  along<How>(c, c.y1 + c.z0, channel), c.share.y);
            const Real far = mix(along<How>(c, c.y0 + c.z1, channel),
                                 along<How>(c, c.y1 + c.z1, channel), c.share.y);
            return mix(near, far, c.share.z) - static_cast<float>(signBits_);
        }
    }

    /// The differences of the samples one voxel to either side, along each axis. The six samples
    /// share their voxels, so that 32 are read rather than 48.
    template <Fetch How> LEAF Real3 gradient(const Real3& at) const {
        if constexpr (How == Fetch::Any) {
            return anyGradient(at);
        } else {
            const Cell c = cellAt(at);
            const Row r00 = wideRow<How>(c, c.y0 + c.z0);
            const Row r10 = wideRow<How>(c, c.y1 + c.z0);
            const Row r01 = wideRow<How>(c, c.y0 + c.z1);
            const Row r11 = wideRow<How>(c, c.y1 + c.z1);
            const Int yBefore = c.y0 - select(c.j > 0, strides_.y, Int(0));
            const Int yAfter = c.y1 + select(c.j < lastCell_.y, strides_.y, Int(0));
            const Int zBefore = c.z0 - select(c.k > 0, strides_.z, Int(0));
            const Int zAfter = c.z1 + select(c.k < lastCell_.z, strides_.z, Int(0));
            const Real dy0 = mix(r10.value - along<How>(c, yBefore + c.z0),
                                 along<How>(c, yAfter + c.z0) - r00.value, c.share.y);
            const Real dy1 = mix(r11.value - along<How>(c, yBefore + c.z1),
                                 along<How>(c, yAfter + c.z1) - r01.value, c.share.y);
            const Real dz0 = mix(r01.value - along<How>(c, c.y0 + zBefore),
                                 along<How>(c, c.y0 + zAfter) - r00.value, c.share.z);
            const Real dz1 = mix(r11.value - along<How>(c, c.y1 + zBefore),
                                 along<How>(c, c.y1 + zAfter) - r10.value, c.share.z);
            return {mix(mix(r00.change, r10.change, c.share.y),
                        mix(r01.change, r11.change, c.share.y), c.share.z),
                    mix(dy0, dy1, c.share.z), mix(dz0, dz1, c.share.y)};
        }
    }

    /// An RGB volume's colour, in 0..1.
    LEAF Real3 color(const Real3& at) const {
        return Real3(anySample(at, 0), anySample(at, 1), anySample(at, 2)) * (1.0F / 255);
    }

private:
    struct Cell {
        Int i, j, k;
        /// What the cell's rows add to an offset.
        Int y0, y1, z0, z1;
        Real3 share;
    };
    struct Row {
        Real value;
        Real change;
    };

    static LEAF Int cellAlong(Real at, int last, int lastCell, Real& share) {
        // The integer clamp holds even for NaN, so no position can reach outside the voxels.
        const Real inside = min(max(at, 0.0F), static_cast<float>(last));
        const Int cell = clamp(rounded(floor(inside)), 0, lastCell);
        share = inside - Real(cell);
        return cell;
    }

    LEAF Cell cellAt(const Real3& at) const {
        Cell c;
        c.i = cellAlong(at.x, last_.x, lastCell_.x, c.share.x);
        c.j = cellAlong(at.y, last_.y, lastCell_.y, c.share.y);
        c.k = cellAlong(at.z, last_.z, lastCell_.z, c.share.z);
        c.y0 = c.j * strides_.y + firstOffset_;
        c.z0 = c.k * strides_.z;
        c.y1 = c.y0 + (last_.y > 0 ? strides_.y : 0);
        c.z1 = c.z0 + (last_.z > 0 ? strides_.z : 0);
        return c;
    }

    /// The word at an offset, without reading past the last voxel.
    LEAF Int safeWord(Int offset) const {
        const Int start = min(offset, lastWord_);
        const auto word = hn::BitCast(words, gatherBytes(middle_, start).v);
        return hn::BitCast(ints, hn::Shr(word, hn::BitCast(words, shiftLeft<3>(offset - start).v)));
    }

    LEAF Real wordValue(Int offset, int channel) const {
        if (volume_->type == VoxelType::Rgb8) {
            const Int rgb = safeWord(offset);
            const Int brightest = max(byteOf<0>(rgb), max(byteOf<1>(rgb), byteOf<2>(rgb)));
            return Real(channel < 0 ? brightest
                                    : Int(hn::ShiftRightSame(rgb.v, 8 * channel)) & 255);
        }
        const Int word = gatherBytes(middle_, offset);
        if (volume_->type == VoxelType::Float32) {
            return fromBits(word);
        }
        return Real(word) +
               select(word < 0, volume_->type == VoxelType::UInt32 ? 0x1p32F : 0.0F, Real(0.0F));
    }

    /// Voxels x and x + 1 of a row, raised by `signBits_`.
    template <Fetch How> LEAF Real2 pair(Int x, Int row, int channel = -1) const {
        if constexpr (How == Fetch::Bytes) {
            const Int word = safeWord(row + x) ^ (signBits_ * 0x101);
            return {Real(byteOf<0>(word)), Real(byteOf<1>(word))};
        } else if constexpr (How == Fetch::Shorts) {
            const Int word =
                gatherBytes(middle_, row + x + x) ^ static_cast<int>(signBits_ * 0x10001U);
            return {Real(word & 0xFFFF),
                    Real(Int(hn::BitCast(ints, hn::ShiftRight<16>(hn::BitCast(words, word.v)))))};
        } else if constexpr (How == Fetch::Words) {
            const Int offset = row + x * strides_.x;
            return {wordValue(offset, channel), wordValue(offset + strides_.x, channel)};
        } else {
            return slowPair(x, row, channel);
        }
    }

    HWY_NOINLINE Real2 slowPair(const Int& x, const Int& row, int channel) const {
        Lanes<float> first;
        Lanes<float> second;
        readVoxelPairs(*volume_, channel, lanesOf(x), lanesOf(row).data(), first.data(),
                       second.data());
        const Real raise = static_cast<float>(signBits_);
        return {load(first.data()) + raise, load(second.data()) + raise};
    }

    template <Fetch How> LEAF Real along(const Cell& c, Int row, int channel = -1) const {
        const Real2 voxels = pair<How>(c.i, row, channel);
        return mix(voxels.x, voxels.y, c.share.x);
    }

    template <Fetch How> LEAF Row wideRow(const Cell& c, Int row) const {
        const Mask hasBefore = c.i > 0;
        const Mask hasAfter = c.i < lastCell_.x;
        const Real2 left = pair<How>(select(hasBefore, c.i - 1, c.i), row);
        const Real2 right = pair<How>(select(hasAfter, c.i + 1, c.i), row);
        const Real first = select(hasBefore, left.y, left.x);
        const Real second = select(hasAfter, right.x, right.y);
        return {mix(first, second, c.share.x), mix(second - left.x, right.y - first, c.share.x)};
    }

    HWY_NOINLINE Real anySample(const Real3& at, int channel) const {
        switch (fetch_) {
        case Fetch::Bytes: return sample<Fetch::Bytes>(at);
        case Fetch::Shorts: return sample<Fetch::Shorts>(at);
        case Fetch::Words: return sample<Fetch::Words>(at, channel);
        default: return sample<Fetch::OneByOne>(at, channel);
        }
    }

    HWY_NOINLINE Real3 anyGradient(const Real3& at) const {
        switch (fetch_) {
        case Fetch::Bytes: return gradient<Fetch::Bytes>(at);
        case Fetch::Shorts: return gradient<Fetch::Shorts>(at);
        case Fetch::Words: return gradient<Fetch::Words>(at);
        default: return gradient<Fetch::OneByOne>(at);
        }
    }

    const VolumeData* volume_;
    Fetch fetch_;
    glm::ivec3 last_;
    glm::ivec3 lastCell_;
    const std::byte* middle_;
    int firstOffset_;
    int lastWord_;
    /// They wrap around like the offsets that they are added to.
    glm::ivec3 strides_;
    /// Flipping the sign bit turns signed voxels into unsigned ones that are higher by this much.
    int signBits_;
};

LEAF Real3 nearestVoxel(const Real3& at) {
    return {floor(at.x + 0.5F), floor(at.y + 0.5F), floor(at.z + 0.5F)};
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
