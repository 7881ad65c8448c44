#include "io/surface/mtl.hpp"

#include "base/text.hpp"
#include "io/text_file.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::io {
namespace {

/// Removes up to `most` numbers from the start of `text`.
std::vector<float> takeNumbers(std::string_view& text, std::size_t most) {
    std::vector<float> numbers;
    for (std::string_view rest = text; numbers.size() < most; text = rest) {
        const auto number = toNumber(takeWord(rest));
        if (!number || !(std::abs(*number) < 1e30)) {
            break;
        }
        numbers.push_back(static_cast<float>(*number));
    }
    return numbers;
}

/// Applies the option and removes its values from `text`. False if the word is no option.
bool takeMapOption(std::string_view option, std::string_view& text, MtlMap& map) {
    if (option == "-s" || option == "-o") {
        const auto values = takeNumbers(text, 3);
        for (int axis = 0; axis < std::min<int>(2, static_cast<int>(values.size())); ++axis) {
            map.sampling.uvTransform[option == "-s" ? axis : 2][axis] = values[axis];
        }
    } else if (option == "-clamp") {
        const bool clamp = lowercase(takeWord(text)) == "on";
        map.sampling.wrapU = map.sampling.wrapV = clamp ? Wrap::Clamp : Wrap::Repeat;
    } else if (option == "-bm") {
        const auto values = takeNumbers(text, 1);
        map.bumpScale = values.empty() ? 1 : values[0];
    } else if (option == "-t" || option == "-mm") {
        takeNumbers(text, option == "-t" ? 3 : 2);
    } else if (isAmong(option, "-blendu -blendv -boost -cc -texres -imfchan -type -colorspace")) {
        takeWord(text);
    } else {
        return false;
    }
    return true;
}

/// Whatever is not an option is the name, which may hold spaces.
std::optional<MtlMap> parseMap(std::string_view text) {
    MtlMap map;
    std::string_view name;
    for (auto word = takeWord(text); !word.empty() && (word != "#" || name.empty());
         word = takeWord(text)) {
        if (!takeMapOption(word, text, map)) {
            name = {name.empty() ? word.begin() : name.begin(), word.end()};
        }
    }
    if (name.size() > 2 && name.front() == '"' && name.back() == '"') {
        name = name.substr(1, name.size() - 2);
    }
    map.reference = name;
    return name.empty() ? std::nullopt : std::optional(map);
}

std::vector<float> parseNumbers(std::string_view text, std::size_t most) {
    const std::string_view whole = trim(text);
    const auto numbers = takeNumbers(text = text.substr(0, text.find('#')), most);
    if (numbers.empty() || (numbers.size() < most && !trim(text).empty())) {
        throw Error(
            std::format("expected numbers with decimal points, and found {}", excerpt(whole)));
    }
    return numbers;
}

void applyStatement(const std::string& keyword, std::string_view text, MtlMaterial& material) {
    std::string_view afterWord = text;
    const std::string_view word = takeWord(afterWord);
    if (keyword == "kd" && word != "spectral" && word != "xyz") {
        const auto c = parseNumbers(text, 3);
        material.diffuse =
            glm::clamp(c.size() == 3 ? glm::vec3(c[0], c[1], c[2]) : glm::vec3(c[0]), 0.0F, 1.0F);
    } else if (keyword == "d" || keyword == "tr") {
        (keyword == "d" ? material.dissolve : material.transparency) =
            std::clamp(parseNumbers(word == "-halo" ? afterWord : text, 1)[0], 0.0F, 1.0F);
    } else if (keyword == "map_kd") {
        material.colorMap = parseMap(text);
    } else if (keyword == "map_d") {
        material.alphaMap = parseMap(text);
    } else if (keyword == "norm" || keyword == "map_kn" || keyword == "map_bump" ||
               keyword == "bump") {
        material.bumpMap = parseMap(text);
    } else if (keyword == "map_ao") {
        material.occlusionMap = parseMap(text);
    }
}

/// MTL has one keyword for normal maps and height maps. Normals point outwards, so they are blue.
bool isNormalMap(const Image& image) {
    const Picture picture = image.decode(3).picture;
    glm::dvec4 sum(0);
    for (const Rgba& pixel : picture.pixels) {
        sum += glm::dvec4(pixel);
    }
    return sum.b > 1.2 * std::max(sum.r, sum.g);
}

/// The decimals of a file that pads its numbers with zeros, as printf does; else 0.
std::size_t paddedDecimals(std::string_view text) {
    for (auto word = takeWord(text); !word.empty(); word = takeWord(text)) {
        if (word.ends_with("00") && decimalsOf(word) >= 4 && toNumber(word)) {
            return decimalsOf(word);
        }
    }
    return 0;
}

} // namespace

MtlLibrary readMtl(const File& file) {
    MtlLibrary library;
    MtlMaterial* material = nullptr;
    std::string_view rest = blaming(file.path, [&] { return plainText(file); });
    for (int number = 1; !rest.empty(); ++number) {
        std::string_view line = takeLine(rest);
        const std::string keyword = lowercase(takeWord(line));
        try {
            if (keyword == "newmtl") {
                material = &library[std::string(trim(line))];
                material->file = file.path;
            } else if (!keyword.starts_with('#') && printable(keyword) != keyword &&
                       (!rest.empty() || keyword.size() > 1)) {
                // One stray byte may end the text, as it does for ZBrush and DOS.
                throw Error("this is not MTL text");
            } else if (material != nullptr) {
                applyStatement(keyword, line, *material);
            }
        } catch (const Error& error) {
            throw FileError(file.path, std::format("line {}: {}", number, error.what()));
        }
    }
    return library;
}

void checkMtlEnd(const File& file, Reading& reading) {
    const std::string_view text = withoutByteOrderMark(file.text());
    std::string_view line = unfinishedLine(text);
    const std::string keyword = lowercase(takeWord(line));
    if (keyword.empty() || keyword[0] < 'a' || keyword[0] > 'z') {
        return;
    }
    const std::vector<std::string_view> values = words(line);
    const bool isColor =
        isAmong(keyword, "ka kd ks ke tf") && !values.empty() && toNumber(values[0]);
    const auto map = keyword.starts_with("map_") ? parseMap(line) : std::nullopt;
    // An image that is merely missing still has its extension.
    const bool halfName = map && !isUrl(map->reference) &&
                          std::filesystem::path(map->reference).extension().native().size() < 4 &&
                          !reading.find(map->reference, file.path);
    if (values.empty() || (isColor && values.size() == 2) || halfName) {
        blaming(file.path,
                [&] { failAt(text, text.end(), "the file is cut short inside a statement"); });
    }
    // A line that someone added by hand looks the same, so this is only a warning.
    const std::size_t usual = paddedDecimals(text);
    if (usual > 0 && keyword != "illum" && !map && toNumber(values.back()) &&
        (decimalsOf(values.back()) < usual || (isColor && values.size() == 1))) {
        reading.warn(
            file.path,
            "it may be cut short: its last line has no end, and fewer digits than the others");
    }
}

Material resolveMtl(const MtlMaterial& source, Reading& reading) {
    const auto open = [&](const std::optional<MtlMap>& map) -> std::optional<Texture> {
        const auto image = map ? reading.findImage(map->reference, source.file) : std::nullopt;
        return map && image ? std::optional(Texture{*image, map->sampling}) : std::nullopt;
    };
    // Scanning tools write a lone `Tr 1` on solid surfaces.
    const float transparency =
        source.transparency.value_or(0) == 1 ? 0 : source.transparency.value_or(0);
    Material material{.opacity = source.dissolve.value_or(1 - transparency),
                      .colorMap = open(source.colorMap),
                      .alphaMap = open(source.alphaMap),
                      .normalMap = open(source.bumpMap),
                      .normalScale = source.bumpMap ? source.bumpMap->bumpScale : 1,
                      .occlusionMap = open(source.occlusionMap)};
    // Beside a texture, Kd is a filler that is often black.
    if (!source.colorMap) {
        material.color = source.diffuse;
    }
    // Blender names the colour map again to say that its alpha counts.
    if (material.alphaMap && material.colorMap &&
        material.alphaMap->image.identity() == material.colorMap->image.identity()) {
        material.alphaMap.reset();
    }
    if (material.normalMap && !isNormalMap(material.normalMap->image)) {
        material.normalMap.reset();
    }
    return material;
}

} // namespace lamina::io
