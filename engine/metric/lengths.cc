#include "engine/metric/lengths.h"

#include <algorithm>
#include <numeric>

#include "engine/runtime/monitor.h"
#include "engine/runtime/paging.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

/// A weight as a length: capped, and for floats neither rounded below 0 nor -0.
template <class T, class Sum>
T to_length_type(Sum weight) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<T>(std::min<Sum>(weight, kNoPath<T>));
  } else {
    return weight > 0 ? static_cast<T>(weight) : 0;
  }
}

/// Fills `part` straight from the graph's matrix, if it is one whose entries need at most capping.
/// That is several times as fast as listing each row's arcs.
template <class T>
bool copy_weights(const Problem& problem, std::size_t first_node, std::size_t first_column,
                  View<T> part) {
  const auto* matrix = std::get_if<DenseMatrix>(&data_of(problem.network.graph()).form);
  if (matrix == nullptr || !problem.network.is_plain() || !problem.potentials_as<T>().empty() ||
      std::max(first_node + part.rows, first_column + part.columns) > matrix->rows()) {
    return false;
  }
  return with_type(matrix->type(), [&]<class Stored>(Stored) {
    constexpr bool kSameKind = std::is_integral_v<Stored> == std::is_integral_v<T>;
    if constexpr (kSameKind) {
      for (std::size_t i = 0; i < part.rows; ++i) {
        const Stored* weights = matrix->row<Stored>(first_node + i) + first_column;
        std::transform(weights, weights + part.columns, part.row(i), [](Stored weight) {
          const T length = to_length_type<T>(std::common_type_t<Stored, T>{weight});
          return weight == kNoPath<Stored> ? kNoPath<T> : length;
        });
        note_touched(weights, part.columns * sizeof(Stored));
        if (const std::size_t own = first_node + i - first_column; own < part.columns) {
          part.row(i)[own] = 0;
        }
      }
    }
    return kSameKind;
  });
}

}  // namespace

template <class T>
Arcs<T> LengthReader<T>::operator()(Vertex node) {
  const Arcs<Wide<T>> arcs = read_(node);
  weights_.resize(arcs.size());
  if (potentials_.empty()) {
    std::ranges::transform(arcs.weights, weights_.begin(),
                           [](auto w) { return to_length_type<T>(w); });
  } else {
    using Sum = std::conditional_t<std::is_integral_v<T>, Int128, double>;
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      weights_[a] = to_length_type<T>(Sum{arcs.weights[a]} +
                                      (potentials_[node] - potentials_[arcs.heads[a]]));
    }
  }
  return {arcs.heads, weights_};
}

template <class T>
void fill_weights(const Problem& problem, std::size_t first_node, std::size_t first_column,
                  View<T> part) {
  const int threads = thread_count(problem.control);
  std::vector<cpu::Private<LengthReader<T>>> readers(threads, {LengthReader<T>(problem)});
  cpu::parallel_ranges(part.rows, rows_per_task(part.columns), threads,
                       [&](std::size_t first, std::size_t last, int worker) {
                         check_stop(problem.control);
                         const View<T> rows = part.block(first, 0, last - first, part.columns);
                         if (copy_weights(problem, first_node + first, first_column, rows)) return;
                         for (std::size_t i = first; i < last; ++i) {
                           const auto node = static_cast<Vertex>(first_node + i);
                           fill_row(node, readers[worker].value(node), first_column,
                                    std::span(part.row(i), part.columns));
                         }
                       });
}

#define APSP_INSTANTIATE(T)       \
  template class LengthReader<T>; \
  template void fill_weights(const Problem&, std::size_t, std::size_t, View<T>);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
