#include "analytics/replay/sums.h"

#include <algorithm>

namespace apsp::replay {
namespace {

struct Addend {
  std::uint32_t sum;
  double value;
};
using Addends = std::vector<Addend>;

/// list(search, worker, addends) gives what one source adds.
template <class List>
std::vector<double> add_in_order(Searches& searches, std::span<const Vertex> sources,
                                 std::size_t size, const Control& control, List list) {
  std::vector<double> sums(size);
  std::vector<cpu::Private<Addends>> lists(std::min(searches.block(), sources.size()));
  for (std::size_t done = 0; done < sources.size(); done += lists.size()) {
    report(control, "searching", fraction(done, sources.size()));
    const auto block = sources.subspan(done, std::min(lists.size(), sources.size() - done));
    searches.run(block, control, [&](std::size_t i, const Search& search, int worker) {
      list(search, worker, lists[i].value);
    });
    for (auto& [addends] : lists) {
      for (const Addend& addend : addends) sums[addend.sum] += addend.value;
      addends.clear();
    }
  }
  return sums;
}

}  // namespace

std::vector<double> loads(const Adjacency& graph, Rule rule, Load load,
                          std::span<const Vertex> sources, std::span<const std::uint8_t> is_target,
                          std::span<const std::uint32_t> edge_of, std::size_t size,
                          const Control& control) {
  Searches searches(graph, rule, Detail::kAllPaths, kFar, sources.size(), control);
  std::vector dependencies(searches.workers(), std::vector<double>(graph.vertices()));
  const bool of_arcs = load == Load::kArcs || load == Load::kArcsOfSubset;
  const double own = load == Load::kVerticesWithEnds ? 1 : 0;
  const auto list = [&](const Search& search, int worker, Addends& addends) {
    const std::span<const Vertex> order = search.order();
    double* const dependency = dependencies[worker].data();
    for (const Vertex v : order) dependency[v] = 0;
    if (!of_arcs) addends.resize(order.size());
    for (std::size_t place = order.size(); place-- > 0;) {
      const Vertex head = order[place];
      const std::span<const Arc> arcs = search.arcs_into(place);
      const double per_path = (dependency[head] + is_target[head]) / search.paths(head);
      for (const Arc a : arcs) {
        const Vertex tail = graph.tails[a];
        const double share = load != Load::kArcsOfSubset ? search.paths(tail) * per_path
                             : is_target[head] != 0
                                 ? search.paths(tail) / search.paths(head) * (1 + dependency[head])
                                 : dependency[head] / static_cast<double>(arcs.size());
        dependency[tail] += share;
        if (of_arcs) addends.push_back({edge_of[a], share});
      }
      if (!of_arcs) addends[place] = {head, dependency[head] + own};
    }
    if (!of_arcs) addends.front().value = own * static_cast<double>(order.size() - 1);
  };
  return add_in_order(searches, sources, size, control, list);
}

std::vector<double> inverse_sums(const Adjacency& graph, Rule rule, SumBy by,
                                 std::span<const Vertex> sources,
                                 std::span<const std::uint8_t> is_target, const Control& control) {
  Searches searches(graph, rule, Detail::kLength, kFar, sources.size(), control);
  const auto list = [&](const Search& search, int, Addends& addends) {
    const Vertex own = by == SumBy::kSource ? search.order().front() : 0;
    for (const Vertex v : search.order()) {
      if (is_target[v] == 0 || search.length(v) == 0) continue;
      addends.push_back({by == SumBy::kTarget ? v : own, 1 / search.length(v)});
    }
  };
  return add_in_order(searches, sources, by == SumBy::kAll ? 1 : graph.vertices(), control, list);
}

RowSums row_sums(const Adjacency& graph, Rule rule, std::span<const Vertex> sources,
                 bool compensated, const Control& control) {
  Searches searches(graph, rule, Detail::kLength, kFar, sources.size(), control);
  const std::size_t count = sources.size();
  RowSums rows{std::vector<std::size_t>(count), std::vector<double>(count),
               std::vector<double>(count)};
  searches.run(sources, control, [&](std::size_t i, const Search& search, int) {
    double sum = 0;
    double lost = 0;
    for (const Vertex v : search.order()) {
      const double length = search.length(v);
      const double next = sum + length;
      lost += (std::max(sum, length) - next) + std::min(sum, length);
      sum = next;
    }
    rows.reached[i] = search.order().size() - 1;
    rows.sums[i] = compensated ? sum + lost : sum;
    rows.farthest[i] = search.length(search.order().back());
  });
  return rows;
}

}  // namespace apsp::replay
