#include "prepare/octants.hpp"

#include "prepare/cells.hpp"
#include "scene/voxels.hpp"

#include <bit>
#include <limits>

namespace lamina::prepare {
namespace {

static_assert(cellSize == 4);

/// The highest voxels of some rows. It has eight, where a cell needs five, to be whole vectors.
template <class Value> class HighestRow {
public:
    HighestRow() { most_.fill({Vector{} + std::numeric_limits<Value>::lowest()}); }

    /// NaN is passed over.
    void include(const std::array<Value, 8>& row) {
        const auto parts = std::bit_cast<Parts>(row);
        for (std::size_t i = 0; i < parts.size(); ++i) {
            most_[i].v = parts[i].v > most_[i].v ? parts[i].v : most_[i].v;
        }
    }

    /// A bit for each half of the cell.
    unsigned halvesBelow(float limit) const {
        const auto row = std::bit_cast<std::array<Value, 8>>(most_);
        const auto isBelow = [&](int x) {
            return static_cast<float>(std::max(std::max(row[x], row[x + 1]), row[x + 2])) < limit;
        };
        return (isBelow(0) ? 1U : 0U) | (isBelow(2) ? 2U : 0U);
    }

private:
    /// Every processor has vectors of 16 bytes.
    using Vector[[gnu::vector_size(sizeof(Value) == 1 ? 8 : 16)]] = Value;
    struct Part {
        Vector v;
    };
    using Parts = std::array<Part, 8 * sizeof(Value) / sizeof(Part)>;

    Parts most_;
};

/// `first` is the cell's first voxel.
template <class Voxels>
unsigned octantsBelow(Voxels voxels, std::size_t first, std::size_t row, std::size_t layer,
                      float limit) {
    unsigned below = 0;
    for (unsigned quarter = 0; quarter < 4; ++quarter) {
        const std::size_t corner = first + (2 * row * (quarter & 1U)) + (layer * (quarter & 2U));
        HighestRow<typename Voxels::Value> highest;
        for (std::size_t i = 0; i < 9; ++i) {
            highest.include(voxels.template run<8>(corner + (i % 3 * row) + (i / 3 * layer)));
        }
        below |= highest.halvesBelow(limit) << (2 * quarter);
    }
    return below;
}

} // namespace

void findEmptyOctants(const VolumeData& volume, std::span<const int> xs, int y, int z, float limit,
                      std::uint8_t* octants) {
    const std::size_t row = voxelIndex(volume, {0, 1, 0});
    const std::size_t layer = voxelIndex(volume, {0, 0, 1});
    visitVoxels(volume, [&](auto voxels) {
        for (const int x : xs) {
            const std::size_t first = voxelIndex(volume, glm::ivec3(x, y, z) * cellSize);
            *octants++ = static_cast<std::uint8_t>(octantsBelow(voxels, first, row, layer, limit));
        }
    });
}

} // namespace lamina::prepare
