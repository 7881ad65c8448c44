#if defined(LAMINA_CPU_PACKING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_PACKING_INL
#undef LAMINA_CPU_PACKING_INL
#else
#define LAMINA_CPU_PACKING_INL
#endif

#include "cpu/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// Moves the lanes that a mask has to the front of any number of vectors.
class Packing {
public:
    LEAF explicit Packing(Mask chosen) : order_(hn::IndicesFromVec(floats, orderOf(chosen).v)) {}

    LEAF Real operator()(Real a) const { return hn::TableLookupLanes(a.v, order_); }
    LEAF Int operator()(Int a) const { return bitsOf((*this)(fromBits(a))); }

private:
    /// Without AVX-512, Highway 1.0's `Compress` copies its whole table for each call.
    static LEAF Int orderOf(Mask chosen) {
        if constexpr (lanes > 8) {
            return hn::Compress(laneNumbers().v, hn::RebindMask(ints, chosen.v));
        } else {
            static constexpr auto orders = [] {
                std::array<std::array<std::uint8_t, 8>, 256> all{};
                for (unsigned bits = 0; bits < all.size(); ++bits) {
                    for (unsigned rest = bits, next = 0; rest != 0; rest &= rest - 1) {
                        all[bits][next++] = static_cast<std::uint8_t>(std::countr_zero(rest));
                    }
                }
                return all;
            }();
            const hn::Rebind<std::uint8_t, decltype(ints)> bytes;
            return hn::PromoteTo(ints, hn::LoadU(bytes, orders[bitsOf(chosen)].data()));
        }
    }

    decltype(hn::IndicesFromVec(floats, Int().v)) order_;
};

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
