// DoubleDouble against 128-bit integers.
#include "engine/runtime/double_double.h"

#include <gtest/gtest.h>

#include <random>

namespace apsp {
namespace {

std::int64_t of_any_width(std::mt19937_64& random) {
  const auto bits = static_cast<std::int64_t>(random());
  return bits >> random() % 64;
}

TEST(DoubleDouble, AddsMultipliesAndComparesIntegersExactly) {
  std::mt19937_64 random(1);
  DoubleDouble sum = 0;
  Int128 exact = 0;
  for (int i = 0; i < 20'000; ++i) {
    const std::int64_t a = of_any_width(random);
    const std::int64_t b = i % 2 == 0 ? of_any_width(random) : a ^ 1;
    const auto factor = static_cast<std::int32_t>(random());
    ASSERT_EQ(DoubleDouble(a).as<std::int64_t>(), a);
    ASSERT_TRUE((DoubleDouble(a) <=> b) == (a <=> b)) << a << ' ' << b;
    ASSERT_TRUE(DoubleDouble(a) - b == Int128{a} - b) << a << ' ' << b;
    ASSERT_TRUE(DoubleDouble(a) * factor == Int128{a} * factor) << a << ' ' << factor;
    ASSERT_EQ((DoubleDouble(a) / 8).as<std::int64_t>(), a >> 3);
    ASSERT_EQ((DoubleDouble(Int128{a} * 1000 + 1) / 1000).as<std::int64_t>(), a);
    sum += a;
    exact += a;
    ASSERT_TRUE(sum == exact) << i;
  }
}

TEST(DoubleDouble, TellsAnIntegerFromItsNearestDouble) {
  EXPECT_TRUE(DoubleDouble((std::int64_t{1} << 53) + 1) > 0x1p53);
  EXPECT_TRUE(DoubleDouble(kNoPath<std::int64_t>) < 0x1p63);
  EXPECT_TRUE(DoubleDouble(~std::uint64_t{0}) + 1 == 0x1p64);
}

TEST(DoubleDouble, BecomesAnIntegerDownwardsAndWithinRange) {
  EXPECT_EQ(DoubleDouble(-0.5).as<std::int32_t>(), -1);
  EXPECT_EQ((DoubleDouble(3) - 1e-30).as<std::int32_t>(), 2);
  EXPECT_EQ(DoubleDouble(1e9).as<std::int16_t>(), 32767);
  EXPECT_EQ(DoubleDouble(0x1p63).as<std::int64_t>(), INT64_MAX);
  EXPECT_EQ(DoubleDouble(-kNoPath<double>).as<std::int64_t>(), INT64_MIN);
}

TEST(DoubleDouble, OverflowsAsADoubleDoes) {
  const DoubleDouble most = std::numeric_limits<double>::max();
  const DoubleDouble infinity = kNoPath<double>;
  EXPECT_TRUE(most + most == infinity && most * 2 == infinity && most / 0.5 == infinity);
  EXPECT_TRUE(infinity + INT64_MAX == infinity && 1 / infinity == 0);
  EXPECT_TRUE(most - 1 < most && isfinite(most / 3));
  EXPECT_TRUE(isnan(infinity + -infinity));
}

}  // namespace
}  // namespace apsp
