#include "io/volume/nrrd_header.hpp"

#include "base/text.hpp"

#include <lamina/error.hpp>

#include <format>

namespace lamina::io {

NrrdHeader::NrrdHeader(std::string_view file) {
    std::string_view rest = withoutByteOrderMark(file);
    if (!takeLine(rest).starts_with("NRRD000")) {
        throw Error("not a NRRD file: it does not start with NRRD000");
    }
    bool listing = false;
    for (int number = 2; !rest.empty(); ++number) {
        const std::string_view line = trim(takeLine(rest));
        if (line.empty()) {
            break;
        }
        if (listing) {
            listedFiles_.emplace_back(line);
        } else if (!line.starts_with('#')) {
            const auto colon = line.find(':');
            if (colon == std::string_view::npos) {
                throw Error(
                    std::format("line {}: {} is not a 'field: value' line", number, excerpt(line)));
            }
            const bool isKey = line.substr(colon).starts_with(":=");
            const std::string_view spelling = line.substr(0, colon);
            const std::string_view value = trim(line.substr(colon + (isKey ? 2 : 1)));
            const std::string name = add(isKey ? ":=" : "", spelling, value, number);
            listing = name == "datafile" && (value == "LIST" || value.starts_with("LIST "));
        }
    }
    length_ = file.size() - rest.size();
    sizes_ = axisSizes("dimension", "sizes");
}

std::vector<std::string> NrrdHeader::perAxis(const std::string& name) const {
    // Spaces part the entries, but may also stand inside a vector's brackets.
    std::string text;
    bool inVector = false;
    for (const char c : lowercase((*this)[name])) {
        inVector = c == '(' || (inVector && c != ')');
        if (!inVector || !isSpace(c)) {
            text.append(1, c).append(c == ')' ? " " : "");
        }
    }
    const auto entries = words(text);
    if (!entries.empty() && entries.size() != sizes_.size()) {
        fail(name, std::format("needs one entry for each of the {} axes", sizes_.size()));
    }
    std::vector<std::string> result(entries.begin(), entries.end());
    result.resize(sizes_.size());
    return result;
}

} // namespace lamina::io
