#pragma once

#include <nlohmann/json_fwd.hpp>

#include <string>
#include <string_view>

// The part of JSON Schema that the settings are declared in.
namespace lamina::settings {

using Json = nlohmann::ordered_json;

/// The values that `schema` allows, in words.
std::string describe(const Json& schema);

/// Throws an Error that gives the path of the first fault, and what is allowed there.
void validate(const Json& value, const Json& schema, const std::string& path);

/// The value that an option's text means. Throws OptionError.
Json parseOption(std::string_view name, std::string_view text, const Json& schema);

} // namespace lamina::settings
