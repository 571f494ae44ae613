// Candidates are weighed from the cheapest estimate to the dearest, so that nothing is sampled,
// contracted or started that could not beat the best one so far.
#include "engine/solver/make_plan.h"

#include <fmt/core.h>

#include "engine/dense/plan.h"
#include "engine/method/plan_agreement.h"
#include "engine/method/tuning.h"
#include "engine/routes/plan.h"
#include "engine/routes/region_loads.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/tuning.h"
#include "engine/search/detours.h"
#include "engine/search/nearest.h"
#include "engine/search/plan.h"
#include "engine/search/reach.h"
#include "engine/sparse/plan.h"

namespace apsp {
namespace {

void weigh_methods(Planner& planner, const Target& target) {
  if (planner.allows(Method::kDense)) weigh_dense(planner, target);
  if (planner.allows(Method::kSearch)) {
    weigh_search(planner, target);
    if (target.device == Device::kCpu) weigh_detours(planner);
  }
  // A small world seldom has a small core, and a GPU's search may spare the long try for one.
  if (target.device == Device::kCpu && planner.asked().device == Device::kAuto &&
      planner.allows(Method::kSparse) && planner.best_seconds() > kLongJobSeconds &&
      is_small_world(planner)) {
    if (const std::optional<Target> card = planner.find_gpu()) weigh_search(planner, *card);
  }
  if (planner.allows(Method::kSparse)) weigh_sparse(planner, target);
}

/// Where rows reach little, only the CPU's search spares a reader of lists, or the counting of
/// paths, a look at every node for each row.
void narrow_to_reach(const Problem& problem, PlanRequest& asked) {
  const bool lists = asked.question.output == Question::Output::kLists;
  if ((!lists && asked.question.counted_rows == 0) || asked.device == Device::kCuda ||
      (asked.method != Method::kAuto && asked.method != Method::kSearch) ||
      !fits_in_memory(problem.control, Digraph<double>::bytes(problem.nodes(), problem.arcs()))) {
    return;
  }
  const auto lists_are_short = [&] {
    const SearchWork reach = usual_reach(problem);
    return is_scant(reach.nodes, problem.columns()) && reach.arcs < problem.columns();
  };
  if (lists ? !lists_are_short() : !suits_regions(problem)) return;
  if (problem.control.log) problem.control.log("rows reach few nodes, so the CPU searches");
  asked.device = Device::kCpu;
  asked.method = Method::kSearch;
  if (lists) asked.overrides.searches = Searches::kSingly;
}

Choice choose(Planner& planner) {
  const Problem& problem = planner.problem();
  const PlanRequest& asked = planner.asked();
  planner.log([&] {
    return fmt::format("{} nodes, {} arcs, {} x {} result, in {}-bit {}", problem.nodes(),
                       problem.arcs(), problem.rows(), problem.columns(),
                       8 * problem.length_bytes(),
                       problem.description.decimals ? "integers" : "floats");
  });
  if (asked.device != Device::kCuda && planner.allows(Method::kSearch)) weigh_nearest(planner);
  if (asked.device != Device::kCuda) weigh_methods(planner, planner.cpu());
  if (asked.device != Device::kCpu) {
    weigh_counting(planner);
    if (planner.best_seconds() < (gpu::started() ? gpu::kSetupSeconds : kLeastGpuStart)) {
      planner.log([] { return "cuda: starting it would take longer"; });
    } else if (const std::optional<Target> card = planner.find_gpu()) {
      weigh_methods(planner, *card);
    }
  }
  return {planner.winner().device, planner.winner().method};
}

}  // namespace

Plan make_plan(const Problem& problem, const PlanRequest& asked) {
  require_memory(problem.control, result_bytes(problem, asked.question),
                 fmt::format("a {} x {} matrix", problem.rows(), problem.columns()));

  PlanRequest held = asked;
  narrow_to_reach(problem, held);
  // A resumed run chooses as the earlier one did, and every rank as the first does.
  if (const auto earlier = recalled_choice(asked.checkpoint))
    std::tie(held.device, held.method) = *earlier;
  Partners partners(*asked.team);
  std::optional<Planner> planner(std::in_place, problem, held);
  planner->partners = &partners;
  const Choice own = choose(*planner);
  partners.part();
  if (const Choice agreed = first_ranks_choice(problem, *asked.team, own); agreed != own) {
    std::tie(held.device, held.method) = agreed;
    choose(planner.emplace(problem, held));
  }
  return planner->make();
}

}  // namespace apsp
