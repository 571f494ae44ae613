// Cgroups, mocked as the files that the kernel shows.
#include "engine/runtime/allowance.h"

#include <gtest/gtest.h>

#include "support/output_folder.h"

namespace apsp::test {
namespace {

class Cgroups : public OutputFolder {
 protected:
  void show(const std::string& file, std::string_view text) const {
    const auto at = folder / (file == "cgroup" ? "proc/self" : "sys/fs/cgroup") / file;
    std::filesystem::create_directories(at.parent_path());
    put(at, text);
  }
};

TEST_F(Cgroups, NeedNotExist) {
  EXPECT_EQ(cgroup_cores(folder), kUnlimited);
  EXPECT_EQ(cgroup_headroom(folder), kUnlimited);
}

TEST_F(Cgroups, GiveDockersQuotaRoundedUp) {
  show("cgroup", "0::/\n");
  for (const auto& [text, cores] : {std::pair("max 100000\n", kUnlimited),
                                    {"200000 100000\n", 2},
                                    {"150000 100000\n", 2},
                                    {"1000 100000\n", 1},
                                    {"200000 50000\n", 4}}) {
    show("cpu.max", text);
    EXPECT_EQ(cgroup_cores(folder), cores) << text;
  }
}

TEST_F(Cgroups, GiveTheTightestQuotaOfAllAncestors) {
  show("cgroup", "0::/pods/pod:7/task\n");
  show("pods/cpu.max", "800000 100000\n");
  show("pods/pod:7/cpu.max", "300000 100000\n");
  show("pods/pod:7/task/cpu.max", "max 100000\n");
  show("pods/other/cpu.max", "100000 100000\n");
  EXPECT_EQ(cgroup_cores(folder), 3U);
}

TEST_F(Cgroups, OfVersion1MayBeMountedFromTheContainerDown) {
  show("cgroup", "5:cpuset:/small\n4:cpu,cpuacct:/docker/f00\n3:memory:/docker/f00\n0::/\n");
  show("cpu/cpu.cfs_period_us", "100000\n");
  show("cpu/cpu.cfs_quota_us", "-1\n");
  show("cpu/small/cpu.cfs_period_us", "100000\n");
  show("cpu/small/cpu.cfs_quota_us", "100000\n");
  show("memory/memory.limit_in_bytes", "9223372036854771712\n");
  show("memory/memory.stat", "rss 1\nshmem 2\ntotal_cache 700\ntotal_rss 100\ntotal_shmem 250\n");
  EXPECT_EQ(cgroup_cores(folder), kUnlimited);
  EXPECT_EQ(cgroup_headroom(folder), kUnlimited);
  show("cpu/cpu.cfs_quota_us", "250000\n");
  show("memory/memory.limit_in_bytes", "1000\n");
  EXPECT_EQ(cgroup_cores(folder), 3U);
  EXPECT_EQ(cgroup_headroom(folder), 650U);
}

TEST_F(Cgroups, CountSharedMemoryAgainstTheLowerOfHighAndMax) {
  show("cgroup", "0::/job/step\n");
  show("job/step/memory.max", "max\n");
  show("job/step/memory.high", "max\n");
  show("job/step/memory.stat", "anon 100\nfile 600\nshmem 200\nshmem_thp 0\n");
  EXPECT_EQ(cgroup_headroom(folder), kUnlimited);
  show("job/step/memory.max", "1000\n");
  EXPECT_EQ(cgroup_headroom(folder), 700U);
  show("job/step/memory.high", "800\n");
  EXPECT_EQ(cgroup_headroom(folder), 500U);
  show("job/memory.high", "2000\n");
  show("job/memory.stat", "anon 1700\nshmem 200\n");
  EXPECT_EQ(cgroup_headroom(folder), 100U);
  show("job/memory.stat", "anon 1900\nshmem 200\n");
  EXPECT_EQ(cgroup_headroom(folder), 0U);
}

}  // namespace
}  // namespace apsp::test
