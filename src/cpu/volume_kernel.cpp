#include "cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/volume_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/projections-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

/// The sightings of one packet, nearest first.
struct Sightings {
    std::array<Sighting, maxVolumes> sorted;
    /// The end of the packet's span.
    Real end;

    /// `count` are there already.
    LEAF void insert(Sighting seen, std::size_t count) {
        for (Sighting& other : std::span(sorted).first(count)) {
            const Mask nearer = seen.distance < other.distance;
            const Sighting further{max(seen.distance, other.distance),
                                   select(nearer, other.color, seen.color)};
            other = {min(seen.distance, other.distance), select(nearer, seen.color, other.color)};
            seen = further;
        }
        sorted[count] = seen;
    }
};

/// Puts the sightings in their places between the stretches of the composited volumes.
void marchBetween(const ComposeJob& job, std::span<const VolumeJob* const> composited,
                  std::span<RayPacket> packets, std::span<const Sightings> sightings,
                  std::size_t count, int level) {
    for (std::size_t next = 0; next < count; ++next) {
        for (std::size_t i = 0; i < packets.size(); ++i) {
            packets[i].span.to = min(sightings[i].sorted[next].distance, sightings[i].end);
        }
        march(job, composited, packets, level);
        for (std::size_t i = 0; i < packets.size(); ++i) {
            const Sighting& seen = sightings[i].sorted[next];
            Color& front = packets[i].stretch->front;
            front = select(seen.distance < endless, over(front, seen.color), front);
            packets[i].span = {packets[i].span.to, sightings[i].end};
        }
    }
}

/// Takes the light from the job's coarse rays where they agree, and leaves no stretch to cast
/// there.
void guess(const ComposeJob& job, std::span<Stretch> stretches, int level) {
    const Real3& pixel = stretches[0].pixel;
    const glm::ivec2 first(lanesOf(pixel.x)[0], lanesOf(pixel.y)[0]);
    Guesses guesses;
    interpolateTile(*job.coarse, (first >> level) / tileSide * tileSide, job.plan->background,
                    guesses);
    const float slack = job.volumes[0].uniforms.step / 2;
    for (Stretch& stretch : stretches) {
        if (guesses.blank) {
            stretch.from = select(stretch.wall > 0.0F, stretch.from, 0.0F);
            continue;
        }
        const Int index = Rays{stretch.pixel.x, stretch.pixel.y, 0.0F}.inTile(level);
        const Real wall = gather(guesses.walls.data(), index);
        const Mask holds =
            isNumber(wall) & (abs(depthAt(wall, job.rays.depthTerms) -
                                  depthAt(stretch.wall, job.rays.depthTerms)) <= slack);
        const Color light = gather(guesses.lights.data(), index);
        stretch.front = select(holds, Color{saturate(light.rgb), saturate(light.a)}, stretch.front);
        stretch.from = select(holds, 0.0F, stretch.from);
    }
}

} // namespace

void integrate(const ComposeJob& job, std::span<Stretch> stretches, int level) {
    if (job.coarse != nullptr && !stretches.empty()) {
        guess(job, stretches, level);
    }
    std::vector<const VolumeJob*> composited;
    std::vector<const VolumeJob*> sighted;
    for (const VolumeJob& volume : job.volumes) {
        if (!volume.draw->box.empty()) {
            (volume.draw->mode == VolumeMode::Composite ? composited : sighted).push_back(&volume);
        }
    }
    std::array<RayPacket, tilePixels / lanes> packets;
    const Buffer<Sightings> sightings(sighted.empty() ? 0 : stretches.size());
    std::size_t count = 0;
    for (Stretch& stretch : stretches) {
        if (!any(stretch.from > 0.0F)) {
            continue;
        }
        const Real3 direction = transformVector(job.rays.directions, stretch.pixel);
        const Real lengthPerDepth = sqrt(dot(direction, direction));
        const Real3 terms = job.rays.depthTerms;
        const Span whole = intersection(uncutDepths(*job.view, job.rays, stretch.pixel),
                                        {0.0F, depthAt(stretch.wall, terms)});
        const Span span =
            intersection(whole, {depthAt(stretch.from, terms), depthAt(stretch.to, terms)});
        if (!any(span.from < span.to)) {
            continue;
        }
        const RayPacket packet{{stretch.pixel.x, stretch.pixel.y, 1.0F / lengthPerDepth},
                               {span.from * lengthPerDepth, span.to * lengthPerDepth},
                               &stretch};
        for (std::size_t i = 0; i < sighted.size(); ++i) {
            sightings[count].end = packet.span.to;
            sightings[count].insert(
                Projection(job, *sighted[i], packet.rays)
                    .sight(packet.span, {whole.from * lengthPerDepth, whole.to * lengthPerDepth}),
                i);
        }
        packets[count++] = packet;
    }
    marchBetween(job, composited, {packets.data(), count}, sightings, sighted.size(), level);
    march(job, composited, {packets.data(), count}, level);
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
