#pragma once

#include "cpu/kernels.hpp"

#include <stop_token>

namespace lamina::cpu {

/// Finds the nearest primitive at each pixel. It keeps its scratch memory between frames.
class Rasterizer {
public:
    void draw(const SurfaceJob& job, const Target& target, const std::stop_token& stop);

private:
    std::vector<Bins> bins_;
    prepare::Occluders occluders_;
};

} // namespace lamina::cpu
