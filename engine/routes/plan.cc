#include "engine/routes/plan.h"

#include <fmt/core.h>

#include "engine/routes/tuning.h"
#include "engine/search/reach.h"

namespace apsp {
namespace {

/// How much sooner a GPU counts the paths from up to `rows` rows than the CPU. It may be negative.
double gpu_counting_gain(const Problem& problem, std::size_t rows, int threads) {
  const double nodes = real(problem.nodes());
  const double arcs = real(problem.arcs());
  if (rows == 0) return 0;
  const double sources = real(std::min(rows, problem.rows()));
  return sources * (nodes * kCountingNode + arcs * kCountingArc) / threads -
         (sources * (nodes + arcs) * kGpuCountingStep + arcs * kGpuSentArc);
}

}  // namespace

double row_counting_seconds(const Problem& problem) {
  const SearchWork reach = usual_reach(problem);
  return real(reach.nodes) * kCountingNode + real(reach.arcs) * kCountingArc;
}

void weigh_counting(Planner& planner) {
  const double gain = planner.per_rank(gpu_counting_gain(
      planner.problem(), planner.asked().question.counted_rows, planner.threads()));
  if (gain <= 0) return;
  planner.log([&] { return fmt::format("cuda: would count paths in about {:.3g} s less", gain); });
  planner.delay(gain);
}

}  // namespace apsp
