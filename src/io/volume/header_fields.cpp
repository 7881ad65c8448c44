#include "io/volume/header_fields.hpp"

#include "base/text.hpp"

#include <lamina/error.hpp>

#include <algorithm>
#include <format>

namespace lamina::io {

std::string HeaderFields::add(std::string_view prefix, std::string_view spelling,
                              std::string_view value, int line) {
    std::string name = std::string(prefix) + lowercase(spelling);
    std::erase_if(name, isSpace);
    fields_.insert_or_assign(name, Field{spelling, value, line});
    return name;
}

std::vector<std::size_t> HeaderFields::axisSizes(const std::string& countName,
                                                 const std::string& sizesName) const {
    const auto entries = words(required(sizesName));
    if (toInteger(required(countName)) != std::ssize(entries) || entries.size() > 16) {
        fail(countName, std::format("does not match the {} sizes", entries.size()));
    }
    std::vector<std::size_t> sizes;
    for (const std::string_view entry : entries) {
        const auto size = toInteger(entry);
        if (!size || *size < 1 || *size > INT32_MAX) {
            fail(sizesName, "must be whole numbers from 1 to 2147483647");
        }
        sizes.push_back(static_cast<std::size_t>(*size));
    }
    return sizes;
}

std::vector<std::string> HeaderFields::fileNames(const std::string& name) const {
    const auto spec = words((*this)[name]);
    if (spec.size() < 3 || !spec[0].contains('%') || !toInteger(spec[1])) {
        return {std::string((*this)[name])};
    }
    constexpr long long most = 1'000'000;
    const std::string_view pattern = spec[0];
    const auto percent = pattern.find('%');
    const auto letter = pattern.find_first_not_of("0123456789.", percent + 1);
    const auto number = [&](std::size_t i) {
        return std::clamp(i < spec.size() ? toInteger(spec[i]).value_or(0) : 1, -most * most,
                          most * most);
    };
    const long long steps = number(3) == 0 ? -1 : (number(2) - number(1)) / number(3);
    if (letter == std::string_view::npos || letter > percent + 4 || pattern.size() > 256 ||
        !std::string_view("diu").contains(pattern[letter]) || steps < 0 || steps >= most) {
        fail(name, "must be a name with one %d, then the first number, the last and the step");
    }
    const auto digits = pattern.find_last_of("%.", letter) + 1;
    const long long width =
        std::clamp(toInteger(pattern.substr(digits, letter - digits)).value_or(1), 1LL, 20LL);
    std::vector<std::string> names;
    for (long long i = 0; i <= steps; ++i) {
        names.push_back(std::format("{}{:0{}}{}", pattern.substr(0, percent),
                                    number(1) + (i * number(3)), width,
                                    pattern.substr(letter + 1)));
    }
    return names;
}

std::string_view HeaderFields::operator[](const std::string& name) const {
    const auto field = fields_.find(name);
    return field == fields_.end() ? std::string_view() : field->second.value;
}

std::string_view HeaderFields::required(const std::string& name) const {
    if ((*this)[name].empty()) {
        throw Error(std::format("the header has no '{}' field", name));
    }
    return (*this)[name];
}

long long HeaderFields::integer(const std::string& name, long long lowest) const {
    const auto value = (*this)[name].empty() ? 0 : toInteger((*this)[name]);
    if (!value || *value < lowest) {
        fail(name, std::format("must be a whole number, {} or more", lowest));
    }
    return *value;
}

void HeaderFields::fail(const std::string& name, std::string_view cause) const {
    const Field& field = fields_.at(name);
    throw Error(
        std::format("line {}: {} {} {}", field.line, field.spelling, excerpt(field.value), cause));
}

} // namespace lamina::io
