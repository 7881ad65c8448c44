#include "render/engines.hpp"

#include <hwy/targets.h>

namespace lamina::test {
namespace {

Renderer rendererFor(const Engine& engine) {
    hwy::SetSupportedTargetsForTest(engine.target);
    return Renderer({.backend = engine.backend});
}

} // namespace

std::vector<Engine> engines() {
    std::vector<Engine> all{{"OpenGL", Backend::Gl, 0}};
    for (const std::int64_t target : {HWY_AVX3, HWY_AVX2, HWY_SSE4, HWY_NEON, HWY_SCALAR}) {
        if (target == HWY_SCALAR || (hwy::SupportedTargets() & target) != 0) {
            all.push_back(
                {target == HWY_SCALAR ? "Scalar" : hwy::TargetName(target), Backend::Cpu, target});
        }
    }
    return all;
}

EngineTest::EngineTest() : renderer(rendererFor(GetParam())) {}

EngineTest::~EngineTest() {
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace lamina::test
