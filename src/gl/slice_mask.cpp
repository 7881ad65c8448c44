#include "gl/slice_mask.hpp"

namespace lamina::gl {

SliceMask::SliceMask(glm::ivec2 size)
    : target_(static_cast<GLuint>(integerLimit(GL_DRAW_FRAMEBUFFER_BINDING))),
      depth_(TextureObject::canvas(size, GL_DEPTH_COMPONENT32F)) {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_.name(), 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
    glBindFramebuffer(GL_FRAMEBUFFER, target_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, depth_.name(), 0);
    glEnable(GL_DEPTH_TEST);
}

SliceMask::~SliceMask() {
    glBindFramebuffer(GL_FRAMEBUFFER, target_);
    glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, 0, 0);
    glDisable(GL_DEPTH_TEST);
    glDepthMask(GL_TRUE);
}

void SliceMask::update(const std::function<void()>& draw) const {
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_);
    glDepthFunc(GL_ALWAYS);
    glDepthMask(GL_TRUE);
    draw();
    glBindFramebuffer(GL_FRAMEBUFFER, target_);
    glDepthFunc(GL_LESS);
    glDepthMask(GL_FALSE);
}

} // namespace lamina::gl
