#include "io/surface/vrml_node.hpp"

#include "base/text.hpp"
#include "io/file_error.hpp"
#include "io/surface/vertices.hpp"
#include "io/text_file.hpp"

#include <cmath>
#include <format>

#include <algorithm>

namespace lamina::io {

const VrmlField& VrmlNode::operator[](std::string_view field) const {
    static const VrmlField absent;
    const auto found = std::ranges::find(fields, field, &decltype(fields)::value_type::first);
    return found == fields.end() ? absent : *found->second;
}

const VrmlNode* VrmlNode::child(std::string_view field) const {
    const auto& nodes = (*this)[field].nodes;
    return nodes.empty() ? nullptr : nodes[0];
}

bool VrmlNode::flag(std::string_view field, bool fallback) const {
    const std::string_view text = (*this)[field].text;
    return text.empty() ? fallback : text == "TRUE" || text == "true" || text == "1";
}

double VrmlNode::number(std::string_view field, double fallback) const {
    return vector(field, 1, glm::dvec4(fallback)).x;
}

glm::dvec4 VrmlNode::vector(std::string_view field, int count, glm::dvec4 fallback) const {
    const std::string_view text = (*this)[field].text;
    std::vector<double> numbers;
    constexpr std::size_t longest = 4096;
    if (text.size() < longest) {
        groups(field, 1, [&](std::span<const double> all, double) { numbers.assign_range(all); });
    }
    const bool finite = std::ranges::all_of(numbers, [](double n) { return std::isfinite(n); });
    if (!text.empty() && (std::ssize(numbers) != count || !finite)) {
        fail(std::format("{} needs {} finite number(s), and has {}", field, count, excerpt(text)),
             text.begin());
    }
    std::ranges::copy(numbers, &fallback.x);
    return fallback;
}

void VrmlNode::groups(std::string_view field, std::size_t width,
                      const std::function<void(std::span<const double>, double)>& take) const {
    const std::string_view text = (*this)[field].text;
    const auto growth = std::floor(static_cast<double>(text.size()) / textPieceSize);
    std::vector<double> pending;
    const char* fault = scanNumberList(text, [&](std::span<const double> numbers) {
        pending.append_range(numbers);
        const std::size_t whole = pending.size() / width * width;
        take(std::span(pending).first(whole), growth);
        pending.erase(pending.begin(), pending.begin() + static_cast<std::ptrdiff_t>(whole));
    });
    if (fault != nullptr) {
        fail(notANumber({fault, text.end()}), fault);
    }
    if (!pending.empty()) {
        fail(std::format("the numbers of {} do not make groups of {}", field, width), text.begin());
    }
}

std::vector<std::int32_t> VrmlNode::indices(std::string_view field) const {
    std::vector<std::int32_t> result;
    groups(field, 1, [&](std::span<const double> numbers, double growth) {
        makeRoom(result, numbers.size(), growth);
        for (const double number : numbers) {
            if (!(number >= -1 && number <= INT32_MAX) || result.emplace_back(number) != number) {
                fail(std::format("{:.15g} in {} is not an index", number, field));
            }
        }
    });
    return result;
}

void VrmlNode::fail(std::string_view cause, const char* at) const {
    throw FileError(file->path, std::format("line {}: {}: {}",
                                            lineOf(file->text(), at != nullptr ? at : type.begin()),
                                            type.substr(0, 40), cause));
}

} // namespace lamina::io
