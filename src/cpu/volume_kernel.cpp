#include "cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/volume_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/projections-inl.hpp"
#include "cpu/shaders-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

/// Several composited volumes that a ray meets at once. It offers what one VolumeRay does.
struct Mixture {
    Mixture() {} // NOLINT(modernize-use-equals-default): leaves the vectors uninitialised

    std::array<AnyRay, maxVolumes> rays;
    std::size_t count = 0;
    Span span{endless, 0.0F};

    void add(const AnyRay& ray) {
        rays.at(count++) = ray;
        const Mask meets = ray.span.from < ray.span.to;
        span = {select(meets, min(span.from, ray.span.from), span.from),
                select(meets, max(span.to, ray.span.to), span.to)};
    }

    Real nextMatter(Real t, Real to, Mask seeking) const {
        Real nearest = endless;
        for (std::size_t i = 0; i < count; ++i) {
            nearest = min(nearest, rays[i].nextMatter(t, to, seeking));
        }
        return nearest;
    }

    void startAt(Real t) {
        for (std::size_t i = 0; i < count; ++i) {
            rays[i].startAt(t);
        }
    }

    Color stride(const Span& stretch) {
        Color sum = colorOf(glm::vec4(0));
        Real clearness = 1.0F;
        for (std::size_t i = 0; i < count; ++i) {
            const Color glow = rays[i].stride({stretch.from, max(stretch.to, rays[i].span.from)});
            sum = plus(sum, glow);
            clearness = clearness * (1.0F - glow.a);
        }
        return mixture(sum, clearness);
    }
};

/// Composites front to back. Strides end at multiples of their length, so that samples stay where
/// they are whatever is skipped. Each lane first leaps to its own matter; then all sample together.
template <class Ray> LEAF void march(Ray& ray, Span span, float stride, Color& front) {
    span = intersection(span, ray.span);
    Color sum = front;
    Mask live = (span.from < span.to) & (sum.a < enoughOpacity());
    Real t = select(live, span.from, 0.0F);
    Real number = floor(t / stride) - 1.0F;
    int burst = 0;
    while (any(live)) {
        const Real matter = ray.nextMatter(t, span.to, live);
        live &= matter < span.to;
        const Real landing = floor(matter / stride);
        if (!any(live)) {
            break;
        }
        if (const Mask leaps = live & (landing > number); any(leaps)) {
            number = select(leaps, landing, number);
            t = select(leaps, max(landing * stride, t), t);
            ray.startAt(t);
            burst = 2;
        } else {
            // The longer the matter has lasted, the less often it pays to ask.
            burst = std::min(burst + 2, 8);
        }
        for (int i = 0; i < burst && any(live); ++i) {
            number = number + 1.0F;
            const Real end = select(live, min(advanced(t, number * stride), span.to), t);
            sum = over(sum, ray.stride({t, end}));
            t = end;
            live &= (t < span.to) & (sum.a < enoughOpacity());
        }
    }
    front = finished(sum);
}

struct Rays {
    Real3 pixel;
    Real3 heading;
    Real depthPerLength;
    /// What this call covers, and all that can be seen.
    Span span;
    Span whole;
};

template <Fetch How>
HWY_NOINLINE void marchOne(const ComposeJob& job, const Rays& rays, Color& front) {
    VolumeRay<How> ray(job.volumes[0], rays.pixel, rays.heading, rays.depthPerLength);
    if (any(ray.span.from < ray.span.to)) {
        ray.open();
        march(ray, rays.span, static_cast<float>(job.plan->stride), front);
    }
}

HWY_NOINLINE void marchMixture(Mixture& mixture, const Span& span, float stride, Color& front) {
    march(mixture, span, stride, front);
}

Sighting sight(const AnyRay& ray, const Rays& rays, float step) {
    const Span whole = intersection(rays.whole, ray.span);
    if (ray.draw->mode == VolumeMode::Iso) {
        return findIsoSurface(ray, intersection(rays.span, ray.span), step);
    }
    Sighting seen = ray.draw->mode == VolumeMode::Average ? findAverage(ray, whole, step)
                                                          : findExtreme(ray, whole, step);
    seen.distance = select(isDue(seen.distance, rays.span, rays.whole), seen.distance, endless);
    return seen;
}

/// Any number of volumes in any modes. The sightings are put in their places between the stretches
/// of the composited ones.
HWY_NOINLINE void marchAll(const ComposeJob& job, const Rays& rays, Color& front) {
    Mixture mixture;
    std::array<Sighting, maxVolumes> sightings;
    std::size_t count = 0;
    for (const VolumeJob& volume : job.volumes) {
        AnyRay ray(volume, rays.pixel, rays.heading, rays.depthPerLength);
        if (!any(ray.span.from < ray.span.to)) {
            continue;
        }
        ray.open();
        if (volume.draw->mode == VolumeMode::Composite) {
            mixture.add(ray);
        } else {
            sightings.at(count++) = sight(ray, rays, volume.uniforms.step);
        }
    }
    Real from = rays.span.from;
    for (std::size_t next = 0; next <= count; ++next) {
        for (std::size_t other = next + 1; other < count; ++other) {
            const Sighting a = sightings[next];
            const Sighting b = sightings[other];
            const Mask swap = b.distance < a.distance;
            sightings[next] = {min(a.distance, b.distance), select(swap, b.color, a.color)};
            sightings[other] = {max(a.distance, b.distance), select(swap, a.color, b.color)};
        }
        const Real to = next < count ? min(sightings[next].distance, rays.span.to) : rays.span.to;
        if (mixture.count != 0) {
            marchMixture(mixture, {from, to}, static_cast<float>(job.plan->stride), front);
        }
        if (next < count) {
            front = select(sightings[next].distance < endless, over(front, sightings[next].color),
                           front);
        }
        from = to;
    }
}

} // namespace

void integrate(const ComposeJob& job, const Real3& pixel, const Real& from, const Real& to,
               const Real& wall, Color& front) {
    const Real3 direction = transformVector(job.rays.directions, pixel);
    const Real lengthPerDepth = sqrt(dot(direction, direction));
    const Real3 terms = job.rays.depthTerms;
    const Span whole =
        intersection(uncutDepths(*job.view, job.rays, pixel), {0.0F, depthAt(wall, terms)});
    const Span span = intersection(whole, {depthAt(from, terms), depthAt(to, terms)});
    if (!any(span.from < span.to)) {
        return;
    }
    const Rays rays{pixel,
                    direction / lengthPerDepth,
                    1.0F / lengthPerDepth,
                    {span.from * lengthPerDepth, span.to * lengthPerDepth},
                    {whole.from * lengthPerDepth, whole.to * lengthPerDepth}};
    const prepare::VolumeDraw& first = *job.volumes[0].draw;
    if (job.volumes.size() > 1 || first.mode != VolumeMode::Composite) {
        marchAll(job, rays, front);
        return;
    }
    switch (fetchFor(*first.volume())) {
    case Fetch::Bytes: marchOne<Fetch::Bytes>(job, rays, front); break;
    case Fetch::Shorts: marchOne<Fetch::Shorts>(job, rays, front); break;
    default: marchOne<Fetch::Any>(job, rays, front);
    }
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
