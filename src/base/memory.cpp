#include "base/memory.hpp"

#include <lamina/error.hpp>

#include <fmt/core.h>

#include <cstdint>
#include <cstdlib>
#include <new>

#include <sys/mman.h>
#include <unistd.h>

namespace lamina {
namespace {

constexpr std::size_t largePage = std::size_t{2} << 20;

} // namespace

void requireMemory(double bytes, std::string_view what) {
    static const double installed =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    if (bytes > installed) {
        throw Error(fmt::format("{} needs {:.1f} GB of memory, and this machine has {:.1f} GB",
                                what, bytes / 1e9, installed / 1e9));
    }
}

void preferLargePages(void* data, std::size_t bytes) {
    if (std::align(largePage, largePage, data, bytes) != nullptr) {
        madvise(data, bytes / largePage * largePage, MADV_HUGEPAGE);
    }
}

std::shared_ptr<void> allocate(std::size_t bytes) {
    requireMemory(static_cast<double>(bytes), "this job");
    const std::align_val_t alignment{bytes >= largePage ? largePage : 64};
    void* data = ::operator new(bytes, alignment);
    preferLargePages(data, bytes);
    return {data, [alignment](void* block) { ::operator delete(block, alignment); }};
}

} // namespace lamina
