#include <gtest/gtest.h>

#include "cpu_matrices.h"
#include "kernels/cpu/min_plus.h"
#include "kernels/cpu/parallel.h"
#include "kernels/cpu/tile_kernels.h"

namespace apsp::cpu {
namespace {

using std::size_t;

template <class T>
struct Product {
  /// Operands drawn by draw(weights).
  template <class Draw>
  Product(size_t rows, size_t columns, size_t depth, Draw draw)
      : seed(rows * 1000003 + columns * 1009 + depth),
        c(rows, columns, 3),
        a(rows, depth, 1),
        b(depth, columns, 6) {
    Weights<T> weights(seed);
    for (GuardedMatrix<T>* matrix : {&c, &a, &b}) {
      matrix->fill([&](size_t, size_t) { return draw(weights); });
    }
  }

  GuardedMatrix<T> answer() {
    GuardedMatrix<T> result = c;
    textbook_relax(result.view(), a.view(), b.view());
    return result;
  }

  void check(const std::vector<int>& thread_counts = {3}) {
    SCOPED_TRACE(testing::Message() << c.view().rows << " x " << c.view().columns << ", depth "
                                    << b.view().rows << ", seed " << seed);
    expect_everywhere(
        c, answer(),
        [&](View<T> result, int threads) { min_plus<T>(result, a.view(), b.view(), threads); },
        thread_counts);
  }

  std::uint64_t seed;
  GuardedMatrix<T> c;
  GuardedMatrix<T> a;
  GuardedMatrix<T> b;
};

constexpr auto kReal = [](auto& weights) { return weights.real(); };

template <class T>
class CpuMinPlus : public testing::Test {};
TYPED_TEST_SUITE(CpuMinPlus, LengthTypes);

TYPED_TEST(CpuMinPlus, EveryShapeAroundTheMicroKernel) {
  for (size_t rows = 0; rows <= 13; ++rows) Product<TypeParam>(rows, 131, 5, kReal).check();
  for (size_t columns = 0; columns <= 130; ++columns)
    Product<TypeParam>(9, columns, 3, kReal).check();
  for (size_t depth = 0; depth <= 34; ++depth) Product<TypeParam>(9, 37, depth, kReal).check();
}

TYPED_TEST(CpuMinPlus, ShapesAroundThePanel) {
  constexpr size_t kWidth = 1024 / sizeof(TypeParam);
  for (const size_t step : {0, 1, 2}) {
    Product<TypeParam>(7, kWidth - 1 + step, 255 + step, kReal).check();
    Product<TypeParam>(7, kWidth / 4, 1023 + step, kReal).check();
  }
}

TYPED_TEST(CpuMinPlus, LargeEnoughForSeveralThreads) {
  Product<TypeParam>(401, 1100 / sizeof(TypeParam), 450, kReal).check({2, 64});
}

TYPED_TEST(CpuMinPlus, SumsAroundTheCap) {
  for (const size_t depth : {1, 2, 9}) {
    Product<TypeParam>(33, 135, depth, [](auto& weights) { return weights.near_cap(0.7); }).check();
  }
}

TYPED_TEST(CpuMinPlus, FindsLonePathsInOperandsThatAreNearlyEmpty) {
  for (const double density : {0.0, 0.001, 0.01, 0.1}) {
    Product<TypeParam>(99, 531, 19, [&](auto& weights) { return weights.whole(density); }).check();
  }
}

// Floyd-Warshall's largest tiles have such panels in 64-bit lanes.
TYPED_TEST(CpuMinPlus, TileKernelTakesAPanelLargerThanTheCacheInPasses) {
  using T = TypeParam;
  constexpr size_t kColumns = 2 * policy::kPanelRowBytes / sizeof(T) + 1;
  Product<T> product(7, kColumns, policy::kFullDepth, kReal);
  std::vector<T> panel(policy::kFullDepth * round_up(kColumns, kStripLanes<T>));
  expect_everywhere(product.c, product.answer(), [&](View<T> c, int) {
    tile_kernels<T>().pack(product.b.view(), panel.data());
    tile_kernels<T>().relax(c, product.a.view(), panel.data());
  });
}

TYPED_TEST(CpuMinPlus, RunsInsideAParallelRegion) {
  Product<TypeParam> product(40, 70, 30, kReal);
  const GuardedMatrix<TypeParam> expected = product.answer();
  parallel_for(4, 4, [&](size_t part, int) {
    min_plus<TypeParam>(product.c.view().block(10 * part, 0, 10, 70),
                        product.a.view().block(10 * part, 0, 10, 30), product.b.view(), 1);
  });
  EXPECT_TRUE(product.c.matches(expected));
}

}  // namespace
}  // namespace apsp::cpu
