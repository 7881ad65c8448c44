#pragma once

#include "base/text.hpp"
#include "settings/context.hpp"
#include "settings/schema.hpp"

#include <lamina/settings.hpp>

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>

// How a setting is declared: once, with its key, type, help and option.
namespace lamina::settings {

/// Runs `work`, and puts `key` before the path in any error.
void underKey(const std::string& key, const std::function<void()>& work);

/// Says for a type what JSON it takes, and converts both ways. `read` gets validated values.
template <class T> struct Codec;

template <class T>
    requires std::is_arithmetic_v<T> || std::is_same_v<T, std::string>
struct Codec<T> {
    static Json schema() {
        if constexpr (std::is_same_v<T, bool> || std::is_class_v<T>) {
            return {{"type", std::is_class_v<T> ? "string" : "boolean"}};
        }
        return {{"type", std::is_integral_v<T> ? "integer" : "number"}};
    }
    static T read(const Json& json, const Context& /*context*/) { return json.get<T>(); }
    static Json write(const T& value, const Context& /*context*/) {
        if constexpr (std::is_same_v<T, float>) {
            // The shortest decimal that gives this float back, rather than the double's long tail.
            return toNumber(std::format("{}", value)).value_or(0);
        }
        return value;
    }
};

/// The names of an enumeration's values, in order, with spaces between.
template <class T> inline constexpr std::string_view namesOf = {};

template <class T>
    requires std::is_enum_v<T>
struct Codec<T> {
    static Json schema() { return {{"type", "string"}, {"enum", words(namesOf<T>)}}; }
    static T read(const Json& json, const Context& /*context*/) {
        const auto names = words(namesOf<T>);
        return static_cast<T>(std::ranges::find(names, json.get<std::string>()) - names.begin());
    }
    static Json write(T value, const Context& /*context*/) {
        return words(namesOf<T>).at(static_cast<std::size_t>(value));
    }
};

inline Json listOf(Json item, std::size_t fewest, std::size_t most) {
    return {
        {"type", "array"}, {"items", std::move(item)}, {"minItems", fewest}, {"maxItems", most}};
}

inline Json either(Json first, Json second) {
    return {{"anyOf", Json::array({std::move(first), std::move(second)})}};
}

template <int Size, class T> struct Codec<glm::vec<Size, T>> {
    static Json schema() { return listOf(Codec<T>::schema(), Size, Size); }
    static glm::vec<Size, T> read(const Json& json, const Context& /*context*/) {
        glm::vec<Size, T> vector;
        for (int i = 0; i < Size; ++i) {
            vector[i] = json[i].get<T>();
        }
        return vector;
    }
    static Json write(const glm::vec<Size, T>& vector, const Context& context) {
        Json list;
        for (int i = 0; i < Size; ++i) {
            list.push_back(Codec<T>::write(vector[i], context));
        }
        return list;
    }
};

template <class T> struct Codec<std::optional<T>> : Codec<T> {
    static Json write(const std::optional<T>& value, const Context& context) {
        return value ? Codec<T>::write(*value, context) : Json();
    }
};

template <class T> struct Codec<std::vector<T>> {
    static Json schema() { return {{"type", "array"}, {"items", Codec<T>::schema()}}; }
    static std::vector<T> read(const Json& json, const Context& context) {
        std::vector<T> values;
        for (const Json& item : json) {
            underKey(std::format("[{}]", values.size()),
                     [&] { values.push_back(Codec<T>::read(item, context)); });
        }
        return values;
    }
    static Json write(const std::vector<T>& values, const Context& context) {
        Json list;
        for (const T& value : values) {
            list.push_back(Codec<T>::write(value, context));
        }
        return list;
    }
};

template <> struct Codec<std::filesystem::path> {
    static Json schema() { return {{"type", "string"}, {"title", "a path"}}; }
    static std::filesystem::path read(const Json& json, const Context& context) {
        return context.resolve(json);
    }
    static Json write(const std::filesystem::path& path, const Context& context) {
        return context.relative(path);
    }
};

/// A setting, whatever it belongs to.
struct Declaration {
    std::string key;
    std::string help;
    Json schema;
    /// How the option's value is shown in help, or "" for a flag. Nothing if there is no option.
    std::optional<std::string> optionValue = {};
    Option::Form form = Option::Form::Single;
    bool inFile = true;
    bool required = false;
    /// A rule that the schema cannot state. Throws Error.
    std::function<void(const Json&)> check = {};
};

template <class Owner> struct Field : Declaration {
    using Read = std::function<void(Owner&, const Json&, const Context&)>;
    /// Returns null to leave the key out.
    using Write = std::function<Json(const Owner&, const Context&)>;

    Field(std::string name, std::string meaning, Json allowed, Read reader, Write writer)
        : Declaration{std::move(name), std::move(meaning), std::move(allowed)},
          read(std::move(reader)), write(std::move(writer)) {}

    template <class T, class Base>
    Field(std::string name, T Base::* member, std::string meaning)
        : Field(
              std::move(name), std::move(meaning), Codec<T>::schema(),
              [member](Owner& owner, const Json& json, const Context& context) {
                  owner.*member = Codec<T>::read(json, context);
              },
              [member](const Owner& owner, const Context& context) {
                  return Codec<T>::write(owner.*member, context);
              }) {}

    /// Also offers the setting as the option whose name is its key with dashes.
    Field option(std::string valueName = "", Option::Form how = Option::Form::Single) && {
        form = valueName.empty() ? Option::Form::Flag : how;
        optionValue = std::move(valueName);
        return std::move(*this);
    }
    /// Adds a limit, such as "minimum", to the number or the numbers in the list.
    Field limit(const char* keyword, double value) && {
        (schema.contains("items") ? schema["items"] : schema)[keyword] = value;
        return std::move(*this);
    }
    Field between(double low, double high) && {
        return std::move(*this).limit("minimum", low).limit("maximum", high);
    }
    Field positive() && { return std::move(*this).limit("exclusiveMinimum", 0); }
    Field atMost(std::size_t items) && {
        schema["maxItems"] = items;
        return std::move(*this);
    }
    Field mandatory() && {
        required = true;
        return std::move(*this);
    }
    Field checked(std::function<void(const Json&)> rule) && {
        check = std::move(rule);
        return std::move(*this);
    }

    Read read;
    Write write;
};

template <class Owner> using Fields = std::vector<Field<Owner>>;

/// The option's name; `prefix` is that of the object which holds the key.
std::string optionName(const Declaration& declaration, std::string_view prefix = "");
void addProperty(Json& objectSchema, const Declaration& declaration, std::string_view prefix);

template <class Owner>
Json schemaOf(const Fields<Owner>& fields, Json schema = {}, std::string_view prefix = "") {
    for (const Declaration& field : fields) {
        addProperty(schema, field, prefix);
    }
    return schema;
}

template <class Owner>
void readFields(const Fields<Owner>& fields, Owner& owner, const Json& json,
                const Context& context) {
    for (const Field<Owner>& field : fields) {
        if (const auto value = json.find(field.key); value != json.end()) {
            underKey(field.key, [&] {
                if (field.check) {
                    field.check(*value);
                }
                field.read(owner, *value, context);
            });
        }
    }
}

/// Leaves out what is as in `usual`.
template <class Owner>
Json writeFields(const Fields<Owner>& fields, const Owner& owner, const Owner& usual,
                 const Context& context) {
    Json json = Json::object();
    for (const Field<Owner>& field : fields) {
        Json value = field.inFile ? field.write(owner, context) : Json();
        if (!value.is_null() && (field.required || value != field.write(usual, context))) {
            json[field.key] = std::move(value);
        }
    }
    return json;
}

/// The codec of a struct that is an object with these fields.
template <class T, const Fields<T>& (*Table)()> struct ObjectCodec {
    static Json schema() { return schemaOf(Table()); }
    static T read(const Json& json, const Context& context) {
        T value;
        readFields(Table(), value, json, context);
        return value;
    }
    static Json write(const T& value, const Context& context) {
        return writeFields(Table(), value, T(), context);
    }
};

/// A fault in a scene file's value, which is found only when the value is used.
class KeyError : public Error {
public:
    using Error::Error;
};

} // namespace lamina::settings
