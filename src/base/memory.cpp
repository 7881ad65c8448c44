#include "base/memory.hpp"

#include "base/text.hpp"

#include <lamina/error.hpp>

#include <cstdint>
#include <cstdlib>
#include <format>
#include <fstream>
#include <limits>
#include <new>

#include <sys/mman.h>
#include <unistd.h>

namespace lamina {
namespace {

constexpr std::size_t largePage = std::size_t{2} << 20;

double usableMemory() {
    const double installed =
        static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
    return std::min(installed, controlGroupLimit("/proc/self/cgroup", "/sys/fs/cgroup"));
}

} // namespace

double controlGroupLimit(const std::string& membership, const std::string& mount) {
    double lowest = std::numeric_limits<double>::infinity();
    std::ifstream groups(membership);
    for (std::string line; std::getline(groups, line);) {
        // Version 1 writes "4:memory:/group", and version 2 "0::/group".
        const std::vector<std::string_view> fields = split(line, ':');
        if (fields.size() < 3 || (!fields[1].empty() && fields[1] != "memory")) {
            continue;
        }
        const char* name = fields[1].empty() ? "memory.max" : "memory.limit_in_bytes";
        std::string folder = std::format("{}/{}", mount, fields[1]);
        const std::string_view group(fields[2].begin(), std::string_view(line).end());
        for (const std::string_view step : split(group, '/')) {
            folder.append(step).append("/");
            std::string limit;
            std::getline(std::ifstream(folder + name), limit);
            lowest = std::min(lowest, toNumber(limit).value_or(lowest));
        }
    }
    return lowest;
}

void requireMemory(double bytes, std::string_view what) {
    // No process runs in less, so small jobs need not look the limit up.
    if (bytes < 32e6) {
        return;
    }
    static const double usable = usableMemory();
    if (bytes > usable) {
        throw Error(std::format("{} needs {:.1f} GB of memory, and this machine allows {:.1f} GB",
                                what, bytes / 1e9, usable / 1e9));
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
