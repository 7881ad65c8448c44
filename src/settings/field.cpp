#include "settings/field.hpp"

#include "io/file_error.hpp"

namespace lamina::settings {

std::string optionName(const Declaration& declaration, std::string_view prefix) {
    std::string name = std::string(prefix) + declaration.key;
    std::ranges::replace(name, '_', '-');
    return name;
}

void addProperty(Json& objectSchema, const Declaration& declaration, std::string_view prefix) {
    if (!declaration.inFile) {
        return;
    }
    Json property{{"description", declaration.help}, {"x-values", describe(declaration.schema)}};
    if (declaration.optionValue) {
        property["x-option"] = "--" + optionName(declaration, prefix);
    }
    property.update(declaration.schema);
    objectSchema["type"] = "object";
    objectSchema["additionalProperties"] = false;
    objectSchema["properties"][declaration.key] = std::move(property);
    if (declaration.required) {
        objectSchema["required"].push_back(declaration.key);
    }
}

void underKey(const std::string& key, const std::function<void()>& work) {
    try {
        work();
    } catch (const KeyError& error) {
        throw KeyError(key + (error.what()[0] == '[' ? "" : ".") + error.what());
    } catch (const io::FileError&) {
        throw;
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        throw KeyError(key + ": " + error.what());
    }
}

} // namespace lamina::settings
