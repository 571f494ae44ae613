// A checksum shows only that the bytes are as their writer left them, so every count and index is
// checked as well.
#include <apsp/error.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "io/result/description.h"

namespace apsp::io {
namespace {

void expect(bool holds, const char* what) {
  if (!holds) throw InputError(std::string("its description has a bad ") + what);
}

class Decoder {
 public:
  explicit Decoder(std::string_view bytes) : bytes_(bytes) {}

  bool done() const { return bytes_.empty(); }

  template <class T = std::uint64_t>
  T word() {
    T value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  /// A word from 0 to `most`.
  template <class T>
  T up_to(T most, const char* what) {
    const auto value = word();
    expect(value <= static_cast<std::uint64_t>(most), what);
    return static_cast<T>(value);
  }

  bool flag() { return up_to(true, "flag"); }

  std::string text() { return std::string(take(count(1))); }

  std::vector<std::string> texts() {
    std::vector<std::string> values(count(sizeof(std::uint64_t)));
    for (auto& value : values) value = text();
    return values;
  }

  template <class T>
  std::vector<T> array() {
    std::vector<T> values(count(sizeof(T)));
    std::ranges::copy(take(values.size() * sizeof(T)), reinterpret_cast<char*>(values.data()));
    return values;
  }

  Number number() {
    if (!flag()) return word<std::int64_t>();
    const auto value = word<double>();
    expect(!std::isnan(value), "number");
    return value;
  }

  std::optional<int> decimals() {
    const auto value = word<std::int64_t>();
    expect(value >= -1 && value <= kMaxDecimals, "count of decimals");
    return value < 0 ? std::nullopt : std::optional(static_cast<int>(value));
  }

 private:
  std::size_t count(std::size_t bytes_each) { return up_to(bytes_.size() / bytes_each, "length"); }

  std::string_view take(std::size_t size) {
    expect(size <= bytes_.size(), "length");
    const std::string_view taken = bytes_.substr(0, size);
    bytes_.remove_prefix(size);
    return taken;
  }

  std::string_view bytes_;
};

void expect_distinct_vertices(const std::vector<Vertex>& list, std::size_t n) {
  std::vector<bool> seen(n);
  for (const Vertex v : list) {
    expect(v < n && !seen[v], "list of rows or columns");
    seen[v] = true;
  }
}

Labels decode_labels(Decoder& in, std::size_t n) {
  if (in.flag()) {
    Labels labels = Labels::named(in.texts());
    for (Vertex v = 0; v < labels.size(); ++v)
      expect(labels.find(labels[v]) == v, "list of labels");
    return labels;
  }
  const auto first = in.word<std::int64_t>();
  expect(first <= INT64_MAX - static_cast<std::int64_t>(std::max<std::size_t>(n, 1) - 1), "label");
  return Labels::numbered(n, first);
}

GraphTraits decode_traits(Decoder& in, std::size_t n) {
  GraphTraits traits;
  traits.directed = in.flag();
  traits.labels = decode_labels(in, n);
  expect(traits.labels.size() == n, "count of labels");
  for (auto* list : {&traits.zones, &traits.no_through}) {
    *list = in.array<Vertex>();
    expect(std::ranges::all_of(*list, [n](Vertex v) { return v < n; }), "zone");
  }
  traits.reading = {in.text(), in.text(), in.text(), in.texts(), in.texts()};
  return traits;
}

/// The arcs as a list of edges, so that Graph checks them as it does any others.
Graph decode_arcs(Decoder& in, std::size_t n, GraphTraits traits) {
  const auto first = in.array<std::uint64_t>();
  Edges edges{.heads = in.array<Vertex>()};
  edges.weights = in.flag() ? Weights(in.array<double>()) : Weights(in.array<std::int64_t>());
  expect(first.size() == n + 1 && first.front() == 0 && first.back() == edges.heads.size() &&
             std::ranges::is_sorted(first),
         "list of edges");
  edges.tails.reserve(edges.heads.size());
  for (Vertex v = 0; v < n; ++v) edges.tails.resize(first[v + 1], v);
  return Graph::from_edges(n, std::move(edges), std::move(traits));
}

Graph decode_matrix(Decoder& in, std::size_t n, GraphTraits traits, const WeightMapper& map) {
  auto graph = std::make_shared<GraphData>();
  graph->vertices = n;
  graph->traits = std::move(traits);
  graph->form = map(in.up_to(ValueType::kF64, "type of weights"), n);
  graph->arcs = in.up_to(n * n - n, "count of edges");
  graph->weights.decimals = in.decimals();
  graph->weights.lightest = in.number();
  graph->weights.heaviest = in.number();
  const Number least = in.number();
  expect(std::holds_alternative<double>(least), "number");
  graph->weights.least_magnitude = std::get<double>(least);
  return graph_of(std::move(graph));
}

}  // namespace

SavedDescription decode_description(std::string_view bytes, const WeightMapper& map_weights) {
  Decoder in(bytes);
  SavedDescription saved;
  Description& table = saved.description;
  table.type = in.up_to(ValueType::kF64, "type");
  table.decimals = in.decimals();
  if (in.flag()) table.cutoff = in.number();
  table.device = in.up_to(static_cast<Device>(kDeviceNames.size() - 1), "device");
  table.method = in.up_to(static_cast<Method>(kMethodNames.size() - 1), "method");
  table.rows = in.array<Vertex>();
  table.columns = in.array<Vertex>();

  const std::size_t n = in.up_to(std::min(kMaxVertices, bytes.size()), "count of vertices");
  expect_distinct_vertices(table.rows, n);
  expect_distinct_vertices(table.columns, n);
  GraphTraits traits = decode_traits(in, n);
  if (in.flag()) {
    table.graph = decode_matrix(in, n, std::move(traits), map_weights);
    saved.weight_checksums = in.array<std::uint64_t>();
    expect(saved.weight_checksums.size() == n, "count of checksums");
  } else {
    table.graph = decode_arcs(in, n, std::move(traits));
  }
  expect(in.done(), "length");
  return saved;
}

}  // namespace apsp::io
