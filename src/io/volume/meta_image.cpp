#include "io/volume/meta_image.hpp"

#include "base/text.hpp"
#include "io/text_file.hpp"
#include "io/volume/header_fields.hpp"
#include "io/volume/stored_array.hpp"

#include <format>

namespace lamina::io {
namespace {

/// The `Name = value` lines, of which ElementDataFile is the last.
class MetaHeader : public HeaderFields {
public:
    explicit MetaHeader(const File& file) {
        std::string_view rest = plainText(file);
        std::string name;
        for (int number = 1; name != "elementdatafile"; ++number) {
            if (rest.empty()) {
                throw Error("the header has no ElementDataFile line; it may be cut short");
            }
            const std::string_view line = trim(takeLine(rest));
            if (line.empty() || line.starts_with('#') || line.starts_with("//")) {
                continue;
            }
            const auto sign = line.find_first_of("=:");
            if (sign == std::string_view::npos) {
                throw Error(
                    std::format("line {}: {} is not a 'Name = value' line", number, excerpt(line)));
            }
            name = add("", trim(line.substr(0, sign)), trim(line.substr(sign + 1)), number);
        }
        length_ = file.bytes.size() - rest.size();
        sizes_ = axisSizes("ndims", "dimsize");
        while (words(required(name))[0] == "LIST" && !rest.empty()) {
            if (const std::string_view line = trim(takeLine(rest)); !line.empty()) {
                listedFiles_.emplace_back(line);
            }
        }
    }

    bool flag(const std::string& name, bool fallback = false) const {
        const std::string value = lowercase((*this)[name]);
        return value.empty() ? fallback : value[0] == 't' || value[0] == '1';
    }

    /// The numbers of the first of these synonyms that is there, or none.
    std::vector<double> numbers(std::initializer_list<std::string> synonyms,
                                std::size_t count) const {
        std::vector<double> result;
        for (const std::string& name : synonyms) {
            const auto entries = words((*this)[name]);
            for (std::size_t i = 0; i < count && !entries.empty(); ++i) {
                const auto number = i < entries.size() ? toNumber(entries[i]) : std::nullopt;
                if (!number) {
                    fail(name, std::format("must be {} numbers with decimal points", count));
                }
                result.push_back(*number);
            }
            if (!result.empty()) {
                break;
            }
        }
        return result;
    }
};

/// AnatomicalOrientation is not used, since it only repeats the matrix.
glm::dmat4 placementOf(const MetaHeader& header) {
    const std::size_t rank = header.sizes().size();
    const auto spacing = header.numbers({"elementspacing", "elementsize"}, rank);
    const auto origin = header.numbers({"origin", "offset", "position"}, rank);
    const auto directions =
        header.numbers({"transformmatrix", "rotation", "orientation"}, rank * rank);
    const int spatial = std::min(static_cast<int>(rank), 3);
    glm::dmat4 matrix(1);
    for (int axis = 0; axis < spatial; ++axis) {
        for (int k = 0; k < spatial && !directions.empty(); ++k) {
            matrix[axis][k] = directions[(axis * rank) + k];
        }
        matrix[axis] *= spacing.empty() ? 1 : spacing[axis];
        matrix[3][axis] = origin.empty() ? 0 : origin[axis];
    }
    return matrix;
}

StoredArray layoutOf(const MetaHeader& header) {
    // MET_LONG has four bytes on every platform.
    constexpr ValueTypeNames names{
        "met_uchar",        "met_char",  "met_ushort", "met_short",      "met_uint,met_ulong",
        "met_int,met_long", "met_float", "met_double", "met_ulong_long", "met_long_long"};
    const std::string name = lowercase(header.required("elementtype"));
    const auto type = valueTypeNamed(names, name.substr(0, name.find("_array")));
    if (!type) {
        header.fail("elementtype", "is not a number type");
    }
    const bool big = header.flag("binarydatabyteordermsb", header.flag("elementbyteordermsb"));
    StoredArray array{.type = *type, .order = big ? std::endian::big : std::endian::little};
    if (header.flag("compresseddata")) {
        array.encoding = Encoding::Deflate;
    } else if (!header.flag("binarydata", true)) {
        array.encoding = Encoding::Text;
    }
    const auto channels = static_cast<std::size_t>(header.integer("elementnumberofchannels", 0));
    array.axes.push_back({std::max<std::size_t>(channels, 1), AxisRole::Channels});
    for (const std::size_t size : header.sizes()) {
        array.axes.push_back({size, array.axes.size() <= 3 ? AxisRole::Space : AxisRole::Time});
    }
    return array;
}

} // namespace

VolumeData readMetaImage(const File& file, Reading& reading) {
    const MetaHeader header(file);
    const glm::dmat4 placement = placementOf(header);
    StoredArray array = layoutOf(header);
    // HeaderSize counts from the start of the file, and before inflating.
    const long long skip = header.integer("headersize", -1);
    array.byteSkip = array.encoding == Encoding::Raw ? skip : 0;
    if (lowercase(header["elementdatafile"]) == "local") {
        array.files = {{file.path, file.bytes.slice(skip > 0 ? 0 : header.length())}};
    } else {
        array.openFiles(header.listedFiles().empty() ? header.fileNames("elementdatafile")
                                                     : header.listedFiles(),
                        file.path, reading);
    }
    if (array.encoding != Encoding::Raw && skip > 0) {
        for (File& data : array.files) {
            data.bytes =
                data.bytes.slice(std::min(static_cast<std::size_t>(skip), data.bytes.size()));
        }
    }
    VolumeData volume = readStoredArray(std::move(array), file.path, reading);
    volume.indexToWorld = placement;
    if (const std::string modality = lowercase(header["modality"]);
        modality == "met_mod_ct" || modality == "met_mod_mr") {
        volume.modality = modality == "met_mod_ct" ? Modality::Ct : Modality::Mr;
    }
    return volume;
}

} // namespace lamina::io
