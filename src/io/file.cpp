#include "io/file.hpp"

#include "base/memory.hpp"
#include "io/file_error.hpp"

#include <lamina/io.hpp>

#include <fmt/core.h>

#include <atomic>
#include <cerrno>
#include <map>
#include <mutex>
#include <system_error>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace lamina {
namespace io {
namespace {

[[noreturn]] void failWithErrno(const std::filesystem::path& path, std::string_view action) {
    const std::string cause = std::generic_category().message(errno);
    throw FileError(path, fmt::format("cannot {}: {}", action, cause));
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(const Descriptor&) = delete;
    Descriptor& operator=(const Descriptor&) = delete;
    ~Descriptor() {
        if (number_ >= 0) {
            close(number_);
        }
    }
    operator int() const { return number_; }

private:
    int number_;
};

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

void writeAll(const std::filesystem::path& path, int file, std::span<const std::byte> bytes) {
    while (!bytes.empty()) {
        const ssize_t count = write(file, bytes.data(), bytes.size());
        if (count < 0) {
            failWithErrno(path, "write it");
        }
        bytes = bytes.subspan(static_cast<std::size_t>(count));
    }
}

} // namespace

Bytes readFile(const std::filesystem::path& path) {
    // Without O_NONBLOCK, opening a pipe would wait for a writer.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    struct stat status = {};
    if (file < 0 || fstat(file, &status) != 0) {
        failWithErrno(path, "open it");
    }
    if (!S_ISREG(status.st_mode)) {
        throw FileError(path, S_ISDIR(status.st_mode) ? "is a folder, not a file"
                                                      : "is a device or a pipe, not a file");
    }
    const auto size = static_cast<std::size_t>(status.st_size);
    constexpr std::size_t worthMapping = 256 << 10;
    return size < worthMapping ? copyFile(path, file, size) : mapFile(path, file, size);
}

void releasePages(std::span<const std::byte> piece) {
    const auto all = mappings();
    std::unique_lock lock(all->mutex);
    const auto mapping = all->sizes.lower_bound(piece.data());
    if (mapping == all->sizes.end() ||
        !std::less<>()(piece.data(), mapping->first + mapping->second)) {
        return;
    }
    const auto intoPage = static_cast<std::size_t>((piece.data() - mapping->first) % getpagesize());
    lock.unlock();
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): the contents do not change
    madvise(const_cast<std::byte*>(piece.data() - intoPage), piece.size() + intoPage,
            MADV_DONTNEED);
}

} // namespace io

void saveFile(std::span<const std::span<const std::byte>> pieces,
              const std::filesystem::path& path) {
    // Write through a link, as other programs do, rather than over it.
    std::error_code ignored;
    const auto target = is_symlink(path, ignored) ? weakly_canonical(path, ignored) : path;
    struct stat old = {};
    const bool replacing = stat(target.c_str(), &old) == 0;
    if (replacing && !S_ISREG(old.st_mode)) {
        throw io::FileError(path, "cannot write it: it is not a regular file");
    }
    static std::atomic<unsigned> serial;
    const auto draft = target.parent_path() / fmt::format(".lamina-{}-{}.tmp", getpid(), serial++);
    const mode_t mode = replacing ? old.st_mode & 0777 : 0666;
    const io::Descriptor file(open(draft.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode));
    if (file < 0) {
        io::failWithErrno(path, "write it");
    }
    try {
        for (const auto piece : pieces) {
            io::writeAll(path, file, piece);
        }
        if (rename(draft.c_str(), target.c_str()) != 0) {
            io::failWithErrno(path, "write it");
        }
    } catch (...) {
        unlink(draft.c_str());
        throw;
    }
}

} // namespace lamina
