#include "io/json.hpp"

#include "io/text_file.hpp"

#include <lamina/error.hpp>

#include <nlohmann/json.hpp>

#include <format>

namespace lamina::io {

Json Json::parse(std::string_view text) {
    try {
        return {std::make_shared<const nlohmann::json>(
                    nlohmann::json::parse(text, nullptr, true, true)),
                ""};
    } catch (const nlohmann::json::parse_error& error) {
        failAt(text, text.begin() + std::min(error.byte, text.size()),
               error.byte > text.size()
                   ? "the JSON is cut short"
                   : std::format("the JSON is not valid at byte {}", error.byte));
    } catch (const nlohmann::json::out_of_range&) {
        throw Error("the JSON holds a number that is too large");
    }
}

Json Json::operator[](std::string_view key) const {
    require(!value_ || value_->is_object(), "an object");
    const std::string place = std::format("{}{}{}", place_, place_.empty() ? "" : ".", key);
    if (value_) {
        if (const auto found = value_->find(key); found != value_->end() && !found->is_null()) {
            return {{value_, &*found}, place};
        }
    }
    return {nullptr, place};
}

std::size_t Json::size() const {
    require(!value_ || value_->is_array(), "an array");
    return value_ ? value_->size() : 0;
}

Json Json::at(std::size_t index) const {
    if (index >= size()) {
        fail(std::format("has only {} item(s)", size()));
    }
    return {{value_, &(*value_)[index]}, std::format("{}[{}]", place_, index)};
}

Json Json::at(const Json& index) const {
    if (index.whole() >= size()) {
        index.fail(std::format("is {}, but there are only {} {}", index.whole(), size(), place_));
    }
    return at(index.whole());
}

std::vector<Json> Json::items() const {
    std::vector<Json> all;
    all.reserve(size());
    for (std::size_t i = 0; i < size(); ++i) {
        all.push_back(at(i));
    }
    return all;
}

std::size_t Json::whole(std::optional<std::size_t> fallback) const {
    if (!value_ && fallback) {
        return *fallback;
    }
    // Low enough that sums and products of sizes cannot overflow.
    constexpr double most = 1e12;
    const double value = value_ ? number(0) : -1;
    require(value >= 0 && value <= most && value == std::floor(value), "a whole number, 0 or more");
    return static_cast<std::size_t>(value);
}

double Json::number(double fallback) const {
    require(!value_ || value_->is_number(), "a number");
    return value_ ? value_->get<double>() : fallback;
}

bool Json::flag() const {
    require(!value_ || value_->is_boolean(), "true or false");
    return value_ && value_->get<bool>();
}

std::string_view Json::text(std::string_view fallback) const {
    require(!value_ || value_->is_string(), "a string");
    return value_ ? value_->get_ref<const std::string&>() : fallback;
}

void Json::require(bool holds, std::string_view kind) const {
    if (!holds) {
        fail(value_ ? std::format("must be {}", kind) : "is missing");
    }
}

void Json::fail(std::string_view cause) const {
    throw Error(std::format("{} {}", place_.empty() ? "the JSON" : place_, cause));
}

} // namespace lamina::io
