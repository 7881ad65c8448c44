#pragma once

#include <lamina/lamina.hpp>

#include <gtest/gtest.h>

#include <functional>

namespace lamina::test {

/// OpenGL, or the CPU back end held to one instruction set.
struct Engine {
    std::string name;
    Backend backend;
    std::int64_t target;

    // NOLINTNEXTLINE(readability-identifier-naming): GoogleTest's name
    friend void PrintTo(const Engine& engine, std::ostream* out) { *out << engine.name; }
};

/// Each instruction set that this machine has, and OpenGL. Missing OpenGL fails its tests.
std::vector<Engine> engines();

class EngineTest : public testing::TestWithParam<Engine> {
protected:
    EngineTest();
    ~EngineTest() override;

    bool isGl() const { return GetParam().backend == Backend::Gl; }
    Picture render(const Scene& scene) { return renderer.render(scene); }

    Renderer renderer;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type's name
#define LAMINA_ENGINE_SUITE(Suite)                                                                 \
    using Suite = EngineTest;                                                                      \
    INSTANTIATE_TEST_SUITE_P(On, Suite, testing::ValuesIn(engines()),                              \
                             testing::PrintToStringParamName())
// NOLINTEND(bugprone-macro-parentheses)

} // namespace lamina::test
