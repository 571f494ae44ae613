// The histogram and the real sums against their scalar definitions, on every instruction set.
#include <gtest/gtest.h>

#include <cmath>
#include <random>
#include <vector>

#include "kernels/cpu/fold.h"
#include "kernels/cpu/simd.h"

namespace apsp::cpu {
namespace {

template <class T>
class CpuFold : public testing::Test {
 protected:
  /// Runs of few values and of none, then both sides of bins' edges at every size and sign.
  static std::vector<T> entries() {
    std::mt19937_64 random(sizeof(T));
    std::vector<T> all;
    for (int i = 0; i < 1024; ++i) all.push_back(i % 9 == 0 ? kNoPath<T> : T(i % 4 - 1));
    all.insert(all.end(), 1024, kNoPath<T>);
    constexpr int kBits = 8 * sizeof(T) - 1;
    for (int i = 0; i < 3001; ++i) {
      const auto edge = static_cast<std::int64_t>(random() % 2047) << random() % (kBits - 10);
      const T near_edge = T(edge + i % 3 - 1);
      all.push_back(i % 11 == 0 ? kNoPath<T> : i % 2 == 0 ? near_edge : T(-near_edge));
    }
    if constexpr (std::is_integral_v<T>) {
      all.insert(all.begin() + 3000, {std::numeric_limits<T>::min(), T(kNoPath<T> - 1)});
    } else {
      all.insert(all.begin() + 3000, {T(-0.0), T(0.001)});
    }
    return all;
  }
};

using FoldTypes = testing::Types<std::int16_t, std::int32_t, std::int64_t, float, double>;
TYPED_TEST_SUITE(CpuFold, FoldTypes);

TYPED_TEST(CpuFold, CountsEachEntryInItsBin) {
  const std::vector<TypeParam> entries = this->entries();
  const std::int64_t steps = Bins::key(0x1p63) - Bins::key(1) + 1;
  const Bins bins{Bins::key(1), steps, static_cast<std::size_t>(2 * steps + 1)};
  std::vector<std::uint64_t> expected(bins.count);
  for (const TypeParam entry : entries) {
    if (entry != kNoPath<TypeParam>) ++expected.at(bins.of(static_cast<double>(entry)));
  }
  for_each_simd_target([&] {
    std::vector<std::uint64_t> counts(bins.count + 1);
    count_bins<TypeParam>(entries, bins, counts.data());
    counts.pop_back();
    EXPECT_TRUE(counts == expected) << simd_name();
  });
}

TYPED_TEST(CpuFold, SumsTheInversesOfPositiveEntries) {
  const std::vector<TypeParam> entries = this->entries();
  long double expected = 0;
  for (const TypeParam entry : entries) {
    if (entry > 0 && entry != kNoPath<TypeParam>) expected += 1 / static_cast<double>(entry);
  }
  for_each_simd_target([&] {
    Tally<Wide<TypeParam>> tally;
    const Term term = Inverse();
    CompensatedSum sum;
    fold_row<TypeParam>(entries, {}, tally, {{&term, 1}, nullptr, &sum});
    EXPECT_DOUBLE_EQ(sum.value(), static_cast<double>(expected)) << simd_name();
  });
}

}  // namespace
}  // namespace apsp::cpu
