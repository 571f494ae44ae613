#include "engine/graph/arc_reader.h"

#include <algorithm>

#include "engine/runtime/decimals.h"
#include "engine/runtime/paging.h"
#include "engine/runtime/value_type.h"

namespace apsp {
namespace {

template <class W, class Stored>
W convert(Stored weight, double scale) {
  if constexpr (std::is_integral_v<W> && std::is_floating_point_v<Stored>) {
    if (scale != 1) return scaled(weight, scale);
  }
  return static_cast<W>(weight);
}

}  // namespace

template <class W>
Arcs<W> ArcReader<W>::operator()(Vertex tail) {
  const double scale = power_of_ten(graph_->weights.decimals.value_or(0));
  if (const auto* weights = std::get_if<ArcWeights>(&graph_->form)) {
    const std::size_t first = graph_->topology->arcs.first[tail];
    const std::span<const Vertex> heads = graph_->topology->arcs[tail];
    const std::size_t count = heads.size();
    return std::visit(
        [&]<class Stored>(const std::vector<Stored>& all) -> Arcs<W> {
          const auto stored = std::span(all).subspan(first, count);
          if constexpr (std::is_same_v<Stored, W>) {
            return {heads, stored};
          } else {
            if (weights_.size() < count) weights_.resize(count);
            std::ranges::transform(stored, weights_.begin(),
                                   [&](Stored weight) { return convert<W>(weight, scale); });
            return {heads, std::span(weights_).first(count)};
          }
        },
        *weights);
  }
  const auto& matrix = std::get<DenseMatrix>(graph_->form);
  const std::size_t n = matrix.rows();
  heads_.resize(n);
  weights_.resize(n);
  std::size_t count = 0;
  with_type(matrix.type(), [&]<class T>(T) {
    const T* row = matrix.row<T>(tail);
    Vertex* heads = heads_.data();
    W* weights = weights_.data();
    std::size_t found = 0;
    for (std::size_t head = 0; head < n; ++head) {
      // Writing first and counting after keeps the loop free of branches.
      const bool present = row[head] < (head == tail ? T{0} : kNoPath<T>);
      heads[found] = static_cast<Vertex>(head);
      weights[found] = convert<W>(present ? row[head] : T{0}, scale);
      found += present;
    }
    count = found;
    note_touched(row, n * sizeof(T));
  });
  return {std::span(heads_).first(count), std::span(weights_).first(count)};
}

template class ArcReader<std::int64_t>;
template class ArcReader<double>;

}  // namespace apsp
