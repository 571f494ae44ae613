// A checksum shows only that the bytes are as their writer left them, so every count and index is
// checked as well.
#include <apsp/error.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <map>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/turns.h"
#include "io/result/description.h"
#include "io/result/layout.h"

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

  std::string_view bytes() { return take(count(1)); }
  std::string text() { return std::string(bytes()); }

  std::vector<std::string> texts() {
    std::vector<std::string> values(count(sizeof(std::uint64_t)));
    for (auto& value : values) value = text();
    return values;
  }

  template <class T>
  std::vector<T> array() {
    const std::size_t size = count(sizeof(T));
    std::vector<T> values;
    reserve_large(values, size);
    values.resize(size);
    std::ranges::copy(take(size * sizeof(T)), reinterpret_cast<char*>(values.data()));
    return values;
  }

  template <class... T>
  void typed_list(std::variant<std::vector<T>...>& list) {
    const auto type = word();
    const auto read_if = [&]<class Item>(const Item&) {
      if (type != list_type_of<Item>()) return false;
      if constexpr (std::is_same_v<Item, std::string>) {
        list.template emplace<std::vector<Item>>(texts());
      } else {
        list = array<Item>();
      }
      return true;
    };
    expect((read_if(T()) || ...), "type of list");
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

/// Format 1 has the fields of format 2's required sections, one after another.
class Sections {
 public:
  Sections(std::string_view bytes, std::uint64_t format) : whole_(bytes), tagged_(format > 1) {
    constexpr std::string_view kKnown[] = {"table", "vertices", "arcs",    "matrix",
                                           "edges", "rows",     "columns", "penalties"};
    while (tagged_ && !whole_.done()) {
      const std::string_view name = whole_.bytes();
      const bool required = whole_.flag();
      const Decoder fields(whole_.bytes());
      if (std::ranges::count(kKnown, name) > 0) {
        expect(known_.emplace(name, fields).second, "list of sections");
      } else if (required) {
        throw UnknownSection(std::string(name));
      }
    }
  }

  bool has(std::string_view name) const { return known_.contains(name); }
  bool graph_is_matrix() { return tagged_ ? has("matrix") : whole_.flag(); }

  Decoder& operator[](std::string_view name) {
    if (!tagged_) return whole_;
    expect(has(name), "list of sections");
    return known_.at(name);
  }

  bool done() const {
    return whole_.done() &&
           std::ranges::all_of(known_, [](auto& section) { return section.second.done(); });
  }

 private:
  Decoder whole_;
  bool tagged_;
  std::map<std::string_view, Decoder> known_;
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

std::vector<Column> decode_columns(Decoder& in) {
  std::vector<Column> columns;
  for (auto left = in.word(); left > 0; --left) {
    columns.push_back({in.text()});
    in.typed_list(columns.back().values);
  }
  return columns;
}

Graph decode_arcs(Sections& sections, std::size_t n, GraphTraits traits) {
  Decoder& in = sections["arcs"];
  Lists<Vertex> arcs{in.array<std::size_t>(), in.array<Vertex>()};
  expect(arcs.first.size() == n + 1, "list of arcs");
  ArcWeights weights;
  in.typed_list(weights);
  std::shared_ptr<EdgeTable> edges;
  OwnWeights own_weights;
  if (sections.has("edges")) {
    Decoder& listed = sections["edges"];
    edges = std::make_shared<EdgeTable>(EdgeTable{.tails = listed.array<Vertex>(),
                                                  .heads = listed.array<Vertex>(),
                                                  .numbers = listed.array<EdgeNumber>()});
    own_weights.marks = listed.array<std::uint64_t>();
    listed.typed_list(own_weights.values);
    if (sections.has("rows"))
      edges->input_edges = sections["rows"].up_to(kMaxEdges, "count of rows");
    if (sections.has("columns")) edges->columns = decode_columns(sections["columns"]);
  }
  Graph graph = graph_of_arcs(std::move(arcs), std::move(weights), std::move(edges),
                              std::move(own_weights), std::move(traits));
  if (!sections.has("penalties")) return graph;
  expect(sections.has("edges") && graph.directed(), "list of turns");
  arc_edges(graph, {});  // Throws unless the arcs are the edges'.
  std::vector<EdgeTurn> turns;
  Decoder& listed = sections["penalties"];
  for (auto left = listed.word(); left > 0; --left)
    turns.push_back({listed.word<EdgeNumber>(), listed.word<EdgeNumber>(), listed.word<double>()});
  return with_edge_turns(graph, std::move(turns), {});
}

Graph decode_matrix(Decoder& in, std::size_t n, GraphTraits traits, const WeightMapper& map) {
  auto graph = std::make_shared<GraphData>();
  graph->topology = std::make_shared<Topology>(Topology{.vertices = n});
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

SavedDescription decode_description(std::string_view bytes, std::uint64_t format,
                                    const WeightMapper& map_weights) {
  Sections sections(bytes, format);
  Decoder& in = sections["table"];
  SavedDescription saved;
  Description& table = saved.description;
  table.type = in.up_to(ValueType::kF64, "type");
  table.decimals = in.decimals();
  if (in.flag()) table.cutoff = in.number();
  table.device = in.up_to(static_cast<Device>(kDeviceNames.size() - 1), "device");
  table.method = in.up_to(static_cast<Method>(kMethodNames.size() - 1), "method");
  table.rows = in.array<Vertex>();
  table.columns = in.array<Vertex>();

  const std::size_t n =
      sections["vertices"].up_to(std::min(kMaxVertices, bytes.size()), "count of vertices");
  expect_distinct_vertices(table.rows, n);
  expect_distinct_vertices(table.columns, n);
  GraphTraits traits = decode_traits(sections["vertices"], n);
  if (sections.graph_is_matrix()) {
    table.graph = decode_matrix(sections["matrix"], n, std::move(traits), map_weights);
    saved.weight_checksums = sections["matrix"].array<std::uint64_t>();
    expect(saved.weight_checksums.size() == n, "count of checksums");
  } else {
    table.graph = decode_arcs(sections, n, std::move(traits));
  }
  expect(sections.done(), "length");
  return saved;
}

}  // namespace apsp::io
