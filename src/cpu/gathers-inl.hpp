#if defined(LAMINA_CPU_GATHERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_GATHERS_INL
#undef LAMINA_CPU_GATHERS_INL
#else
#define LAMINA_CPU_GATHERS_INL
#endif

#include "base/memory.hpp"
#include "cpu/simd-inl.hpp"

// Reads in which each lane has its own address.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

LEAF Real gather(const float* table, Int index) {
    return hn::GatherIndex(floats, table, index.v);
}

/// The 32-bit words at the given indices of an array of such words.
LEAF Int gatherWords(const void* table, Int index) {
    return hn::GatherIndex(ints, static_cast<const std::int32_t*>(table), index.v);
}

/// The 32-bit words that start at the given bytes.
LEAF Int gatherBytes(const void* base, Int offset) {
    return hn::GatherOffset(ints, static_cast<const std::int32_t*>(base), offset.v);
}

#if HWY_TARGET != HWY_SCALAR
/// The runs at entries `First`, `First + 4` and so on of `starts`, side by side.
template <int First, class Tag>
LEAF hn::Vec<Tag> joinRuns(Tag tag, const std::int32_t* table, const std::int32_t* starts) {
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return hn::LoadU(tag, table + starts[First]);
    } else {
        const hn::Half<Tag> half;
        constexpr int upper = First + static_cast<int>(hn::MaxLanes(hn::Half<Tag>()));
        return hn::Combine(tag, joinRuns<upper>(half, table, starts),
                           joinRuns<First>(half, table, starts));
    }
}
#endif

/// The four 32-bit words from each lane's index on. They are loaded whole and transposed, which
/// takes little longer than one gather.
LEAF std::array<Int, 4> gatherRuns(const void* table, Int index) {
    const auto* from = static_cast<const std::int32_t*>(table);
    Lanes<std::int32_t> at = lanesOf(index);
#if HWY_TARGET == HWY_SCALAR
    const auto run = loadUnaligned<std::array<std::int32_t, 4>>(from + at[0]);
    return {run[0], run[1], run[2], run[3]};
#else
    // Keeps the compiler from extracting each lane from the register, which is slower than a load.
    asm("" : "+m"(at));
    const auto a = joinRuns<0>(ints, from, at.data());
    const auto b = joinRuns<1>(ints, from, at.data());
    const auto c = joinRuns<2>(ints, from, at.data());
    const auto d = joinRuns<3>(ints, from, at.data());
    const auto xy0 = hn::InterleaveLower(ints, a, c);
    const auto xy1 = hn::InterleaveLower(ints, b, d);
    const auto zw0 = hn::InterleaveUpper(ints, a, c);
    const auto zw1 = hn::InterleaveUpper(ints, b, d);
    return {hn::InterleaveLower(ints, xy0, xy1), hn::InterleaveUpper(ints, xy0, xy1),
            hn::InterleaveLower(ints, zw0, zw1), hn::InterleaveUpper(ints, zw0, zw1)};
#endif
}

LEAF Color gather(const glm::vec4* colors, Int index) {
    const std::array<Int, 4> bits = gatherRuns(colors, shiftLeft<2>(index));
    return {{fromBits(bits[0]), fromBits(bits[1]), fromBits(bits[2])}, fromBits(bits[3])};
}

/// The words of the table's entries, which have two or three each.
template <class T> LEAF std::array<Int, 3> gatherEntries(std::span<const T> table, Int index) {
    constexpr bool three = sizeof(T) == 12;
    const Int first = three ? index + index + index : index + index;
    // A run would reach past the last entry.
    if (any(index > static_cast<int>(table.size()) - 2)) {
        return {gatherWords(table.data(), first), gatherWords(table.data(), first + 1),
                three ? gatherWords(table.data(), first + 2) : 0};
    }
    const std::array<Int, 4> run = gatherRuns(table.data(), first);
    return {run[0], run[1], three ? run[2] : 0};
}

/// Two-dimensional vectors get 0 as z.
template <int Size> LEAF Real3 gather(const Array<glm::vec<Size, float>>& table, Int index) {
    const std::array<Int, 3> bits = gatherEntries<glm::vec<Size, float>>(table, index);
    return {fromBits(bits[0]), fromBits(bits[1]), fromBits(bits[2])};
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
