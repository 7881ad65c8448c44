#pragma once

#include "io/file.hpp"

#include <functional>
#include <string>

namespace lamina::io {

struct ZipMember {
    std::string name;
    std::uint64_t size = 0;
    /// Unpacks up to so many bytes, or throws Error. Thread-safe.
    std::function<Bytes(std::size_t)> read;
};

/// Reads only the archive's directory.
std::vector<ZipMember> readZipMembers(const Bytes& zip);

} // namespace lamina::io
