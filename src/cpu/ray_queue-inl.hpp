#if defined(LAMINA_CPU_RAY_QUEUE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_RAY_QUEUE_INL
#undef LAMINA_CPU_RAY_QUEUE_INL
#else
#define LAMINA_CPU_RAY_QUEUE_INL
#endif

#include "cpu/packing-inl.hpp"

#include <utility>

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// Records that consist of Reals, with the lanes that matter packed together. A pass may put
/// records back at or before the place from which it took them.
template <class Record, std::size_t Capacity> class RayQueue {
public:
    /// The records from `first` on.
    LEAF Record at(std::size_t first) const { return read(first, Fields()); }

    /// Puts the chosen lanes from `first` on, and junk in the rest of that vector's room.
    LEAF void put(std::size_t first, const Record& record, Mask chosen) {
        write(first, std::bit_cast<Reals>(record), Packing(chosen), Fields());
    }

    /// Makes the rest of a last, partly filled vector zero.
    LEAF void endAt(std::size_t count) {
        for (auto& column : columns_) {
            store(Real(0.0F), &column[count]);
        }
    }

private:
    static constexpr std::size_t fields = sizeof(Record) / sizeof(Real);
    using Reals = std::array<Real, fields>;
    using Fields = std::make_index_sequence<fields>;

    template <std::size_t... Field>
    LEAF Record read(std::size_t first, std::index_sequence<Field...> /*unused*/) const {
        return std::bit_cast<Record>(Reals{load(&columns_[Field][first])...});
    }

    template <std::size_t... Field>
    LEAF void write(std::size_t first, const Reals& reals, const Packing& packed,
                    std::index_sequence<Field...> /*unused*/) {
        (store(packed(reals[Field]), &columns_[Field][first]), ...);
    }

    alignas(64) std::array<std::array<float, Capacity + 16>, fields> columns_;
};

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
