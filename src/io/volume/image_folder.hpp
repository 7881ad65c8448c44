#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// The images of one folder that have one size, one type and names of one pattern, or one
/// TIFF file with many pages.
struct ImageStack {
    /// In natural order: s2 before s10.
    std::vector<std::filesystem::path> files;
    glm::ivec3 size{0};
};

/// The stacks among these images, the largest first.
std::vector<ImageStack> findImageStacks(std::vector<std::filesystem::path> images,
                                        const Reading& reading);

VolumeData readImageStack(const ImageStack& stack, Reading& reading);

} // namespace lamina::io
