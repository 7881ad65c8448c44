#pragma once

#include <lamina/transfer_function.hpp>

#include <string_view>

namespace lamina::io {

/// Reads 3D Slicer's `.vp.json`, or the first colour map in a ParaView preset file.
TransferFunction readTransferJson(std::string_view text);

} // namespace lamina::io
