#include "io/surface/ply_header.hpp"

#include "base/text.hpp"
#include "io/text_file.hpp"

#include <lamina/error.hpp>

#include <algorithm>

namespace lamina::io {
namespace {

std::optional<PlyType> typeOf(std::string_view name) {
    constexpr std::array<std::string_view, 10> spellings{
        "char int8",   "uchar uint8",   "short int16",    "ushort uint16", "int int32",
        "uint uint32", "float float32", "double float64", "long int64",    "ulong uint64"};
    for (std::size_t i = 0; i < spellings.size(); ++i) {
        if (isAmong(name, spellings.at(i))) {
            return static_cast<PlyType>(i);
        }
    }
    return std::nullopt;
}

std::optional<PlyProperty> parseProperty(std::span<const std::string_view> words) {
    const bool list = words.size() >= 5 && words[1] == "list";
    const auto type = words.size() >= 3 ? typeOf(words[list ? 3 : 1]) : std::nullopt;
    const auto countType = list ? typeOf(words[2]) : std::nullopt;
    if (!type || (list && !countType)) {
        return std::nullopt;
    }
    return PlyProperty{std::string(words[list ? 4 : 2]), *type, countType};
}

std::optional<PlyHeader::Encoding> parseEncoding(std::span<const std::string_view> words) {
    constexpr std::array<std::string_view, 3> names{"ascii", "binary_little_endian",
                                                    "binary_big_endian"};
    const auto* found = std::ranges::find(names, words.size() > 1 ? words[1] : "");
    return found == names.end()
               ? std::nullopt
               : std::optional(static_cast<PlyHeader::Encoding>(found - names.begin()));
}

} // namespace

PlyHeader::PlyHeader(std::string_view file) {
    std::string_view rest = file;
    if (lowercase(takeWord(rest)) != "ply") {
        throw Error("not a PLY file: it does not start with 'ply'");
    }
    std::optional<Encoding> stated;
    while (!rest.empty()) {
        std::string_view line = takeLine(rest);
        const std::string lower = lowercase(line.substr(0, 256));
        const auto parts = words(lower);
        const std::string_view keyword = parts.empty() ? "comment" : parts[0];
        const auto require = [&](bool holds, const char* expected) {
            if (!holds) {
                failAt(file, line.begin(), excerpt(line) + " is not " + expected);
            }
        };
        if (keyword == "end_header") {
            require(stated.has_value(), "allowed before a 'format' line");
            encoding = *stated;
            length = file.size() - rest.size();
            return;
        }
        if (keyword == "format") {
            stated = parseEncoding(parts);
            require(stated.has_value(), "a PLY format");
        } else if (keyword == "element") {
            const auto count = parts.size() >= 3 ? toInteger(parts[2]) : std::nullopt;
            require(count >= 0 && count <= INT32_MAX, "an element with a count below 2^31");
            elements.push_back({std::string(parts[1]), static_cast<std::size_t>(*count)});
        } else if (keyword == "property") {
            const auto property = parseProperty(parts);
            require(property && !elements.empty(), "a property of an element, with a known type");
            elements.back().properties.push_back(*property);
        } else if (parts.size() > 2 && parts[1] == "texturefile") {
            takeWord(line);
            takeWord(line);
            textures.emplace_back(trim(line));
        } else {
            // Some tools leave out the word "comment". Data is never taken for one.
            const bool garbled = keyword.starts_with("property") || keyword.starts_with("element");
            require(!garbled && (keyword[0] > '9' || keyword[0] == '#'), "a header line");
        }
    }
    failAt(file, file.end(), "the file is cut short inside its header");
}

} // namespace lamina::io
