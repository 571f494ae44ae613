#include "engine/routes/slack.h"

#include "engine/metric/metric.h"
#include "engine/runtime/decimals.h"

namespace apsp {

bool adds_exactly(const Description& table) {
  return table.decimals && table.decimals == data_of(expanded(table.graph)).weights.decimals;
}

double depth_of(const Graph& graph, const Control& control) {
  return Metric(graph, control).depth().as<double>() /
         power_of_ten(data_of(expanded(graph)).weights.decimals.value_or(0));
}

Slack slack_of(const Description& table, double depth) {
  if (adds_exactly(table)) return {};
  // Any sum of n floats is within n half units of the truth, and two such sums are compared. The
  // 1,000 more let weights tie that were written with 13 digits.
  const double unit = table.type == ValueType::kF32 ? 0x1p-23 : 0x1p-52;
  const double relative =
      static_cast<double>(expanded(table.graph).vertices()) * unit + 1000 * 0x1p-52;
  // Negative weights were shifted by the potentials, and rounded at that size.
  return {relative, 2 * relative * depth};
}

}  // namespace apsp
