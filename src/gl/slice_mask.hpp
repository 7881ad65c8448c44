#pragma once

#include "gl/objects.hpp"

#include <functional>

namespace lamina::gl {

/// A depth buffer that keeps slices from the pixels which do not need them. While it lives, it
/// belongs to the framebuffer that was bound when it was made.
class SliceMask {
public:
    explicit SliceMask(glm::ivec2 size);
    SliceMask(const SliceMask&) = delete;
    SliceMask& operator=(const SliceMask&) = delete;
    ~SliceMask();

    /// `draw` writes depth 1 where slices are needed, and 0 elsewhere. It may read their target.
    void update(const std::function<void()>& draw) const;

private:
    GLuint target_;
    TextureObject depth_;
    Name framebuffer_{Kind::Framebuffer};
};

} // namespace lamina::gl
