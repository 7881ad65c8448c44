#pragma once

#include <lamina/array.hpp>

#include <cstring>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace lamina {

/// The lowest memory limit of a process's control group and its ancestors, or infinity.
/// `membership` is a file like /proc/self/cgroup, and `mount` a folder like /sys/fs/cgroup.
double controlGroupLimit(const std::string& membership, const std::string& mount);

/// Throws Error, saying how much `what` needs, if this machine's memory could not hold `bytes`.
/// A container's or a batch job's limit counts too.
void requireMemory(double bytes, std::string_view what);

/// Asks for large pages, which make the first touch of a big block several times cheaper.
void preferLargePages(void* data, std::size_t bytes);

/// Uninitialised memory, aligned for any vector.
std::shared_ptr<void> allocate(std::size_t bytes);

/// Uninitialised, writable storage for plain values, which can become an Array without a copy.
template <class T> class Buffer : public std::span<T> {
public:
    Buffer() = default;
    explicit Buffer(std::size_t count) : Buffer(allocate(count * sizeof(T)), count) {}

    Array<T> share() const { return {std::span<const T>(*this), owner_}; }

private:
    Buffer(std::shared_ptr<void> owner, std::size_t count)
        : std::span<T>(static_cast<T*>(owner.get()), count), owner_(std::move(owner)) {}

    std::shared_ptr<void> owner_;
};

/// Reads a value from an address of any alignment.
template <class T> T loadUnaligned(const void* address) {
    T value;
    std::memcpy(&value, address, sizeof value);
    return value;
}

} // namespace lamina
