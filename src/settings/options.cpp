#include "settings/options.hpp"

#include "settings/fields.hpp"

#include <format>

namespace lamina {
namespace settings {
namespace {

struct Offer {
    Option option;
    const Declaration* declaration;
    /// The key under which its value goes; empty for the scene's own.
    std::string holder;
};

const std::vector<Offer>& offers() {
    static const std::vector<Offer> all = [] {
        std::vector<Offer> found;
        const auto add = [&](const auto& fields, const char* group, const char* holder,
                             std::string_view prefix = "") {
            for (const Declaration& field : fields) {
                if (field.optionValue) {
                    found.push_back({{optionName(field, prefix), group, *field.optionValue,
                                      field.help, field.form},
                                     &field,
                                     holder});
                }
            }
        };
        add(sceneFields(), "Scene", "");
        add(cameraFields(), "Camera", "camera", cameraPrefix);
        add(surfaceFields(), "Surfaces", "object");
        add(classificationFields(), "Volumes", "object");
        add(mediumFields(), "Volumes", "object");
        add(readingFields(), "Reading", "object");
        return found;
    }();
    return all;
}

} // namespace

Json parseOptions(const OptionValues& values) {
    Json all{{"camera", Json::object()}, {"object", Json::object()}};
    for (const auto& [name, text] : values) {
        const auto offer =
            std::ranges::find(offers(), name, [](const Offer& o) { return o.option.name; });
        if (offer == offers().end()) {
            throw OptionError("there is no option --" + name);
        }
        const Declaration& field = *offer->declaration;
        Json& value = (offer->holder.empty() ? all : all[offer->holder])[field.key];
        if (field.form == Option::Form::Repeated || field.form == Option::Form::List) {
            value.push_back(parseOption(name, text, field.schema["items"]));
            if (value.size() > field.schema.value("maxItems", SIZE_MAX)) {
                throw OptionError(
                    std::format("--{} may be given at most {} times", name, value.size() - 1));
            }
        } else {
            value = parseOption(name, text, field.schema);
        }
        try {
            if (field.check) {
                field.check(value);
            }
        } catch (const Error& error) {
            throw OptionError(std::format("--{}: {}", name, error.what()));
        }
    }
    return all;
}

} // namespace settings

std::vector<double> parseNumbers(std::string_view name, std::string_view text, std::size_t count) {
    return settings::parseOption(name, text,
                                 settings::listOf(settings::Codec<double>::schema(), count, count));
}

const std::vector<Option>& options() {
    static const std::vector<Option> all = [] {
        std::vector<Option> list;
        std::ranges::transform(settings::offers(), std::back_inserter(list),
                               &settings::Offer::option);
        return list;
    }();
    return all;
}

} // namespace lamina
