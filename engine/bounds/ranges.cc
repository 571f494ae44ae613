#include "engine/bounds/ranges.h"

#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "kernels/cpu/parallel.h"

namespace apsp {

template <class T>
EccentricityRanges<T>::EccentricityRanges(const Problem& problem)
    : problem_(problem),
      network_(problem.metric.network()),
      forward_(problem.metric.arcs<T>()),
      backward_(problem.metric.arcs<T>(Way::kBackward)) {
  const std::size_t n = problem.nodes();
  constexpr double kBytesPerNode = 192;
  require_memory(problem.control, kBytesPerNode * static_cast<double>(n),
                 "bounding eccentricities");
  components_ = strong_components(forward_->heads.first, forward_->heads.all, problem.control);
  members_ = members_of(components_.of, components_.count);
  if constexpr (std::is_floating_point_v<T>) {
    rounding_ = 4 * static_cast<double>(n) * std::numeric_limits<T>::epsilon();
  }
  whole_.resize(n);
  if (!network_.is_symmetric() && components_.count > 1) inner_.resize(n);
  searched_.resize(n);
  searches_.emplace_back(*forward_, problem.control);
  searches_.emplace_back(*backward_, problem.control);
  bound_small_components();
}

template <class T>
auto EccentricityRanges<T>::up(W length) const -> W {
  return length == kNoPath<W> ? length : length + length * rounding_;
}

template <class T>
auto EccentricityRanges<T>::down(W length) const -> W {
  return length - length * rounding_;
}

/// A path takes at most one arc from each node of a component, and then leaves it for a lower one.
template <class T>
void EccentricityRanges<T>::bound_small_components() {
  for_each_index(components_.count, problem_.control, [&](std::size_t part) {
    const std::span<const Vertex> members = members_[part];
    if (2 * members.size() > whole_.size()) return;
    W within = 0;
    W beyond = 0;
    for (const Vertex node : members) {
      const Arcs<T> out = arcs()(node);
      W heaviest = 0;
      for (std::size_t a = 0; a < out.size(); ++a) {
        const W weight = out.weights[a];
        if (components_.of[out.heads[a]] == part) {
          heaviest = std::max(heaviest, weight);
        } else {
          beyond = std::max(beyond, join(weight, whole_[out.heads[a]].high));
        }
      }
      within = join(within, heaviest);
    }
    const W bound = up(join(within, beyond));
    for (const Vertex node : members) whole_[node].high = std::min(whole_[node].high, bound);
  });
}

template <class T>
void EccentricityRanges<T>::tighten(Vertex pivot, Dijkstra<T>& from, Dijkstra<T>& to) {
  const std::span<const T> out = from.distances();
  const std::span<const T> in = to.distances();
  const std::span<const Vertex> members = members_[components_.of[pivot]];
  const auto distance = [&](Vertex node) { return out[node]; };
  farthest_inner_ = std::ranges::max(members, {}, distance);
  farthest_ = farthest_inner_;
  if (!inner_.empty()) {
    for (const Vertex node : from.settled()) {
      if (out[node] > out[farthest_]) farthest_ = node;
    }
    for (const Vertex node : to.settled()) {
      whole_[node].low = std::max(whole_[node].low, down(in[node]));
    }
  }

  // The nodes of a component all reach the same nodes, so the triangle inequality holds both ways.
  const auto take = [&](std::vector<Range>& ranges, W eccentricity) {
    for (const Vertex node : members) {
      Range& range = ranges[node];
      range.low = std::max({range.low, down(in[node]), down(eccentricity) - up(out[node])});
      range.high = std::min(range.high, up(join<W>(in[node], eccentricity)));
    }
  };
  take(whole_, out[farthest_]);
  if (!inner_.empty()) take(inner_, out[farthest_inner_]);
  searched_[pivot] = true;
}

template <class T>
std::size_t EccentricityRanges<T>::search(std::span<const Vertex> pivots) {
  const int threads = thread_count(problem_.control);
  const auto run = [&](std::span<const Vertex> sources) {
    cpu::parallel_for(sources.size(), threads,
                      [&](std::size_t i, int) { searches_[i].run(sources.subspan(i, 1)); });
  };
  if (network_.is_symmetric()) {
    run(pivots);
    for (std::size_t i = pivots.size(); i-- > 0;) tighten(pivots[i], searches_[i], searches_[i]);
    return live_searches_ = pivots.size();
  }
  for (std::size_t i = pivots.size(); i-- > 0;) {
    run(std::array{pivots[i], pivots[i]});
    tighten(pivots[i], searches_[0], searches_[1]);
  }
  if (!inner_.empty()) bound_small_components();
  return 2 * pivots.size();
}

template <class T>
auto EccentricityRanges<T>::highs_among(std::span<const Vertex> nodes) -> std::vector<W> {
  std::vector<W> highs;
  highs.reserve(nodes.size());
  for (const Vertex node : nodes) highs.push_back(whole_[node].high);
  for (Dijkstra<T>& search : std::span(searches_).first(live_searches_)) {
    const std::span<const T> distances = search.distances();
    W reach = 0;
    for (const Vertex node : nodes) {
      if (distances[node] != kNoPath<T>) reach = std::max<W>(reach, distances[node]);
    }
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      if (const T own = distances[nodes[i]]; own != kNoPath<T>) {
        highs[i] = std::min(highs[i], up(join<W>(own, reach)));
      }
    }
  }
  return highs;
}

template <class T>
bool EccentricityRanges<T>::leans_on_neighbour(Vertex node) const {
  const Arcs<T> out = arcs()(node);
  for (std::size_t a = 0; a < out.size(); ++a) {
    const Vertex next = out.heads[a];
    if (out.weights[a] > 0 && components_.of[next] == components_.of[node] &&
        whole_[node].low - whole_[next].low == out.weights[a]) {
      return true;
    }
  }
  return false;
}

template <class T>
void EccentricityRanges<T>::pass_on(std::span<const Vertex> nodes) {
  for (const Vertex node : nodes) {
    const Arcs<T> out = arcs()(node);
    W& high = whole_[node].high;
    for (std::size_t a = 0; a < out.size(); ++a) {
      if (out.weights[a] == kNoPath<T> || components_.of[out.heads[a]] != components_.of[node])
        continue;
      high = std::min(high, up(join<W>(out.weights[a], whole_[out.heads[a]].high)));
    }
  }
}

#define APSP_INSTANTIATE(T) template class EccentricityRanges<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
