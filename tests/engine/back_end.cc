#include "back_end.h"

#include <apsp/devices.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <iomanip>

#include "engine/runtime/value_type.h"
#include "engine/solver/solver_state.h"
#include "engine/table/rows.h"

namespace apsp::test {
namespace {

Exact exact(const std::optional<Number>& number) {
  return number ? number_as<Exact>(*number) : kNoPath<Exact>;
}

void expect_summary(const Summary& summary, const Description& description,
                    const DenseMatrix& matrix) {
  Summary expected;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::size_t j = 0; j < matrix.columns(); ++j) {
      if (description.rows[i] == description.columns[j]) continue;
      const std::optional<Number> entry = matrix.at(i, j);
      expected.reachable_pairs += entry.has_value();
      expected.diameter = std::max(expected.diameter, entry);
    }
  }
  EXPECT_EQ(summary.reachable_pairs, expected.reachable_pairs);
  EXPECT_EQ(exact(summary.diameter), exact(expected.diameter));
}

}  // namespace

Table expected_table(const Sample& sample, const Options& options) {
  const Oracle oracle(sample);
  const std::vector<Vertex> all = first_rows(sample.vertices);
  const Exact cutoff = exact(options.cutoff);
  Table table;
  for (const Vertex from : options.from.value_or(all)) {
    const std::vector<Exact> row = oracle.row(from);
    table.emplace_back();
    for (const Vertex to : options.to.value_or(all)) {
      table.back().push_back(from != to && row[to] > cutoff ? kNoPath<Exact> : row[to]);
    }
  }
  return table;
}

testing::AssertionResult matches(const DenseMatrix& found, const Table& expected,
                                 Tolerance tolerance, double scale) {
  if (found.rows() != expected.size() ||
      (found.rows() > 0 && found.columns() != expected[0].size())) {
    return testing::AssertionFailure()
           << "the result is " << found.rows() << " x " << found.columns();
  }
  for (std::size_t i = 0; i < found.rows(); ++i) {
    for (std::size_t j = 0; j < found.columns(); ++j) {
      const Exact want = scale == 1 ? expected[i][j] : static_cast<double>(expected[i][j]) / scale;
      const Exact got = exact(found.at(i, j));
      if (got == want) continue;
      if (!std::isfinite(want) ||
          !(std::abs(got - want) <= tolerance.relative * std::abs(want) + tolerance.absolute)) {
        return testing::AssertionFailure() << std::setprecision(21) << "d[" << i << "][" << j
                                           << "] is " << got << ", not " << want;
      }
    }
  }
  return testing::AssertionSuccess();
}

void OnEveryBackEnd::SetUp() {
  if (GetParam().device != Device::kCuda) return;
  static const Devices found = devices();
  if (found.gpus.empty()) GTEST_SKIP() << "no GPU: " << found.why_no_gpu;
}

Options OnEveryBackEnd::on_back_end(Options options) {
  options.device = GetParam().device;
  options.method = GetParam().method;
  return options;
}

Solver OnEveryBackEnd::solver(const Graph& graph, const Options& options) {
  PlanRequest asked{GetParam().device, GetParam().method, {}, GetParam().forced};
  asked.overrides.cell_lines = 9;
  asked.overrides.panel_lanes = 128;
  return make_solver(graph, options, asked);
}

DenseMatrix OnEveryBackEnd::read_in_blocks(RowSource& source) {
  const Description& description = source.description();
  const std::size_t width = description.columns.size();
  DenseMatrix whole(description.type, description.rows.size(), width);
  std::vector<Vertex> rows = first_rows(whole.rows());
  std::shuffle(rows.begin(), rows.end(), Random(rows.size()));
  for (std::size_t first = 0, size = 1; first < rows.size(); first += size, size *= 17) {
    const auto block = std::span(rows).subspan(first, std::min(size, rows.size() - first));
    const DenseMatrix padded(description.type, block.size(), width + 3);
    const DenseMatrix out(description.type, block.size(), width, padded.data(), width + 3);
    source.read_rows(block, out);
    for (std::size_t i = 0; i < block.size(); ++i) {
      std::memcpy(whole.slice(block[i], 1).data(), out.slice(i, 1).data(),
                  width * size_of(out.type()));
    }
  }
  return whole;
}

void OnEveryBackEnd::expect_right(const Sample& sample, const Options& options, Tolerance tolerance,
                                  double scale) {
  const Table expected = expected_table(sample, options);
  const Graph graph = divided(sample, scale).graph();
  Options asked = on_back_end(options);
  if (asked.cutoff && scale != 1) asked.cutoff = number_as<double>(*asked.cutoff) / scale;

  Result whole = solve(graph, asked);
  ASSERT_TRUE(matches(whole.matrix(), expected, tolerance, scale));
  expect_summary(whole.summary(), whole.description(), whole.matrix());
  if (GetParam().method != Method::kAuto) {
    EXPECT_EQ(whole.description().device, GetParam().device);
    EXPECT_EQ(whole.description().method, GetParam().method);
  }

  Solver streamed = solver(graph, asked);
  EXPECT_EQ(streamed.description().type, whole.matrix().type());
  const Summary summary = streamed.summary();
  const DenseMatrix blocks = read_in_blocks(streamed);
  ASSERT_TRUE(matches(blocks, expected, tolerance, scale));
  expect_summary(summary, streamed.description(), blocks);
}

INSTANTIATE_TEST_SUITE_P(
    , OnEveryBackEnd,
    testing::Values(
        BackEnd{Device::kCpu, Method::kDense}, BackEnd{Device::kCpu, Method::kSparse},
        BackEnd{Device::kCpu, Method::kSearch, {.searches = Searches::kSingly}},
        BackEnd{Device::kCpu, Method::kSearch, {.searches = Searches::kInPanels}, "_in_panels"},
        BackEnd{Device::kCuda, Method::kDense}, BackEnd{Device::kCuda, Method::kSparse},
        BackEnd{Device::kCuda, Method::kSearch},
        BackEnd{Device::kCpu, Method::kSparse, {.relaxed_core = true}, "_relaxed"},
        BackEnd{Device::kCuda, Method::kSparse, {.relaxed_core = true}, "_relaxed"},
        BackEnd{Device::kAuto, Method::kAuto}),
    [](const testing::TestParamInfo<BackEnd>& test) {
      return std::string(name(test.param.device)) + "_" + std::string(name(test.param.method)) +
             test.param.suffix;
    });

}  // namespace apsp::test
