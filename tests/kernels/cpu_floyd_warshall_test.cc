#include <gtest/gtest.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <numeric>
#include <thread>
#include <utility>
#include <vector>

#include "cpu_matrices.h"
#include "kernels/cpu/dense_policy.h"
#include "kernels/cpu/floyd_warshall.h"

namespace apsp::cpu {
namespace {

using std::size_t;

/// A graph whose arc i -> j weighs arc(weights, i, j). The seed is n.
template <class T, class Arc>
GuardedMatrix<T> graph(size_t n, size_t padding, Arc arc) {
  Weights<T> weights(n);
  return GuardedMatrix<T>(n, n, padding).fill([&](size_t i, size_t j) {
    return i == j ? T(0) : arc(weights, i, j);
  });
}

/// About three arcs a vertex, so paths are long and some pairs have none.
template <class T>
GuardedMatrix<T> sparse_graph(size_t n, size_t padding = 3) {
  return graph<T>(n, padding,
                  [&](auto& weights, size_t, size_t) { return weights.whole(3.0 / (n + 3)); });
}

template <class T>
GuardedMatrix<T> textbook_distances(GuardedMatrix<T> d) {
  textbook_relax(d.view(), d.view(), d.view());
  return d;
}

constexpr auto kSolve = [](auto d, int threads) { floyd_warshall(d, threads); };

template <class T>
void check(GuardedMatrix<T> input, const std::vector<int>& thread_counts = {3}) {
  SCOPED_TRACE(testing::Message() << "size and seed " << input.view().rows);
  expect_everywhere(input, textbook_distances(input), kSolve, thread_counts);
}

template <class T>
class CpuFloydWarshall : public testing::Test {};
TYPED_TEST_SUITE(CpuFloydWarshall, LengthTypes);

TYPED_TEST(CpuFloydWarshall, EverySmallSize) {
  for (size_t n = 0; n <= policy::kDirectVertices + 7; ++n)
    check(sparse_graph<TypeParam>(n, n % 4));
}

TYPED_TEST(CpuFloydWarshall, SizesAroundTileEdges) {
  for (const size_t n : {95, 96, 97, 127, 128, 129, 255, 256, 257})
    check(sparse_graph<TypeParam>(n));
}

TYPED_TEST(CpuFloydWarshall, PowerOfTwoPitch) { check(sparse_graph<TypeParam>(100, 1024 - 100)); }

// Guards cannot show an entry that is written back unchanged, which races with its owner.
TYPED_TEST(CpuFloydWarshall, TouchesNothingPastTheLastEntry) {
  constexpr size_t kBytes = 1 << 16;  // whole pages everywhere
  void* const pages =
      mmap(nullptr, 2 * kBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  char* const end = static_cast<char*>(pages) + kBytes;
  ASSERT_EQ(mprotect(end, kBytes, PROT_NONE), 0);
  for (const size_t n : {5, 67}) {
    auto input = sparse_graph<TypeParam>(n, 0);
    auto expected = textbook_distances(input);
    TypeParam* const entries = reinterpret_cast<TypeParam*>(end) - n * n;
    for_each_simd_target([&] {
      std::copy_n(input.view().data, n * n, entries);
      floyd_warshall<TypeParam>({entries, n, n, n}, 1);
      EXPECT_TRUE(std::equal(entries, entries + n * n, expected.view().data)) << simd_name();
    });
  }
  munmap(pages, 2 * kBytes);
}

TYPED_TEST(CpuFloydWarshall, LargeEnoughForSeveralThreads) {
  check(sparse_graph<TypeParam>(sizeof(TypeParam) == 2 ? 461 : 385), {2, 64});
}

/// `directed` with each arc above the diagonal given its reverse.
template <class T>
GuardedMatrix<T> undirected(GuardedMatrix<T> directed) {
  const View<T> d = directed.view();
  return directed.fill([&](size_t i, size_t j) { return d.row(std::min(i, j))[std::max(i, j)]; });
}

TYPED_TEST(CpuFloydWarshall, SymmetricMatrices) {
  for (const size_t n : {size_t{70}, policy::kSymmetricVertices, policy::kSymmetricVertices + 97}) {
    SCOPED_TRACE(testing::Message() << "size and seed " << n);
    const auto input = undirected(sparse_graph<TypeParam>(n));
    const auto expected = textbook_distances(input);
    for (const int threads : {1, 64}) {
      auto d = input;
      floyd_warshall(d.view(), threads);
      EXPECT_TRUE(d.matches(expected)) << threads << " threads";
    }
  }
}

TEST(CpuSymmetry, OneOneWayArcBreaksIt) {
  constexpr size_t kLast = policy::kSymmetricVertices + 4;
  const auto symmetric = undirected(sparse_graph<std::int32_t>(kLast + 1));
  for (const auto& [from, to] :
       {std::pair<size_t, size_t>{1, 0}, {kLast, 0}, {kLast, kLast - 1}, {32, 31}, {77, 400}}) {
    auto d = symmetric;
    d.view().row(from)[to] = 0;
    d.view().row(to)[from] = 1;
    const auto expected = textbook_distances(d);
    floyd_warshall(d.view(), 3);
    EXPECT_TRUE(d.matches(expected)) << from << " to " << to;
  }
}

TYPED_TEST(CpuFloydWarshall, DistancesAroundTheCap) {
  for (const size_t n : {9, 40, 131}) {
    check(graph<TypeParam>(
        n, 1, [&](auto& weights, size_t, size_t) { return weights.near_cap(3.0 / n); }));
  }
}

TYPED_TEST(CpuFloydWarshall, PanelsWithoutPaths) {
  check(graph<TypeParam>(150, 0, [](auto& weights, size_t, size_t) { return weights.whole(0); }));
  check(graph<TypeParam>(200, 0, [](auto& weights, size_t i, size_t j) {
    return weights.whole(i / 45 == j / 45 || (i == 199 && j == 0) ? 0.2 : 0);
  }));
}

/// For sizes where the triple loop is too slow. Each run of 600 vertices is a one-way ring in
/// random order, or all are one two-way ring, so every distance is known.
template <class T>
void check_rings(size_t n, int threads, bool two_way = false) {
  const size_t ring = two_way ? n : 600;
  std::vector<size_t> place(n);
  std::iota(place.begin(), place.end(), 0);
  std::mt19937_64 random(n);
  for (size_t first = 0; first < n; first += ring) {
    std::shuffle(place.data() + first, place.data() + std::min(first + ring, n), random);
  }
  const auto steps = [&](size_t i, size_t j) {
    if (i / ring != j / ring) return kNoPath<T>;
    const size_t length = std::min(ring, n - i / ring * ring);
    const size_t ahead = (place[j] + length - place[i]) % length;
    return T(two_way ? std::min(ahead, length - ahead) : ahead);
  };
  GuardedMatrix<T> d(n, n, 1);
  GuardedMatrix<T> expected = d;
  d.fill([&](size_t i, size_t j) { return steps(i, j) <= 1 ? steps(i, j) : kNoPath<T>; });
  floyd_warshall(d.view(), threads);
  EXPECT_TRUE(d.matches(expected.fill(steps))) << "size and seed " << n;
}

TYPED_TEST(CpuFloydWarshall, PivotTilesThatAreThemselvesBlocked) {
  static_assert(policy::pivot_count(1536) > policy::kDirectVertices);
  check_rings<TypeParam>(1536 + 65, 64);
  if (std::is_same_v<TypeParam, std::int32_t>) check_rings<TypeParam>(1536 + 65, 3, true);
}

TEST(CpuFloydWarshallAtScale, DeepestRounds) {
  static_assert(policy::pivot_count(4097) == policy::kFullDepth);
  check_rings<std::int16_t>(4097, 5);
}

template <class T>
class CpuFloatBits : public testing::Test {};
using FloatTypes = testing::Types<float, double>;
TYPED_TEST_SUITE(CpuFloatBits, FloatTypes);

TYPED_TEST(CpuFloatBits, DependOnNeitherThreadsNorInstructionSet) {
  for (const size_t n : {50, 150, 390}) {
    SCOPED_TRACE(testing::Message() << "size and seed " << n);
    const auto input =
        graph<TypeParam>(n, 1, [](auto& weights, size_t, size_t) { return weights.real(); });
    GuardedMatrix<TypeParam> first = input;
    floyd_warshall(first.view(), 1);
    EXPECT_TRUE(
        first.matches(textbook_distances(input), 16 * std::numeric_limits<TypeParam>::epsilon()));
    expect_everywhere(input, first, kSolve, {64});
  }
}

TYPED_TEST(CpuFloatBits, OfSymmetricMatricesDependOnNeitherAndStaySymmetric) {
  const auto input =
      undirected(graph<TypeParam>(policy::kSymmetricVertices + 9, 1,
                                  [](auto& weights, size_t, size_t) { return weights.real(); }));
  GuardedMatrix<TypeParam> first = input;
  floyd_warshall(first.view(), 1);
  EXPECT_TRUE(first.matches(undirected(first)));
  expect_everywhere(input, first, [](auto d, int threads) { floyd_warshall(d, threads); });
}

TYPED_TEST(CpuFloatBits, MinusZeroWeighsNothing) {
  for (const size_t n : {20, 70}) {
    check(graph<TypeParam>(n, 1, [&](auto& weights, size_t i, size_t j) {
      return i + j == n ? TypeParam(-0.0) : weights.whole(0.1);
    }));
  }
}

TEST(CpuHeartbeat, RisesOnTheCallingThread) {
  auto d = sparse_graph<std::int32_t>(600);
  std::vector<double> shares;
  floyd_warshall(d.view(), 4, [&, caller = std::this_thread::get_id()](double done) {
    EXPECT_EQ(std::this_thread::get_id(), caller);
    shares.push_back(done);
  });
  ASSERT_GE(shares.size(), 2U);
  EXPECT_TRUE(std::is_sorted(shares.begin(), shares.end()));
  EXPECT_GE(shares.front(), 0);
  EXPECT_GT(shares.back(), 0.9);
  EXPECT_LE(shares.back(), 1);
}

TEST(CpuHeartbeat, CancelsInsideARoundAndLeavesASolvableMatrix) {
  struct Cancelled {};
  const auto input = sparse_graph<std::int32_t>(400);
  const auto expected = textbook_distances(input);
  for (const int threads : {1, 4}) {
    auto d = input;
    double last = -1;
    const auto slow_then_cancel = [&](double done) {
      if (std::exchange(last, done) >= 0) throw Cancelled();
      std::this_thread::sleep_for(policy::kHeartbeatPeriod);
    };
    EXPECT_THROW(floyd_warshall(d.view(), threads, slow_then_cancel), Cancelled);
    // Other workers may take every task of a round before the calling thread wakes.
    if (threads == 1) {
      EXPECT_LT(last, 1.0 * policy::pivot_count(400) / 400);
    }
    floyd_warshall(d.view(), threads);
    EXPECT_TRUE(d.matches(expected));
  }
}

TEST(CpuScratch, IsNothingForTinyMatricesAndASmallShareOfLargeOnes) {
  EXPECT_EQ(floyd_warshall_scratch_bytes(25, 8, 64), 0U);
  for (const size_t n : {8192, 100000})
    EXPECT_LT(floyd_warshall_scratch_bytes(n, 4, 64), 0.07 * 4 * n * n);
}

TEST(CpuThreads, WorkInAForkedChild) {
  const auto input = sparse_graph<std::int32_t>(400);
  auto in_parent = input;
  floyd_warshall(in_parent.view(), 4);
  const pid_t child = fork();
  ASSERT_NE(child, -1);
  if (child == 0) {
    alarm(30);  // ends a hang
    auto in_child = input;
    floyd_warshall(in_child.view(), 4);
    _exit(in_child.matches(in_parent) ? 0 : 1);
  }
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

}  // namespace
}  // namespace apsp::cpu
