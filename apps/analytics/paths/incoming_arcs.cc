#include "analytics/paths/incoming_arcs.h"

#include <numeric>
#include <tuple>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp::paths {
namespace {

/// Reading a whole matrix by rows costs as much as one walk along its columns for so many vertices.
constexpr std::size_t kVerticesPerWalk = 64;

constexpr std::size_t kHeadsPerTask = 512;

constexpr auto kLighter = [](const auto& a, const auto& b) {
  return std::tie(a.weight, a.tail) < std::tie(b.weight, b.tail);
};

}  // namespace

template <class W>
IncomingArcs<W>::IncomingArcs(const Graph& graph, std::size_t walks, const Control& control)
    : matrix_(std::get_if<DenseMatrix>(&data_of(graph).form)),
      listed_(matrix_ == nullptr || walks * kVerticesPerWalk >= graph.vertices()),
      scale_(power_of_ten(data_of(graph).weights.decimals.value_or(0))),
      least_weight_(std::visit([this](auto weight) { return to_length<W>(weight, scale_); },
                               data_of(graph).weights.lightest)),
      closed_(graph.vertices()) {
  const std::size_t n = graph.vertices();
  const std::size_t arcs = matrix_ != nullptr ? n * kLightest : data_of(graph).arcs;
  require_memory(control, static_cast<double>(n * sizeof(std::size_t) + arcs * sizeof(Arc)),
                 "the arcs that paths follow");
  for (const Vertex zone : graph.traits().no_through) closed_[zone] = true;
  first_.resize(n + 2);
  if (matrix_ == nullptr) {
    list_all(graph, control);
  } else if (listed_) {
    list_lightest(control);
  }
}

template <class W>
void IncomingArcs<W>::list_all(const Graph& graph, const Control& control) {
  ArcReader<W> read(graph);
  const auto for_each_arc = [&](auto visit) {
    for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
      if (closed_[tail]) continue;
      check_stop(control);
      const Arcs<W> arcs = read(tail);
      for (std::size_t a = 0; a < arcs.size(); ++a) {
        if (arcs.heads[a] != tail) visit(Arc{arcs.weights[a], tail, arcs.heads[a]});
      }
    }
  };
  for_each_arc([&](Arc arc) { ++first_[arc.head + 2]; });
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  arcs_.resize(first_.back());
  for_each_arc([&](Arc arc) { arcs_[first_[arc.head + 1]++] = arc; });
  // Waking threads would take longer than all of this does for a road network.
  const int threads = arcs_.size() > kLightest * graph.vertices() ? thread_count(control) : 1;
  cpu::parallel_ranges(graph.vertices(), kHeadsPerTask, threads,
                       [&](std::size_t first, std::size_t last, int) {
                         check_stop(control);
                         for (Vertex head = first; head < last; ++head) order_lightest(head);
                       });
}

template <class W>
void IncomingArcs<W>::list_lightest(const Control& control) {
  const std::size_t n = closed_.size();
  // Each head's places are a heap with the heaviest on top, filled at first with absent arcs.
  arcs_.assign(n * kLightest, {kNoPath<W>, 0, 0});
  cpu::parallel_ranges(
      n, kHeadsPerTask, thread_count(control), [&](std::size_t first, std::size_t last, int) {
        std::vector<W> heaviest(last - first, kNoPath<W>);
        std::vector<W> weights(last - first);
        for (Vertex tail = 0; tail < n; ++tail) {
          if (closed_[tail]) continue;
          check_stop(control);
          with_type(matrix_->type(), [&]<class T>(T) {
            std::transform(matrix_->row<T>(tail) + first, matrix_->row<T>(tail) + last,
                           weights.begin(), [&](T entry) { return to_length<W>(entry, scale_); });
          });
          for (std::size_t j = 0; j < weights.size(); ++j) {
            if (weights[j] >= heaviest[j] || first + j == tail) continue;
            const auto heap = std::span(arcs_).subspan((first + j) * kLightest, kLightest);
            std::ranges::pop_heap(heap, kLighter);
            heap.back() = {weights[j], tail, static_cast<Vertex>(first + j)};
            std::ranges::push_heap(heap, kLighter);
            heaviest[j] = heap.front().weight;
          }
        }
      });
  for (Vertex head = 0; head < n; ++head) {
    first_[head + 1] = first_[head];
    for (const Arc arc : std::span(arcs_).subspan(head * kLightest, kLightest)) {
      if (arc.weight != kNoPath<W>) arcs_[first_[head + 1]++] = arc;
    }
    order_lightest(head);
  }
}

template <class W>
void IncomingArcs<W>::order_lightest(Vertex head) {
  const std::span<Arc> arcs(arcs_.data() + first_[head], arcs_.data() + first_[head + 1]);
  if (has_more(head)) {
    std::ranges::partial_sort(arcs, arcs.begin() + kLightest, kLighter);
  } else {
    std::ranges::sort(arcs, [](const Arc& a, const Arc& b) {
      return std::tie(b.weight, a.tail) < std::tie(a.weight, b.tail);
    });
  }
}

template <class W>
W IncomingArcs<W>::matrix_weight(Vertex tail, Vertex head) const {
  return with_type(matrix_->type(), [&]<class T>(T) {
    return to_length<W>(static_cast<const T*>(matrix_->data())[tail * matrix_->pitch() + head],
                        scale_);
  });
}

template class IncomingArcs<std::int64_t>;
template class IncomingArcs<double>;

}  // namespace apsp::paths
