#include "engine/sparse/plan.h"

#include <fmt/core.h>

#include <cmath>

#include "engine/dense/plan.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/search/plan.h"
#include "engine/search/sample.h"
#include "engine/sparse/customised_hierarchy.h"
#include "engine/sparse/halving.h"
#include "engine/sparse/restriction.h"
#include "engine/sparse/runners.h"
#include "engine/sparse/tuning.h"
#include "engine/table/rows.h"
#include "engine/tiles/checkpoint.h"

namespace apsp {
namespace {

constexpr double kShortcutsKept = 0.4;  // by pruning

/// A narrow panel costs as much as one of kLeastLanes.
double swept_rows(const Problem& problem) {
  constexpr std::size_t kLeastLanes = 128;
  return real(round_up(problem.rows(), kLeastLanes));
}

/// What contracting and sweeping take at best.
double least_contraction_seconds(const Problem& problem, int threads) {
  return (real(problem.nodes()) * kContractionNode + real(problem.arcs()) * kContractionArc) /
         std::sqrt(std::min(threads, kContractionThreads));
}

double least_sweep_seconds(const Problem& problem, const Rates& rates) {
  const double shortcuts = std::max(real(problem.nodes()), kShortcutsKept * real(problem.arcs()));
  return swept_rows(problem) * fraction(problem.columns(), problem.nodes()) *
         (real(problem.nodes()) * rates.pair + shortcuts * rates.shortcut);
}

/// The greatest degree whose contraction saves more than it costs, while `left` nodes are left.
std::size_t degree_worth_contracting(const Problem& problem, const Rates& rates, int threads,
                                     std::size_t left) {
  constexpr std::size_t kLeastCore = 8;
  constexpr double kAlwaysWorthIt = 4;
  constexpr double kMostDegree = 200;
  constexpr double kUsualEntries = 100;
  constexpr double kStepsPerPairOfNeighbours = 4;
  if (left <= kLeastCore) return 0;
  const double saved = 3 * real(left * left) * rates.relaxation + rates.pivot +
                       swept_rows(problem) * std::min(kUsualEntries, real(left)) * rates.relaxation;
  // Solves joining * degree^2 + sweeping * degree = saved.
  const double joining =
      kStepsPerPairOfNeighbours * kContractionStep / std::min(threads, kContractionThreads);
  const double sweeping = swept_rows(problem) * kShortcutsKept * rates.shortcut;
  const double degree =
      (std::sqrt(sweeping * sweeping + 4 * joining * saved) - sweeping) / (2 * joining);
  return static_cast<std::size_t>(std::clamp(degree, kAlwaysWorthIt, kMostDegree));
}

/// See ContractionLimits. A node costs a front half its square, and a closure three times its own.
double front_fraction(const Problem& problem, const Rates& rates, int threads) {
  const double relaxation =
      kContractionStep * real(problem.length_bytes()) / kFrontBytesPerStep / threads;
  return std::sqrt(6 * rates.relaxation / relaxation);
}

/// Of all panels.
struct SweepSeconds {
  double sweeping;
  double crossing;  ///< A core that is closed.
};

template <class T>
SweepSeconds sweep_seconds(const Planner& planner, const Hierarchy<T>& hierarchy,
                           const Target& target) {
  const Problem& problem = planner.problem();
  const Rates& rates = target.rates;
  const LineOrder lines(problem, hierarchy.node_at);
  const std::vector<Vertex> order =
      hierarchy.by_position(problem, lines, first_rows(problem.rows()));
  const std::size_t panels = ceil_div(order.size(), rates.panel_lanes);
  const std::size_t samples =
      std::min({panels, std::size_t{4}, ceil_div(kSampledLanes, rates.panel_lanes)});
  double entries = 0;
  double up_shortcuts = 0;
  Ascent<T> ascent;
  for (std::size_t sample = 0; sample < samples; ++sample) {
    const std::size_t first = panels * (2 * sample + 1) / (2 * samples) * rates.panel_lanes;
    std::vector<Vertex> positions;
    for (std::size_t i = first; i < std::min(order.size(), first + rates.panel_lanes); ++i) {
      positions.push_back(lines.position(problem.source(order[i])));
    }
    ascent.climb(hierarchy, positions);
    entries += real(ascent.entries().size()) / real(samples);
    up_shortcuts += real(ascent.shortcuts().all.size()) / real(samples);
  }
  constexpr double kUpShortcutCost = 3;  // it loads and stores, and is renumbered for each panel
  constexpr double kCrossingCost = 1.5;  // its operands are not packed
  const std::size_t trunk = hierarchy.trunk_end();
  const double in_trunk = real(hierarchy.down.first[trunk]);
  const double descent = real(hierarchy.cells.back()) * rates.pair +
                         (real(hierarchy.down.all.size()) - in_trunk) * rates.cell_shortcut +
                         (in_trunk + kTrunkLineShortcuts * real(trunk)) * rates.shortcut *
                             cache_misses(target.device, trunk);
  const bool is_halved =
      planner.asked().question.output == Question::Output::kTotals && can_halve(problem);
  const double swept = is_halved ? (1 + fraction(trunk, hierarchy.size())) / 2 : 1;
  const double row = swept * descent + kUpShortcutCost * up_shortcuts * rates.shortcut;
  const double crossing = kCrossingCost * entries * real(hierarchy.core.size()) * rates.relaxation;
  return {swept_rows(problem) * row + real(panels) * rates.panel, swept_rows(problem) * crossing};
}

/// Limits that the checkpoint keeps, or those that it has kept.
ContractionLimits as_before(Checkpoint* checkpoint, ContractionLimits limits) {
  if (checkpoint == nullptr) return limits;
  limits.degree = [checkpoint, fresh = std::move(limits.degree)](std::size_t left) {
    return static_cast<std::size_t>(
        checkpoint->recall("degree-" + std::to_string(left), static_cast<double>(fresh(left))));
  };
  limits.steps = checkpoint->recall("elimination-steps", limits.steps);
  limits.bytes = checkpoint->recall("elimination-bytes", limits.bytes);
  limits.front_fraction = checkpoint->recall("front-fraction", limits.front_fraction);
  limits.threads = checkpoint->recall("front-threads", limits.threads);
  limits.hopeless_nodes = checkpoint->recall("hopeless-nodes", limits.hopeless_nodes);
  return limits;
}

/// The dense method's time on a GPU that has started, if that plan is still to be weighed.
double running_gpu_seconds(Planner& planner) {
  if (planner.asked().device != Device::kAuto || !planner.allows(Method::kDense) || !gpu::started())
    return kNever;
  const std::optional<Target> card = planner.find_gpu();
  return card ? planner.per_rank(dense_seconds(planner.problem(), card->rates)) : kNever;
}

/// A finished hierarchy, and all that decided its shape.
template <class T>
struct KeptHierarchy {
  Hierarchy<T> hierarchy;
  double rows;
  double relaxation;
  std::size_t cell_lines;
  double steps;
  double unseparated;

  double bytes() const { return hierarchy.bytes(); }
};

template <class T>
struct KeptCustomisation {
  Hierarchy<T> hierarchy;

  double bytes() const { return hierarchy.bytes(); }
};

/// Finds or builds a hierarchy for each device that asks. The first decides its shape.
template <class T>
class HierarchyMaker {
 public:
  HierarchyMaker(Planner& planner, const Target& target)
      : planner_(planner), problem_(planner.problem()), target_(target), rates_(target.rates) {
    const std::size_t forced = planner.asked().overrides.cell_lines;
    cell_lines_ = forced > 0 ? forced : rates_.cell_lines;
  }

  /// Null if none could pay.
  SharedHierarchy<T> get() {
    const double best = planner_.best_seconds() - rates_.start;
    const double sweeping = planner_.per_rank(least_sweep_seconds(problem_, rates_));
    if (sweeping >= best) return {};
    if (planner_.hierarchy) return std::static_pointer_cast<const Hierarchy<T>>(planner_.hierarchy);

    // Exact distances do not depend on the plan, so they take any hierarchy that is deep enough.
    // Floats take only the one that they would build, whatever was asked before.
    const auto kept = planner_.asked().checkpoint != nullptr
                          ? nullptr
                          : problem_.metric.cache().template find<KeptHierarchy<T>>();
    const bool is_deep =
        kept && kept->cell_lines == cell_lines_ && kept->rows >= swept_rows(problem_);
    if (is_deep && std::is_integral_v<T>) return adopt(kept);

    const double contracting = least_contraction_seconds(problem_, planner_.threads());
    // New weights seldom come once, so the order is worth its cost if customising is.
    if (data_of(problem_.metric.graph()).has_new_weights &&
        planner_.asked().checkpoint == nullptr &&
        sweeping < kSweepsWorthContracting * contracting && contracting + sweeping < best) {
      if (SharedHierarchy<T> hierarchy = customised()) return hierarchy;
    }
    const double filling = is_small_world(planner_) ? kSmallWorldFilling : 1;
    if (kContractionMargin * (filling * contracting + sweeping) >= best) return {};
    // A contraction that fills in is given up after a few times the usual cost, or a tenth of the
    // best plan's.
    const double seconds =
        std::max(std::min(best, running_gpu_seconds(planner_)) / 10, 4 * contracting);
    const double steps =
        seconds / kContractionStep * std::min(planner_.threads(), kContractionThreads);
    const double hopeless = hopeless_nodes(best);
    if (is_deep && kept->rows == swept_rows(problem_) && kept->relaxation == rates_.relaxation &&
        kept->steps < steps && kept->unseparated <= hopeless) {
      return adopt(kept);
    }

    const int threads = thread_count(problem_.control);
    if (!planner_.can_spare(Method::kSparse,
                            contraction_bytes<T>(problem_.nodes(), problem_.arcs(), threads)))
      return {};
    try {
      return build(contract_within(steps, hopeless), threads);
    } catch (const ResourceError& shortage) {
      if (best == kNever) throw;
      planner_.log([&] { return fmt::format("sparse: {}", shortage.what()); });
      return {};
    }
  }

 private:
  /// If so many nodes are left that have no small separators, the core could not be closed in the
  /// `best` time, nor in that of relaxing it. Its paths are short, and fill would only slow that.
  double hopeless_nodes(double best) const {
    const SearchSample small_world{{problem_.nodes(), problem_.arcs()},
                                   std::log2(real(problem_.nodes() + 1))};
    const double relaxing =
        relaxation_seconds(planner_, target_, problem_.nodes(), problem_.arcs(), small_world);
    return std::cbrt(std::min(best, relaxing) / rates_.relaxation) / kLeastCoreFraction;
  }

  /// Null if customising would take longer than contracting afresh usually does.
  SharedHierarchy<T> customised() {
    Cache& cache = problem_.metric.cache();
    const auto variant = static_cast<int>(cell_lines_);
    if (const auto kept = cache.find<KeptCustomisation<T>>(variant)) return adopt(kept);
    const double most_triangles =
        kContractionMargin * least_contraction_seconds(problem_, 1) / kCustomisedTriangle;
    try {
      auto hierarchy = customised_hierarchy<T>(problem_.metric, cell_lines_, most_triangles);
      if (!hierarchy) return {};
      planner_.log([&] {
        return fmt::format("customised the kept order: {} shortcuts", hierarchy->down.all.size());
      });
      return adopt(
          cache.keep(KeptCustomisation<T>{std::move(*hierarchy)}, problem_.control, variant));
    } catch (const ResourceError& shortage) {
      planner_.log([&] { return fmt::format("sparse: {}", shortage.what()); });
      return {};
    }
  }

  template <class Kept>
  SharedHierarchy<T> adopt(const std::shared_ptr<const Kept>& kept) {
    SharedHierarchy<T> hierarchy(kept, &kept->hierarchy);
    if (real(problem_.columns()) <= kRestrictedFraction * real(problem_.nodes()))
      hierarchy = std::make_shared<const Hierarchy<T>>(restricted(*hierarchy, problem_));
    planner_.hierarchy = hierarchy;
    return hierarchy;
  }

  Contraction<T> contract_within(double steps, double hopeless) const {
    const Control& control = problem_.control;
    const auto arcs = problem_.metric.template arcs<T>();
    const double wanted = std::min(64 * real(problem_.nodes() + problem_.arcs()),
                                   kListFraction * planner_.steady().bytes / sizeof(Neighbour<T>));
    const std::size_t entries = affordable(
        control, static_cast<std::size_t>(wanted), sizeof(Neighbour<T>), kListFraction,
        contraction_fixed_bytes<T>(problem_.nodes(), problem_.arcs(), thread_count(control)));
    const auto degree = [&](std::size_t left) {
      const std::size_t forced = planner_.asked().overrides.degree;
      return forced > 0 ? forced
                        : degree_worth_contracting(problem_, rates_, planner_.threads(), left);
    };
    const ContractionLimits limits{degree,
                                   steps,
                                   real(entries * sizeof(Neighbour<T>)),
                                   front_fraction(problem_, rates_, planner_.threads()),
                                   real(planner_.threads()),
                                   hopeless};
    return contract(*arcs, as_before(planner_.asked().checkpoint, limits), control,
                    planner_.partners);
  }

  SharedHierarchy<T> build(const Contraction<T>& contraction, int threads) {
    KeptHierarchy<T> built{{contraction, cell_lines_, threads},
                           swept_rows(problem_),
                           rates_.relaxation,
                           cell_lines_,
                           contraction.steps,
                           real(contraction.unseparated)};
    planner_.log([&] {
      const Hierarchy<T>& laid_out = built.hierarchy;
      return fmt::format(
          "contraction took {:.3g} steps and left a core of {}, a trunk of {} in {} levels, {} "
          "cells and {} shortcuts",
          contraction.steps, laid_out.core.size(), laid_out.trunk_end() - laid_out.core.size(),
          laid_out.levels.size() - 1, laid_out.cells.size() - 1, laid_out.down.all.size());
    });
    return adopt(contraction.complete && planner_.asked().checkpoint == nullptr
                     ? problem_.metric.cache().keep(std::move(built), problem_.control)
                     : std::make_shared<const KeptHierarchy<T>>(std::move(built)));
  }

  Planner& planner_;
  const Problem& problem_;
  const Target& target_;
  const Rates& rates_;
  std::size_t cell_lines_;
};

template <class T>
void weigh_sweeps(Planner& planner, const Target& target) {
  const Problem& problem = planner.problem();
  const Rates& rates = target.rates;
  const SharedHierarchy<T> hierarchy = HierarchyMaker<T>(planner, target).get();
  if (!hierarchy) return;

  const bool on_cpu = target.device == Device::kCpu;
  const TuningOverrides& overrides = planner.asked().overrides;
  const std::size_t lanes = overrides.panel_lanes > 0 ? overrides.panel_lanes : rates.panel_lanes;
  const auto needs = [&](const Crossing& crossing) {
    if constexpr (gpu::kBuilt) {
      if (!on_cpu) return gpu::sparse_needs(problem, *hierarchy, crossing);
    }
    return gpu::Needs{.host_bytes = cpu_sparse_bytes(problem, *hierarchy, crossing)};
  };
  const SweepSeconds all = sweep_seconds(planner, *hierarchy, target);
  const double sweeping = rates.start + planner.per_rank(all.sweeping);
  const auto candidate = [&](double crossing_seconds, bool relaxed) {
    const auto make = [&problem, hierarchy, on_cpu, lanes, relaxed](const MaybeTiling& tiling) {
      if constexpr (gpu::kBuilt) {
        if (!on_cpu) return gpu::sparse_runner(problem, hierarchy, lanes, {tiling, relaxed});
      }
      return cpu_sparse_runner(problem, hierarchy, {tiling, relaxed});
    };
    return Candidate{target.device, Method::kSparse, sweeping + crossing_seconds,
                     needs({.relaxed = relaxed}), make};
  };

  const Digraph<T>& core = hierarchy->core;
  if (!overrides.relaxed_core) {
    // Each rank closes the core itself.
    const bool is_closed = on_cpu && std::is_integral_v<T> && has_closed_core(*hierarchy);
    Candidate closed = candidate(
        (is_closed ? 0 : closure_seconds(core.size(), rates)) + planner.per_rank(all.crossing),
        false);
    closed.core = std::span(hierarchy->node_at).first(core.size());
    planner.consider_closing(std::move(closed), core.size(),
                             [&](const MaybeTiling& tiling) { return needs({tiling}); });
  }

  const auto relaxing = [&](const SearchSample& sample) {
    return relaxation_seconds(planner, target, core.size(), core.weights.size(), sample);
  };
  // With so little contracted, this would be the search method with steps added.
  if (planner.allows(Method::kSearch) &&
      real(core.size()) > kMostRelaxedCore * real(problem.nodes()))
    return;
  const SearchSample best_case{{core.size(), core.weights.size()}};
  if (overrides.tile_side > 0 || sweeping + relaxing(best_case) >= planner.best_seconds()) return;
  const SearchSample sample = sample_searches<T>(
      core, core.size(), [](std::size_t node) { return static_cast<Vertex>(node); }, kNoPath<T>,
      problem.control);
  planner.log([] { return "the next plan relaxes the core, and does not close it"; });
  planner.consider(candidate(relaxing(sample), true));
}

}  // namespace

void weigh_sparse(Planner& planner, const Target& target) {
  std::visit([&]<class T>(T) { weigh_sweeps<T>(planner, target); }, planner.problem().length);
}

}  // namespace apsp
