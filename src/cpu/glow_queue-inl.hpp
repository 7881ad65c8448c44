#if defined(LAMINA_CPU_GLOW_QUEUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_GLOW_QUEUE_INL
#undef LAMINA_CPU_GLOW_QUEUE_INL
#else
#define LAMINA_CPU_GLOW_QUEUE_INL
#endif

#include "cpu/ray_queue-inl.hpp"
#include "cpu/volume_ray-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// The premultiplied light that has reached each ray of a tile.
struct TileLight {
    /// See `Rays::inTile`.
    int level;
    alignas(64) std::array<glm::vec4, tilePixels> sums;
};

/// Light from one volume that waits to be shaded. Few rays of a vector need that at the same
/// stride, and it costs more than the stride does.
class GlowQueue {
public:
    struct Glow {
        Rays rays;
        /// Where on the ray it comes from.
        Real distance;
        Color color;
    };

    void start(const ComposeJob& job, const VolumeJob& volume, TileLight& light) {
        job_ = &job;
        volume_ = &volume;
        light_ = &light;
        count_ = 0;
    }

    LEAF void push(const Glow& glow, Mask chosen) {
        waiting_.put(count_, glow, chosen);
        count_ += countOf(chosen);
        if (count_ >= batchRays) {
            flush();
        }
    }

    /// Shades a batch, or what there is, and adds it to the tile's light.
    HWY_NOINLINE void flush() {
        const std::size_t count = std::min(count_, batchRays);
        const std::size_t vectors = (count + lanes - 1) / lanes;
        // Junk could lie anywhere in the volume, where it would be slow to fetch.
        waiting_.endAt(count_);
        std::array<Color, batchVectors> colors;
        shade({colors.data(), vectors});

        alignas(64) std::array<std::int32_t, batchRays> pixels;
        alignas(64) std::array<glm::vec4, batchRays> lights;
        for (std::size_t i = 0; i < vectors; ++i) {
            store(waiting_.at(i * lanes).rays.inTile(light_->level), &pixels[i * lanes]);
            store(colors[i], &lights[i * lanes]);
        }
        for (std::size_t i = 0; i < count; ++i) {
            addTo(light_->sums[pixels[i]], lights[i]);
        }
        count_ -= count;
        waiting_.put(0, waiting_.at(count), firstLanes(count_));
    }

private:
    static constexpr std::size_t batchRays = batchVectors * lanes;

    static LEAF void addTo(glm::vec4& sum, const glm::vec4& more) {
        const hn::CappedTag<float, 4> part;
        for (int i = 0; i < 4; i += static_cast<int>(hn::Lanes(part))) {
            hn::Store(hn::Add(hn::Load(part, &sum[i]), hn::Load(part, &more[i])), part, &sum[i]);
        }
    }

    LEAF void shade(std::span<Color> colors) const {
        const prepare::VolumeDraw& draw = *volume_->draw;
        std::array<Real3, batchVectors> positions;
        std::array<Real3, batchVectors> fetched;
        for (std::size_t i = 0; i < colors.size(); ++i) {
            const Glow glow = waiting_.at(i * lanes);
            positions[i] = VolumeRay(*volume_, glow.rays).at(glow.distance);
            colors[i] = glow.color;
        }
        if (draw.volume()->type == VoxelType::Rgb8) {
            sampleColors(*draw.volume(), {positions.data(), colors.size()}, fetched.data());
            for (std::size_t i = 0; i < colors.size(); ++i) {
                colors[i].rgb = fetched[i] * colors[i].a;
            }
        }
        if (draw.table->shading.enabled) {
            sampleGradients(*draw.volume(), {positions.data(), colors.size()}, fetched.data());
            for (std::size_t i = 0; i < colors.size(); ++i) {
                colors[i] =
                    lit(*volume_, job_->rays, waiting_.at(i * lanes).rays, colors[i], fetched[i]);
            }
        }
    }

    const ComposeJob* job_;
    const VolumeJob* volume_;
    TileLight* light_;
    std::size_t count_;
    RayQueue<Glow, batchRays + lanes> waiting_;
};

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
