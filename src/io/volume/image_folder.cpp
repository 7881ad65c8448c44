#include "io/volume/image_folder.hpp"

#include "base/text.hpp"
#include "io/formats.hpp"
#include "io/limits.hpp"
#include "io/volume/slice_stack.hpp"
#include "io/volume/tiff_stack.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <tuple>

namespace lamina::io {
namespace {

namespace fs = std::filesystem;

/// The path in lower case, with `replace(digits)` for each number in its file name.
template <class Replace> std::string withNumbers(const fs::path& path, const Replace& replace) {
    const std::string name = lowercase(path.filename().native());
    std::string result = path.parent_path() / "";
    for (auto at = name.begin(); at != name.end();) {
        const auto end = std::find_if_not(at, name.end(), isDigit);
        result += end == at ? std::string(1, *at) : replace(std::string(at, end));
        at = std::max(end, at + 1);
    }
    return result;
}

std::string naturalKey(const fs::path& path) {
    return withNumbers(path, [](const std::string& digits) {
        constexpr std::size_t width = 32;
        return std::string(width - std::min(width, digits.size()), '0') + digits;
    });
}

std::string patternOf(const fs::path& path) {
    return withNumbers(path, [](const std::string&) { return std::string("#"); });
}

/// Makes the errors of a slice's decoders name its file.
ImageHeader blamingHeader(const File& file) {
    const ImageHeader own = readImageHeader(file);
    return {own.size,
            [own, path = file.path](int level) {
                return blaming(path, [&] { return own.decoder(level); });
            },
            own.valueType,
            [own, path = file.path](std::span<std::byte> target) {
                blaming(path, [&] { own.decodeValues(target); });
            }};
}

} // namespace

std::vector<ImageStack> findImageStacks(std::vector<fs::path> images, const Reading& reading) {
    std::map<std::string, std::size_t> patternUses;
    std::multimap<std::string, fs::path> ordered;
    for (const fs::path& path : images) {
        ++patternUses[patternOf(path)];
        ordered.emplace(naturalKey(path), path);
    }
    std::ranges::transform(ordered, images.begin(), [](const auto& entry) { return entry.second; });

    using Kind = std::tuple<std::string, int, int, VoxelType>;
    std::vector<Kind> kinds(images.size());
    std::vector<int> depths(images.size());
    parallelFor(images.size(), [&](std::size_t i) {
        reading.progress(0);
        const fs::path& path = images[i];
        const File file{path, reading.storage().read(path)};
        const ImageHeader header = readImageHeader(file);
        // Names that share their pattern with no other, such as a.png and b.png, go together.
        std::string pattern = patternOf(path);
        pattern = patternUses.at(pattern) > 1 ? pattern
                                              : (path.parent_path() / path.extension()).string();
        depths[i] =
            isTiff(file.text())
                ? blaming(path,
                          [&] {
                              return static_cast<int>(
                                  readTiffContents(file.bytes, limits::folderEntries).pages.size());
                          })
                : 1;
        kinds[i] = {depths[i] > 1 ? path.string() : pattern, header.size.x, header.size.y,
                    header.valueType.value_or(VoxelType::UInt8)};
    });
    std::map<Kind, std::size_t> places;
    std::vector<ImageStack> stacks;
    for (std::size_t i = 0; i < images.size(); ++i) {
        const auto [place, isNew] = places.try_emplace(kinds[i], stacks.size());
        if (isNew) {
            stacks.push_back({{}, {std::get<1>(kinds[i]), std::get<2>(kinds[i]), 0}});
        }
        stacks[place->second].files.push_back(images[i]);
        stacks[place->second].size.z += depths[i];
    }
    // By slices first, so that one large preview does not beat a stack of small slices.
    std::ranges::stable_sort(stacks, std::greater(), [](const ImageStack& stack) {
        return std::pair(stack.size.z, static_cast<double>(stack.size.x) * stack.size.y);
    });
    return stacks;
}

VolumeData readImageStack(const ImageStack& stack, Reading& reading) {
    const File first = reading.open(stack.files[0]);
    const auto sliceAt = [&](std::size_t i) { return blamingHeader(reading.open(stack.files[i])); };
    VolumeData volume = stackSlices(blamingHeader(first), stack.files.size(), sliceAt, reading);
    if (isTiff(first.text())) {
        volume.indexToWorld =
            glm::scale(glm::dmat4(1), tiffLayoutOf(readTiffContents(first.bytes, 1)).spacing);
    }
    return volume;
}

} // namespace lamina::io
