#include "gl/context.hpp"

#include <epoxy/egl.h>

#include <array>
#include <filesystem>
#include <vector>

#include <dlfcn.h>

namespace lamina::gl {
namespace {

[[noreturn]] void unavailable(const std::string& cause) {
    throw BeyondDevice("OpenGL is not available: " + cause + "; use --backend cpu");
}

/// epoxy aborts the program when a library is missing, so they are sought first.
void requireLibraries() {
    const auto loads = [](const char* name) {
        return dlopen(name, RTLD_LAZY | RTLD_LOCAL) != nullptr;
    };
    if (!loads("libEGL.so.1") || !epoxy_has_egl()) {
        unavailable("libEGL is not installed");
    }
    if (!loads("libOpenGL.so.0") && !loads("libGL.so.1")) {
        unavailable("libOpenGL is not installed");
    }
    if (!epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_base")) {
        unavailable("no EGL driver is installed");
    }
}

/// GPUs first, then Mesa's software driver.
std::vector<EGLDisplay> candidateDisplays() {
    std::vector<EGLDisplay> displays;
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_EXT_platform_device")) {
        std::array<EGLDeviceEXT, 16> devices{};
        EGLint count = 0;
        eglQueryDevicesEXT(devices.size(), devices.data(), &count);
        for (EGLint i = 0; i < count; ++i) {
            const char* extensions = eglQueryDeviceStringEXT(devices.at(i), EGL_EXTENSIONS);
            if (extensions == nullptr ||
                !epoxy_extension_in_string(extensions, "EGL_MESA_device_software")) {
                displays.push_back(
                    eglGetPlatformDisplayEXT(EGL_PLATFORM_DEVICE_EXT, devices.at(i), nullptr));
            }
        }
    }
    if (epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless")) {
        displays.push_back(
            eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr));
    }
    return displays;
}

EGLContext createContext(EGLDisplay display) {
    constexpr std::array<EGLint, 5> wanted{EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE,
                                           EGL_OPENGL_BIT, EGL_NONE};
    constexpr std::array<EGLint, 7> version{EGL_CONTEXT_MAJOR_VERSION,
                                            3,
                                            EGL_CONTEXT_MINOR_VERSION,
                                            3,
                                            EGL_CONTEXT_OPENGL_PROFILE_MASK,
                                            EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT,
                                            EGL_NONE};
    EGLConfig config = nullptr;
    EGLint count = 0;
    const bool usable =
        display != EGL_NO_DISPLAY && eglInitialize(display, nullptr, nullptr) == EGL_TRUE &&
        epoxy_has_egl_extension(display, "EGL_KHR_surfaceless_context") &&
        eglChooseConfig(display, wanted.data(), &config, 1, &count) == EGL_TRUE && count == 1;
    return usable ? eglCreateContext(display, config, EGL_NO_CONTEXT, version.data())
                  : EGL_NO_CONTEXT;
}

/// Puts back what the caller's thread had current, for programs that use EGL themselves.
class SavedContext {
public:
    SavedContext() { eglBindAPI(EGL_OPENGL_API); }
    SavedContext(const SavedContext&) = delete;
    SavedContext& operator=(const SavedContext&) = delete;
    ~SavedContext() {
        if (EGLDisplay ours = eglGetCurrentDisplay(); ours != EGL_NO_DISPLAY) {
            eglMakeCurrent(ours, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        }
        eglBindAPI(api_);
        if (context_ != EGL_NO_CONTEXT) {
            eglMakeCurrent(display_, draw_, read_, context_);
        }
    }

private:
    EGLenum api_ = eglQueryAPI();
    EGLDisplay display_ = eglGetCurrentDisplay();
    EGLContext context_ = eglGetCurrentContext();
    EGLSurface draw_ = eglGetCurrentSurface(EGL_DRAW);
    EGLSurface read_ = eglGetCurrentSurface(EGL_READ);
};

} // namespace

bool mayHaveGpu() {
    std::error_code ignored;
    return std::filesystem::exists("/dev/dri", ignored) ||
           std::filesystem::exists("/dev/nvidiactl", ignored) ||
           std::filesystem::exists("/dev/dxg", ignored);
}

Context::Context() {
    requireLibraries();
    const SavedContext saved;
    for (EGLDisplay display : candidateDisplays()) {
        display_ = display;
        context_ = createContext(display);
        if (context_ != EGL_NO_CONTEXT) {
            return;
        }
    }
    unavailable("no driver offers version 3.3 without a window");
}

// The display is left initialised: the whole process shares it.
Context::~Context() {
    eglDestroyContext(display_, context_);
}

void Context::use(const std::function<void()>& work) const {
    const SavedContext saved;
    if (eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) != EGL_TRUE) {
        unavailable("its context was lost");
    }
    work();
}

} // namespace lamina::gl
