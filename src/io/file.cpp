#include "io/file.hpp"

#include "base/descriptor.hpp"
#include "base/memory.hpp"
#include "io/file_error.hpp"

#include <cerrno>
#include <format>
#include <map>
#include <mutex>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lamina::io {
namespace {

[[noreturn]] void failWithErrno(const std::filesystem::path& path, std::string_view action) {
    const std::string cause = std::generic_category().message(errno);
    throw FileError(path, std::format("cannot {}: {}", action, cause));
}

/// The live mappings, because releasing the pages of any other memory would erase it.
struct Mappings {
    std::mutex mutex;
    std::map<const std::byte*, std::size_t, std::greater<>> sizes;
};

std::shared_ptr<Mappings> mappings() {
    static const auto all = std::make_shared<Mappings>();
    return all;
}

Bytes mapFile(const std::filesystem::path& path, int file, std::size_t size) {
    void* address = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0);
    if (address == MAP_FAILED) {
        failWithErrno(path, "map it");
    }
    const auto* data = static_cast<const std::byte*>(address);
    const auto all = mappings();
    const std::shared_ptr<void> owner(address, [all, data, size](void* mapped) {
        const std::scoped_lock lock(all->mutex);
        all->sizes.erase(data);
        munmap(mapped, size);
    });
    const std::scoped_lock lock(all->mutex);
    all->sizes[data] = size;
    return {{data, size}, owner};
}

Bytes copyFile(const std::filesystem::path& path, int file, std::size_t size) {
    const Buffer<std::byte> bytes(size);
    std::size_t done = 0;
    while (done < size) {
        const ssize_t count = read(file, &bytes[done], size - done);
        if (count < 0) {
            failWithErrno(path, "read it");
        }
        if (count == 0) {
            break;
        }
        done += static_cast<std::size_t>(count);
    }
    return bytes.share().slice(0, done);
}

} // namespace

Bytes readFile(const std::filesystem::path& path, std::size_t most) {
    // Merely opening a device can set it going, and opening a pipe would wait for a writer.
    struct stat status = {};
    if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) {
        throw FileError(path, S_ISDIR(status.st_mode) ? "is a folder, not a file"
                                                      : "is a device or a pipe, not a file");
    }
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    if (file < 0 || fstat(file, &status) != 0) {
        failWithErrno(path, "open it");
    }
    const auto size = std::min(most, static_cast<std::size_t>(status.st_size));
    constexpr std::size_t worthMapping = 256 << 10;
    return size < worthMapping ? copyFile(path, file, size) : mapFile(path, file, size);
}

void releasePages(std::span<const std::byte> piece) {
    const auto all = mappings();
    std::unique_lock lock(all->mutex);
    const auto mapping = all->sizes.lower_bound(piece.data());
    // Releasing interrupts the other cores, which a few megabytes are not worth.
    constexpr std::size_t worthReleasing = 8 << 20;
    if (mapping == all->sizes.end() || mapping->second < worthReleasing ||
        !std::less<>()(piece.data(), mapping->first + mapping->second)) {
        return;
    }
    const auto intoPage = static_cast<std::size_t>((piece.data() - mapping->first) % getpagesize());
    lock.unlock();
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the contents do not change
    madvise(const_cast<std::byte*>(piece.data() - intoPage), piece.size() + intoPage,
            MADV_DONTNEED);
}

} // namespace lamina::io
