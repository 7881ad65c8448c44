#pragma once

#include <lamina/image.hpp>

namespace lamina {

/// The level at which an image of this size is one pixel.
int lastMipLevel(glm::ivec2 size);

/// The next mip level. Each pixel is the mean of the area that it covers, for odd sizes too.
Picture halve(const Picture& picture);

} // namespace lamina
