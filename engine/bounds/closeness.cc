// Upper bounds on each node's value rank the rows, the best of which are then solved. What those
// reach rules out most others. Counting walks suits social graphs. On roads and meshes, a node is
// nearly as far from all others as its neighbours are, so a sample of the rows bounds the rest.
#include "engine/bounds/closeness.h"

#include <algorithm>
#include <utility>

#include "engine/bounds/tuning.h"
#include "engine/graph/components.h"
#include "engine/metric/dijkstra.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/value_type.h"
#include "engine/table/reduction.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

/// Upper bounds on the measure, for each node.
template <class T>
class Ceilings {
 public:
  Ceilings(Pruning& pruning, Nearness measure)
      : pruning_(pruning),
        problem_(pruning.problem()),
        measure_(measure),
        network_(problem_.metric.network()),
        arcs_(problem_.metric.arcs<T>()),
        others_(static_cast<double>(problem_.nodes() - 1)),
        rounding_(1e-9 + 8 * others_ * static_cast<double>(std::numeric_limits<T>::epsilon())) {
    constexpr double kBytesPerNode = 128;
    require_memory(problem_.control, kBytesPerNode * others_, "bounding centralities");
    parts_ = strong_components(arcs_->heads.first, arcs_->heads.all, problem_.control);
    reached_.resize(parts_.count);
    least_sums_.resize(problem_.nodes());
    count_walks();
  }

  Vertex vertex(Vertex node) const { return network_.vertex(node); }
  double widened(double value) const { return value * (1 + rounding_); }
  double operator[](Vertex node) const { return widened(ceilings_[node]); }

  /// The values of these nodes, from their rows.
  std::vector<double> solve(std::span<const Vertex> nodes) {
    std::vector<Vertex> rows;
    for (const Vertex node : nodes) rows.push_back(vertex(node));
    ReductionRequest request{.sums = true};
    if (measure_ == Nearness::kHarmonic) request.terms.insert(Inverse());
    const Reduction reduction = reduce_rows(pruning_.solve(std::move(rows)), request);
    std::vector<double> values;
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      const RowFigures& figures = reduction.rows[i];
      const auto reached = static_cast<double>(figures.reached);
      solved_.push_back(nodes[i]);
      reached_[parts_.of[nodes[i]]] = reached;
      least_sums_[nodes[i]] = figures.sum * (1 - rounding_);
      values.push_back(measure_ == Nearness::kHarmonic
                           ? reduction.term_sums.at(Inverse())[i] / others_
                       : figures.sum > 0 ? closeness(reached, figures.sum)
                                         : 0);
    }
    return values;
  }

  /// For closeness, outwards from the solved nodes. The ends of an arc within a component reach the
  /// same nodes, and its head is nearer to each by at most its weight.
  void spread_sums() {
    Dijkstra<T> dijkstra(*arcs_, problem_.control);
    dijkstra.run(solved_);
    pruning_.count_searches(1);
    const double scale = problem_.scale();
    for (const Vertex node : dijkstra.settled()) {
      if (least_sums_[node] <= 0) continue;
      const double reached = reached_[parts_.of[node]];
      ceilings_[node] = std::min(ceilings_[node], closeness(reached, least_sums_[node]));
      const Arcs<T> out = (*arcs_)(node);
      for (std::size_t a = 0; a < out.size(); ++a) {
        if (out.weights[a] == kNoPath<T> || parts_.of[out.heads[a]] != parts_.of[node]) continue;
        const double gain = reached * static_cast<double>(out.weights[a]) / scale;
        double& sum = least_sums_[out.heads[a]];
        sum = std::max(sum, least_sums_[node] - widened(gain));
      }
    }
  }

 private:
  double closeness(double reached, double sum) const { return reached / others_ * reached / sum; }

  /// The most nodes that each can reach: those of its component, and all that its exits can.
  std::vector<double> reaches() const {
    const Groups members = members_of(parts_.of, parts_.count);
    std::vector<double> reach(parts_.count);
    std::vector<Vertex> counted_for(parts_.count, kNoVertex);
    double below = 0;
    for (Vertex part = 0; part < parts_.count; ++part) {
      for (const Vertex node : members[part]) {
        for (const Vertex head : arcs_->heads[node]) {
          const Vertex next = parts_.of[head];
          if (next != part && std::exchange(counted_for[next], part) != part)
            reach[part] += reach[next];
        }
      }
      const auto size = static_cast<double>(members[part].size());
      reach[part] = size + std::min(reach[part], below);
      below += size;
    }
    return reach;
  }

  /// No more nodes lie k arcs away than there are walks of k arcs that never turn straight back.
  /// Each level is filled in turn; closeness is greatest where one of them ends.
  void count_walks() {
    const std::size_t n = problem_.nodes();
    const double lightest = number_as<double>(data_of(problem_.description.graph).weights.lightest);
    ceilings_.assign(n, lightest > 0 ? 0 : kNoPath<double>);
    if (lightest == 0) return;

    const std::vector<double> reach = reaches();
    std::vector<double> placed(n);
    std::vector<double> sums(n);
    std::vector<double> earlier(n, 1);
    std::vector<double> walks(n, 1);
    constexpr int kLevels = 4;  // past which counts outgrow a double's digits, or bound nothing
    for (int level = 1; level <= kLevels; ++level) {
      const auto step = [&](std::size_t node) {
        const std::span<const Vertex> heads = arcs_->heads[node];
        double count = 0;
        if (level == 1 || level == kLevels) {
          count = level == 1 ? static_cast<double>(heads.size()) : others_;
        } else {
          for (const Vertex head : heads) count += walks[head];
          const double returns = static_cast<double>(heads.size()) - (level > 2 ? 1 : 0);
          if (network_.is_symmetric()) count -= returns * earlier[node];
        }
        earlier[node] = count;

        const double added = std::min(count, reach[parts_.of[node]] - 1 - placed[node]);
        if (added <= 0) return;
        placed[node] += added;
        sums[node] += added * level * lightest;
        ceilings_[node] = measure_ == Nearness::kHarmonic
                              ? ceilings_[node] + added / (level * lightest) / others_
                              : std::max(ceilings_[node], closeness(placed[node], sums[node]));
      };
      for_each_in_parallel(n, kStepsBetweenStopChecks, problem_.control, step);
      std::swap(earlier, walks);
    }
  }

  Pruning& pruning_;
  const Problem& problem_;
  Nearness measure_;
  Network network_;
  std::shared_ptr<const Digraph<T>> arcs_;
  double others_;
  double rounding_;
  Components parts_;
  std::vector<double> ceilings_;
  std::vector<Vertex> solved_;
  std::vector<double> reached_;     ///< From each component that has a solved node.
  std::vector<double> least_sums_;  ///< Of each node's distances.
};

template <class T>
std::vector<Vertex> prune_rows(Pruning& pruning, Nearness measure, std::size_t top) {
  Ceilings<T> ceilings(pruning, measure);
  std::vector<Vertex> open = first_rows(pruning.problem().nodes());
  std::vector<std::pair<double, Vertex>> best;
  const auto bar = [&] { return best.size() < top ? 0 : best[top - 1].first; };
  const auto drop_beaten = [&] {
    std::erase_if(open, [&](Vertex node) { return ceilings[node] < bar(); });
  };
  const auto solve_greatest = [&](std::size_t count, const auto& key) {
    if (open.empty()) return;
    const auto chosen = open.end() - std::min(count, open.size());
    std::ranges::nth_element(open, chosen, {}, key);
    const std::vector<double> values = ceilings.solve({chosen, open.end()});
    for (std::size_t i = 0; i < values.size(); ++i)
      best.emplace_back(values[i], ceilings.vertex(chosen[i]));
    open.erase(chosen, open.end());
    std::ranges::sort(best, std::greater());
    drop_beaten();
  };
  const auto by_ceiling = [&](Vertex node) { return std::pair(ceilings[node], ~node); };
  const auto scattered = [](Vertex node) { return node * 2654435761U; };

  const std::size_t leading = std::max(std::min(kLeadingRows, open.size() / 16), 2 * top);
  solve_greatest(leading, by_ceiling);
  for (const std::size_t spacing : kSampleSpacings) {
    const std::size_t before = open.size();
    if (before <= 4 * leading) break;
    if (measure == Nearness::kCloseness) {
      solve_greatest(std::max(leading, before / spacing), scattered);
      ceilings.spread_sums();
    }
    solve_greatest(leading, by_ceiling);
    if (10 * open.size() > 9 * before) break;
  }

  // Another plan may round a value otherwise, so near misses stay in.
  std::vector<Vertex> rows;
  for (const Vertex node : open) rows.push_back(ceilings.vertex(node));
  for (const auto& [value, row] : best) {
    if (ceilings.widened(value) >= bar()) rows.push_back(row);
  }
  std::ranges::sort(rows);
  return rows;
}

}  // namespace

std::vector<Vertex> nearest_rows(Pruning& pruning, Nearness measure, std::size_t top) {
  const std::size_t n = pruning.problem().nodes();
  if (top >= n / 4) return first_rows(n);
  return std::visit([&]<class T>(T) { return prune_rows<T>(pruning, measure, top); },
                    pruning.problem().length);
}

}  // namespace apsp
