#include "progress.hpp"

#include <cstdio>
#include <print>

#include <unistd.h>

namespace lamina::cli {

ProgressLine::ProgressLine(bool wanted) : visible_(wanted && isatty(STDERR_FILENO) != 0) {}

void ProgressLine::show(double share, std::string_view text) const {
    constexpr int width = 24;
    if (visible_) {
        std::print(stderr, "\r[{:<{}}] {:3.0f}% {}\033[K",
                   std::string(static_cast<std::size_t>(share * width), '#'), width, 100 * share,
                   text);
    }
}

void ProgressLine::erase() const {
    if (visible_) {
        static_cast<void>(std::fputs("\r\033[K", stderr));
    }
}

} // namespace lamina::cli
