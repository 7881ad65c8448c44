#if defined(LAMINA_CPU_FRAGMENT_QUEUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_FRAGMENT_QUEUE_INL
#undef LAMINA_CPU_FRAGMENT_QUEUE_INL
#else
#define LAMINA_CPU_FRAGMENT_QUEUE_INL
#endif

#include "cpu/packing-inl.hpp"
#include "cpu/shaders-inl.hpp"

#include <atomic>

// What happens to a fragment between being covered and being stored.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// The fragments that neither a cut nor an alpha test removes.
HWY_NOINLINE inline Mask survivors(const SurfaceJob& job, const prepare::Paint& paint, bool cut,
                                   const Real3& pixel, const Fragments& fragments, Mask live) {
    if (cut) {
        const Span kept = uncutDepths(*job.view, job.rays, pixel);
        const Real depth = depthAt(fragments.closeness, job.rays.depthTerms);
        live &= (depth >= kept.from) & (depth <= kept.to);
    }
    // A blended object is tested when it is shaded, since its alpha may depend on the frame.
    if (paint.alphaTest && !paint.reads(Source::Backdrop) && any(live)) {
        live &= shadeSurfaces(job, select(live, fragments.id, 0), pixel, colorOf(glm::vec4(0))).a >=
                0.0F;
    }
    return live;
}

/// Collects scattered fragments, so that they are tested in full vectors and stored in one loop.
class FragmentQueue {
public:
    FragmentQueue(const SurfaceJob& job, const Target& target) : job_(&job), target_(&target) {}

    void start(const prepare::Paint& paint, bool cut) {
        paint_ = &paint;
        cut_ = cut;
    }

    LEAF void push(Mask live, Int x, Int y, Real closeness, Int id) {
        const Packing packed(live);
        store(packed(x | shiftLeft<16>(y)), &places_[count_]);
        store(packed(id), &ids_[count_]);
        store(packed(closeness), &closeness_[count_]);
        count_ += countOf(live);
        if (count_ > capacity) {
            flush();
        }
    }

    HWY_NOINLINE void flush() {
        for (std::size_t i = 0; i < count_; i += lanes) {
            const Int x = load(&places_[i]) & 0xFFFF;
            const Int y = shiftRight<16>(load(&places_[i]));
            store(pixelIndex(target_->grid, x, y), &places_[i]);
            if (cut_ || paint_->alphaTest) {
                const Fragments fragments{load(&ids_[i]), load(&closeness_[i])};
                const Mask live = survivors(*job_, *paint_, cut_, pixelCenters(x, y), fragments,
                                            firstLanes(count_ - i));
                store(select(live, fragments.id, 0), &ids_[i]);
            }
        }
        Key* const keys = target_->keys;
        const float* const ceiling = target_->ceiling;
        for (std::size_t i = 0; i < count_; ++i) {
            if (ids_[i] == 0 || (ceiling != nullptr && closeness_[i] >= ceiling[places_[i]])) {
                continue;
            }
            const Key key = keyOf(closeness_[i], ids_[i]);
            const std::atomic_ref<Key> pixel(keys[places_[i]]);
            Key old = pixel.load(std::memory_order_relaxed);
            while (old < key && !pixel.compare_exchange_weak(old, key, std::memory_order_relaxed)) {
            }
        }
        count_ = 0;
    }

private:
    static constexpr std::size_t capacity = 256;

    const SurfaceJob* job_;
    const Target* target_;
    const prepare::Paint* paint_ = nullptr;
    bool cut_ = false;
    std::size_t count_ = 0;
    std::array<std::int32_t, capacity + (2 * std::size_t{lanes})> places_{};
    std::array<std::int32_t, capacity + (2 * std::size_t{lanes})> ids_{};
    std::array<float, capacity + (2 * std::size_t{lanes})> closeness_{};
};

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
