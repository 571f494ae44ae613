// decode.cc reads these fields in the same order.
#include <algorithm>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "io/result/description.h"
#include "io/result/layout.h"

namespace apsp::io {
namespace {

class Encoder {
 public:
  template <class T>
  void word(T value) {
    bytes += bytes_of_value(static_cast<std::uint64_t>(value));
  }

  void text(std::string_view value) {
    word(value.size());
    bytes += value;
  }

  void texts(const std::vector<std::string>& values) {
    word(values.size());
    for (const auto& value : values) text(value);
  }

  template <class T>
  void array(const std::vector<T>& values) {
    word(values.size());
    bytes += bytes_of<T>(values);
  }

  void number(const Number& value) {
    word(value.index());
    std::visit([&](auto x) { bytes += bytes_of_value(x); }, value);
  }

  void decimals(std::optional<int> value) { word(value.value_or(-1)); }

  std::string bytes;
};

void encode_labels(Encoder& out, const Labels& labels) {
  const auto first = labels.first_number();
  out.word(!first);
  if (first) return out.word(*first);
  out.word(labels.size());
  for (Vertex v = 0; v < labels.size(); ++v) out.text(labels[v]);
}

void encode_traits(Encoder& out, const GraphTraits& traits) {
  out.word(traits.directed);
  encode_labels(out, traits.labels);
  out.array(traits.zones);
  out.array(traits.no_through);
  out.text(traits.reading.file);
  out.text(traits.reading.format);
  out.text(traits.reading.weights);
  out.texts(traits.reading.notes);
  out.texts(traits.reading.warnings);
}

void encode_arcs(Encoder& out, const Adjacency& arcs, const Control& control) {
  constexpr std::size_t kArcBytes = sizeof(Vertex) + sizeof(double);
  const std::size_t bytes = out.bytes.size() + (arcs.first.size() + 4) * sizeof(std::uint64_t) +
                            arcs.heads.size() * kArcBytes;
  require_memory(control, static_cast<double>(bytes), "saving the graph with its distances");
  out.bytes.reserve(bytes);
  out.array(arcs.first);
  out.array(arcs.heads);
  out.word(arcs.weights.index());
  std::visit([&](const auto& weights) { out.array(weights); }, arcs.weights);
}

/// With the profile saved, opening a result need not scan its weights.
void encode_matrix(Encoder& out, const GraphData& graph, const DenseMatrix& weights,
                   const Control& control) {
  out.word(weights.type());
  out.word(graph.arcs);
  out.decimals(graph.weights.decimals);
  out.number(graph.weights.lightest);
  out.number(graph.weights.heaviest);
  out.number(graph.weights.least_magnitude);
  std::vector<std::uint64_t> checksums(weights.rows());
  cpu::parallel_for(weights.rows(), thread_count(control), [&](std::size_t i, int) {
    check_stop(control);
    const std::string_view row = row_bytes(weights, i);
    checksums[i] = checksum(row, i);
    note_touched(row.data(), row.size());
  });
  out.array(checksums);
}

}  // namespace

std::string encode_description(const Description& description, const Control& control) {
  Encoder out;
  out.word(description.type);
  out.decimals(description.decimals);
  out.word(description.cutoff.has_value());
  if (description.cutoff) out.number(*description.cutoff);
  out.word(description.device);
  out.word(description.method);
  out.array(description.rows);
  out.array(description.columns);

  const GraphData& graph = data_of(description.graph);
  out.word(graph.vertices);
  encode_traits(out, graph.traits);
  const DenseMatrix* weights = weight_matrix(description.graph);
  out.word(weights != nullptr);
  if (weights != nullptr) {
    encode_matrix(out, graph, *weights, control);
  } else {
    encode_arcs(out, std::get<Adjacency>(graph.form), control);
  }
  return std::move(out.bytes);
}

}  // namespace apsp::io
