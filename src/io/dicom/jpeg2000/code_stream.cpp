// The marker segments of ITU-T T.800, annex A.

#include "io/dicom/jpeg2000/code_stream.hpp"

#include "base/byte_order.hpp"

namespace lamina::io::jpeg2000 {
namespace {

enum Marker : unsigned {
    StartOfStream = 0xFF4F,
    Size = 0xFF51,
    CodingStyle = 0xFF52,
    TileLengths = 0xFF55,
    PacketLengths = 0xFF58,
    Quantization = 0xFF5C,
    Comment = 0xFF64,
    StartOfTile = 0xFF90,
    StartOfData = 0xFF93,
    EndOfStream = 0xFFD9,
};

/// A big-endian field, or 0 past the end.
template <class T> unsigned field(std::span<const std::byte> bytes, std::size_t at) {
    return at + sizeof(T) <= bytes.size() ? loadOrdered<T>(&bytes[at], true) : 0;
}

bool readSize(std::span<const std::byte> segment, PlainStream& stream) {
    const auto size = [&](std::size_t i) { return field<std::uint32_t>(segment, 2 + (4 * i)); };
    // Wider pictures have several precincts.
    constexpr unsigned longestSide = 1 << 15;
    if (size(0) > longestSide || size(1) > longestSide) {
        return false;
    }
    stream.width = static_cast<int>(size(0));
    stream.height = static_cast<int>(size(1));
    const unsigned depth = field<std::uint8_t>(segment, 36);
    stream.precision = static_cast<int>(depth & 127) + 1;
    stream.isSigned = depth > 127;
    const bool partOne = field<std::uint16_t>(segment, 0) <= 2;
    const bool oneTile =
        (size(2) | size(3) | size(6) | size(7)) == 0 && size(4) >= size(0) && size(5) >= size(1);
    const bool oneFullChannel =
        field<std::uint16_t>(segment, 34) == 1 && field<std::uint16_t>(segment, 37) == 0x0101;
    return partOne && oneTile && oneFullChannel && stream.precision <= 16;
}

bool readCodingStyle(std::span<const std::byte> segment, PlainStream& stream) {
    const auto byte = [&](std::size_t at) {
        return static_cast<int>(field<std::uint8_t>(segment, at));
    };
    // Blocks of 16 to 64 a side. Each layer visits them all, so there must not be too many.
    const auto usualSide = [&](std::size_t at) { return byte(at) >= 2 && byte(at) <= 4; };
    if (byte(0) != 0 || byte(1) > 4 || byte(2) != 0 || byte(5) > 15 || !usualSide(6) ||
        !usualSide(7)) {
        return false;
    }
    // With one channel and one precinct, the four other orders are the same.
    stream.layerByLayer = byte(1) == 0;
    stream.layers = byte(3);
    stream.levels = byte(5);
    stream.blockWidth = 4 << byte(6);
    stream.blockHeight = 4 << byte(7);
    const bool reversible = byte(9) == 1;
    return byte(8) == 0 && reversible;
}

bool readQuantization(std::span<const std::byte> segment, PlainStream& stream) {
    const unsigned style = field<std::uint8_t>(segment, 0);
    stream.planes.clear();
    for (std::size_t at = 1; at < segment.size(); ++at) {
        const unsigned exponent = field<std::uint8_t>(segment, at) >> 3;
        stream.planes.push_back(static_cast<int>((style >> 5) + exponent) - 1);
    }
    return (style & 31) == 0;
}

bool readSegment(unsigned marker, std::span<const std::byte> segment, PlainStream& stream) {
    switch (marker) {
    case Size: return readSize(segment, stream);
    case CodingStyle: return readCodingStyle(segment, stream);
    case Quantization: return readQuantization(segment, stream);
    case StartOfTile: return field<std::uint16_t>(segment, 0) == 0;
    default: return marker == Comment || marker == TileLengths || marker == PacketLengths;
    }
}

} // namespace

std::optional<PlainStream> readPlainStream(std::span<const std::byte> bytes) {
    if (field<std::uint16_t>(bytes, 0) != StartOfStream) {
        return std::nullopt;
    }
    PlainStream stream;
    std::size_t at = 2;
    std::size_t tileEnd = 0;
    while (field<std::uint16_t>(bytes, at) != StartOfData) {
        const unsigned marker = field<std::uint16_t>(bytes, at);
        const std::size_t length = field<std::uint16_t>(bytes, at + 2);
        if (length < 2 || at + 2 + length > bytes.size() ||
            !readSegment(marker, bytes.subspan(at + 4, length - 2), stream)) {
            return std::nullopt;
        }
        if (marker == StartOfTile) {
            tileEnd = at + field<std::uint32_t>(bytes, at + 6);
        }
        at += 2 + length;
    }
    at += 2;
    if (tileEnd < at || field<std::uint16_t>(bytes, tileEnd) != EndOfStream || stream.width == 0 ||
        stream.height == 0 || stream.layers == 0 ||
        std::ssize(stream.planes) <= 3L * stream.levels) {
        return std::nullopt;
    }
    stream.packets = bytes.subspan(at, tileEnd - at);
    return stream;
}

} // namespace lamina::io::jpeg2000
