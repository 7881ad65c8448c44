#pragma once

#include <lamina/error.hpp>
#include <lamina/io.hpp>

#include <string>
#include <utility>
#include <vector>

// Scene files, and the options that set the same things from text.
namespace lamina {

struct Option {
    enum class Form {
        /// Takes no value, or "true" or "false".
        Flag,
        Single,
        /// May be given several times.
        Repeated,
        /// Takes several values at once.
        List,
    };
    /// Without the leading dashes.
    std::string name;
    std::string group;
    std::string valueName;
    std::string help;
    Form form = Form::Single;
};

const std::vector<Option>& options();

/// Option names with their values as typed, such as {"resolution", "800,600"}.
using OptionValues = std::vector<std::pair<std::string, std::string>>;

/// An option that does not exist, or a value that it does not take.
class OptionError : public Error {
public:
    using Error::Error;
};

/// The numbers in the comma-separated value of the option `name`. Throws OptionError unless there
/// are `count` of them.
std::vector<double> parseNumbers(std::string_view name, std::string_view text, std::size_t count);

/// Opens models, volumes and scene files as one scene. The options win over the scene files.
/// Throws OptionError before anything is read, or Error.
Scene loadScene(const std::vector<std::filesystem::path>& files, const OptionValues& values = {},
                const LoadControl& control = {});

/// Writes a scene file, whole or not at all. It refers to the scene's files by relative paths.
/// Throws Error if an asset was made in memory.
void saveScene(const Scene& scene, const std::filesystem::path& path);

/// The JSON Schema of scene files.
std::string sceneSchema();

} // namespace lamina
