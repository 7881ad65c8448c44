#include "io/surface/stl.hpp"

#include "base/text.hpp"
#include "io/surface/slicer_space.hpp"
#include "io/surface/stl_text.hpp"
#include "io/surface/vertices.hpp"
#include "io/text_file.hpp"

#include <algorithm>
#include <format>

namespace lamina::io {
namespace {

constexpr std::size_t titleSize = 80;
constexpr std::size_t headerSize = titleSize + 4;
constexpr std::size_t facetSize = 50;

std::size_t statedFacets(const Bytes& file) {
    return file.size() < headerSize ? 0 : loadUnaligned<std::uint32_t>(&file[titleSize]);
}

/// Binary files may start with "solid" too, but their count has a zero byte and matches their size.
bool isText(const File& file) {
    if (file.bytes.size() == headerSize + (facetSize * statedFacets(file.bytes))) {
        return false;
    }
    const std::string_view start = plainText(file).substr(0, 512);
    return !start.contains('\0') && lowercase(start).contains("solid");
}

std::size_t facetCount(const Bytes& file) {
    if (file.size() < headerSize + facetSize) {
        throw Error(std::format("it has only {} bytes, too few for one triangle", file.size()));
    }
    const std::size_t stated = statedFacets(file);
    const std::size_t held = (file.size() - headerSize) / facetSize;
    // Programs that write to a stream cannot go back to fill in the count.
    if (stated == 0 && file.size() == headerSize + (facetSize * held)) {
        return held;
    }
    const auto isPadding = [&] {
        return asText(file).find_first_not_of('\0', headerSize + (facetSize * stated)) ==
               std::string_view::npos;
    };
    if (stated == 0 || held < stated || (held > stated && !isPadding())) {
        throw Error(std::format("the header promises {} triangles, but its {} bytes hold {}{}",
                                stated, file.size(), held,
                                held < stated ? "; it is cut short" : ""));
    }
    return stated;
}

/// Materialise names a colour for the whole part in the title, and clears the top bit of a facet
/// that has its own. VisCAM and SolidView set that bit, and store blue first.
void readColors(MeshData& mesh, std::string_view title, std::span<const std::uint16_t> words) {
    const auto label = title.substr(0, titleSize - 4).find("COLOR=");
    const bool materialise = label != std::string_view::npos;
    Rgba plain = plainGrey;
    if (materialise) {
        plain = {glm::u8vec3(loadUnaligned<Rgba>(&title[label + 6])), 255};
        mesh.materials.push_back({.color = glm::vec3(plain) / 255.0F});
    }
    const auto hasOwn = [&](std::uint16_t word) { return (word >> 15 == 0) == materialise; };
    if (std::ranges::none_of(words,
                             [&](std::uint16_t word) { return word != 0 && hasOwn(word); })) {
        return;
    }
    const Buffer<Rgba> colors(3 * words.size());
    for (std::size_t i = 0; i < words.size(); ++i) {
        const glm::dvec3 stored(words[i] & 31, (words[i] >> 5) & 31, (words[i] >> 10) & 31);
        const glm::dvec3 own = materialise ? stored : glm::dvec3(stored.z, stored.y, stored.x);
        std::fill_n(&colors[3 * i], 3, hasOwn(words[i]) ? toRgba({own, 31}, 31) : plain);
    }
    mesh.colors.values = colors.share();
}

std::vector<Object> readBinary(const File& file) {
    const std::size_t count = facetCount(file.bytes);
    const Buffer<glm::vec3> positions(3 * count);
    const Buffer<std::uint16_t> words(count);
    parallelRuns(count, 1 << 16, [&](std::size_t first, std::size_t end) {
        const auto facets =
            file.bytes.subspan(headerSize + (facetSize * first), facetSize * (end - first));
        const std::byte* facet = facets.data();
        for (std::size_t i = first; i < end; ++i, facet += facetSize) {
            std::memcpy(&positions[3 * i], facet + sizeof(glm::vec3), 3 * sizeof(glm::vec3));
            words[i] = loadUnaligned<std::uint16_t>(facet + facetSize - 2);
        }
        releasePages(facets);
    });
    MeshData mesh{.positions = positions.share(), .triangles = separateTriangles(count)};
    readColors(mesh, file.text().substr(0, titleSize), words);
    return {{.content = Surface{Mesh(std::move(mesh))}}};
}

} // namespace

std::vector<Object> readStl(const File& file, Reading& reading) {
    std::vector<Object> objects =
        isText(file) ? readTextStl(plainText(file), reading) : readBinary(file);
    for (Object& object : objects) {
        object.up = {0, 0, 1};
    }
    applySlicerSpace(objects, file.text().substr(0, 256));
    return objects;
}

} // namespace lamina::io
