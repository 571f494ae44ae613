#include "io/output/arc_stream.h"

#include "engine/api/runtime.h"

namespace apsp::io {

ArcStream arcs_of(const Graph& graph) {
  const WeightProfile& weights = data_of(graph).weights;
  ArcStream stream{.vertices = graph.vertices(), .arcs = data_of(graph).arcs, .read = {}};
  if (weights.decimals == 0) {
    stream.type = integer_type_for(number_as<std::int64_t>(weights.lightest),
                                   number_as<std::int64_t>(weights.heaviest));
    stream.read = ArcStream::Reader<std::int64_t>(ArcReader<std::int64_t>(graph));
  } else {
    stream.type = ValueType::kF64;
    stream.read = ArcStream::Reader<double>(ArcReader<double>(graph));
  }
  if (number_as<double>(weights.lightest) < 0) {
    // The graph's count leaves out self-loops, which it keeps when they are negative.
    stream.arcs = 0;
    ArcReader<double> read(graph);
    for (Vertex v = 0; v < stream.vertices; ++v) stream.arcs += read(v).size();
  }
  return stream;
}

}  // namespace apsp::io
