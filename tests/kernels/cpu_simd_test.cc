#include <gtest/gtest.h>

#include <stdexcept>
#include <string>
#include <vector>

#include "kernels/cpu/simd.h"
#include "kernels/cpu/tile_kernels.h"

namespace apsp::cpu {
namespace {

TEST(CpuSimd, EachTargetHasItsOwnNameAndKernels) {
  const std::string best = simd_name();
  std::vector<std::string> names;
  decltype(TileKernels<float>::relax) previous = nullptr;
  for_each_simd_target([&] {
    names.push_back(simd_name());
    EXPECT_NE(tile_kernels<float>().relax, previous) << simd_name();
    previous = tile_kernels<float>().relax;
  });
  ASSERT_FALSE(names.empty());
  EXPECT_EQ(names.front(), best);
#ifdef __aarch64__
  EXPECT_EQ(best, "NEON");
  EXPECT_EQ(simd_bytes(), 16U);  // by which the planner scales its rates
#else
  EXPECT_EQ(names.back(), "scalar");
#endif
}

TEST(CpuSimd, AnExceptionRestoresTheBestTarget) {
  const auto best = tile_kernels<float>().relax;
  std::string last;
  for_each_simd_target([&] { last = simd_name(); });
  const auto fail_at_the_last = [&] {
    if (simd_name() == last) throw std::runtime_error("stop");
  };
  EXPECT_THROW(for_each_simd_target(fail_at_the_last), std::runtime_error);
  EXPECT_EQ(tile_kernels<float>().relax, best);
}

}  // namespace
}  // namespace apsp::cpu
