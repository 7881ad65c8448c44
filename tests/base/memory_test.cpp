#include "base/memory.hpp"

#include "support/folder.hpp"

#include <gtest/gtest.h>

#include <limits>

namespace lamina::test {
namespace {

TEST(Memory, TheLowestLimitOfAControlGroupAndItsAncestorsCounts) {
    const Folder folder;
    const auto limit = [&](std::string_view membership) {
        return controlGroupLimit(folder.write("cgroup", membership), folder / "mount");
    };
    EXPECT_EQ(limit("0::/jobs/7\n"), std::numeric_limits<double>::infinity());
    folder.write("mount/jobs/7/memory.max", "max\n");
    folder.write("mount/jobs/memory.max", "3000000000\n");
    EXPECT_EQ(limit("0::/jobs/7\n"), 3e9);
    // A container sees its own group at the top, whatever name the host gives it.
    folder.write("mount/memory/memory.limit_in_bytes", "500000000\n");
    EXPECT_EQ(limit("5:cpu,cpuacct:/jobs\n4:memory:/docker/a:b\n0::/\n"), 5e8);
}

} // namespace
} // namespace lamina::test
