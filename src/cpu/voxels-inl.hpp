#if defined(LAMINA_CPU_VOXELS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_VOXELS_INL
#undef LAMINA_CPU_VOXELS_INL
#else
#define LAMINA_CPU_VOXELS_INL
#endif

#include "cpu/gathers-inl.hpp"
#include "cpu/voxel_pairs.hpp"
#include "prepare/transfer_table.hpp"

// Samples of volumes, a batch at a time. Positions are voxel indices, and are clamped to the
// volume.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// The most positions that one call takes.
constexpr std::size_t batchVectors = std::min<std::size_t>(batchSamples / lanes, 32);

/// Trilinear, as stored. `channel` picks from RGB; -1 is the value.
void sampleVoxels(const VolumeData& volume, std::span<const Real3> positions, Real* values,
                  int channel = -1);

/// The differences of the samples one voxel to either side, along each axis.
void sampleGradients(const VolumeData& volume, std::span<const Real3> positions, Real3* gradients);

/// An RGB volume's colours, in 0..1.
void sampleColors(const VolumeData& volume, std::span<const Real3> positions, Real3* colors);

/// The values in bins of the table. For a table of labels, the positions move to whole voxels.
LEAF void samplePlaces(const VolumeData& volume, const prepare::TransferTable& table,
                       std::span<Real3> positions, Real* places) {
    if (!table.interpolate) {
        for (Real3& at : positions) {
            at = floor(at + Real3(0.5F));
        }
    }
    sampleVoxels(volume, positions, places);
    for (Real& place : std::span(places, positions.size())) {
        place = mulAdd(place, table.binScale, table.binOffset);
    }
}

LEAF Real binOf(const prepare::TransferTable& table, Real place) {
    return binAt(place, static_cast<float>(table.bins - 1));
}

/// The colour and the opacity of a place.
LEAF Color pointAt(const prepare::TransferTable& table, Real place) {
    return scaled(unpack(gatherWords(table.points.data(), truncated(binOf(table, place)))),
                  1.0F / 255);
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
