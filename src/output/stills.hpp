#pragma once

#include <lamina/image.hpp>

#include <vector>

namespace lamina::output {

/// The parts of a file, in order.
using Pieces = std::vector<Array<std::byte>>;

Pieces encodePng(const Picture& picture);

/// For the formats that have no transparency.
Picture overBlack(const Picture& picture);

} // namespace lamina::output
