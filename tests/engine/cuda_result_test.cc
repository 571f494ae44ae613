// Tables that are left on the GPU, against Boost.Graph. The CPU's back ends send theirs there.
#include <apsp/devices.h>
#include <apsp/floyd_warshall.h>
#include <apsp/solve_cuda.h>
#include <gmock/gmock.h>

#include "back_end.h"
#include "engine/runtime/value_type.h"
#include "kernels/cuda/array.h"
#include "kernels/cuda/sharing.h"
#include "kernels/cuda/stream.h"

namespace apsp::test {
namespace {

class CudaResults : public OnEveryBackEnd {
 protected:
  void SetUp() override {
    if (const Devices found = devices(); found.gpus.empty())
      GTEST_SKIP() << "no GPU: " << found.why_no_gpu;
  }

  static DenseMatrix fetched(const CudaResult& result) {
    const Description& table = result.description;
    DenseMatrix matrix(table.type, table.rows.size(), table.columns.size());
    const cuda::Stream stream;
    stream.copy_bytes(matrix.data(), result.entries.get(),
                      matrix.rows() * matrix.columns() * size_of(matrix.type()));
    stream.wait();
    return matrix;
  }

  static void check_case(std::uint64_t seed, std::size_t vertices) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    Sample sample = make_sample(kShapes[seed % 8], vertices, seed % 7 != 0, random);
    // The bounds on the third leave open whether the distances fit i32.
    const std::int64_t heaviest =
        std::array<std::int64_t, 6>{20, 1'000'000, 1 << 28, 1LL << 40, 20, 20}[seed % 6];
    weigh(sample, [&] { return draw(random, 0, heaviest); });
    if (sample.traits.directed && seed % 5 < 2) tilt(sample, heaviest, random);
    if (seed % 4 == 1) sample.traits.no_through = {3, 5, 8};
    Options options;
    if (seed % 6 >= 4) options.type = seed % 6 == 4 ? ValueType::kF32 : ValueType::kF64;
    if (seed % 11 == 6) options.type = options.type.value_or(ValueType::kI64);
    if (seed % 7 == 3) options.to = std::vector<Vertex>{9, 3, 60, 1, 0};
    if (seed % 9 == 3) options.from = std::vector<Vertex>{8, 3, 61, 1, 0};
    if (seed % 5 == 1 || seed % 5 == 4) options.cutoff = 2 * heaviest;
    const Table expected = expected_table(sample, options);
    const double scale = !options.type && seed / 6 % 3 == 2 ? 1000 : 1;
    if (options.cutoff && scale != 1) options.cutoff = number_as<double>(*options.cutoff) / scale;
    const Graph graph = divided(sample, scale).graph();
    const CudaResult result = solve_cuda(graph, on_back_end(options));
    EXPECT_TRUE(matches(fetched(result), expected, {}, scale));
    options.device = Device::kCpu;
    EXPECT_EQ(result.description.type, solve(graph, options).matrix().type());
    EXPECT_EQ(result.description.device == Device::kCpu, GetParam().device == Device::kCpu);
  }
};

TEST_P(CudaResults, HonourEveryOption) {
  for (std::uint64_t seed = 0; seed < 54 && !HasFailure(); ++seed) check_case(seed, 62 + 3 * seed);
}

TEST_P(CudaResults, SanitizerSample) {
  for (std::uint64_t seed = 0; seed < 6; ++seed) check_case(seed, 70);
}

TEST_P(CudaResults, SpanSeveralPanels) {
  if (GetParam().device == Device::kCpu) GTEST_SKIP() << "the CPU's panels are narrow anyway";
  Random random(1);
  Sample sample = make_sample(Shape::kGrid, 9000, false, random);
  weigh(sample, [&] { return draw(random, 1, 999); });
  const std::vector<Vertex> columns = {8999, 17, 4000};
  const Table across = expected_table(sample, {.from = columns});
  Table expected;
  for (std::size_t i = 0; i < sample.vertices; ++i) {
    expected.push_back({across[0][i], across[1][i], across[2][i]});
  }
  EXPECT_TRUE(matches(fetched(solve_cuda(sample.graph(), on_back_end({.to = columns}))), expected));
}

TEST_P(CudaResults, KeepWithinTheLimitAndGiveTheirMemoryBack) {
  Random random(2);
  const Graph graph = make_sample(Shape::kTree, 1000, false, random).graph();
  cuda::free_kept_workspace();
  const std::size_t before = cuda::held_bytes();
  cuda::Array<std::int32_t> zeros;
  const cuda::Stream stream;
  floyd_warshall_cuda({zeros.assign_zeros(100, stream), 10}, stream.handle());
  zeros = {};
  EXPECT_GT(cuda::held_bytes(), before);  // for the next such call, until one has a limit
  EXPECT_THAT(
      [&] { solve_cuda(graph, on_back_end({.control = {.device_memory_bytes = 3 << 20}})); },
      testing::ThrowsMessage<ResourceError>(testing::HasSubstr("a 1000 x 1000 matrix of i32")));
  CudaResult result = solve_cuda(graph, on_back_end({}));
  EXPECT_EQ(cuda::held_bytes(), before + 4'000'000);
  result = solve_cuda(graph, on_back_end({.from = std::vector<Vertex>()}));
  EXPECT_EQ(result.entries, nullptr);
  EXPECT_EQ(cuda::held_bytes(), before);
}

INSTANTIATE_TEST_SUITE_P(
    , CudaResults,
    testing::Values(BackEnd{Device::kCpu, Method::kAuto}, BackEnd{Device::kCuda, Method::kDense},
                    BackEnd{Device::kCuda, Method::kSparse}, BackEnd{Device::kAuto, Method::kAuto}),
    [](const testing::TestParamInfo<BackEnd>& test) {
      return std::string(name(test.param.device)) + "_" + std::string(name(test.param.method));
    });

}  // namespace
}  // namespace apsp::test
