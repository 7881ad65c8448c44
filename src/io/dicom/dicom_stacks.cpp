#include "io/dicom/dicom_stacks.hpp"

#include "io/volume/placement.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

namespace lamina::io {
namespace {

using Slices = std::vector<StackedSlice>;

/// Scanners round the numbers of each file on their own.
bool isParallel(const DicomSlice& a, const DicomSlice& b) {
    constexpr double tolerance = 2e-3;
    return glm::distance(a.alongRow, b.alongRow) <= tolerance * glm::length(a.alongRow) &&
           glm::distance(a.alongColumn, b.alongColumn) <= tolerance * glm::length(a.alongColumn);
}

std::vector<Slices> groupSlices(std::span<const DicomImage> images) {
    using Kind = std::tuple<std::string_view, std::optional<int>, int, int, std::size_t, bool,
                            const DicomImage*>;
    std::map<Kind, std::vector<std::size_t>> groupsOfKind;
    std::vector<Slices> groups;
    for (const DicomImage& image : images) {
        for (const DicomSlice& slice : image.slices) {
            // Nothing says that two files of frames without positions continue each other.
            const bool alone = !slice.position && image.slices.size() > 1;
            auto& known = groupsOfKind[{image.seriesUid, image.seriesNumber, image.pixels.size.x,
                                        image.pixels.size.y, voxelBytes(image.pixels.type),
                                        slice.position.has_value(), alone ? &image : nullptr}];
            // A rotating projection has as many orientations as slices, so the search is bounded.
            const auto end = known.begin() + std::min<std::ptrdiff_t>(std::ssize(known), 1000);
            auto match = std::find_if(known.begin(), end, [&](std::size_t i) {
                return isParallel(*groups[i][0].slice, slice);
            });
            if (match == end) {
                match = known.insert(known.end(), groups.size());
                groups.emplace_back();
            }
            groups[*match].push_back({&image, &slice});
        }
    }
    return groups;
}

DicomStack stackOf(Slices slices) {
    const DicomSlice& model = *slices[0].slice;
    const glm::dvec3 normal = sliceNormal(model.alongRow, model.alongColumn);
    const auto height = [&](const StackedSlice& one) {
        return glm::dot(normal, one.slice->position.value_or(glm::dvec3(0)));
    };
    const auto instance = [](const StackedSlice& one) { return one.image->instance; };
    std::ranges::stable_sort(
        slices, {}, [&](const StackedSlice& one) { return std::pair(height(one), instance(one)); });

    const double samePlace = 0.01 * std::min(glm::length(model.alongRow), model.thickness);
    DicomStack stack;
    for (const StackedSlice& one : slices) {
        if (stack.places.empty() || !model.position ||
            height(one) - height(stack.places.back()[0]) > samePlace) {
            stack.places.emplace_back();
        }
        stack.places.back().push_back(one);
    }
    for (Slices& repeats : stack.places) {
        std::ranges::sort(repeats, {}, [&](const StackedSlice& one) {
            return std::tuple(instance(one), one.image, one.slice);
        });
    }
    return stack;
}

} // namespace

std::size_t DicomStack::timeCount() const {
    return std::ranges::max_element(places, {}, &Slices::size)->size();
}

std::vector<StackedSlice> DicomStack::at(std::size_t time) const {
    Slices slices;
    for (const Slices& repeats : places) {
        if (time < repeats.size()) {
            slices.push_back(repeats[time]);
        }
    }
    return slices;
}

std::vector<DicomStack> findDicomStacks(std::span<const DicomImage> images) {
    std::vector<DicomStack> stacks;
    for (Slices& group : groupSlices(images)) {
        stacks.push_back(stackOf(std::move(group)));
    }
    std::ranges::stable_sort(stacks, {}, [](const DicomStack& stack) {
        const DicomImage& image = *stack.first().image;
        const double voxels =
            static_cast<double>(stack.places.size()) * image.pixels.size.x * image.pixels.size.y;
        return std::tuple(-voxels, image.seriesNumber.value_or(INT32_MAX), image.instance,
                          stack.first().slice->frame);
    });
    int spare = 0;
    for (const DicomImage& image : images) {
        spare = std::max(spare, image.seriesNumber.value_or(0));
    }
    std::set<int> taken;
    for (DicomStack& stack : stacks) {
        const auto own = stack.first().image->seriesNumber;
        stack.number = own && taken.insert(*own).second ? *own : ++spare;
    }
    return stacks;
}

} // namespace lamina::io
