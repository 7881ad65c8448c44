#pragma once

#include <lamina/transfer_function.hpp>
#include <lamina/volume.hpp>

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>

namespace lamina {

/// How a volume's values become colour and opacity.
struct Classification {
    /// The name of one of `presets()`, which is fitted to the data, or a function of one's own.
    std::variant<std::string, TransferFunction> function = "auto";
    /// The real values that the function is stretched over.
    std::optional<glm::dvec2> window = {};
    /// Samples with less opacity are dropped.
    double alphaThreshold = 0;

    bool isAuto() const {
        const auto* name = std::get_if<std::string>(&function);
        return name != nullptr && *name == "auto";
    }
    bool operator==(const Classification&) const = default;
};

struct Preset {
    std::string_view name;
    std::string_view description;
};

std::span<const Preset> presets();

/// The function that `classification` means for this volume. Throws Error for an unknown preset.
TransferFunction transferFunction(const Volume& volume, const Classification& classification);

/// The same for a slice: "auto" is opaque grey over the window, or over the values that matter.
TransferFunction sliceFunction(const Volume& volume, const Classification& classification);

} // namespace lamina
