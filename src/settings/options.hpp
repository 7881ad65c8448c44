#pragma once

#include "settings/schema.hpp"

#include <lamina/settings.hpp>

namespace lamina::settings {

/// The options as a scene file would hold them: the scene's keys, with the camera's under "camera"
/// and those for every object under "object". Throws OptionError.
Json parseOptions(const OptionValues& values);

} // namespace lamina::settings
