#include "cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/volume_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/projections-inl.hpp"
#include "cpu/shaders-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

using AnyRay = VolumeRay<Fetch::Any>;

/// Several composited volumes that a ray meets at once. It offers what one VolumeRay does.
struct Mixture {
    Mixture() {} // NOLINT(modernize-use-equals-default): leaves the vectors uninitialised

    std::array<AnyRay, maxVolumes> rays;
    std::size_t count = 0;
    Span span{endless, 0.0F};
    Real bend;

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

    void takeBack(Mask lanesToRedo) {
        for (std::size_t i = 0; i < count; ++i) {
            rays[i].takeBack(lanesToRedo);
        }
    }

    Color stride(const Span& stretch) {
        Color sum = colorOf(glm::vec4(0));
        Real clearness = 1.0F;
        bend = 0.0F;
        for (std::size_t i = 0; i < count; ++i) {
            const Color glow = rays[i].stride({stretch.from, max(stretch.to, rays[i].span.from)});
            bend = max(bend, rays[i].bend);
            sum = plus(sum, glow);
            clearness = clearness * (1.0F - glow.a);
        }
        return mixture(sum, clearness);
    }
};

/// Composites front to back. Strides end at whole beats from the near plane, so that samples stay
/// where they are whatever is skipped. Each lane first leaps to its own matter; then all sample.
template <class Ray> LEAF void march(Ray& ray, Span span, const prepare::Plan& plan, Color& front) {
    const auto beat = static_cast<float>(plan.stride / 4);
    const bool adapts = plan.adapts;
    span = intersection(span, ray.span);
    Color sum = front;
    Mask live = (span.from < span.to) & (sum.a < enoughOpacity());
    Real t = select(live, span.from, 0.0F);
    Real count = floor(t / beat) - 8.0F;
    Real beats = 4.0F;
    int burst = 0;
    while (any(live)) {
        const Real matter = ray.nextMatter(t, span.to, live);
        live &= matter < span.to;
        if (!any(live)) {
            break;
        }
        const Real landing = floor(matter / (4 * beat)) * 4.0F;
        if (const Mask leaps = live & (landing > count); any(leaps)) {
            count = select(leaps, landing, count);
            t = select(leaps, max(landing * beat, t), t);
            ray.startAt(t);
            burst = 3;
        } else {
            // The longer the matter has lasted, the less often it pays to ask.
            burst = std::min(burst + 2, 8);
        }
        for (int i = 0; i < burst && any(live); ++i) {
            const Real end = select(live, min(advanced(t, (count + beats) * beat), span.to), t);
            const Color glow = scaled(ray.stride({t, end}), 1.0F - sum.a);
            if (adapts) {
                const Mask again = tooHasty(beats, glow.a * ray.bend);
                ray.takeBack(again);
                sum = select(again, sum, plus(sum, glow));
                t = select(again, t, end);
                count = select(again, count, count + beats);
                beats = nextBeats(beats, glow.a * ray.bend, sum.a);
            } else {
                sum = plus(sum, glow);
                t = end;
                count = count + beats;
            }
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
HWY_NOINLINE Sighting sight(const VolumeRay<How>& ray, const Rays& rays, float step) {
    const Span whole = intersection(rays.whole, ray.span);
    if (ray.draw->mode == VolumeMode::Iso) {
        return findIsoSurface(ray, intersection(rays.span, ray.span), step);
    }
    Sighting seen = ray.draw->mode == VolumeMode::Average ? findAverage(ray, whole, step)
                                                          : findExtreme(ray, whole, step);
    seen.distance = select(isDue(seen.distance, rays.span, rays.whole), seen.distance, endless);
    return seen;
}

LEAF void addSighting(const Sighting& seen, Color& front) {
    front = select(seen.distance < endless, over(front, seen.color), front);
}

template <Fetch How>
HWY_NOINLINE void marchOne(const ComposeJob& job, const Rays& rays, Color& front) {
    VolumeRay<How> ray(job.volumes[0], rays.pixel, rays.heading, rays.depthPerLength);
    if (!any(ray.span.from < ray.span.to)) {
        return;
    }
    ray.open();
    if (ray.draw->mode == VolumeMode::Composite) {
        march(ray, rays.span, *job.plan, front);
    } else {
        // A copy, so that the ray which composites can stay in registers.
        addSighting(sight(VolumeRay<How>(ray), rays, job.volumes[0].uniforms.step), front);
    }
}

HWY_NOINLINE void marchMixture(Mixture& mixture, const Span& span, const prepare::Plan& plan,
                               Color& front) {
    march(mixture, span, plan, front);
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
            marchMixture(mixture, {from, to}, *job.plan, front);
        }
        if (next < count) {
            addSighting(sightings[next], front);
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
    if (job.volumes.size() > 1) {
        marchAll(job, rays, front);
        return;
    }
    switch (fetchFor(*job.volumes[0].draw->volume())) {
    case Fetch::Bytes: marchOne<Fetch::Bytes>(job, rays, front); break;
    case Fetch::Shorts: marchOne<Fetch::Shorts>(job, rays, front); break;
    default: marchOne<Fetch::Any>(job, rays, front);
    }
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
