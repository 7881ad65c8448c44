#pragma once

#include <lamina/lamina.hpp>

namespace lamina::test {

/// What Mesa's fixed-function pipeline draws for a square of up to eight layers over `backdrop`,
/// with one texel to each pixel.
Picture drawWithFixedPipeline(const Surface& surface, const Picture& backdrop);

} // namespace lamina::test
