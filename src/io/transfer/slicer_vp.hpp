#pragma once

#include <lamina/transfer_function.hpp>

#include <string_view>

namespace lamina::io {

/// Reads 3D Slicer's text format for volume properties.
TransferFunction readSlicerVp(std::string_view text);

} // namespace lamina::io
