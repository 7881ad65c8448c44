// Vector types that read like GLSL's scalars, one pixel or triangle to a lane.
// Highway includes this file once for each instruction set, hence the unusual guard.
#if defined(LAMINA_CPU_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_SIMD_INL
#undef LAMINA_CPU_SIMD_INL
#else
#define LAMINA_CPU_SIMD_INL
#endif

#include <glm/glm.hpp>
#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cstdint>
#include <numbers>

// With a sanitizer's checks, forced inlining makes functions that take minutes to compile.
#ifdef __SANITIZE_ADDRESS__
#define LEAF inline HWY_MAYBE_UNUSED
#else
#define LEAF HWY_INLINE HWY_MAYBE_UNUSED
#endif

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::CappedTag<float, 16> floats;
constexpr hn::CappedTag<std::int32_t, 16> ints;
constexpr hn::CappedTag<std::uint32_t, 16> words;
constexpr int lanes = static_cast<int>(hn::MaxLanes(floats));

template <class T> struct alignas(64) Lanes : std::array<T, lanes> {};

struct Mask {
    hn::Mask<decltype(floats)> v;
};

struct Int {
    hn::Vec<decltype(ints)> v;

    Int() = default;
    LEAF Int(decltype(v) vector) : v(vector) {}
    LEAF Int(std::int32_t value) : v(hn::Set(ints, value)) {}
};

struct Real {
    hn::Vec<decltype(floats)> v;

    Real() = default;
    LEAF Real(decltype(v) vector) : v(vector) {}
    LEAF Real(float value) : v(hn::Set(floats, value)) {}
    /// Literals that GLSL shares cannot have a suffix.
    LEAF Real(double value) : Real(static_cast<float>(value)) {}
    LEAF explicit Real(Int whole) : v(hn::ConvertTo(floats, whole.v)) {}
};

// clang-format off
LEAF Mask operator&(Mask a, Mask b) { return {hn::And(a.v, b.v)}; }
LEAF Mask operator|(Mask a, Mask b) { return {hn::Or(a.v, b.v)}; }
LEAF Mask operator^(Mask a, Mask b) { return {hn::Xor(a.v, b.v)}; }
LEAF Mask operator!(Mask a) { return {hn::Not(a.v)}; }
LEAF void operator&=(Mask& a, Mask b) { a = a & b; }
LEAF bool any(Mask a) { return !hn::AllFalse(floats, a.v); }
LEAF bool all(Mask a) { return hn::AllTrue(floats, a.v); }
LEAF std::size_t countOf(Mask a) { return hn::CountTrue(floats, a.v); }
LEAF Mask firstLanes(std::size_t count) { return {hn::FirstN(floats, count)}; }

LEAF Real operator+(Real a, Real b) { return hn::Add(a.v, b.v); }
LEAF Real operator-(Real a, Real b) { return hn::Sub(a.v, b.v); }
LEAF Real operator*(Real a, Real b) { return hn::Mul(a.v, b.v); }
LEAF Real operator/(Real a, Real b) { return hn::Div(a.v, b.v); }
LEAF Real operator-(Real a) { return hn::Neg(a.v); }
LEAF Mask operator<(Real a, Real b) { return {hn::Lt(a.v, b.v)}; }
LEAF Mask operator>(Real a, Real b) { return {hn::Gt(a.v, b.v)}; }
LEAF Mask operator<=(Real a, Real b) { return {hn::Le(a.v, b.v)}; }
LEAF Mask operator>=(Real a, Real b) { return {hn::Ge(a.v, b.v)}; }
LEAF Mask operator==(Real a, Real b) { return {hn::Eq(a.v, b.v)}; }
LEAF Mask isNumber(Real a) { return {hn::Eq(a.v, a.v)}; }
LEAF Real select(Mask mask, Real yes, Real no) { return hn::IfThenElse(mask.v, yes.v, no.v); }
LEAF Real min(Real a, Real b) { return hn::Min(a.v, b.v); }
LEAF Real max(Real a, Real b) { return hn::Max(a.v, b.v); }
LEAF Real abs(Real a) { return hn::Abs(a.v); }
LEAF Real floor(Real a) { return hn::Floor(a.v); }
LEAF Real sqrt(Real a) { return hn::Sqrt(a.v); }
LEAF Real inversesqrt(Real a) { return 1.0F / sqrt(a); }
LEAF Real mulAdd(Real a, Real b, Real c) { return hn::MulAdd(a.v, b.v, c.v); }
LEAF Real mix(Real a, Real b, Real share) { return mulAdd(b - a, share, a); }

LEAF Int operator+(Int a, Int b) { return hn::Add(a.v, b.v); }
LEAF Int operator-(Int a, Int b) { return hn::Sub(a.v, b.v); }
LEAF Int operator*(Int a, Int b) { return hn::Mul(a.v, b.v); }
LEAF Int operator&(Int a, Int b) { return hn::And(a.v, b.v); }
LEAF Int operator|(Int a, Int b) { return hn::Or(a.v, b.v); }
LEAF Int operator^(Int a, Int b) { return hn::Xor(a.v, b.v); }
LEAF Mask operator<(Int a, Int b) { return {hn::RebindMask(floats, hn::Lt(a.v, b.v))}; }
LEAF Mask operator>(Int a, Int b) { return b < a; }
LEAF Mask operator==(Int a, Int b) { return {hn::RebindMask(floats, hn::Eq(a.v, b.v))}; }
LEAF Int select(Mask mask, Int yes, Int no) { return hn::IfThenElse(hn::RebindMask(ints, mask.v), yes.v, no.v); }
LEAF Int min(Int a, Int b) { return hn::Min(a.v, b.v); }
LEAF Int max(Int a, Int b) { return hn::Max(a.v, b.v); }
LEAF Int clamp(Int a, Int low, Int high) { return min(max(a, low), high); }
template <int Bits> LEAF Int shiftLeft(Int a) { return hn::ShiftLeft<Bits>(a.v); }
template <int Bits> LEAF Int shiftRight(Int a) { return hn::ShiftRight<Bits>(a.v); }
template <int Byte> LEAF Int byteOf(Int a) { return shiftRight<8 * Byte>(a) & 255; }
LEAF Int laneNumbers() { return hn::Iota(ints, 0); }
LEAF int highest(Int a) { return hn::GetLane(hn::MaxOfLanes(ints, a.v)); }
LEAF int lowest(Int a) { return hn::GetLane(hn::MinOfLanes(ints, a.v)); }

LEAF Int truncated(Real a) { return hn::ConvertTo(ints, a.v); }
LEAF Int rounded(Real a) { return hn::NearestInt(a.v); }
LEAF Int bitsOf(Real a) { return hn::BitCast(ints, a.v); }
/// For whole numbers within four million of 0, which need none of `truncated`'s care.
LEAF Int wholeOf(Real a) { return bitsOf(a + 0x1.8p23F) - 0x4B400000; }
LEAF Real fromBits(Int a) { return hn::BitCast(floats, a.v); }

LEAF Real load(const float* from) { return hn::LoadU(floats, from); }
LEAF Int load(const std::int32_t* from) { return hn::LoadU(ints, from); }
LEAF void store(Real a, float* to) { hn::StoreU(a.v, floats, to); }
LEAF void store(Int a, std::int32_t* to) { hn::StoreU(a.v, ints, to); }
LEAF Lanes<float> lanesOf(Real a) { Lanes<float> all; store(a, all.data()); return all; }
LEAF Lanes<std::int32_t> lanesOf(Int a) { Lanes<std::int32_t> all; store(a, all.data()); return all; }
// clang-format on

/// Bit i is lane i.
LEAF unsigned bitsOf(Mask mask) {
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(floats, mask.v, bytes.data());
    return bytes[0] | (unsigned{bytes[1]} << 8U);
}

/// The value in the first lane that `mask` has.
LEAF int firstOf(Int a, Mask mask) {
    return lanesOf(a)[std::countr_zero(bitsOf(mask))];
}

// Shading needs five digits, which these reach in a third of the time of Highway's own functions.
LEAF Real exp2(Real x) {
    x = min(max(x, -120.0F), 120.0F);
    const Real whole = hn::Round(x.v);
    const Real f = x - whole;
    const Real power = mulAdd(mulAdd(mulAdd(mulAdd(0.00961813F, f, 0.0558386F), f, 0.240245F), f,
                                     std::numbers::ln2_v<float>),
                              f, 1.0F);
    return fromBits(bitsOf(power) + shiftLeft<23>(wholeOf(whole)));
}

/// For positive, normal x.
LEAF Real log2(Real x) {
    // Split off a power of two so that the rest is near 1, where the series for artanh is quick.
    const Int exponent = shiftRight<23>(bitsOf(x) - 0x3F3504F3);
    const Real rest = fromBits(bitsOf(x) - shiftLeft<23>(exponent));
    const Real s = (rest - 1.0F) / (rest + 1.0F);
    return mulAdd(s, mulAdd(s * s, mulAdd(s * s, 0.598979F, 0.961471F), 2.885391F), Real(exponent));
}

// clang-format off
LEAF Real exp(Real x) { return exp2(x * std::numbers::log2e_v<float>); }
LEAF Real pow(Real x, Real power) { return exp2(log2(x) * power); }

struct Real2 {
    Real x, y;
};

struct Real3 {
    Real x, y, z;

    Real3() = default;
    LEAF Real3(Real first, Real second, Real third) : x(first), y(second), z(third) {}
    LEAF explicit Real3(Real all) : x(all), y(all), z(all) {}
    LEAF Real3(const glm::vec3& v) : x(v.x), y(v.y), z(v.z) {}
};

struct Color {
    Real3 rgb;
    Real a;
};

LEAF Real3 operator+(const Real3& a, const Real3& b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
LEAF Real3 operator-(const Real3& a, const Real3& b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
LEAF Real3 operator*(const Real3& a, const Real3& b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
LEAF Real3 operator*(const Real3& a, Real b) { return {a.x * b, a.y * b, a.z * b}; }
LEAF Real3 operator/(const Real3& a, Real b) { return a * (1.0F / b); }
LEAF Real3 floor(const Real3& a) { return {floor(a.x), floor(a.y), floor(a.z)}; }
LEAF Real dot(const Real3& a, const Real3& b) { return mulAdd(a.x, b.x, mulAdd(a.y, b.y, a.z * b.z)); }
LEAF Real3 cross(const Real3& a, const Real3& b) { return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x}; }
LEAF Real3 select(Mask mask, const Real3& a, const Real3& b) { return {select(mask, a.x, b.x), select(mask, a.y, b.y), select(mask, a.z, b.z)}; }
LEAF Color select(Mask mask, const Color& a, const Color& b) { return {select(mask, a.rgb, b.rgb), select(mask, a.a, b.a)}; }
LEAF Color colorOf(const glm::vec4& c) { return {glm::vec3(c), c.a}; }
LEAF Color unpack(Int rgba) { return {{Real(byteOf<0>(rgba)), Real(byteOf<1>(rgba)), Real(byteOf<2>(rgba))}, Real(byteOf<3>(rgba))}; }
// clang-format on

LEAF void store(const Color& color, glm::vec4* to) {
    hn::StoreInterleaved4(color.rgb.x.v, color.rgb.y.v, color.rgb.z.v, color.a.v, floats, &to->x);
}

/// Row `row` of the matrix's first three columns times `v`, plus `base`.
template <class Matrix> LEAF Real rowTimes(const Matrix& m, int row, const Real3& v, Real base) {
    return mulAdd(m[0][row], v.x, mulAdd(m[1][row], v.y, mulAdd(m[2][row], v.z, base)));
}

template <class Matrix> LEAF Real3 transformVector(const Matrix& m, const Real3& v) {
    return {rowTimes(m, 0, v, 0.0F), rowTimes(m, 1, v, 0.0F), rowTimes(m, 2, v, 0.0F)};
}

template <class Matrix> LEAF Real3 transformPoint(const Matrix& m, const Real3& v) {
    return {rowTimes(m, 0, v, m[3][0]), rowTimes(m, 1, v, m[3][1]), rowTimes(m, 2, v, m[3][2])};
}

#include "shading/color.glsl"
#include "shading/combine.glsl"
#include "shading/ray.glsl"
#include "shading/surface.glsl"
#include "shading/volume.glsl"

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
