#include "io/surface/ply_records.hpp"

#include "base/byte_order.hpp"
#include "base/number_scan.hpp"
#include "base/text.hpp"
#include "io/text_file.hpp"

#include <lamina/error.hpp>

#include <algorithm>
#include <format>

namespace lamina::io {
namespace {

using Encoding = PlyHeader::Encoding;

/// Calls `visit` with a value of the C++ type that matches `type`.
template <class Visit>
[[gnu::always_inline]] inline auto withType(PlyType type, const Visit& visit) {
    switch (type) {
    case PlyType::Int8: return visit(std::int8_t{});
    case PlyType::UInt8: return visit(std::uint8_t{});
    case PlyType::Int16: return visit(std::int16_t{});
    case PlyType::UInt16: return visit(std::uint16_t{});
    case PlyType::Int32: return visit(std::int32_t{});
    case PlyType::UInt32: return visit(std::uint32_t{});
    case PlyType::Float: return visit(float{});
    case PlyType::Int64: return visit(std::int64_t{});
    case PlyType::UInt64: return visit(std::uint64_t{});
    case PlyType::Double: break;
    }
    return visit(double{});
}

[[gnu::always_inline]] inline double loadValue(const char* at, PlyType type, bool swap) {
    return withType(type, [&](auto zero) {
        return static_cast<double>(loadOrdered<decltype(zero)>(at, swap));
    });
}

/// Appends `count` values that lie `stride` bytes apart.
void appendValues(std::vector<double>& values, const char* at, std::size_t count,
                  std::size_t stride, PlyType type, bool swap) {
    withType(type, [&](auto zero) {
        for (std::size_t i = 0; i < count; ++i) {
            values.push_back(
                static_cast<double>(loadOrdered<decltype(zero)>(at + (i * stride), swap)));
        }
    });
}

/// The length of each record, or nothing if lists make it vary.
std::optional<std::size_t> fixedSize(const PlyElement& element) {
    std::size_t size = 0;
    for (const PlyProperty& property : element.properties) {
        if (property.countType) {
            return std::nullopt;
        }
        size += sizeOf(property.type);
    }
    return size;
}

/// Where the record at `at` ends, or null if that is past `end`.
const char* skipBinary(const PlyElement& element, const char* at, const char* end, bool swap) {
    for (const PlyProperty& property : element.properties) {
        std::size_t length = 1;
        if (property.countType) {
            const auto width = static_cast<std::ptrdiff_t>(sizeOf(*property.countType));
            const double stated = end - at < width ? -1 : loadValue(at, *property.countType, swap);
            if (!(stated >= 0 && stated <= UINT32_MAX)) {
                return nullptr;
            }
            length = static_cast<std::size_t>(stated);
            at += width;
        }
        if (length * sizeOf(property.type) > static_cast<std::size_t>(end - at)) {
            return nullptr;
        }
        at += length * sizeOf(property.type);
    }
    return at;
}

/// `skipBinary` has checked the lengths.
void decodeBinary(const PlyElement& element, const PlyBlock& block, const std::vector<bool>& wanted,
                  std::span<PlyColumn> columns, bool swap) {
    const char* at = block.data.begin();
    // Records of one size are read a column at a time, in one pass.
    const auto stride = fixedSize(element);
    for (std::size_t record = 0; record < (stride ? 1 : block.count); ++record) {
        for (std::size_t i = 0; i < columns.size(); ++i) {
            const PlyProperty& property = element.properties[i];
            const std::size_t width = sizeOf(property.type);
            std::uint32_t length = 1;
            if (property.countType) {
                length = static_cast<std::uint32_t>(loadValue(at, *property.countType, swap));
                at += sizeOf(*property.countType);
                columns[i].lengths.push_back(length);
            }
            if (wanted[i]) {
                appendValues(columns[i].values, at, stride ? block.count : length,
                             stride.value_or(width), property.type, swap);
            }
            at += length * width;
        }
    }
}

/// Moves past blank lines and comments, to the start of a record.
[[gnu::always_inline]] inline const char* nextRecord(const char* at, const char* end,
                                                     char lineEnd) {
    while (at != end && (isSpace(*at) || *at == '#')) {
        at = *at == '#' ? std::find(at, end, lineEnd) : at + 1;
    }
    return at;
}

/// From the end of a line, moves to the end of a later one, and returns how many lines it passed:
/// fewer than `most`, each of which plainly starts with a record. This vectorises.
std::size_t skipPlainLines(const char*& at, const char* end, char lineEnd, std::size_t most) {
    constexpr std::ptrdiff_t stretch = 128;
    std::size_t passed = 0;
    const char* next = at;
    for (; end - next > stretch; next += stretch) {
        std::uint8_t lines = 0;
        std::uint8_t doubtful = 0;
        for (std::ptrdiff_t i = 0; i < stretch; ++i) {
            const std::uint8_t ends = next[i] == lineEnd ? 1 : 0;
            lines += ends;
            doubtful |= ends & (next[i + 1] <= '#' ? 1 : 0);
        }
        if (doubtful != 0 || passed + lines >= most) {
            break;
        }
        passed += lines;
    }
    at = endOfLine(next, end, lineEnd);
    return passed;
}

class TextDecoder {
public:
    TextDecoder(std::string_view file, char lineEnd) : file_(file), lineEnd_(lineEnd) {}

    void decode(const PlyElement& element, const PlyBlock& block,
                std::span<PlyColumn> columns) const {
        const char* at = block.data.begin();
        for (std::size_t record = 0; record < block.count; ++record) {
            at = nextRecord(at, file_.end(), lineEnd_);
            for (std::size_t i = 0; i < columns.size(); ++i) {
                std::uint32_t length = 1;
                if (element.properties[i].countType) {
                    const double stated = number(at, false);
                    if (!(stated >= 0 && stated <= UINT32_MAX)) {
                        failAt(file_, at, std::format("a list cannot have {:.15g} items", stated));
                    }
                    length = columns[i].lengths.emplace_back(stated);
                }
                const bool real = element.properties[i].type >= PlyType::Float;
                for (std::uint32_t k = 0; k < length; ++k) {
                    columns[i].values.push_back(number(at, real));
                }
            }
            if (at != file_.end() && *at != lineEnd_) {
                at = endOfLine(at, file_.end(), lineEnd_);
            }
        }
    }

private:
    [[gnu::always_inline]] double number(const char*& at, bool real) const {
        const char* end = file_.end();
        at = skipBlanks(at, end);
        const char* word = at;
        std::uint32_t whole = 0;
        if (!real && scanUnsigned(at, end, whole) && (at == end || isSpace(*at))) {
            return whole;
        }
        double value = 0;
        at = word;
        if (!scanNumber(at, end, value) || (at != end && !isSpace(*at))) {
            failAt(file_, word, notANumber({word, endOfLine(word, end, lineEnd_)}));
        }
        return value;
    }

    std::string_view file_;
    char lineEnd_;
};

} // namespace

PlyRecords::PlyRecords(std::string_view file, const PlyHeader& header)
    : file_(file), header_(&header), lineEnd_(lineEndOf(file)) {
    // A block and its columns stay in a core's own cache.
    constexpr std::size_t blockRecords = 8192;
    const char* at = file.begin() + header.length;
    for (const PlyElement& element : header.elements) {
        std::vector<PlyBlock>& blocks = blocks_.emplace_back();
        for (std::size_t done = 0; done < element.count && !element.properties.empty();) {
            const char* start = at;
            const std::size_t count = std::min(blockRecords, element.count - done);
            const std::size_t found = skip(element, count, at);
            done += found;
            if (found < count) {
                throw Error(std::format("the file is cut short at offset {}: it holds {} of the {} "
                                        "{} records that its header promises",
                                        at - file.begin(), done, element.count,
                                        excerpt(element.name)));
            }
            blocks.push_back({{start, at}, count});
        }
    }
}

std::size_t PlyRecords::skip(const PlyElement& element, std::size_t count, const char*& at) const {
    const char* end = file_.end();
    const bool text = header_->encoding == Encoding::Text;
    if (const auto size = text ? std::nullopt : fixedSize(element)) {
        count = std::min(count, static_cast<std::size_t>(end - at) / *size);
        at += count * *size;
        return count;
    }
    for (std::size_t i = 0; i < count; ++i) {
        const char* next = nullptr;
        if (!text) {
            next = skipBinary(element, at, end, header_->encoding == Encoding::BigEndian);
        } else if (const char* start = nextRecord(at, end, lineEnd_); start != end) {
            next = endOfLine(start, end, lineEnd_);
            i += i == 0 ? skipPlainLines(next, end, lineEnd_, count) : 0;
        }
        if (next == nullptr) {
            return i;
        }
        at = next;
    }
    return count;
}

void PlyRecords::decode(std::size_t element, const PlyBlock& block, const std::vector<bool>& wanted,
                        std::vector<PlyColumn>& columns) const {
    columns.resize(wanted.size());
    for (PlyColumn& column : columns) {
        column.values.clear();
        column.lengths.clear();
    }
    if (header_->encoding == Encoding::Text) {
        TextDecoder(file_, lineEnd_).decode(header_->elements[element], block, columns);
    } else {
        decodeBinary(header_->elements[element], block, wanted, columns,
                     header_->encoding == Encoding::BigEndian);
    }
    releasePages(std::as_bytes(std::span(block.data)));
}

void PlyRecords::fail(std::size_t element, const PlyBlock& block, std::size_t record,
                      std::string_view cause) const {
    const char* at = block.data.begin();
    skip(header_->elements[element], record, at);
    if (header_->encoding == Encoding::Text) {
        failAt(file_, nextRecord(at, file_.end(), lineEnd_), cause);
    }
    throw Error(std::format("offset {}: {}", at - file_.begin(), cause));
}

} // namespace lamina::io
