#include "io/folder.hpp"

#include "io/dicom/dicom.hpp"
#include "io/formats.hpp"
#include "io/limits.hpp"
#include "io/volume/image_folder.hpp"
#include "io/volume/raw.hpp"

#include <algorithm>
#include <format>

namespace lamina::io {
namespace {

namespace fs = std::filesystem;

/// Something in a folder that can be opened: one file, or a stack of images.
using Choice = ImageStack;

std::vector<Choice> largestFirst(std::span<const fs::path> files, const Storage& storage) {
    std::multimap<std::uintmax_t, Choice, std::greater<>> bySize;
    for (const fs::path& path : files) {
        bySize.emplace(storage.size(path), Choice{{path}});
    }
    std::vector<Choice> choices;
    std::ranges::transform(bySize, std::back_inserter(choices),
                           [](const auto& entry) { return entry.second; });
    return choices;
}

/// A VRML file of a few lines that includes the others is the one to open.
void preferIncluders(std::vector<Choice>& choices, const Storage& storage) {
    std::ranges::stable_partition(choices, [&](const Choice& choice) {
        const Bytes start = storage.readStart(choice.files[0], choices.size() > 1 ? 1 << 16 : 0);
        return asText(start).starts_with("#VRML") && asText(start).contains("Inline");
    });
}

/// What the folder offers, the likeliest first. Images beside a model are its textures or previews.
std::vector<Choice> choicesAmong(std::span<const fs::path> files, const Reading& reading) {
    std::map<FileKind, std::vector<fs::path>> byKind;
    for (const fs::path& path : files) {
        byKind[kindOf(path)].push_back(path);
    }
    std::vector<Choice> choices =
        largestFirst(byKind[FileKind::TexturedSurface], reading.storage());
    preferIncluders(choices, reading.storage());
    const bool textured = !choices.empty();
    std::ranges::copy(largestFirst(byKind[FileKind::Scan], reading.storage()),
                      std::back_inserter(choices));

    constexpr std::size_t mostPreviews = 16;
    const std::vector<fs::path>& images = byKind[FileKind::Image];
    if (!textured && (choices.empty() || images.size() > mostPreviews)) {
        std::vector<ImageStack> stacks = findImageStacks(images, reading);
        const bool isScan = !stacks.empty() && stacks[0].files.size() > mostPreviews;
        choices.insert(isScan ? choices.begin() : choices.end(), stacks.begin(), stacks.end());
    }
    // A file without a header comes before nothing but a lone image.
    if (choices.empty() ||
        (choices[0].files.size() == 1 && kindOf(choices[0].files[0]) == FileKind::Image)) {
        std::vector<fs::path>& others = byKind[FileKind::Other];
        std::erase_if(others, [&](const fs::path& path) {
            return !sizeInName(path) && !reading.options().rawSize;
        });
        const std::vector<Choice> raw = largestFirst(others, reading.storage());
        choices.insert(choices.begin(), raw.begin(), raw.end());
    }
    return choices;
}

std::string describe(const Choice& choice, const fs::path& folder) {
    const std::string name = choice.files[0].lexically_relative(folder);
    return choice.files.size() == 1 ? name
                                    : std::format("{} and {} more", name, choice.files.size() - 1);
}

} // namespace

std::vector<Object> readFolder(const fs::path& folder, Reading& reading) {
    return blaming(folder, [&] {
        const std::vector<fs::path>& chosen = reading.control().folderFiles;
        const auto [files, complete] =
            chosen.empty()
                ? reading.storage().list(folder, limits::folderDepth, limits::folderEntries)
                : Storage::Listing{chosen};
        if (!complete) {
            throw Error(
                std::format("it has more than the limit of {} entries", limits::folderEntries));
        }
        if (auto volume = readDicomFolder(folder, files, reading)) {
            return objectsOf(std::move(*volume), reading);
        }
        const std::vector<Choice> choices = choicesAmong(files, reading);
        if (choices.empty()) {
            throw Error("it holds no DICOM images, model, volume or image stack");
        }
        std::vector<Series> series;
        series.reserve(choices.size());
        for (const Choice& choice : choices) {
            series.push_back({static_cast<int>(series.size()) + 1, describe(choice, folder)});
        }
        // With one file, the option is left for a choice inside it.
        const Choice& choice =
            choices[choices.size() > 1 ? reading.chooseSeries(folder, series) : 0];
        return choice.files.size() == 1 ? readObjects(reading.open(choice.files[0]), reading)
                                        : objectsOf(readImageStack(choice, reading), reading);
    });
}

std::vector<Object> readZip(const File& file, Reading& reading) {
    reading.storage().mount(file);
    return readFolder(reading.storage().archive(), reading);
}

} // namespace lamina::io
