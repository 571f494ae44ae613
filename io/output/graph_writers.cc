#include "io/output/graph_writers.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/api/runtime.h"
#include "io/npy.h"
#include "io/output/block_writer.h"
#include "io/output/number_text.h"

namespace apsp::io {
namespace {

/// Calls visit(tail, arcs) for each vertex in turn, and reports progress.
template <class Visit>
void for_each_vertex(const ArcStream& graph, const Control& control, Visit visit) {
  constexpr Vertex kReportEvery = 64;
  std::visit(
      [&](const auto& read) {
        for (Vertex tail = 0; tail < graph.vertices; ++tail) {
          if (tail % kReportEvery == 0) report(control, "writing", 1.0 * tail / graph.vertices);
          visit(tail, read(tail));
        }
      },
      graph.read);
}

template <class T, class W>
T exactly_as(W weight) {
  const DoubleDouble wide = weight;
  if (wide >= std::numeric_limits<T>::lowest() && wide < std::numeric_limits<T>::max() &&
      static_cast<T>(weight) == wide) {
    return static_cast<T>(weight);
  }
  throw InputError(fmt::format("{} cannot hold the weight {} exactly; leave --type out",
                               name(value_type_of<T>()), weight));
}

}  // namespace

void write_dimacs(const ArcStream& graph, std::string_view comment, OutputFile& file,
                  const Control& control) {
  file.require_space(static_cast<double>(graph.arcs * std::string_view("a 1 2 3\n").size()));
  BlockWriter out(file, control);
  out.append(fmt::format("c {}\np sp {} {}\n", comment, graph.vertices, graph.arcs));
  std::string text;
  for_each_vertex(graph, control, [&](Vertex tail, const auto& arcs) {
    const std::string start = "a " + std::to_string(tail + 1) + ' ';
    text.clear();
    for (std::size_t i = 0; i < arcs.size(); ++i) {
      text += start;
      append_number(text, arcs.heads[i] + 1);
      text += ' ';
      append_number(text, arcs.weights[i]);
      text += '\n';
    }
    out.append(text);
  });
  out.finish();
}

void write_weight_matrix(const ArcStream& graph, ValueType type, OutputFile& file,
                         const Control& control) {
  const std::size_t n = graph.vertices;
  const std::string header = npy_header(type, n, n);
  const std::size_t row_bytes = n * size_of(type);
  file.reserve(header.size() + n * row_bytes);
  constexpr std::size_t kBlockBytes = 4 << 20;
  BlockWriter out(file, control, std::max(row_bytes, std::min(n * row_bytes, kBlockBytes)));
  out.append(header);
  with_type(type, [&]<class T>(T) {
    for_each_vertex(graph, control, [&](Vertex tail, const auto& arcs) {
      T* const row = reinterpret_cast<T*>(out.claim(row_bytes));
      std::fill_n(row, n, kNoPath<T>);
      row[tail] = 0;
      for (std::size_t i = 0; i < arcs.size(); ++i) {
        row[arcs.heads[i]] = exactly_as<T>(arcs.weights[i]);
      }
    });
  });
  out.finish();
}

}  // namespace apsp::io
