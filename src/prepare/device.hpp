#pragma once

#include "prepare/plan.hpp"

#include <lamina/renderer.hpp>

namespace lamina::prepare {

/// The longest side of a frame. Larger pictures are drawn in pieces.
inline constexpr int maxFrameSide = 4096;

/// One frame of a picture, and where the picture's pixels go after its last frame.
struct Frame {
    const Plan& plan;
    const View& view;
    /// An index into the plan's offsets.
    std::size_t number;
    Rgba* picture;
    std::size_t pictureWidth;
    const std::stop_token& stop;
};

/// A back end. For each frame its functions are called in the order in which they stand here.
class Device {
public:
    Device() = default;
    Device(const Device&) = delete;
    Device& operator=(const Device&) = delete;
    virtual ~Device() = default;

    virtual BackendInfo info() const = 0;

    /// Calls `work`, which draws the frames of one picture.
    virtual void run(const std::function<void()>& work) = 0;

    /// Starts the frame with the background and the opaque surfaces.
    virtual void drawOpaque(const Frame& frame) = 0;
    /// Combines one object's nearest fragments with the frame.
    virtual void blend(const Frame& frame, std::span<const Draw> draws) = 0;
    /// Adds the next translucent layer, and the volumes before it. False if no pixel had one.
    virtual bool peel(const Frame& frame) = 0;
    /// Adds the remaining volumes, and composites all over the opaque surfaces.
    virtual void finish(const Frame& frame) = 0;
};

} // namespace lamina::prepare
