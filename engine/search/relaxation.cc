#include "engine/search/relaxation.h"

#include <algorithm>
#include <bit>
#include <ranges>
#include <utility>

#include "engine/graph/balls.h"
#include "engine/runtime/monitor.h"
#include "engine/search/tuning.h"

namespace apsp {
namespace {

/// Dijkstra's distances, list and heap.
constexpr double kSearchBytesPerNode = 80;

/// By how much a way round must beat an arc to beat it however floats round. It has under 2n arcs,
/// and each adds half a unit in the last place of a sum of under 3n weights.
template <class T>
double rounding_margin(const Digraph<T>& graph) {
  if (std::is_integral_v<T> || graph.weights.empty()) return 0;
  const auto n = static_cast<double>(graph.size());
  return 4 * n * n * std::numeric_limits<T>::epsilon() * std::ranges::max(graph.weights);
}

/// Drops the arcs that are longer than the way through the greatest hub. In a social graph with
/// random weights those are most.
template <class T>
Digraph<T> without_detours(const Digraph<T>& graph, bool symmetric, const Control& control) {
  if (graph.size() == 0) return {};
  const Vertex hub = std::ranges::max(std::views::iota(Vertex{0}, Vertex(graph.size())), {},
                                      [&](Vertex node) { return graph(node).size(); });
  const auto from_hub_along = [&](const Digraph<T>& arcs) {
    Dijkstra<T> search(arcs, control);
    search.run({&hub, 1});
    return std::vector<T>(search.distances().begin(), search.distances().end());
  };
  const std::vector<T> from_hub = from_hub_along(graph);
  const std::vector<T> to_hub = symmetric ? from_hub : from_hub_along(graph.reversed(control));
  const auto margin =
      static_cast<T>(std::min(rounding_margin(graph), static_cast<double>(kNoPath<T>)));

  Digraph<T> kept;
  kept.heads.all.reserve(graph.weights.size());
  kept.weights.reserve(graph.weights.size());
  for_each_index(graph.size(), control, [&](std::size_t tail) {
    const Arcs<T> arcs = graph(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const T round = join(to_hub[tail], from_hub[arcs.heads[a]]);
      if (arcs.weights[a] <= join(round, margin)) kept.add(arcs.heads[a], arcs.weights[a]);
    }
    kept.end_node();
  });
  return kept;
}

}  // namespace

template <class T>
RelaxationGraph<T>::RelaxationGraph(const Digraph<T>& arcs, bool symmetric, const Control& control)
    : out_(without_detours(arcs, symmetric, control)),
      order_(in_balls(out_.heads, std::vector(size(), true), kBallNodes, NextBall::kInOrder,
                      control)) {
  if (!symmetric) in_ = out_.reversed(control);
}

template <class T>
double RelaxationGraph<T>::bytes(std::size_t nodes, std::size_t arcs) {
  return 2 * Digraph<T>::bytes(nodes, arcs) + kSearchBytesPerNode * static_cast<double>(nodes);
}

template <class T>
RelaxationProblem<T>::RelaxationProblem(const Problem& asked)
    : problem(asked), order(asked), limit(search_limit<T>(asked)) {
  graph = asked.metric.cache().get(asked.control, [&] {
    return RelaxationGraph<T>(*asked.metric.arcs<T>(), asked.network.is_symmetric(), asked.control);
  });
}

template <class T>
double RelaxationProblem<T>::bytes(const Problem& problem) {
  return RelaxationGraph<T>::bytes(problem.nodes(), problem.arcs());
}

template <class T>
double Relaxation<T>::bytes(std::size_t nodes) {
  return (kSearchBytesPerNode + 3 + sizeof(Shortcut<T>)) * static_cast<double>(nodes);
}

template <class T>
void Relaxation<T>::alert_heads(Vertex node) {
  std::uint8_t* const due = due_.data();
  for (const Vertex head : graph_->out().heads[node]) due[head] = 1;
}

/// Pulls from the tails that have offers, and returns whether that changed the line.
template <class T>
bool Relaxation<T>::lower(Vertex node, T* lines) {
  const Arcs<T> arcs = graph_->in()(node);
  news_.clear();
  // A branch for each arc would be guessed wrong half the time, so a mask comes first.
  for (std::size_t first = 0; first < arcs.size(); first += 64) {
    std::uint64_t mask = 0;
    for (std::size_t a = std::min(arcs.size(), first + 64); a-- > first;) {
      mask = 2 * mask + offers_[arcs.heads[a]];
    }
    for (; mask != 0; mask &= mask - 1) {
      const std::size_t a = first + std::countr_zero(mask);
      Shortcut<T>& arc = news_.emplace_back();
      arc.other = arcs.heads[a];
      arc.weight = arcs.weights[a];
    }
  }
  return !news_.empty() && cpu::pull<T>(lines + node * cpu::kLineLanes<T>, news_, lines);
}

// Most paths lead away from the seeds, and one pass in that order follows them to their ends. The
// next goes the opposite way (Yen 1970). So a change is offered to the nodes after it in its own
// pass, and to all others in the next.
template <class T>
void Relaxation<T>::run(T* lines, std::span<const Vertex> seeded, T limit) {
  search_.run(seeded, limit);
  const std::span<const Vertex> order = search_.settled();
  due_.assign(graph_->size(), 0);
  changed_.assign(graph_->size(), 0);
  offers_.assign(graph_->size(), 0);
  // The seeds alone are offered to all nodes in the first pass.
  for (const Vertex node : seeded) {
    changed_[node] = offers_[node] = 1;
    alert_heads(node);
  }
  for (bool outward = true, any = true; any; outward = !outward) {
    any = false;
    const auto at = [&](std::size_t i) { return order[outward ? i : order.size() - 1 - i]; };
    for_each_index(order.size(), *control_, [&](std::size_t i) {
      if (i + kNodesAhead < order.size() && due_[at(i + kNodesAhead)] != 0) {
        const Arcs<T> soon = graph_->in()(at(i + kNodesAhead));
        __builtin_prefetch(soon.heads.data());
        __builtin_prefetch(soon.weights.data());
      }
      const Vertex node = at(i);
      const bool changed = std::exchange(due_[node], 0) != 0 && lower(node, lines);
      if (changed) alert_heads(node);
      offers_[node] = std::exchange(changed_[node], changed) | changed;
      any |= changed;
    });
    std::ranges::fill(offers_, 0);
  }
}

#define APSP_INSTANTIATE(T)             \
  template class RelaxationGraph<T>;    \
  template struct RelaxationProblem<T>; \
  template class Relaxation<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
