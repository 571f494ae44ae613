#include <apsp/error.h>

#include <algorithm>
#include <array>

#include "cuda_fixture.h"
#include "kernels/cuda/floyd_warshall.h"
#include "kernels/cuda/min_plus.h"

namespace apsp::cuda {
namespace {

template <class T>
class CudaDense : public GpuTest {
 protected:
  /// Solves `d` with each tile size and compares with the textbook loop.
  void expect_closure(Mirrored<T>& d, bool symmetric) {
    const View<T> host = d.host();
    for (std::size_t i = 0; i < host.rows; ++i) {
      host.row(i)[i] = 0;
      for (std::size_t j = 0; symmetric && j < i; ++j) host.row(i)[j] = host.row(j)[i];
    }
    const std::vector<T> weights(host.data, host.row(host.rows));
    textbook_relax(host, host, host);
    const std::vector<T> distances(host.data, host.row(host.rows));
    for (const Tiles tiles : {Tiles::kSmall, Tiles::kLarge}) {
      std::ranges::copy(weights, host.data);
      floyd_warshall(d.upload(stream()), stream(), {}, symmetric, tiles);
      std::ranges::copy(distances, host.data);
      EXPECT_TRUE(d.sides_agree(stream()))
          << (tiles == Tiles::kSmall ? "small" : "large") << " tiles, symmetric " << symmetric;
    }
  }
};
TYPED_TEST_SUITE(CudaDense, LengthTypes);

TYPED_TEST(CudaDense, ClosesSizesAroundTileEdges) {
  unsigned seed = 0;
  for (const std::size_t n : {0, 1, 2, 17, 63, 64, 65, 127, 128, 129, 256, 300}) {
    for (const bool sparse : {false, true}) {
      SCOPED_TRACE(testing::Message() << "n " << n << ", seed " << ++seed);
      std::mt19937_64 random(seed);
      Mirrored<TypeParam> d(n, n, sparse);
      fill_random(d.host(), sparse ? 2.0 / (n + 2) : 1.0, heavy_weight<TypeParam>() / 4, random);
      this->expect_closure(d, false);
      fill_random(d.host(), sparse ? 2.0 / (n + 2) : 1.0, heavy_weight<TypeParam>(), random);
      this->expect_closure(d, true);
    }
  }
}

TYPED_TEST(CudaDense, ClosesGraphsWithEmptyTiles) {
  constexpr std::size_t kN = 400;
  for (const bool symmetric : {false, true}) {
    std::mt19937_64 random(1);
    Mirrored<TypeParam> d(kN, kN, !symmetric);
    fill_random(d.host(), 0, 0, random);
    // Two paths that run in opposite directions, and one arc that joins their far ends.
    for (std::size_t v = 0; v + 1 < 200; ++v) d.host().row(v)[v + 1] = 3;
    for (std::size_t v = 260; v + 1 < kN; ++v) d.host().row(v + 1)[v] = 5;
    d.host().row(199)[kN - 1] = 7;
    this->expect_closure(d, symmetric);
  }
}

// Small enough for compute-sanitizer (scripts/gpu-check), yet two rounds of large tiles.
TYPED_TEST(CudaDense, SanitizerSample) {
  std::mt19937_64 random(1);
  Mirrored<TypeParam> d(130, 130, false);
  fill_random(d.host(), 0.5, heavy_weight<TypeParam>() / 4, random);
  this->expect_closure(d, sizeof(TypeParam) == 2);
}

TYPED_TEST(CudaDense, MultipliesRectangles) {
  constexpr std::array<std::size_t, 3> kShapes[] = {
      {1, 1, 1},      {0, 5, 5},      {5, 5, 0},     {64, 64, 64},
      {128, 256, 16}, {129, 255, 17}, {3, 700, 130}, {70, 33, 2 * kPackedDepth + 5}};
  unsigned seed = 0;
  for (const auto [rows, columns, depth] : kShapes) {
    for (const Tiles tiles : {Tiles::kSmall, Tiles::kLarge}) {
      for (const bool aligned : {false, true}) {
        std::mt19937_64 random(++seed);
        Mirrored<TypeParam> c(rows, columns, aligned);
        Mirrored<TypeParam> a(rows, depth, aligned);
        Mirrored<TypeParam> b(depth, columns, aligned);
        for (auto* m : {&c, &a, &b}) fill_random(m->host(), 0.7, heavy_weight<TypeParam>(), random);
        Stream& stream = this->stream();
        min_plus<TypeParam>(c.upload(stream), a.upload(stream), b.upload(stream), stream, tiles);
        textbook_relax(c.host(), a.host(), b.host());
        EXPECT_TRUE(c.sides_agree(stream))
            << rows << " x " << columns << " x " << depth << ", seed " << seed;
      }
    }
  }
}

using CudaClosure = GpuTest;

TEST_F(CudaClosure, RoundsTheSameWayOnEveryRun) {
  constexpr std::size_t kN = 700;
  std::mt19937_64 random(1);
  std::uniform_real_distribution<float> weight(0, 1);
  Mirrored<float> d(kN, kN, true);
  for (std::size_t i = 0; i < kN; ++i) {
    for (std::size_t j = 0; j < kN; ++j) d.host().row(i)[j] = i == j ? 0 : weight(random);
  }
  const auto solve = [&] {
    floyd_warshall(d.upload(stream()), stream());
    return d.download(stream());
  };
  const std::vector<float> first = solve();
  for (int run = 0; run < 3; ++run) EXPECT_TRUE(solve() == first);
}

TEST_F(CudaClosure, ReportsProgressAndCanBeCancelled) {
  constexpr std::size_t kN = 6000;
  Array<std::int32_t> zeros;
  const View<std::int32_t> d{zeros.assign_zeros(kN * kN, stream()), kN, kN, kN};
  std::vector<double> reports;
  const Heartbeat cancel_halfway = [&](double done) {
    reports.push_back(done);
    if (done > 0.5) throw Interrupted();
  };
  EXPECT_THROW(floyd_warshall(d, stream(), cancel_halfway), Interrupted);
  EXPECT_GE(reports.size(), 3U);
  EXPECT_TRUE(std::ranges::is_sorted(reports));
  EXPECT_LT(reports.back(), 0.8);
  stream().wait();
}

}  // namespace
}  // namespace apsp::cuda
