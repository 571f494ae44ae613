#include "engine/routes/incoming_arcs.h"

#include <tuple>

#include "engine/graph/arc_reader.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

/// Reading a whole matrix by rows costs as much as one walk along its columns for so many vertices.
constexpr std::size_t kVerticesPerWalk = 64;

constexpr std::size_t kHeadsPerTask = 512;

constexpr auto kLighter = [](const auto& a, const auto& b) {
  return std::tie(a.weight, a.tail) < std::tie(b.weight, b.tail);
};
constexpr auto kHeavier = [](const auto& a, const auto& b) {
  return std::tie(b.weight, a.tail) < std::tie(a.weight, b.tail);
};

}  // namespace

template <class W>
std::shared_ptr<const IncomingArcs<W>> IncomingArcs<W>::of(const Graph& graph, std::size_t walks,
                                                           const Control& control) {
  const bool listed = !std::holds_alternative<DenseMatrix>(data_of(graph).form) ||
                      walks * kVerticesPerWalk >= graph.vertices();
  const auto make = [&] { return IncomingArcs(graph, listed, control); };
  return data_of(graph).prepared.get(control, make, int{listed});
}

template <class W>
IncomingArcs<W>::IncomingArcs(const Graph& graph, bool listed, const Control& control)
    : matrix_(std::get_if<DenseMatrix>(&data_of(graph).form)),
      listed_(listed),
      scale_(power_of_ten(data_of(graph).weights.decimals.value_or(0))),
      least_weight_(std::visit([this](auto weight) { return to_length<W>(weight, scale_); },
                               data_of(graph).weights.lightest)),
      closed_(graph.vertices()) {
  const std::size_t n = graph.vertices();
  const std::size_t arcs = matrix_ == nullptr ? data_of(graph).arcs
                           : listed           ? 2 * n * kLightest
                                              : 0;
  require_memory(control, static_cast<double>(n * sizeof(std::size_t) + arcs * sizeof(Arc)),
                 "the arcs that paths follow");
  for (const Vertex zone : graph.traits().no_through) closed_[zone] = true;

  std::vector<Arc> chosen;
  if (matrix_ != nullptr && listed) chosen = lightest_in_matrix(control);
  ArcReader<W> read(graph);
  arcs_ = counting_sort<Arc>(n, [&](auto emit) {
    for (const Arc& arc : chosen) emit(arc.head, arc);
    for (Vertex tail = 0; tail < n && matrix_ == nullptr; ++tail) {
      if (closed_[tail]) continue;
      check_stop(control);
      const Arcs<W> out = read(tail);
      for (std::size_t a = 0; a < out.size(); ++a) {
        emit(out.heads[a], Arc{out.weights[a], tail, out.heads[a]});
      }
    }
  });

  // Waking threads would take longer than all of this does for a road network.
  const std::size_t grain =
      arcs_.all.size() > kLightest * n ? kHeadsPerTask : kStepsBetweenStopChecks;
  for_each_in_parallel(n, grain, control, [&](std::size_t head) {
    const std::span<Arc> own(arcs_.all.data() + arcs_.first[head], arcs_[head].size());
    if (own.size() < kLightest) {
      std::ranges::sort(own, kHeavier);
    } else {
      std::ranges::partial_sort(own, own.begin() + kLightest, kLighter);
    }
  });
}

template <class W>
auto IncomingArcs<W>::lightest_in_matrix(const Control& control) const -> std::vector<Arc> {
  const std::size_t n = closed_.size();
  // Each head's places are a heap with the heaviest on top, filled at first with absent arcs.
  std::vector<Arc> heaps(n * kLightest, {kNoPath<W>, 0, 0});
  const auto choose = [&](std::size_t first, std::size_t last, int) {
    std::vector<W> heaviest(last - first, kNoPath<W>);
    std::vector<W> weights(last - first);
    for (Vertex tail = 0; tail < n; ++tail) {
      if (closed_[tail]) continue;
      check_stop(control);
      with_type(matrix_->type(), [&]<class T>(T) {
        std::transform(matrix_->row<T>(tail) + first, matrix_->row<T>(tail) + last, weights.begin(),
                       [&](T entry) { return to_length<W>(entry, scale_); });
      });
      for (std::size_t j = 0; j < weights.size(); ++j) {
        if (weights[j] >= heaviest[j] || first + j == tail) continue;
        const auto heap = std::span(heaps).subspan((first + j) * kLightest, kLightest);
        std::ranges::pop_heap(heap, kLighter);
        heap.back() = {weights[j], tail, static_cast<Vertex>(first + j)};
        std::ranges::push_heap(heap, kLighter);
        heaviest[j] = heap.front().weight;
      }
    }
  };
  cpu::parallel_ranges(n, kHeadsPerTask, thread_count(control), choose);
  // An unchecked matrix may hold NaN, which is no arc either.
  std::erase_if(heaps, [](const Arc& arc) { return !(arc.weight < kNoPath<W>); });
  return heaps;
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

}  // namespace apsp
