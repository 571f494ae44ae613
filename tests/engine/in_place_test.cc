// The in-place and batch calls against Boost.Graph, on host and device memory and in every type.
#include <apsp/devices.h>
#include <apsp/floyd_warshall.h>
#include <gmock/gmock.h>

#include <cmath>
#include <numeric>

#include "back_end.h"
#include "engine/runtime/value_type.h"

#ifdef APSP_HAS_CUDA
#include "kernels/cuda/array.h"
#endif

namespace apsp::test {
namespace {

using std::size_t;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Property;
using testing::Throws;
using testing::ThrowsMessage;

constexpr Exact kNone = kNoPath<Exact>;

Table weights_of(const Sample& sample) {
  Table table(sample.vertices, std::vector<Exact>(sample.vertices, kNone));
  for (size_t e = 0; e < sample.edges.tails.size(); ++e) {
    const Exact weight =
        std::visit([&](auto& all) -> Exact { return all[e]; }, sample.edges.weights);
    const auto join = [&](Vertex u, Vertex v) { table[u][v] = std::min(table[u][v], weight); };
    join(sample.edges.tails[e], sample.edges.heads[e]);
    if (!sample.traits.directed) join(sample.edges.heads[e], sample.edges.tails[e]);
  }
  return table;
}

Sample weighted(Shape shape, size_t n, std::int64_t heaviest, Random& random,
                bool directed = true) {
  Sample sample = make_sample(shape, n, directed, random);
  weigh(sample, [&] { return draw(random, 0, heaviest); });
  return sample;
}

/// 0 -> 1 -> 2 and so on, with these weights.
Table chain_table(const std::vector<Exact>& weights) {
  Table table(weights.size() + 1, std::vector<Exact>(weights.size() + 1, kNone));
  for (size_t i = 0; i < weights.size(); ++i) table[i][i + 1] = weights[i];
  return table;
}

/// Matrices in one block of memory, with negative numbers after each row that no call may touch.
class Block {
 public:
  Block(ValueType type, const std::vector<Table>& tables, size_t gap = 3) {
    size_t size = 0;
    for (const Table& table : tables) size += table.size() * (table.size() + gap);
    all_ = DenseMatrix(type, 1, size);
    with_type(type, [&]<class T>(T) {
      T* next = all_.row<T>(0);
      for (const Table& table : tables) {
        matrices_.emplace_back(next, table.size(), table.size() + gap);
        for (const std::vector<Exact>& row : table) {
          for (const Exact weight : row) *next++ = weight == kNone ? kNoPath<T> : T(weight);
          next = std::fill_n(next, gap, kMargin);
        }
      }
    });
  }

  std::span<const SquareMatrix> matrices() const { return matrices_; }
  std::span<char> bytes() const {
    return {static_cast<char*>(all_.data()), all_.columns() * size_of(all_.type())};
  }
  std::string snapshot() const { return {bytes().begin(), bytes().end()}; }

  DenseMatrix operator[](size_t index) const {
    const SquareMatrix& m = matrices_[index];
    return {m.type,    m.vertices, m.vertices,
            m.entries, m.pitch,    std::make_shared<DenseMatrix>(all_)};
  }

  bool margins_are_whole() const {
    for (const SquareMatrix& m : matrices_) {
      const DenseMatrix rows(m.type, m.vertices, m.pitch, m.entries, m.pitch);
      for (size_t i = 0; i < m.vertices; ++i) {
        for (size_t j = m.vertices; j < m.pitch; ++j) {
          if (number_as<double>(rows.at(i, j).value_or(0.0)) != kMargin) return false;
        }
      }
    }
    return true;
  }

 private:
  static constexpr int kMargin = -7;

  DenseMatrix all_;
  std::vector<SquareMatrix> matrices_;
};

enum class Call { kEach, kBatch };

class InPlace : public testing::TestWithParam<std::tuple<Device, ValueType>> {
 protected:
  void SetUp() override {
    if (on_gpu() && !devices().why_no_gpu.empty()) {
      GTEST_SKIP() << "no GPU: " << devices().why_no_gpu;
    }
  }

  static bool on_gpu() { return std::get<Device>(GetParam()) == Device::kCuda; }
  static ValueType type() { return std::get<ValueType>(GetParam()); }
  static bool is_real() { return type() == ValueType::kF32 || type() == ValueType::kF64; }

  /// The greatest distance that the type holds.
  static Exact greatest() {
    return with_type(type(), []<class T>(T) -> Exact {
      return std::numeric_limits<T>::max() - std::is_integral_v<T>;
    });
  }

  /// The block holds what the call left, even if it throws.
  static void solve(const Block& block, Call call, const Control& control = {}) {
    if (!on_gpu()) {
      if (call == Call::kBatch) return floyd_warshall_batch(block.matrices(), control);
      for (const SquareMatrix& matrix : block.matrices()) floyd_warshall(matrix, control);
      return;
    }
#ifdef APSP_HAS_CUDA
    const cuda::Stream stream;
    cuda::Array<char> memory;
    char* const start = memory.assign(block.bytes(), stream);
    std::vector<SquareMatrix> matrices(block.matrices().begin(), block.matrices().end());
    for (SquareMatrix& matrix : matrices) {
      matrix.entries = start + (static_cast<char*>(matrix.entries) - block.bytes().data());
    }
    try {
      if (call == Call::kBatch) {
        floyd_warshall_batch_cuda(matrices, stream.handle(), control);
      } else {
        for (const auto& matrix : matrices) floyd_warshall_cuda(matrix, stream.handle(), control);
      }
    } catch (...) {
      memory.read(block.bytes(), stream);
      throw;
    }
    memory.read(block.bytes(), stream);
#endif
  }

  static DenseMatrix solved(const Table& weights) {
    const Block block(type(), std::vector<Table>(1, weights));
    solve(block, Call::kEach);
    return block[0];
  }

  static Exact last_of_chain(const std::vector<Exact>& weights) {
    return number_as<Exact>(solved(chain_table(weights)).at(0, weights.size()).value());
  }

  /// The graphs solved are the samples divided by `scale`.
  static void expect_right(const std::vector<Sample>& samples, Tolerance tolerance = {},
                           double scale = 1, const Control& control = {}) {
    std::vector<Table> weights;
    std::vector<Table> expected;
    for (const Sample& sample : samples) {
      weights.push_back(weights_of(divided(sample, scale)));
      expected.push_back(expected_table(sample, {}));
    }
    for (const Call call : {Call::kEach, Call::kBatch}) {
      const Block block(type(), weights, call == Call::kEach ? 3 : 0);
      solve(block, call, control);
      ASSERT_TRUE(block.margins_are_whole());
      for (size_t g = 0; g < samples.size(); ++g) {
        ASSERT_TRUE(matches(block[g], expected[g], tolerance, scale))
            << "matrix " << g << (call == Call::kBatch ? " of the batch" : "");
      }
    }
  }

  /// Weights that each length type must take or hand on, and whose sums the type holds exactly.
  static std::vector<std::int64_t> weight_limits() {
    if (type() == ValueType::kF32) return {9, 8000, 100'000};
    if (type() == ValueType::kI32) return {9, 8000, 10'000'000};
    return {9, 8000, 500'000'000, 10'000'000'000'000};
  }

  static std::vector<Sample> assortment(Random& random) {
    constexpr std::array<size_t, 10> kSizes = {0, 1, 2, 7, 25, 33, 63, 64, 65, 130};
    std::vector<Sample> samples;
    for (const std::int64_t heaviest : weight_limits()) {
      for (const size_t n : kSizes) {
        samples.push_back(weighted(kShapes[random() % kShapes.size()], n, heaviest, random));
      }
      // Enough of one size that a GPU gives each a block, and too long for the narrow lengths.
      for (const Shape shape : {Shape::kPath, Shape::kIslands, Shape::kDag}) {
        samples.push_back(weighted(shape, 100 + random() % 40, heaviest, random));
      }
    }
    return samples;
  }
};

class InPlaceReals : public InPlace {};

TEST_P(InPlace, WholeWeightsAreExact) {
  Random random(1);
  expect_right(assortment(random), {}, 1, {.threads = 3});
}

TEST_P(InPlace, NegativeWeightsAreExact) {
  Random random(2);
  std::vector<Sample> samples = assortment(random);
  for (size_t g = 0; g < samples.size(); ++g) tilt(samples[g], g % 2 == 0 ? 20 : 1'000'000, random);
  expect_right(samples);
}

TEST_P(InPlaceReals, FractionsAreRounded) {
  Random random(3);
  std::vector<Sample> samples;
  for (const Shape shape : kShapes) {
    samples.push_back(weighted(shape, 20 + random() % 70, 1000, random));
    // No cycle weighs 0, so none becomes negative when the weights are rounded.
    weigh(samples.back(), [&] { return draw(random, 1, 1000); });
    if (samples.size() % 2 == 0) tilt(samples.back(), 1000, random);
  }
  const Exact error = type() == ValueType::kF32 ? 1e-5 : 1e-13;
  expect_right(samples, {error, 100 * error}, 7);
}

TEST_P(InPlace, LargerMatricesSymmetricOrNearlySo) {
  Random random(4);
  const size_t n = on_gpu() ? 2050 : 515;
  const Sample undirected =
      weighted(Shape::kGrid, n, type() == ValueType::kI32 ? 9 : 9000, random, false);
  Sample nearly = sample_of(undirected.graph());
  nearly.edges.tails.push_back(n - 1);
  nearly.edges.heads.push_back(n - 2);
  std::get<std::vector<std::int64_t>>(nearly.edges.weights).push_back(0);
  expect_right({undirected, weighted(Shape::kTree, 9, 5, random), nearly}, {}, 1, {.threads = 2});
}

TEST_P(InPlace, ManyMoreMatricesThanWorkers) {
  Random random(5);
  std::vector<Sample> kinds;
  std::vector<Table> weights;
  for (const size_t n : {3, 10, 25, 26, 70})
    kinds.push_back(weighted(Shape::kRandom, n, 50, random));
  for (size_t g = 0; g < 700; ++g) weights.push_back(weights_of(kinds[g % kinds.size()]));
  const Block block(type(), weights);
  solve(block, Call::kBatch, {.threads = 4});
  for (size_t kind = 0; kind < kinds.size(); ++kind) {
    const Table expected = expected_table(kinds[kind], {});
    for (size_t g = kind; g < weights.size(); g += kinds.size()) {
      ASSERT_TRUE(matches(block[g], expected)) << "matrix " << g;
    }
  }
  solve(Block(type(), {}), Call::kBatch);
}

// A GPU solves these in large tiles.
TEST_P(InPlace, BatchOfLikeSizes) {
  Random random(9);
  std::vector<Sample> samples;
  for (size_t g = 0; g < (on_gpu() ? 10 : 2); ++g) {
    samples.push_back(weighted(kShapes[g % 8], 384 - 7 * g, 20'000, random));
  }
  expect_right(samples);
}

// Small, yet it reaches each kernel, with ragged tiles, in the narrowest and the widest lengths.
TEST_P(InPlace, ForTheSanitizers) {
  Random random(8);
  std::vector<Sample> samples;
  std::vector<Table> weights;
  for (const std::int64_t heaviest : {std::int64_t{8000}, weight_limits().back()}) {
    for (const size_t n : {70, 66, 5})
      samples.push_back(weighted(Shape::kGrid, n, heaviest, random));
    tilt(samples.back(), heaviest, random);
  }
  for (const Sample& sample : samples) weights.push_back(weights_of(sample));
  const Block block(type(), weights, 0);
  solve(block, Call::kBatch);
  for (size_t g = 0; g < samples.size(); ++g) {
    EXPECT_TRUE(matches(block[g], expected_table(samples[g], {}))) << "matrix " << g;
  }
}

TEST_P(InPlace, LoopsMatterOnlyIfNegative) {
  EXPECT_TRUE(matches(solved({{5, 0}, {kNone, kNone}}), {{0, 0}, {kNone, 0}}));
  EXPECT_THAT([] { solved({{0, 1}, {1, -1}}); },
              Throws<NegativeCycleError>(Property(&NegativeCycleError::cycle, ElementsAre(1))));
}

TEST(InPlaceTypes, LongLongIsAnInt64) {
  std::array<long long, 9> entries = {0, 1, 9, 9, 0, 2, 9, 9, 0};
  floyd_warshall(SquareMatrix(entries.data(), 3, 3));
  EXPECT_EQ(entries[2], 3);
}

TEST_P(InPlace, NegativeCycleIsShownAndChangesNothing) {
  Random random(6);
  for (const size_t length : {2, 3, 40, 90}) {
    Table weights = weights_of(weighted(Shape::kRandom, 90, 1000, random));
    for (auto& row : weights) {
      for (Exact& weight : row) weight += 1000;
    }
    std::vector<Vertex> cycle(length);
    std::iota(cycle.begin(), cycle.end(), 90 - length);
    for (size_t i = 1; i < length; ++i) weights[cycle[i - 1]][cycle[i]] = 1;
    weights[cycle.back()][cycle[0]] = -Exact(length);
    const Block block(type(), {weights});
    const std::string before = block.snapshot();
    EXPECT_THAT([&] { solve(block, Call::kEach); },
                Throws<NegativeCycleError>(Property(&NegativeCycleError::cycle, cycle)));
    EXPECT_TRUE(block.snapshot() == before);
  }
}

TEST_P(InPlaceReals, CycleOfWeightZeroIsNotNegative) {
  if (type() == ValueType::kF64) {  // As f32, these decimals do not cancel.
    const DenseMatrix d = solved({{0, 0.3, kNone}, {kNone, 0, -0.1}, {-0.2, kNone, 0}});
    EXPECT_TRUE(matches(d, {{0, 0.3, 0.2}, {-0.3, 0, -0.1}, {-0.2, 0.1, 0}}, {0, 2e-16}));
  }
  EXPECT_TRUE(matches(solved({{0, 0.25}, {-0.25, 0}}), {{0, 0.25}, {-0.25, 0}}));
}

TEST_P(InPlaceReals, NanIsRefusedAndChangesNothing) {
  for (const Exact bad : {Exact{NAN}, -Exact{NAN}, -kNone}) {
    Table weights = chain_table(std::vector<Exact>(69, 1));
    weights[41][68] = weights[66][66] = bad;
    const Block block(type(), {weights});
    const std::string before = block.snapshot();
    EXPECT_THAT([&] { solve(block, Call::kEach); },
                ThrowsMessage<InputError>(HasSubstr("[41][68]")));
    EXPECT_TRUE(block.snapshot() == before);
  }
}

TEST_P(InPlace, DistancesFitOrAreRefusedToTheLastUnit) {
  const Exact half = greatest() / 2;
  const Exact more = is_real() ? half / 2 : 1;
  const auto overflows = ThrowsMessage<InputError>(HasSubstr("too large for"));
  EXPECT_EQ(last_of_chain({half, half}), greatest());
  EXPECT_THAT([&] { last_of_chain({half, half, more}); }, overflows);
  EXPECT_THAT([&] { last_of_chain({-1, half, half, more}); }, overflows);
  EXPECT_THAT([&] { last_of_chain({-half, -half, -half}); }, overflows);
  EXPECT_EQ(last_of_chain({-half, half / 2 + (is_real() ? 0 : 0.5)}),
            -half / 2 + (is_real() ? 0 : 0.5));
  // The long way round would overflow, but is not the shortest.
  Table detour = chain_table({greatest(), greatest(), kNone});
  detour[0][2] = 1;
  EXPECT_EQ(number_as<Exact>(solved(detour).at(0, 2).value()), 1);
  if (type() == ValueType::kI32) {
    EXPECT_EQ(last_of_chain({-greatest() - 2, greatest()}), -2);
  }
}

TEST_P(InPlace, NarrowTypesHandOnAtTheirEdge) {
  for (const Exact last : {765, 766, 767, 768}) {
    EXPECT_EQ(last_of_chain({8000, 8000, 8000, 8000, last}), 32'000 + last);
  }
  if (size_of(type()) == 4) return;
  for (const Exact last : {147'483'646, 147'483'647, 147'483'648}) {
    EXPECT_EQ(last_of_chain({5e8, 5e8, 5e8, 5e8, last}), 2e9 + last);
  }
}

TEST_P(InPlaceReals, LargeNegativeWeightSparesOtherPairs) {
  const DenseMatrix d = solved({{0, kNone, -1e8}, {kNone, 0, 0.25}, {kNone, kNone, 0}});
  EXPECT_EQ(number_as<double>(d.at(1, 2).value()), 0.25);
}

TEST_P(InPlace, BatchNamesItsFirstFaultAndSolvesTheRest) {
  const Table good = chain_table({1, -2});
  const Table cyclic = {{0, 1}, {-2, 0}};
  const Block block(type(), {good, good, cyclic, chain_table({greatest(), greatest()}), good});
  try {
    solve(block, Call::kBatch);
    FAIL() << "nothing was thrown";
  } catch (const NegativeCycleError& error) {
    EXPECT_THAT(error.what(), HasSubstr("matrix 2 of the batch: "));
    EXPECT_THAT(error.cycle(), ElementsAre(0, 1));
    EXPECT_EQ(dynamic_cast<const InBatch&>(error).index(), 2);
  }
  for (const size_t g : {0, 1, 4}) {
    EXPECT_TRUE(matches(block[g], {{0, 1, -1}, {kNone, 0, -2}, {kNone, kNone, 0}}));
  }
  EXPECT_TRUE(matches(block[2], cyclic));
}

TEST_P(InPlace, ReportsProgressAndStops) {
  // The narrowest length type fails, and progress must not go back when the next one starts.
  const Table weights = chain_table(std::vector<Exact>(399, 1000));
  for (const Call call : {Call::kEach, Call::kBatch}) {
    std::vector<double> shares;
    solve(Block(type(), {weights}), call,
          {.progress = [&](std::string_view, double done) { shares.push_back(done); }});
    ASSERT_FALSE(shares.empty());
    EXPECT_TRUE(std::ranges::is_sorted(shares) && shares.front() >= 0 && shares.back() <= 1);

    std::stop_source stop;
    const Control stopping{.progress = [&](std::string_view, double) { stop.request_stop(); },
                           .stop = stop.get_token()};
    EXPECT_THROW(solve(Block(type(), {weights}), call, stopping), Interrupted);
    const Control failing{.progress = [](std::string_view, double) { throw InputError("mine"); }};
    EXPECT_THAT([&] { solve(Block(type(), {weights}), call, failing); },
                ThrowsMessage<InputError>(testing::StrEq("mine")));
  }
}

TEST_P(InPlace, NeedsMemoryOnlyForItsPanels) {
  const Control none{.memory_bytes = 1, .device_memory_bytes = 1};
  EXPECT_THROW(solve(Block(type(), {chain_table(std::vector<Exact>(99, 1))}), Call::kEach, none),
               ResourceError);
  Random random(7);
  if (on_gpu()) {
    // The test's own matrix counts against the limit. What is left has no room for a copy.
    const size_t limit = 2000 * 2003 * size_of(type()) + (11 << 20);
    expect_right({weighted(Shape::kGrid, 2000, 9, random)}, {}, 1, {.device_memory_bytes = limit});
  } else {
    expect_right({weighted(Shape::kGrid, 60, 9, random)}, {}, 1, none);
  }
}

std::string place_and_type(const testing::TestParamInfo<InPlace::ParamType>& test) {
  return std::string(name(std::get<Device>(test.param))) + "_" +
         std::string(name(std::get<ValueType>(test.param)));
}

INSTANTIATE_TEST_SUITE_P(, InPlace,
                         testing::Combine(testing::Values(Device::kCpu, Device::kCuda),
                                          testing::Values(ValueType::kI32, ValueType::kI64,
                                                          ValueType::kF32, ValueType::kF64)),
                         place_and_type);
INSTANTIATE_TEST_SUITE_P(, InPlaceReals,
                         testing::Combine(testing::Values(Device::kCpu, Device::kCuda),
                                          testing::Values(ValueType::kF32, ValueType::kF64)),
                         place_and_type);

TEST(InPlaceArguments, AreCheckedBeforeAnyWork) {
  std::array<double, 5> entries = {7, 1, 1, 7};
  double* const d = entries.data();
  const auto refuses = [](const char* why) { return ThrowsMessage<InputError>(HasSubstr(why)); };
  EXPECT_THAT([&] { floyd_warshall({d, 2, 1}); }, refuses("pitch of 1"));
  EXPECT_THAT([&] { floyd_warshall({d, 2, size_t{0} - 2}); }, refuses("no memory holds"));
  EXPECT_THAT([&] { floyd_warshall({ValueType::kF64, nullptr, 2, 2}); }, refuses("null"));
  void* const odd = reinterpret_cast<char*>(d) + 4;
  EXPECT_THAT([&] { floyd_warshall({ValueType::kF64, odd, 2, 2}); }, refuses("not aligned"));
  const std::vector<SquareMatrix> mixed = {{d, 2}, {ValueType::kI64, d + 4, 1, 1}};
  EXPECT_THAT([&] { floyd_warshall_batch(mixed); }, refuses("matrix 1 of the batch"));
  if (devices().why_no_gpu.empty()) {
    EXPECT_THAT([&] { floyd_warshall_cuda({d, 2}); }, refuses("not in the current GPU's memory"));
  } else {
    EXPECT_THROW(floyd_warshall_cuda({d, 2}), ResourceError);
  }
  EXPECT_EQ(entries[0], 7);
}

}  // namespace
}  // namespace apsp::test
