// The fixture that runs one suite on every method and device, against Boost.Graph.
#pragma once

#include <apsp/solve.h>
#include <gtest/gtest.h>

#include "engine/method/plan.h"
#include "support/families.h"

namespace apsp::test {

struct BackEnd {
  Device device;
  Method method;
  TuningOverrides forced = {};  ///< They pick the runner of solver(). solve() leaves that open.
  const char* suffix = "";      ///< Of the tests' names.
};

/// What Boost.Graph says of the rows and columns that `options` choose, after its cutoff.
using Table = std::vector<std::vector<Exact>>;
Table expected_table(const Sample& sample, const Options& options);

/// How far a float may be from the truth: relative * |truth| + absolute.
struct Tolerance {
  Exact relative = 0;
  Exact absolute = 0;
};

/// Names the first wrong pair. Expected values are divided by `scale`, in double if it is not 1.
testing::AssertionResult matches(const DenseMatrix& found, const Table& expected,
                                 Tolerance tolerance = {}, double scale = 1);

class OnEveryBackEnd : public testing::TestWithParam<BackEnd> {
 protected:
  void SetUp() override;

  static Options on_back_end(Options options);

  /// With cells and panels so small that small graphs have many.
  static Solver solver(const Graph& graph, const Options& options = {});

  /// Reads all rows, in shuffled blocks of uneven size.
  static DenseMatrix read_in_blocks(RowSource& source);

  /// Checks solve() and a block-wise Solver against Boost.Graph, entry by entry, and the summary.
  /// The graph solved is the sample divided by `scale`.
  static void expect_right(const Sample& sample, const Options& options = {},
                           Tolerance tolerance = {}, double scale = 1);
};

}  // namespace apsp::test
