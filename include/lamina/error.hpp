#pragma once

#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>

namespace lamina {

/// Bad input or failed work. The message is one printable line that names the cause.
/// A caller's own mistake throws std::invalid_argument instead.
class Error : public std::runtime_error {
public:
    explicit Error(std::string_view message);
    Error(const std::filesystem::path& file, std::string_view message);
};

/// Work ended early because its std::stop_token asked for that.
class Cancelled : public Error {
public:
    Cancelled();
};

/// `text` as valid UTF-8, with control characters and stray bytes written as \xNN.
std::string printable(std::string_view text);

} // namespace lamina
