#if defined(LAMINA_CPU_STRIDES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_STRIDES_INL
#undef LAMINA_CPU_STRIDES_INL
#else
#define LAMINA_CPU_STRIDES_INL
#endif

#include "cpu/volume_ray-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// Each stride takes two samples.
constexpr std::size_t strideVectors = batchVectors / 2;

/// A value in bins, and its entry in the table's sums.
struct Sample {
    Real place;
    Real entry;
};

/// The light of one volume in a batch of strides. One stride is a long chain of dependent
/// operations, so the work is cut into short loops, whose rounds the processor can overlap.
class Strides {
public:
    struct Stride {
        Rays rays;
        Span span;
        /// The sample at its start, and afterwards that at its end.
        Sample last;
        /// Premultiplied, and not shaded.
        Color glow;
        /// The distance that most of the light comes from.
        Real center;
        Real bend;
    };

    LEAF Stride& operator[](std::size_t i) { return strides_[i]; }

    /// Takes the first `count`, of which `rays`, `span` and `last` are set.
    HWY_NOINLINE void take(const VolumeJob& job, std::size_t count) {
        const prepare::TransferTable& table = *job.draw->table;
        std::array<Real, batchVectors> places;
        sample(job, count, places);
        std::array<Step, batchVectors> steps;
        findEntries(table, count, places, steps);
        std::array<Color, batchVectors> glows;
        lookUp(table, count, steps, glows);
        for (std::size_t i = 0; i < 2 * count; ++i) {
            const Real depthPerUnit =
                lengthOf(strides_[i / 2]) * (0.5F * job.uniforms.extinctionUnit);
            glows[i] = stepGlow(glows[i], steps[i].to - steps[i].from,
                                select(steps[i].real, depthPerUnit, 0.0F));
        }
        for (std::size_t i = 0; i < count; ++i) {
            Stride& stride = strides_[i];
            stride.glow = over(glows[2 * i], glows[(2 * i) + 1]);
            stride.center =
                mulAdd(lengthOf(stride), glowCenter(glows[2 * i], stride.glow), stride.span.from);
        }
        if (!table.gradientOpacity.empty()) {
            thin(job, count);
        }
    }

private:
    /// Between two entries of the table's sums.
    struct Step {
        Real from;
        Real to;
        /// Whether neither end is NaN.
        Mask real;
    };

    static LEAF Real lengthOf(const Stride& stride) {
        return max(stride.span.to - stride.span.from, 0.0F);
    }

    LEAF void sample(const VolumeJob& job, std::size_t count, std::span<Real> places) const {
        // Labels have no values in between, so each step takes the one at its middle.
        const float lag = job.draw->table->interpolate ? 0 : 0.25F;
        std::array<Real3, batchVectors> positions;
        for (std::size_t i = 0; i < count; ++i) {
            const Stride& stride = strides_[i];
            const VolumeRay ray(job, stride.rays);
            positions[2 * i] = ray.at(mulAdd(lengthOf(stride), 0.5F - lag, stride.span.from));
            positions[(2 * i) + 1] = ray.at(mulAdd(lengthOf(stride), 1 - lag, stride.span.from));
        }
        samplePlaces(*job.draw->volume(), *job.draw->table, {positions.data(), 2 * count},
                     places.data());
    }

    LEAF void findEntries(const prepare::TransferTable& table, std::size_t count,
                          std::span<const Real> places, std::span<Step> steps) {
        for (std::size_t i = 0; i < count; ++i) {
            Sample last = strides_[i].last;
            strides_[i].bend = bendOf(last.place, places[2 * i], places[(2 * i) + 1]);
            for (const std::size_t step : {2 * i, (2 * i) + 1}) {
                const Real bin = binOf(table, places[step]);
                if (!table.interpolate) {
                    last = {places[step], bin};
                }
                steps[step] = {last.entry, entryAfter(last.entry, bin),
                               isNumber(last.place) & isNumber(places[step])};
                last = {places[step], steps[step].to};
            }
            strides_[i].last = last;
        }
    }

    /// The differences of the table's sums across each step.
    static LEAF void lookUp(const prepare::TransferTable& table, std::size_t count,
                            std::span<const Step> steps, std::span<Color> sums) {
        const auto* entries = table.sums.data();
        const bool joined = table.interpolate;
        for (std::size_t i = 0; i < 2 * count; i += 2) {
            const auto start = gatherRuns(entries, shiftLeft<2>(wholeOf(steps[i].from)));
            auto middle = gatherRuns(entries, shiftLeft<2>(wholeOf(steps[i].to)));
            sums[i] = difference(middle, start);
            if (!joined) {
                middle = gatherRuns(entries, shiftLeft<2>(wholeOf(steps[i + 1].from)));
            }
            sums[i + 1] =
                difference(gatherRuns(entries, shiftLeft<2>(wholeOf(steps[i + 1].to))), middle);
        }
    }

    static LEAF Color difference(const std::array<Int, 4>& to, const std::array<Int, 4>& from) {
        return {{Real(to[0] - from[0]), Real(to[1] - from[1]), Real(to[2] - from[2])},
                Real(to[3] - from[3])};
    }

    /// Applies gradient opacity.
    HWY_NOINLINE void thin(const VolumeJob& job, std::size_t count) {
        const prepare::TransferTable& table = *job.draw->table;
        std::array<Real3, strideVectors> positions;
        std::array<Stride*, strideVectors> glowing{};
        std::size_t found = 0;
        for (Stride& stride : std::span(strides_).first(count)) {
            if (any(stride.glow.a > 0.0F)) {
                positions[found] = VolumeRay(job, stride.rays).at(stride.center);
                glowing[found++] = &stride;
            }
        }
        std::array<Real3, strideVectors> differences;
        sampleGradients(*job.draw->volume(), {positions.data(), found}, differences.data());
        for (std::size_t i = 0; i < found; ++i) {
            const Real3 gradient = viewGradient(job, differences[i]);
            const Real entry = binAt(sqrt(dot(gradient, gradient)) * table.gradientScale,
                                     prepare::TransferTable::gradientBins - 1.0F);
            Stride& stride = *glowing[i];
            stride.glow = thinned(stride.glow, gather(table.gradientOpacity.data(), wholeOf(entry)),
                                  lengthOf(stride) / job.uniforms.unitDistance);
        }
    }

    std::array<Stride, strideVectors> strides_;
};

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
