// NetworkX's searches and sums as analytics/replay does them, and their findings as Python's lists.
#include <functional>

#include "analytics/replay/floyd_warshall.h"
#include "analytics/replay/sums.h"
#include "call.h"
#include "convert.h"
#include "engine/api/table.h"

namespace apsp::python {
namespace {

using replay::Adjacency;
using replay::Detail;
using replay::Rule;
using replay::Tree;

template <class T>
std::span<const T> span_of(const HostVector<T>& array) {
  return {array.data(), array.size()};
}

template <class T>
std::vector<T> vector_of(const HostVector<T>& array) {
  return {array.data(), array.data() + array.size()};
}

Adjacency adjacency(std::size_t vertices, const HostVector<Vertex>& tails,
                    const HostVector<Vertex>& heads, const HostVector<double>& weights,
                    const HostVector<std::uint8_t>& is_real) {
  Adjacency graph = replay::adjacency_of(vertices, vector_of(tails), vector_of(heads));
  graph.weights = vector_of(weights);
  graph.is_real = vector_of(is_real);
  return graph;
}

/// item(i) gives a new reference, or null with an error set.
template <class Item>
nb::list list_of(std::size_t size, Item item) {
  auto list = nb::steal<nb::list>(PyList_New(static_cast<Py_ssize_t>(size)));
  if (!list.is_valid()) throw nb::python_error();
  for (std::size_t i = 0; i < size; ++i) {
    PyObject* made = item(i);
    if (made == nullptr) throw nb::python_error();
    PyList_SetItem(list.ptr(), static_cast<Py_ssize_t>(i), made);
  }
  return list;
}

PyObject* node_at(const nb::list& nodes, Vertex v) {
  return Py_XNewRef(PyList_GetItem(nodes.ptr(), v));
}

nb::list lengths_of(const Tree& tree) {
  return list_of(tree.lengths.size(), [&](std::size_t i) {
    return tree.is_real[i] != 0 ? PyFloat_FromDouble(tree.lengths[i])
                                : PyLong_FromLongLong(static_cast<long long>(tree.lengths[i]));
  });
}

/// From each node to its first path, or to a list of all.
nb::dict node_paths(const Tree& tree, const nb::list& nodes, bool each) {
  nb::dict paths;
  nb::list to_one;
  nb::object key;
  replay::PathWalker walker(tree);
  const std::function<void(std::span<const Vertex>)> add = [&](std::span<const Vertex> backwards) {
    const nb::list path = list_of(backwards.size(), [&](std::size_t i) {
      return node_at(nodes, tree.vertices[backwards[backwards.size() - 1 - i]]);
    });
    if (!each) return void(paths[key] = path);
    // Their number may be exponential.
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    to_one.append(path);
  };
  for (Vertex i = 0; i < tree.vertices.size(); ++i) {
    const Vertex place = each ? tree.found[i] : i;
    key = nodes[tree.vertices[place]];
    if (each) paths[key] = to_one = nb::list();
    walker.walk(place, each, add);
  }
  return paths;
}

/// Searches whose trees are fetched a block at a time.
struct Forest {
  const Adjacency& graph;
  Detail detail;
  replay::Searches searches;

  std::vector<Tree> trees(const HostVector<Vertex>& sources) {
    return call({}, [&](const Control& control) {
      std::vector<Tree> found(sources.size());
      searches.run(span_of(sources), control, [&](std::size_t i, const auto& search, int) {
        found[i] = replay::tree_of(graph, search, detail);
      });
      return found;
    });
  }
};

/// Each vertex's least distance from any, or nothing if there is a negative cycle.
std::optional<std::vector<double>> least_distances(const Adjacency& graph) {
  return call({}, [&](const Control&) -> std::optional<std::vector<double>> {
    replay::Search search(graph, Rule::kBellmanFord, Detail::kLength);
    if (!search.run(first_rows(graph.vertices()))) return std::nullopt;
    return replay::tree_of(graph, search, Detail::kLength).lengths;
  });
}

nb::object replayed_loads(const Adjacency& graph, int rule, int load,
                          const HostVector<Vertex>& sources,
                          const HostVector<std::uint8_t>& is_target,
                          const HostVector<std::uint32_t>& edge_of, std::size_t size) {
  return to_python(call({}, [&](const Control& control) {
    return replay::loads(graph, static_cast<Rule>(rule), static_cast<replay::Load>(load),
                         span_of(sources), span_of(is_target), span_of(edge_of), size, control);
  }));
}

nb::object replayed_inverses(const Adjacency& graph, int rule, int by,
                             const HostVector<Vertex>& sources,
                             const HostVector<std::uint8_t>& is_target) {
  return to_python(call({}, [&](const Control& control) {
    return replay::inverse_sums(graph, static_cast<Rule>(rule), static_cast<replay::SumBy>(by),
                                span_of(sources), span_of(is_target), control);
  }));
}

nb::tuple replayed_rows(const Adjacency& graph, int rule, const HostVector<Vertex>& sources,
                        bool compensated) {
  const replay::RowSums rows = call({}, [&](const Control& control) {
    return replay::row_sums(graph, static_cast<Rule>(rule), span_of(sources), compensated, control);
  });
  return nb::make_tuple(rows.reached, rows.sums, rows.farthest);
}

/// `pairs` holds the bytes of a replay::Pair for each length.
bool close_pairs(const nb::ndarray<double, nb::ndim<2>, nb::c_contig, nb::device::cpu>& lengths,
                 const nb::ndarray<std::uint64_t, nb::c_contig, nb::device::cpu>& pairs) {
  static_assert(sizeof(replay::Pair) == sizeof(std::uint64_t));
  return call({}, [&](const Control& control) {
    return replay::close_in_order(lengths.shape(0), lengths.data(),
                                  reinterpret_cast<replay::Pair*>(pairs.data()), control);
  });
}

}  // namespace

void bind_replay(nb::module_& module) {
  nb::class_<Tree>(module, "Tree")
      .def("size", [](const Tree& tree) { return tree.vertices.size(); })
      .def("returns_to_source", [](const Tree& tree) { return !tree.before[0].empty(); })
      .def("nodes",
           [](const Tree& tree, const nb::list& nodes) {
             return list_of(tree.vertices.size(),
                            [&](std::size_t i) { return node_at(nodes, tree.vertices[i]); });
           })
      .def("lengths", lengths_of)
      .def("paths", node_paths);
  nb::class_<Forest>(module, "Forest")
      .def("block", [](const Forest& forest) { return forest.searches.block(); })
      .def("trees", &Forest::trees);
  nb::class_<Adjacency>(module, "Adjacency")
      .def("induced",
           [](const Adjacency& graph, const std::vector<Vertex>& members) {
             return replay::induced(graph, members);
           })
      .def(
          "forest",
          [](const Adjacency& graph, int rule, int level, double cutoff, std::size_t count) {
            const auto detail = static_cast<Detail>(level);
            return new Forest{
                graph, detail, {graph, static_cast<Rule>(rule), detail, cutoff, count, {}}};
          },
          nb::keep_alive<0, 1>())
      .def("least_distances", least_distances)
      .def("row_sums", replayed_rows)
      .def("loads", replayed_loads)
      .def("inverse_sums", replayed_inverses);
  module.def("adjacency", adjacency);
  module.def("close_in_order", close_pairs);
  module.attr("most_pivots") = replay::kMostPivots;
}

}  // namespace apsp::python
