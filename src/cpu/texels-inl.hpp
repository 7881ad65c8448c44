#if defined(LAMINA_CPU_TEXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_TEXELS_INL
#undef LAMINA_CPU_TEXELS_INL
#else
#define LAMINA_CPU_TEXELS_INL
#endif

#include "cpu/gathers-inl.hpp"
#include "prepare/paint.hpp"

// Filtered reads of an image's mip chain.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// A coordinate brought into 0..1. NaN becomes 0.
LEAF Real wrapped(Real coordinate, Wrap wrap) {
    if (wrap == Wrap::Repeat) {
        coordinate = coordinate - floor(coordinate);
    } else if (wrap == Wrap::Mirror) {
        coordinate = mirrored(coordinate);
    }
    return min(select(coordinate > 0.0F, coordinate, 0.0F), 1.0F);
}

/// The two texels around a coordinate, and the share of the second.
struct Neighbours {
    Int first;
    Int second;
    Real share;
};

LEAF Neighbours neighboursOf(Real coordinate, int size, Wrap wrap) {
    const Real place = mulAdd(coordinate, static_cast<float>(size), -0.5F);
    const Real below = floor(place);
    const Int first = rounded(below);
    const bool repeats = wrap == Wrap::Repeat;
    return {select(first < 0, repeats ? size - 1 : 0, first),
            select(first > size - 2, repeats ? 0 : size - 1, first + 1), place - below};
}

/// Adds `weight` times the texels to `sum`. Green and blue stay at the scale of their bytes.
template <bool Opaque> LEAF void addTexels(Int texels, Real weight, Color& sum) {
    sum.rgb = {mulAdd(Real(texels & 0xFF), weight, sum.rgb.x),
               mulAdd(Real(texels & 0xFF00), weight, sum.rgb.y),
               mulAdd(Real(texels & 0xFF0000), weight, sum.rgb.z)};
    if constexpr (!Opaque) {
        sum.a = mulAdd(Real(byteOf<3>(texels)), weight, sum.a);
    }
}

/// Adds `weight` times the bilinear sample to `sum`, as `addTexels` does.
template <bool Opaque>
LEAF void addBilinear(const Picture& level, const prepare::Lookup& lookup, Real u, Real down,
                      Real weight, Color& sum) {
    const Neighbours x = neighboursOf(u, level.size.x, lookup.wrapU);
    const Neighbours y = neighboursOf(down, level.size.y, lookup.wrapV);
    const bool awayFromSides = all((x.second > x.first) & (x.first < level.size.x - 3));
    for (const bool lower : {false, true}) {
        const Int row = (lower ? y.second : y.first) * level.size.x;
        const Real rowWeight = weight * (lower ? y.share : 1.0F - y.share);
        const std::array<Int, 4> texels =
            awayFromSides
                ? gatherRuns(level.pixels.data(), row + x.first)
                : std::array<Int, 4>{gatherWords(level.pixels.data(), row + x.first),
                                     gatherWords(level.pixels.data(), row + x.second), 0, 0};
        const Real rightWeight = rowWeight * x.share;
        addTexels<Opaque>(texels[0], rowWeight - rightWeight, sum);
        addTexels<Opaque>(texels[1], rightWeight, sum);
    }
}

/// `uvDx` and `uvDy` are the change of `uv` from pixel to pixel. Only `live` lanes need be right.
LEAF Color sampleImage(const prepare::Lookup& lookup, Real2 uv, Real2 uvDx, Real2 uvDy,
                       float levelBias, Mask live) {
    const prepare::MipChain& chain = *lookup.image->chain;
    const glm::ivec2 size = chain.levels[0].size;
    const Real width = static_cast<float>(size.x);
    const Real height = static_cast<float>(size.y);
    const Real u = wrapped(uv.x, lookup.wrapU);
    const Real v = wrapped(uv.y, lookup.wrapV);
    if (lookup.filter == Filter::Nearest) {
        const Int row = max(Int(size.y - 1) - truncated(v * height), 0);
        const Int texel = gatherWords(chain.levels[0].pixels.data(),
                                      row * size.x + min(truncated(u * width), size.x - 1));
        return scaled(unpack(texel), 1.0F / 255);
    }
    const Real ideal =
        mipLevel({uvDx.x * width, uvDx.y * height}, {uvDy.x * width, uvDy.y * height}) + levelBias;
    const Real level =
        min(select(ideal > 0.0F, ideal, 0.0F), static_cast<float>(chain.levels.size() - 1));
    Color sum{Real3(0.0F), chain.opaque ? 1.0F : 0.0F};
    // Lanes nearly always agree on two or three levels, each of which is then read with one size.
    for (int i = lowest(select(live, truncated(level), 99)); any(live); ++i) {
        const Real weight = max(1.0F - abs(level - static_cast<float>(i)), 0.0F) * (1.0F / 255);
        if (chain.opaque) {
            addBilinear<true>(chain.levels[i], lookup, u, 1.0F - v, weight, sum);
        } else {
            addBilinear<false>(chain.levels[i], lookup, u, 1.0F - v, weight, sum);
        }
        live &= level > static_cast<float>(i);
    }
    return {sum.rgb * glm::vec3(1, 0x1p-8F, 0x1p-16F), sum.a};
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
