#include "cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/march_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/glow_queue-inl.hpp"
#include "cpu/strides-inl.hpp"

// Composites the rays of a tile as a wavefront. A ray is either seeking matter or striding through
// it, and each pass packs the rays of a kind together, so that no lane waits for another.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

struct Ray {
    Rays rays;
    /// What is left of it.
    Span span;
    Real opacity;
};

struct Seeker {
    Ray ray;
    /// There is nothing before this.
    Real emptyTo;
};

struct Strider {
    Ray ray;
    Real beats;
};

/// What is kept for each volume.
struct Matter {
    const VolumeJob* job;
    /// Each strider's last sample.
    RayQueue<Sample, tilePixels> lasts;
    /// Light that needs no shading stays with its strider until that stops.
    RayQueue<Color, tilePixels> held;
    Strides strides;
    GlowQueue glows;
};

/// What has become of a vector of striders in their last stride.
struct Outcome {
    Strider next;
    /// The stride's end, if it is taken.
    Real end;
    /// What each volume's glow is multiplied by.
    Real weight;
    Mask taken;
    Mask clear;
    Mask stays;
};

class Wavefront {
public:
    Wavefront(const ComposeJob& job, std::span<const VolumeJob* const> volumes, int level)
        : matters_(volumes.size()), beat_(static_cast<float>(job.plan->stride / 4)),
          adapts_(job.plan->adapts) {
        light_.level = level;
        light_.sums.fill(glm::vec4(0));
        for (std::size_t i = 0; i < volumes.size(); ++i) {
            matters_[i].job = volumes[i];
            matters_[i].glows.start(job, *volumes[i], light_);
        }
    }

    LEAF void add(const Ray& ray, Mask live) {
        seekers_.put(seeking_, {ray, ray.span.from}, live);
        seeking_ += countOf(live);
    }

    void run() {
        while (seeking_ + striding_ > 0) {
            if (seeking_ * 4 > striding_) {
                seek();
            } else {
                stride();
            }
        }
        for (Matter& matter : matters_) {
            matter.glows.flush();
        }
    }

    LEAF void addLightTo(const RayPacket& packet) const {
        const Int index = packet.rays.inTile(light_.level);
        Stretch& stretch = *packet.stretch;
        stretch.front = finished(plus(stretch.front, gather(light_.sums.data(), index)));
        if (anyGrazed_) {
            stretch.grazed = gatherWords(grazed_.data(), index) > 0;
        }
    }

private:
    LEAF bool mixed() const { return matters_.size() > 1; }

    /// How far from `t` on all volumes are empty, as far as one look at their skip maps tells.
    LEAF Real leap(const Rays& rays, Real t) const {
        if (!mixed()) {
            return VolumeRay(*matters_[0].job, rays).leap(t);
        }
        Real nearest = endless;
        for (const Matter& matter : matters_) {
            const VolumeRay ray(*matter.job, rays);
            const Span span = ray.span();
            const Real from = max(t, span.from);
            nearest = select(from < span.to, min(nearest, ray.leap(from)), nearest);
        }
        return nearest;
    }

    /// One leap for each seeker. Strides start at whole beats from the near plane, so that samples
    /// stay where they are whatever is skipped.
    HWY_NOINLINE void seek() {
        const std::size_t count = seeking_;
        const float grid = adapts_ ? beat_ : 4 * beat_;
        std::size_t seeking = 0;
        std::size_t striding = striding_;
        seekers_.endAt(count);
        for (std::size_t first = 0; first < count; first += lanes) {
            auto [ray, emptyTo] = seekers_.at(first);
            const Real further = leap(ray.rays, emptyTo);
            const Mask live = firstLanes(count - first) & (further < ray.span.to);
            const Mask leaps = live & (further > emptyTo);
            seekers_.put(seeking, {ray, further}, leaps);
            seeking += countOf(leaps);
            if (const Mask lands = live ^ leaps; any(lands)) {
                ray.span.from = max(ray.span.from, floor(emptyTo / grid) * grid);
                striders_.put(striding, {ray, 4.0F}, lands);
                striding += countOf(lands);
            }
        }
        seeking_ = seeking;
        striding_ = striding;
    }

    /// Takes the first sample of the rays that have landed since the last stride.
    HWY_NOINLINE void takeFirstSamples(Matter& matter) const {
        std::array<Real3, batchVectors> positions;
        std::array<Real, batchVectors> places;
        for (std::size_t first = sampled_; first < striding_; first += batchVectors * lanes) {
            const std::size_t vectors = vectorsFrom(first, striding_, batchVectors);
            for (std::size_t i = 0; i < vectors; ++i) {
                const Ray ray = striders_.at(first + (i * lanes)).ray;
                const VolumeRay inVolume(*matter.job, ray.rays);
                positions[i] =
                    inVolume.at(mixed() ? max(ray.span.from, inVolume.span().from) : ray.span.from);
            }
            const prepare::TransferTable& table = *matter.job->draw->table;
            samplePlaces(*matter.job->draw->volume(), table, {positions.data(), vectors},
                         places.data());
            for (std::size_t i = 0; i < vectors; ++i) {
                matter.lasts.put(first + (i * lanes), {places[i], binOf(table, places[i])},
                                 firstLanes(lanes));
                matter.held.put(first + (i * lanes), colorOf(glm::vec4(0)), firstLanes(lanes));
            }
        }
        matter.lasts.endAt(striding_);
        matter.held.endAt(striding_);
    }

    /// One stride for each strider.
    void stride() {
        const std::size_t count = striding_;
        striders_.endAt(count);
        for (Matter& matter : matters_) {
            takeFirstSamples(matter);
        }
        striding_ = 0;
        for (std::size_t first = 0; first < count; first += strideVectors * lanes) {
            const std::size_t vectors = vectorsFrom(first, count, strideVectors);
            const std::span<Outcome> outcomes(outcomes_.data(), vectors);
            takeStrides(first, outcomes);
            judge(count - first, outcomes);
            sendToSeek(outcomes);
            for (Matter& matter : matters_) {
                collect(matter, first, outcomes);
            }
            for (const Outcome& outcome : outcomes) {
                striders_.put(striding_, outcome.next, outcome.stays);
                striding_ += countOf(outcome.stays);
            }
        }
        sampled_ = striding_;
    }

    static LEAF std::size_t vectorsFrom(std::size_t first, std::size_t end, std::size_t most) {
        return std::min(most, (end - first + lanes - 1) / lanes);
    }

    LEAF void takeStrides(std::size_t first, std::span<Outcome> outcomes) {
        const float perBeat = 1 / beat_;
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
            const Strider strider = striders_.at(first + (i * lanes));
            outcomes[i].next = strider;
            outcomes[i].end = min(strideEnd(strider.ray.span.from, strider.beats, beat_, perBeat),
                                  strider.ray.span.to);
        }
        for (Matter& matter : matters_) {
            for (std::size_t i = 0; i < outcomes.size(); ++i) {
                const Ray& ray = outcomes[i].next.ray;
                Strides::Stride& stride = matter.strides[i];
                stride.rays = ray.rays;
                stride.span = {ray.span.from, outcomes[i].end};
                if (mixed()) {
                    stride.span =
                        intersection(stride.span, VolumeRay(*matter.job, ray.rays).span());
                }
                stride.last = matter.lasts.at(first + (i * lanes));
            }
            matter.strides.take(*matter.job, outcomes.size());
        }
    }

    /// Accepts the strides or takes them back. The first `count` lanes are rays.
    LEAF void judge(std::size_t count, std::span<Outcome> outcomes) {
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
            Outcome& outcome = outcomes[i];
            auto& [ray, beats] = outcome.next;
            Real alpha = matters_[0].strides[i].glow.a;
            Real bend = matters_[0].strides[i].bend;
            Real weight = 1.0F - ray.opacity;
            if (mixed()) {
                Real sum = alpha;
                for (Matter& matter : matters_.subspan(1)) {
                    sum = sum + matter.strides[i].glow.a;
                    alpha = mix(alpha, 1.0F, matter.strides[i].glow.a);
                    bend = max(bend, matter.strides[i].bend);
                }
                weight = weight * alpha / max(sum, 1e-20F);
            }
            const Real gain = alpha * (1.0F - ray.opacity);
            const Mask taken = adapts_ ? !tooHasty(beats, gain * bend) : firstLanes(lanes);
            outcome.taken = taken & firstLanes(count - (i * lanes));
            outcome.weight = select(taken, weight, 0.0F);
            ray.span.from = select(taken, outcome.end, ray.span.from);
            ray.opacity = select(taken, ray.opacity + gain, ray.opacity);
            if (adapts_) {
                beats = nextBeats(beats, gain * bend, ray.opacity);
            }
            const Mask open = firstLanes(count - (i * lanes)) & (ray.opacity < enoughOpacity());
            outcome.stays = open & (ray.span.from < ray.span.to);
            outcome.clear = outcome.stays & (alpha == 0.0F);
            noteGrazing(ray.rays, open ^ outcome.stays);
        }
    }

    /// Takes out the rays that met nothing, and can leap further than a stride.
    LEAF void sendToSeek(std::span<Outcome> outcomes) {
        std::array<Real, strideVectors> emptyTo;
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
            const Ray& ray = outcomes[i].next.ray;
            emptyTo[i] = any(outcomes[i].clear) ? leap(ray.rays, ray.span.from) : 0.0F;
        }
        for (std::size_t i = 0; i < outcomes.size(); ++i) {
            Outcome& outcome = outcomes[i];
            const Ray& ray = outcome.next.ray;
            if (const Mask leaves = outcome.clear & (emptyTo[i] > ray.span.from + (4 * beat_));
                any(leaves)) {
                const Mask seeks = leaves & (emptyTo[i] < ray.span.to);
                seekers_.put(seeking_, {ray, emptyTo[i]}, seeks);
                seeking_ += countOf(seeks);
                outcome.stays = outcome.stays ^ leaves;
                noteGrazing(ray.rays, leaves);
            }
        }
    }

    /// Passes on the light of the strides that were taken, and keeps the samples to go on from.
    LEAF void collect(Matter& matter, std::size_t first, std::span<const Outcome> outcomes) const {
        const bool holds = !matter.job->draw->refinesGlow();
        std::size_t kept = striding_;
        for (std::size_t i = 0; i < outcomes.size(); ++i, first += lanes) {
            const Outcome& outcome = outcomes[i];
            const Strides::Stride& stride = matter.strides[i];
            const Sample before = matter.lasts.at(first);
            matter.lasts.put(kept,
                             {select(outcome.taken, stride.last.place, before.place),
                              select(outcome.taken, stride.last.entry, before.entry)},
                             outcome.stays);
            Color glow = scaled(stride.glow, outcome.weight);
            Mask due = outcome.taken;
            if (holds) {
                glow = plus(glow, matter.held.at(first));
                matter.held.put(kept, glow, outcome.stays);
                due &= !outcome.stays;
            }
            if (due &= glow.a > 0.0F; any(due)) {
                matter.glows.push({stride.rays, stride.center, glow}, due);
            }
            kept += countOf(outcome.stays);
        }
    }

    LEAF void noteGrazing(const Rays& rays, Mask grazing) {
        if (light_.level > 0 && any(grazing)) {
            const Lanes<std::int32_t> places = lanesOf(rays.inTile(light_.level));
            for (unsigned bits = bitsOf(grazing); bits != 0; bits &= bits - 1) {
                grazed_[places[std::countr_zero(bits)]] = 1;
            }
            anyGrazed_ = true;
        }
    }

    Buffer<Matter> matters_;
    float beat_;
    bool adapts_;
    std::size_t seeking_ = 0;
    std::size_t striding_ = 0;
    /// The striders from this one on have no sample yet.
    std::size_t sampled_ = 0;
    RayQueue<Seeker, tilePixels> seekers_;
    RayQueue<Strider, tilePixels> striders_;
    std::array<Outcome, strideVectors> outcomes_;
    TileLight light_;
    std::array<std::int32_t, tilePixels> grazed_{};
    bool anyGrazed_ = false;
};

} // namespace

void march(const ComposeJob& job, std::span<const VolumeJob* const> volumes,
           std::span<const RayPacket> packets, int level) {
    std::optional<Wavefront> wavefront;
    for (const RayPacket& packet : packets) {
        Span matter{endless, 0.0F};
        for (const VolumeJob* volume : volumes) {
            const Span span = VolumeRay(*volume, packet.rays).span();
            const Mask meets = span.from < span.to;
            matter = {select(meets, min(matter.from, span.from), matter.from),
                      select(meets, max(matter.to, span.to), matter.to)};
        }
        const Ray ray{packet.rays, intersection(packet.span, matter), packet.stretch->front.a};
        const Mask live = (ray.span.from < ray.span.to) & (ray.opacity < enoughOpacity());
        if (any(live)) {
            (wavefront ? *wavefront : wavefront.emplace(job, volumes, level)).add(ray, live);
        }
    }
    if (wavefront) {
        wavefront->run();
        for (const RayPacket& packet : packets) {
            wavefront->addLightTo(packet);
        }
    }
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
