// A graph's arcs, vertex by vertex, whether they are held or made up on demand.
#pragma once

#include <apsp/graph.h>

#include <functional>

#include "engine/api/graph.h"

namespace apsp::io {

struct ArcStream {
  /// A vertex's arcs, in rising order of head. Valid until the next call.
  template <class W>
  using Reader = std::function<Arcs<W>(Vertex tail)>;

  std::size_t vertices = 0;
  std::size_t arcs = 0;
  ValueType type = ValueType::kI32;  ///< The narrowest of i32, i64 and f64 that holds the weights.
  std::variant<Reader<std::int64_t>, Reader<double>> read;
};

/// An undirected edge is two arcs. `graph` must outlive the stream.
ArcStream arcs_of(const Graph& graph);

/// i32 if it holds every integer from `lightest` to `heaviest` apart from "no path", else i64.
inline ValueType integer_type_for(std::int64_t lightest, std::int64_t heaviest) {
  return lightest >= INT32_MIN && heaviest < INT32_MAX ? ValueType::kI32 : ValueType::kI64;
}

}  // namespace apsp::io
