#if defined(LAMINA_CPU_SHADERS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_SHADERS_INL
#undef LAMINA_CPU_SHADERS_INL
#else
#define LAMINA_CPU_SHADERS_INL
#endif

#include "cpu/gathers-inl.hpp"
#include "cpu/kernels.hpp"

// What the kernels of one instruction set call in each other.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// The centres of the pixels in the lanes, with 1 as z.
LEAF Real3 pixelCenters(Int x, Int y) {
    return {Real(x) + 0.5F, Real(y) + 0.5F, 1.0F};
}

LEAF Int columnInBlock(int firstLane) {
    return (laneNumbers() + firstLane) & 3;
}

LEAF Int rowInBlock(int firstLane) {
    return shiftRight<2>(laneNumbers() + firstLane);
}

/// Where pixels are in a frame's memory.
LEAF Int pixelIndex(const Grid& grid, Int x, Int y) {
    return shiftRight<2>(y) * grid.blockRow() + shiftLeft<4>(shiftRight<2>(x)) +
           shiftLeft<2>(y & 3) + (x & 3);
}

struct Fragments {
    Int id;
    Real closeness;
};

LEAF Fragments loadFragments(const Key* keys) {
    Int id;
    Int closeness;
    hn::LoadInterleaved2(ints, reinterpret_cast<const std::int32_t*>(keys), id.v, closeness.v);
    return {id, fromBits(closeness)};
}

LEAF void storeFragments(const Fragments& fragments, Key* keys) {
    hn::StoreInterleaved2(fragments.id.v, bitsOf(fragments.closeness).v, ints,
                          reinterpret_cast<std::int32_t*>(keys));
}

/// The z beyond the near plane within which the view's cuts keep the pixels' rays.
LEAF Span uncutDepths(const prepare::View& view, const prepare::RayUniforms& rays,
                      const Real3& pixel) {
    Span span{0.0F, 1e30F};
    for (const glm::vec4& cut : view.cuts) {
        span = intersection(span,
                            spanKeptBy(glm::vec3(cut), cut.w, transformVector(rays.origins, pixel),
                                       transformVector(rays.directions, pixel)));
    }
    return span;
}

/// The colours of the primitives `ids` at the pixels, not premultiplied. They are clear where the
/// id is 0, and their alpha is negative where they fail an alpha test.
Color shadeSurfaces(const SurfaceJob& job, const Int& ids, const Real3& pixel,
                    const Color& backdrop);

/// The part of some pixels' rays between two closenesses. Nothing is seen beyond closeness `wall`.
struct Stretch {
    Real3 pixel;
    Real from;
    Real to;
    Real wall;
    Color front;
    /// The rays that went through cells with matter in them and came out again.
    Mask grazed;
};

/// Puts the light of the volumes in each stretch behind its `front`. All are of one tile, whose
/// rays go through every 2^level-th pixel.
void integrate(const ComposeJob& job, std::span<Stretch> stretches, int level = 0);

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
