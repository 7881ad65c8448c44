#include "commands.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <format>
#include <utility>

namespace lamina::cli {

// The window is a program of its own, so that a server needs no Qt.
void runView(const Request& request) {
    const auto viewer =
        std::filesystem::read_symlink("/proc/self/exe").replace_filename("lamina-viewer");
    constexpr std::array backends{"auto", "cpu", "gl"};
    std::vector<std::string> words{
        viewer,
        std::format("--backend={}", backends.at(std::to_underlying(request.engine.backend))),
        std::format("--threads={}", request.engine.threads)};
    for (const auto& [name, value] : request.options) {
        words.push_back(std::format("--{}={}", name, value));
    }
    words.emplace_back("--");
    words.insert(words.end(), request.files.begin(), request.files.end());

    std::vector<char*> arguments(words.size() + 1);
    for (std::size_t i = 0; i < words.size(); ++i) {
        arguments[i] = words[i].data();
    }
    execv(arguments.front(), arguments.data());
    throw Error(viewer,
                std::format("{}. The viewer is built where Qt 6 is found; lamina render FILE -o "
                            "picture.png needs neither it nor a display",
                            std::strerror(errno)));
}

} // namespace lamina::cli
