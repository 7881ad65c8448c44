#pragma once

namespace lamina::viewer {

/// Names the application, and darkens its controls so that they do not outshine the picture.
void setUpApplication();

} // namespace lamina::viewer
