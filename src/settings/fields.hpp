#pragma once

#include "settings/field.hpp"

// Every setting there is. Options, scene files, the schema and the reference follow from these.
namespace lamina::settings {

/// Those of the whole scene, but for its camera and objects.
const Fields<Scene>& sceneFields();
const Fields<Camera>& cameraFields();
inline constexpr std::string_view cameraPrefix = "camera-";

// These share one JSON object.
const Fields<ReadOptions>& readingFields();
const Fields<Object>& objectFields();
const Fields<Surface>& surfaceFields();
const Fields<Medium>& mediumFields();
/// Also a part of each layer.
const Fields<Classification>& classificationFields();

} // namespace lamina::settings
