// Two upper bounds on each node's value rank the rows, the best of which are then solved. What
// those reach rules out most others. Counting walks suits social graphs, and searches suit roads.
#include "engine/bounds/closeness.h"

#include <algorithm>
#include <utility>

#include "engine/bounds/tuning.h"
#include "engine/graph/components.h"
#include "engine/metric/dijkstra.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

/// Upper bounds on the measure, for each node.
template <class T>
class Ceilings {
 public:
  Ceilings(Pruning& pruning, Nearness measure)
      : problem_(pruning.problem()),
        measure_(measure),
        network_(problem_.metric.network()),
        arcs_(problem_.metric.arcs<T>()),
        others_(static_cast<double>(problem_.nodes() - 1)),
        rounding_(1e-9 + 8 * others_ * static_cast<double>(std::numeric_limits<T>::epsilon())) {
    constexpr double kBytesPerNode = 128;
    require_memory(problem_.control, kBytesPerNode * others_, "bounding centralities");
    parts_ = strong_components(arcs_->heads.first, arcs_->heads.all, problem_.control);
    count_walks();
  }

  Vertex vertex(Vertex node) const { return network_.vertex(node); }
  double widened(double value) const { return value * (1 + rounding_); }
  double operator[](Vertex node) const { return widened(ceilings_[node]); }

  /// For closeness. A node w of the pivot's component reaches what the pivot p does, and d(w, x) is
  /// at least d(p, x) - d(p, w); if arcs lead both ways, also the negative of that.
  void search(Vertex pivot) {
    Dijkstra<T> dijkstra(*arcs_, problem_.control);
    dijkstra.run({&pivot, 1});
    std::vector<std::pair<T, Vertex>> reached;
    double after = 0;
    for (const Vertex node : dijkstra.settled()) {
      reached.emplace_back(dijkstra.distances()[node], node);
      after += static_cast<double>(reached.back().first);
    }
    std::ranges::sort(reached);

    const auto count = static_cast<double>(reached.size());
    const double error = rounding_ * count * static_cast<double>(reached.back().first);
    double before = 0;
    double nearer = 0;
    for (const auto& [distance, node] : reached) {
      const auto own = static_cast<double>(distance);
      double sum = after - (count - nearer) * own - error;
      if (network_.is_symmetric()) sum += nearer * own - before;
      if (parts_.of[node] == parts_.of[pivot] && sum > 0) {
        ceilings_[node] = std::min(ceilings_[node], closeness(count - 1, sum / problem_.scale()));
      }
      before += own;
      after -= own;
      ++nearer;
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
      cpu::parallel_ranges(n, kStepsBetweenStopChecks, thread_count(problem_.control),
                           [&](std::size_t first, std::size_t last, int) {
                             check_stop(problem_.control);
                             for (std::size_t node = first; node < last; ++node) step(node);
                           });
      std::swap(earlier, walks);
    }
  }

  const Problem& problem_;
  Nearness measure_;
  Network network_;
  std::shared_ptr<const Digraph<T>> arcs_;
  double others_;
  double rounding_;
  Components parts_;
  std::vector<double> ceilings_;
};

template <class T>
std::vector<Vertex> prune_rows(Pruning& pruning, Nearness measure, std::size_t top,
                               const Judge& judge) {
  Ceilings<T> ceilings(pruning, measure);
  std::vector<Vertex> open = first_rows(pruning.problem().nodes());
  std::vector<std::pair<double, Vertex>> best;
  const auto bar = [&] { return best.size() < top ? 0 : best[top - 1].first; };
  const auto drop_beaten = [&] {
    std::erase_if(open, [&](Vertex node) { return ceilings[node] < bar(); });
  };

  const auto solve_leaders = [&](std::size_t count) {
    const auto leaders = open.end() - std::min(count, open.size());
    std::ranges::nth_element(open, leaders, {},
                             [&](Vertex node) { return std::pair(ceilings[node], ~node); });
    std::vector<Vertex> rows;
    for (auto node = leaders; node != open.end(); ++node) rows.push_back(ceilings.vertex(*node));
    open.erase(leaders, open.end());
    if (rows.empty()) return;
    std::ranges::sort(rows);
    const std::vector<double> values = judge(rows);
    for (std::size_t i = 0; i < rows.size(); ++i) best.emplace_back(values[i], rows[i]);
    std::ranges::sort(best, std::greater());
    drop_beaten();
  };

  const std::size_t leading = std::max(std::min(kLeadingRows, open.size() / 8), 2 * top);
  solve_leaders(leading);
  if (measure == Nearness::kCloseness && 4 * open.size() > pruning.problem().nodes()) {
    // Each search costs twice, as it is sorted. The first few place the leaders; the rest go on for
    // as long as they drop the rows that they are worth.
    const std::size_t budget = pruning.searches_worth(open.size()) / 2;
    std::size_t searches = 0;
    for (std::size_t before = SIZE_MAX;
         searches < budget && open.size() + kLeastSearches * kRowsPerSearch < before;) {
      before = searches == 0 ? SIZE_MAX : open.size();
      for (std::size_t i = 0; i < kLeastSearches / 2 && !open.empty(); ++i, ++searches) {
        report(pruning.problem().control, "bounding", fraction(searches, budget + kLeastSearches));
        ceilings.search(open[(searches + 1) * 2654435761U % open.size()]);
        drop_beaten();
      }
      if (searches <= kLeastSearches) solve_leaders(leading);
      if (open.empty()) break;
    }
    pruning.count_searches(searches);
  }
  if (open.size() > 16 * leading) solve_leaders(2 * leading);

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

std::vector<Vertex> nearest_rows(Pruning& pruning, Nearness measure, std::size_t top,
                                 const Judge& judge) {
  const std::size_t n = pruning.problem().nodes();
  if (top >= n / 4) return first_rows(n);
  return std::visit([&]<class T>(T) { return prune_rows<T>(pruning, measure, top, judge); },
                    pruning.problem().length);
}

}  // namespace apsp
