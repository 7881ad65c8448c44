#include "settings/schema.hpp"

#include "base/text.hpp"

#include <lamina/settings.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::settings {
namespace {

std::string typeOf(const Json& schema) {
    return schema.value("type", "");
}

std::string plain(const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
}

std::string limitsOf(const Json& schema) {
    std::string text;
    for (const auto& [key, wording] : {std::pair{"minimum", " from"},
                                       {"exclusiveMinimum", " above"},
                                       {"maximum", " up to"},
                                       {"exclusiveMaximum", " and below"}}) {
        if (schema.contains(key)) {
            text += std::format("{} {:.16g}", wording, schema[key].get<double>());
        }
    }
    return text;
}

std::string keysOf(const Json& schema) {
    return join(std::views::keys(schema["properties"].get_ref<const Json::object_t&>()), ", ");
}

bool hasType(const Json& value, const Json& schema) {
    const std::string type = typeOf(schema);
    if (type == "integer") {
        return value.is_number() && value.get<double>() == std::round(value.get<double>());
    }
    return type.empty() || type == value.type_name();
}

bool withinLimits(const Json& value, const Json& schema) {
    if (schema.contains("enum")) {
        return std::ranges::contains(schema["enum"], value);
    }
    if (value.is_number()) {
        const double number = value.get<double>();
        // Everything must survive as a float, and whole numbers as an int unless they say
        // otherwise.
        const double most = typeOf(schema) == "integer" ? INT32_MAX : 1e30;
        return number >= schema.value("minimum", -most) &&
               number <= schema.value("maximum", most) &&
               number > schema.value("exclusiveMinimum", -1e31) &&
               number < schema.value("exclusiveMaximum", 1e31);
    }
    return !value.is_array() || (value.size() >= schema.value("minItems", 0U) &&
                                 value.size() <= schema.value("maxItems", SIZE_MAX));
}

[[noreturn]] void reject(const Json& value, const Json& schema, const std::string& path) {
    const std::string list = std::format("a list of {}", value.size());
    const std::string other = value.is_object() ? "an object" : list;
    throw Error(std::format("{}: expected {}; found {}", path.empty() ? "the file" : path,
                            describe(schema),
                            value.is_structured() ? other : excerpt(plain(value))));
}

void validateObject(const Json& value, const Json& schema, const std::string& path) {
    const std::string prefix = path.empty() ? "" : path + ".";
    for (const auto& item : value.items()) {
        if (!schema["properties"].contains(item.key())) {
            throw Error(std::format("{}{}: unknown key; the keys here are {}", prefix, item.key(),
                                    keysOf(schema)));
        }
        validate(item.value(), schema["properties"][item.key()], prefix + item.key());
    }
    for (const Json& key : schema.value("required", Json::array())) {
        if (!value.contains(plain(key))) {
            throw Error(std::format("{}{}: this key is required", prefix, plain(key)));
        }
    }
}

/// Of the alternatives, the one that the writer most likely meant.
const Json* intended(const Json& value, const Json& alternatives) {
    const Json* found = nullptr;
    for (const Json& option : alternatives) {
        const bool sharesKey = value.is_object() && option.contains("required") &&
                               value.contains(plain(option["required"][0]));
        if (hasType(value, option) && (found == nullptr || sharesKey)) {
            found = &option;
        }
    }
    return found;
}

Json numberOrText(std::string_view text) {
    const auto number = toNumber(text);
    return number && std::isfinite(*number) ? Json(*number) : Json(text);
}

Json interpret(std::string_view text, const Json& schema) {
    const std::string type = typeOf(schema);
    if (schema.contains("anyOf")) {
        const Json& last = schema["anyOf"].back();
        return interpret(text,
                         typeOf(last) == "array" && text.contains(',') ? last : schema["anyOf"][0]);
    }
    if (type == "array") {
        Json list = Json::array();
        for (const std::string_view item : split(text, ',')) {
            list.push_back(numberOrText(item));
        }
        return list;
    }
    if (type == "boolean") {
        const auto among = [&](const char* choices) {
            return std::ranges::contains(words(choices), lowercase(text));
        };
        return among("true 1 yes on") || among("false 0 no off") ? Json(among("true 1 yes on"))
                                                                 : Json(text);
    }
    for (const Json& choice : schema.value("enum", Json::array())) {
        if (lowercase(plain(choice)) == lowercase(text)) {
            return choice;
        }
    }
    return type == "string" ? Json(text) : numberOrText(text);
}

} // namespace

std::string describe(const Json& schema) {
    if (schema.contains("title")) {
        return schema["title"];
    }
    if (schema.contains("anyOf") || schema.contains("enum")) {
        const bool choices = schema.contains("enum");
        std::vector<std::string> parts;
        std::ranges::transform(schema[choices ? "enum" : "anyOf"], std::back_inserter(parts),
                               choices ? plain : describe);
        return std::format("{}{}", choices && parts.size() > 1 ? "one of " : "",
                           join(parts, choices ? ", " : "; or "));
    }
    const std::string type = typeOf(schema);
    if (type == "array") {
        const std::size_t fewest = schema.value("minItems", 0U);
        const std::size_t most = schema.value("maxItems", 0U);
        const std::string count = fewest == most ? std::format(" of {}", most)
                                                 : std::format(" of {} to {}", fewest, most);
        return std::format("a list{}, each {}", most == 0 ? "" : count, describe(schema["items"]));
    }
    if (type == "object") {
        return "an object with the keys " + keysOf(schema);
    }
    if (type == "number" || type == "integer") {
        return (type == "number" ? "a number" : "a whole number") + limitsOf(schema);
    }
    return type == "boolean" ? "true or false" : "text";
}

void validate(const Json& value, const Json& schema, const std::string& path) {
    if (schema.contains("anyOf")) {
        const Json* meant = intended(value, schema["anyOf"]);
        if (meant == nullptr) {
            reject(value, schema, path);
        }
        validate(value, *meant, path);
    } else if (!hasType(value, schema) || !withinLimits(value, schema)) {
        reject(value, schema, path);
    } else if (value.is_object()) {
        validateObject(value, schema, path);
    } else if (value.is_array()) {
        for (std::size_t i = 0; i < value.size(); ++i) {
            validate(value[i], schema["items"], std::format("{}[{}]", path, i));
        }
    }
}

Json parseOption(std::string_view name, std::string_view text, const Json& schema) {
    Json value = interpret(text, schema);
    try {
        validate(value, schema, "");
    } catch (const Error&) {
        throw OptionError(
            std::format("--{}: expected {}; found {}", name, describe(schema), excerpt(text)));
    }
    return value;
}

} // namespace lamina::settings
