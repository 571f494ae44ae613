// Graphs from files and arrays. Arrays go through the readers' own rules, so that they are taken as
// the same numbers in a file would be.
#include "graphs.h"

#include <apsp/paths.h>
#include <apsp/save_edges.h>

#include <cstring>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "io/formats/formats.h"
#include "io/formats/label_doubts.h"
#include "io/formats/matrix_sink.h"
#include "io/label_list.h"

namespace apsp::python {
namespace {

template <class T>
std::vector<T> copy_of(const void* entries, std::size_t count) {
  return {static_cast<const T*>(entries), static_cast<const T*>(entries) + count};
}

/// From an array of int64 or float64, to Weights or a column's values.
template <class Variant>
Variant copy_of_numbers(const HostArray& array) {
  if (array.dtype() == nb::dtype<double>()) return copy_of<double>(array.data(), array.size());
  return copy_of<std::int64_t>(array.data(), array.size());
}

}  // namespace

ReadOptions read_options(const nb::dict& given) {
  ReadOptions options;
  for (const auto [key, value] : given) {
    const std::string name = from_str(key);
    if (name == "format") options.format = io::format_named(from_str(value)).value();
    if (name == "table") options.table = from_str(value);
    if (name == "directed") options.directed = nb::cast<bool>(value);
    if (name == "unweighted") options.unweighted = nb::cast<bool>(value);
    if (name == "source") options.source = from_str(value);
    if (name == "target") options.target = from_str(value);
    if (name == "weight") options.weight = from_str(value);
    if (name == "reverse_weight") options.reverse_weight = from_str(value);
    if (name == "where") options.where = from_str(value);
    if (name == "encoding") options.encoding = from_str(value);
    if (name == "largest_weak_component") options.largest_weak_component = nb::cast<bool>(value);
    if (name == "keep_rows") options.keep_rows = nb::cast<bool>(value);
    if (name == "zones") options.zones = from_strs(value);
    if (name == "through_zones") options.through_zones = nb::cast<bool>(value);
    if (name == "largest_component") options.largest_component = nb::cast<bool>(value);
    if (name == "zeros")
      options.zeros = from_str(value) == "edges" ? Zeros::kEdges : Zeros::kMissing;
    if (name == "keep_columns") options.keep_columns = from_strs(value);
    if (name == "no_path") options.no_path = nb::cast<Number>(value);
  }
  return options;
}

Graph from_memory(const std::string& name, nb::handle labels, const nb::dict& given,
                  const Limits& limits, const std::function<Graph(io::Input&)>& build) {
  ReadOptions options = read_options(given);
  const Labels own =
      PyRange_Check(labels.ptr())
          ? Labels::numbered(nb::len(labels), nb::cast<std::int64_t>(labels.attr("start")))
          : Labels::named(from_strs(labels));
  return call(limits, [&](const Control& control) {
    options.control = control;
    io::ByteSource source(name);
    return io::build_graph(source, options, [&](io::Input& input) {
      input.describe("from Python", true);
      input.traits.labels = own;
      return build(input);
    });
  });
}

std::vector<Column> to_columns(const nb::dict& columns) {
  using Values = decltype(Column::values);
  std::vector<Column> list;
  for (const auto [key, values] : columns) {
    list.push_back({from_str(key), nb::isinstance<nb::list>(values)
                                       ? Values(from_strs(values))
                                       : copy_of_numbers<Values>(nb::cast<HostArray>(values))});
  }
  return list;
}

namespace {

Graph from_file(nb::handle path, const nb::dict& given, const Limits& limits) {
  ReadOptions options = read_options(given);
  const std::string name = from_str(path);
  return call(limits, [&](const Control& control) {
    options.control = control;
    return read_graph(name, options);
  });
}

/// `has_own_labels` says that they came with the weights, as a file's do. `narrow_maximum` is
/// that of the 8 or 16-bit integers that they were widened from, or else 0.
Graph from_matrix(const HostArray& weights, std::int32_t narrow_maximum, bool has_own_labels,
                  const std::string& name, nb::handle labels, const nb::dict& given,
                  const Limits& limits) {
  return from_memory(name, labels, given, limits, [&](io::Input& input) {
    if (has_own_labels) io::warn_of_doubtful_labels(input);
    // A copy, since the graph outlives the call and the caller may change the array.
    const std::size_t n = weights.shape(0);
    const DenseMatrix copy = io::allocate_matrix(input, value_type(weights.dtype()), n);
    const std::size_t row_bytes = n * weights.itemsize();
    for (std::size_t i = 0; i < n; ++i) {
      check_stop(input.options.control);
      std::memcpy(static_cast<char*>(copy.data()) + i * row_bytes,
                  static_cast<const char*>(weights.data()) + i * row_bytes, row_bytes);
    }
    if (narrow_maximum > 0) io::weigh_narrow_maximum(input, copy, narrow_maximum);
    return io::matrix_graph(input, copy, io::Order::kByRows);
  });
}

Graph from_edges(const HostVector<Vertex>& tails, const HostVector<Vertex>& heads,
                 const std::optional<HostArray>& weights, bool maximum_closes,
                 const nb::dict& columns, const std::string& name, nb::handle labels,
                 const nb::dict& given, const Limits& limits) {
  auto edges = std::make_shared<EdgeTable>(EdgeTable{.columns = to_columns(columns)});
  return from_memory(name, labels, given, limits, [&](io::Input& input) {
    const Control& control = input.options.control;
    require_memory(control, 2.0 * tails.nbytes() + (weights ? weights->nbytes() : 0), "the edges");
    edges->tails = copy_of<Vertex>(tails.data(), tails.size());
    edges->heads = copy_of<Vertex>(heads.data(), heads.size());
    if (weights && !input.options.unweighted) input.traits.reading.weights = "as given";
    return graph_of_edges(input.traits.labels.size(), std::move(edges),
                          weights ? copy_of_numbers<Weights>(*weights) : Weights(),
                          maximum_closes ? IntegerMaximum::kCloses : IntegerMaximum::kWeighs,
                          input.traits, control);
  });
}

Graph with_weights(const Graph& graph, const HostArray& weights, const Limits& limits) {
  return call(limits, [&](const Control& control) {
    require_memory(control, static_cast<double>(weights.nbytes()), "the weights");
    return graph.with_weights(copy_of_numbers<Weights>(weights), control);
  });
}

nb::tuple edge_list(const Graph& graph, const Limits& limits) {
  Edges edges = call(limits, [&](const Control& control) { return graph.edge_list(control); });
  return nb::make_tuple(to_python(std::move(edges.tails)), to_python(std::move(edges.heads)),
                        to_python(std::move(edges.weights)));
}

std::vector<EdgeNumber> edges_of_path(const Graph& graph, const std::vector<Vertex>& vertices,
                                      const Limits& limits) {
  return call(limits, [&](const Control& control) { return path_edges(graph, vertices, control); });
}

void save_results(const Graph& graph, const nb::dict& results, nb::handle path,
                  const Limits& limits) {
  call(limits, [&, columns = to_columns(results), name = from_str(path)](const Control& control) {
    save_edges(graph, columns, name, control);
  });
}

nb::dict columns_of(const Graph& graph) {
  nb::dict columns;
  for (const Column& column : graph.columns())
    columns[to_str(column.name)] = to_python(column.values);
  return columns;
}

nb::object labels_of(const Graph& graph) {
  const Labels& labels = graph.labels();
  if (const auto first = labels.first_number()) {
    return nb::handle(&PyRange_Type)(*first, nb::int_(*first) + nb::int_(labels.size()));
  }
  nb::list names;
  for (Vertex v = 0; v < labels.size(); ++v) names.append(to_str(labels[v]));
  return names;
}

}  // namespace

void bind_graphs(nb::module_& module) {
  nb::class_<Graph>(module, "Graph")
      .def("vertices", &Graph::vertices)
      .def("edges", &Graph::edges)
      .def("directed", &Graph::directed)
      .def("labels", labels_of)
      .def("listed_edges", &Graph::listed_edges)
      .def("edge_list", edge_list)
      .def("edge_numbers", [](const Graph& graph) { return to_python(graph.edge_numbers()); })
      .def("input_edges", input_edges)
      .def("first_way_back", first_way_back)
      .def("path_edges", edges_of_path)
      .def("save_edges", save_results)
      .def("columns", columns_of)
      .def("with_weights", with_weights)
      .def("zones", [](const Graph& graph) { return graph.traits().zones; })
      .def("notes",
           [](const Graph& graph) { return to_remarks(graph.traits().reading, &Reading::notes); })
      .def(
          "warnings",
          [](const Graph& graph) { return to_remarks(graph.traits().reading, &Reading::warnings); })
      .def("find", [](const Graph& graph, nb::handle label, const std::string& context) {
        return io::find_vertex(graph.labels(), from_str(label), context);
      });
  module.def("from_file", from_file);
  module.def("from_matrix", from_matrix);
  module.def("from_edges", from_edges);
}

}  // namespace apsp::python
