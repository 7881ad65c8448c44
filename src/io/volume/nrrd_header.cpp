#include "io/volume/nrrd_header.hpp"

#include "base/text.hpp"

#include <lamina/error.hpp>

#include <fmt/core.h>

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
            listedFiles_.push_back(line);
        } else if (!line.starts_with('#')) {
            const auto colon = line.find(':');
            if (colon == std::string_view::npos) {
                throw Error(
                    fmt::format("line {}: {} is not a 'field: value' line", number, excerpt(line)));
            }
            const bool isKey = line.substr(colon).starts_with(":=");
            const std::string_view spelling = line.substr(0, colon);
            const std::string_view value = trim(line.substr(colon + (isKey ? 2 : 1)));
            std::string name = (isKey ? ":=" : "") + lowercase(spelling);
            std::erase_if(name, isSpace);
            listing = name == "datafile" && (value == "LIST" || value.starts_with("LIST "));
            fields_.insert_or_assign(name, Field{spelling, value, number});
        }
    }
    length_ = file.size() - rest.size();
    readSizes();
}

void NrrdHeader::readSizes() {
    const auto entries = words(required("sizes"));
    if (toInteger(required("dimension")) != std::ssize(entries) || entries.size() > 16) {
        fail("dimension", fmt::format("does not match the {} sizes", entries.size()));
    }
    for (const std::string_view entry : entries) {
        const auto size = toInteger(entry);
        if (!size || *size < 1 || *size > INT32_MAX) {
            fail("sizes", "must be whole numbers from 1 to 2147483647");
        }
        sizes_.push_back(static_cast<std::size_t>(*size));
    }
}

std::string_view NrrdHeader::operator[](const std::string& name) const {
    const auto field = fields_.find(name);
    return field == fields_.end() ? std::string_view() : field->second.value;
}

std::string_view NrrdHeader::required(const std::string& name) const {
    if ((*this)[name].empty()) {
        throw Error(fmt::format("the header has no '{}' field", name));
    }
    return (*this)[name];
}

long long NrrdHeader::integer(const std::string& name, long long lowest) const {
    const auto value = (*this)[name].empty() ? 0 : toInteger((*this)[name]);
    if (!value || *value < lowest) {
        fail(name, fmt::format("must be a whole number, {} or more", lowest));
    }
    return *value;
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
        fail(name, fmt::format("needs one entry for each of the {} axes", sizes_.size()));
    }
    std::vector<std::string> result(entries.begin(), entries.end());
    result.resize(sizes_.size());
    return result;
}

void NrrdHeader::fail(const std::string& name, std::string_view cause) const {
    const Field& field = fields_.at(name);
    throw Error(
        fmt::format("line {}: {} {} {}", field.line, field.spelling, excerpt(field.value), cause));
}

} // namespace lamina::io
