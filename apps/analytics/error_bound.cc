// A sample is a random shortest path of a random pair, or all the paths of a random row. Either way
// it gives each vertex or edge a share in [0, 1], whose mean p is the load over the table's
// entries.
//
// After k samples, with or without repeats, an estimate q misses p by e or more in a given
// direction with probability at most exp(-k D(q || p)) (Hoeffding 1963), and that divergence is at
// least e^2 / 2v, where v is the greatest x (1 - x) between q and p. So k samples are enough once
// k >= 2 v log(tests / failure) / e^2, with v taken at the greatest estimate plus e. There is a
// test for each direction, each vertex or edge, and each of the counts at which sampling may stop.
#include "analytics/error_bound.h"

#include <algorithm>
#include <cmath>

#include "analytics/figures.h"
#include "analytics/survey.h"
#include "engine/api/routes.h"
#include "engine/api/runtime.h"

namespace apsp {
namespace {

constexpr double kFailure = 0.1;

/// Each count at which sampling may stop is this much greater than the last.
constexpr double kGrowth = 1.1;

/// A row tells far more than a pair, so pairs are drawn only if they are this much cheaper.
constexpr double kPairsPerRow = 4;

/// Drawn rows lie apart and fold no trees, so this fraction of them costs as much as all.
constexpr double kMostDrawnRows = 0.5;

using Estimates = std::optional<std::vector<Centrality>>;

class Estimator {
 public:
  /// The measures are betweenness. It refers to its arguments.
  Estimator(const Problem& problem, const std::vector<Measure>& measures,
            const CentralityOptions& how)
      : problem_(problem), measures_(measures), how_(how), arcs_(needs_arcs(measures, how)) {
    const Graph& graph = problem.description.graph;
    const auto n = static_cast<double>(graph.vertices());
    // With few entries the error would allow any estimate, so it then also holds for p itself.
    error_ = *how.error / std::max(1.0, entries() / std::max(1.0, (n - 1) * (n - 2)));
    const double stops = 2 + std::log(0.25 / variance(0)) / std::log(kGrowth);
    const double items = n + (arcs_ ? static_cast<double>(graph.edges()) : 0);
    per_variance_ = 2 * std::log(2 * stops * (items + 1) / kFailure) / (error_ * error_);
  }

  std::vector<Centrality> estimate(const PlanRequest& asked,
                                   const std::function<RowSource&()>& rows) const {
    Estimates found;
    const bool may_search = asked.device != Device::kCuda &&
                            (asked.method == Method::kAuto || asked.method == Method::kSearch);
    // With turns a path may pass a vertex twice, so a share may exceed 1, and all rows are counted.
    if (!has_turns(problem_.description.graph) && (!may_search || !try_pairs(*asked.team, found)))
      found = from_drawn_rows(rows);
    const double error = found ? *how_.error : 0;
    if (!found) {
      found = centralities_of(count_loads(rows(), {first_rows(problem_.rows()), arcs_}));
    }
    for (Centrality& each : *found) each.error = error;
    return std::move(*found);
  }

 private:
  double entries() const { return static_cast<double>(problem_.rows() * problem_.columns()); }

  double variance(double greatest) const {
    const double x = std::min(0.5, greatest + error_);
    return x * (1 - x);
  }

  std::vector<Centrality> centralities_of(const Loads& loads) const {
    std::vector<Centrality> found;
    for (const Measure measure : measures_) {
      found.push_back(
          from_loads(measure, problem_.description, loads, how_.endpoints, problem_.control));
    }
    return found;
  }

  /// draw(k) gives the loads of the first k samples out of `population`, or nothing. So does this,
  /// if `most` samples are too few.
  Estimates draw_enough(const std::function<std::optional<Loads>(std::size_t)>& draw,
                        std::size_t population, double most) const {
    const double ways = problem_.description.graph.directed() ? 1 : 2;
    for (double stop = per_variance_ * variance(0); std::ceil(stop) < most;) {
      const auto count = static_cast<std::size_t>(std::ceil(stop));
      const std::optional<Loads> loads = draw(count);
      if (!loads) break;
      std::vector<Centrality> found = centralities_of(*loads);
      double greatest = 0;
      for (Centrality& each : found) {
        scale_up(each, count, population);
        for (const auto& value : each.values) {
          greatest = std::max(greatest, number_as<double>(value.value()));
        }
      }
      const double needed = per_variance_ * variance(greatest * ways / entries());
      if (stop >= needed) return found;
      while (stop < needed) stop *= kGrowth;
    }
    return std::nullopt;
  }

  /// Whether pairs are the better samples. If so, `found` is what they give.
  bool try_pairs(Team& team, Estimates& found) const {
    if (!PairSampler::applies(problem_)) return false;
    const double row_seconds = row_counting_seconds(problem_);
    PairSampler sampler(problem_, arcs_, how_.seed, team);
    const double pair_seconds = sampler.pair_seconds(row_seconds / kPairsPerRow);
    if (pair_seconds > row_seconds / kPairsPerRow) return false;
    const double all_seconds = kMostDrawnRows * static_cast<double>(problem_.rows()) * row_seconds;
    found = draw_enough([&](std::size_t count) { return sampler.draw(count); },
                        problem_.rows() * problem_.columns(),
                        std::min(entries(), all_seconds / pair_seconds));
    return true;
  }

  Estimates from_drawn_rows(const std::function<RowSource&()>& rows) const {
    std::vector<Vertex> counted;
    Loads total;
    const auto draw = [&](std::size_t count) {
      // A seed's larger draw holds its smaller ones.
      std::vector<Vertex> drawn =
          drawn_rows(problem_.rows(), {.samples = count, .seed = how_.seed});
      LoadRequest more{.arcs = arcs_};
      std::ranges::set_difference(drawn, counted, std::back_inserter(more.rows));
      counted = std::move(drawn);
      const Loads loads = count_loads(rows(), more);
      total.words.resize(loads.words.size());
      std::ranges::transform(total.words, loads.words, total.words.begin(), std::plus());
      return std::optional(total);
    };
    return draw_enough(draw, problem_.rows(),
                       kMostDrawnRows * static_cast<double>(problem_.rows()));
  }

  const Problem& problem_;
  const std::vector<Measure>& measures_;
  const CentralityOptions& how_;
  bool arcs_;
  double error_ = 0;         ///< That p may have.
  double per_variance_ = 0;  ///< The samples needed, over v.
};

}  // namespace

std::vector<Centrality> within_error(const Problem& problem, const PlanRequest& asked,
                                     const std::function<RowSource&()>& rows,
                                     const std::vector<Measure>& measures,
                                     const CentralityOptions& how) {
  std::vector<Measure> drawn;
  Questions others{.options = {.direction = how.direction}};
  std::ranges::partition_copy(measures, std::back_inserter(drawn),
                              std::back_inserter(others.measures), is_betweenness);
  std::vector<Centrality> estimated = Estimator(problem, drawn, how).estimate(asked, rows);
  if (others.measures.empty()) return estimated;
  std::vector<Centrality> exact = survey(rows(), others).centralities;
  std::vector<Centrality> found;
  std::array next = {exact.begin(), estimated.begin()};
  for (const Measure measure : measures) {
    found.push_back(std::move(*next[is_betweenness(measure) ? 1 : 0]++));
  }
  return found;
}

}  // namespace apsp
