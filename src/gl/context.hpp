#pragma once

#include <lamina/error.hpp>

#include <functional>

// The one place that knows EGL.
namespace lamina::gl {

/// OpenGL is missing, or the job is too large for it. The CPU back end could still do it.
class BeyondDevice : public Error {
public:
    using Error::Error;
};

/// A quick look for a GPU, which loads no driver.
bool mayHaveGpu();

/// An OpenGL 3.3 core context without a window, on a GPU if there is one.
class Context {
public:
    Context();
    Context(const Context&) = delete;
    Context& operator=(const Context&) = delete;
    ~Context();

    /// Runs `work` with the context current, and then restores the thread's own.
    void use(const std::function<void()>& work) const;

private:
    void* display_ = nullptr;
    void* context_ = nullptr;
};

} // namespace lamina::gl
