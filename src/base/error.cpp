#include <lamina/error.hpp>

#include <algorithm>
#include <array>
#include <bit>
#include <format>

namespace lamina {
namespace {

/// The length of the printable UTF-8 character that starts `text`, or 0.
std::size_t printableLength(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) {
        return lead >= 0x20 && lead != 0x7F ? 1 : 0;
    }
    const auto length = static_cast<std::size_t>(std::countl_one(lead));
    if (length < 2 || length > 4 || length > text.size()) {
        return 0;
    }
    unsigned code = lead & (0x7FU >> length);
    for (const char next : text.substr(1, length - 1)) {
        if ((next & 0xC0) != 0x80) {
            return 0;
        }
        code = (code << 6) | (next & 0x3FU);
    }
    // The two-byte floor also rules out the C1 controls.
    constexpr std::array<unsigned, 5> lowest{0, 0, 0xA0, 0x800, 0x10000};
    const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
    const bool reordersText =
        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
    return code >= lowest.at(length) && code <= 0x10FFFF && !surrogate && !reordersText ? length
                                                                                        : 0;
}

} // namespace

std::string printable(std::string_view text) {
    std::string result;
    while (!text.empty()) {
        const std::size_t length = printableLength(text);
        if (length == 0) {
            result += std::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
        }
        result += text.substr(0, length);
        text.remove_prefix(std::max<std::size_t>(length, 1));
    }
    return result;
}

Error::Error(std::string_view message) : std::runtime_error(printable(message)) {}

Error::Error(const std::filesystem::path& file, std::string_view message)
    : Error(std::format("{}: {}", file.string(), message)) {}

Cancelled::Cancelled() : Error("cancelled") {}

} // namespace lamina
