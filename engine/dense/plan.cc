#include "engine/dense/plan.h"

#include "engine/dense/runners.h"

namespace apsp {

double dense_seconds(const Problem& problem, const Rates& rates) {
  const std::size_t n = problem.nodes();
  return closure_seconds(n, rates) + real(n * n) * rates.entry;
}

void weigh_dense(Planner& planner, const Target& target) {
  const Problem& problem = planner.problem();
  gpu::Needs whole;
  std::unique_ptr<Runner> (*make_whole)(const Problem&) = nullptr;
  const auto choose_runner = [&]<class T>(T) {
    if (target.device == Device::kCpu) {
      const bool inside = planner.asked().question.wants_matrix() &&
                          can_close_in_output(problem, problem.description.type);
      whole.host_bytes = cpu_dense_bytes(problem, inside);
      make_whole = cpu_dense_runner<T>;
    } else if constexpr (gpu::kBuilt) {
      whole = gpu::dense_needs<T>(problem);
      make_whole = gpu::dense_runner<T>;
    }
  };
  std::visit(choose_runner, problem.length);

  const auto make = [&problem, make_whole](const MaybeTiling& tiling) {
    return tiling ? tiled_dense_runner(problem, *tiling) : make_whole(problem);
  };
  const double seconds =
      target.rates.start + planner.per_rank(dense_seconds(problem, target.rates));
  planner.consider_closing(
      {target.device, Method::kDense, seconds, {}, make}, problem.nodes(),
      [&](const MaybeTiling& tiling) { return tiling ? gpu::Needs() : whole; });
}

}  // namespace apsp
