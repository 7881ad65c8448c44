#pragma once

#include "base/memory.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace lamina {

/// Reads a value from an address of any alignment, with its bytes reversed if `swap` is set.
template <class T> T loadOrdered(const void* address, bool swap) {
    if (!swap) {
        return loadUnaligned<T>(address);
    }
    auto bytes = loadUnaligned<std::array<std::byte, sizeof(T)>>(address);
    std::ranges::reverse(bytes);
    return std::bit_cast<T>(bytes);
}

} // namespace lamina
