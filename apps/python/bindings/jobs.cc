// What can be asked of a graph or of a table of its distances.
#include <apsp/apsp.h>

#include <algorithm>

#include "analytics/figures.h"
#include "analytics/notebook.h"
#include "call.h"
#include "convert.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/output/csv.h"
#include "io/result/subtable.h"
#include "table.h"

namespace apsp::python {
namespace {

/// `names` are in the order of Enum.
template <class Enum>
Enum named(nb::handle word, std::span<const std::string_view> names) {
  const std::string text = from_str(word);
  const auto found = std::ranges::find(names, text);
  if (found == names.end()) throw InputError("unknown choice " + text);
  return static_cast<Enum>(found - names.begin());
}

struct Job {
  Graph graph;
  const Table* table;  ///< Null if the graph is yet to be solved.
  Limits limits;
  Options options = {};
  std::optional<Number> min_weight = {};

  /// From the checked options that _job.py passes.
  void set(const nb::dict& given) {
    for (const auto [key, value] : given) {
      const std::string name = from_str(key);
      if (name == "rows") options.from = nb::cast<std::vector<Vertex>>(value);
      if (name == "columns") options.to = nb::cast<std::vector<Vertex>>(value);
      if (name == "cutoff") options.cutoff = nb::cast<Number>(value);
      if (name == "min_weight") min_weight = nb::cast<Number>(value);
      if (name == "dtype") options.type = named<ValueType>(value, kValueTypeNames);
      if (name == "device") options.device = named<Device>(value, kDeviceNames);
      if (name == "method") options.method = named<Method>(value, kMethodNames);
    }
  }

  /// Returns body(graph, options).
  template <class Body>
  auto with_graph(Body body) const {
    return call(limits, [&](const Control& control) {
      Options own = options;
      own.control = control;
      return body(min_weight ? with_min_weight(graph, *min_weight) : graph, own);
    });
  }

  /// Returns body(rows), with rows that are computed as they are needed if there is no table.
  template <class Body>
  auto with_rows(Body body) const {
    return with_graph([&](const Graph& unsolved, const Options& own) {
      const std::unique_ptr<RowSource> whole =
          table != nullptr ? table->rows(own.control) : std::make_unique<Solver>(unsolved, own);
      std::optional<io::Subtable> part;
      if (table != nullptr && (own.from || own.to || own.cutoff)) part.emplace(*whole, own);
      return body(part ? *part : *whole);
    });
  }
};

Table read_whole(RowSource& rows) {
  const Description& part = rows.description();
  require_memory(rows.control(), 1.0 * part.rows.size() * part.columns.size() * size_of(part.type),
                 "the distances");
  const DenseMatrix matrix(part.type, part.rows.size(), part.columns.size());
  rows.read_rows(first_rows(matrix.rows()), matrix);
  return {part, matrix};
}

Table solve_job(const Job& job) {
  if (job.table != nullptr) return job.with_rows(read_whole);
  return job.with_graph([](const Graph& graph, const Options& options) {
    const Result result = solve(graph, options);
    return Table(result.description(), result.matrix());
  });
}

/// As text with that separator, or else as a result file.
void save_job(const Job& job, nb::handle path, const std::string& separator) {
  job.with_rows([name = from_str(path), &separator](RowSource& rows) {
    if (separator.empty()) return save_result(rows, name);
    io::OutputFile file(name);
    io::write_csv(rows, file, {.separator = separator.front()});
    file.commit();
  });
}

nb::dict stats_of(const Job& job) {
  bool whole = false;
  const Stats found = job.with_rows([&](RowSource& rows) {
    whole = rows.description().decimals == 0;
    return stats(rows);
  });
  nb::list histogram;
  for (const auto& [distance, pairs] : found.histogram) {
    histogram.append(nb::make_tuple(distance, pairs));
  }
  nb::dict figures;
  figures["exact"] = !found.exact_distance_sum.empty();
  figures["reachable_pairs"] = found.reachable_pairs;
  figures["unreachable_pairs"] = found.unreachable_pairs;
  figures["distance_sum"] =
      whole ? nb::object(nb::int_(to_str(found.exact_distance_sum))) : nb::cast(found.distance_sum);
  figures["mean_distance"] = found.mean_distance;
  figures["diameter"] = found.diameter;
  const auto& ends = found.diameter_ends;
  figures["diameter_ends"] =
      ends ? std::optional(VertexPair((*ends)[0], (*ends)[1])) : std::nullopt;
  figures["radius"] = found.radius;
  figures["center"] = found.center;
  figures["effective_diameter"] = found.effective_diameter;
  figures["effective_diameter_interpolated"] = found.effective_diameter_interpolated;
  figures["efficiency"] = found.efficiency;
  figures["components"] = found.components;
  figures["weak_components"] = found.weak_components;
  figures["largest_component"] = found.largest_component;
  figures["histogram"] = histogram;
  return figures;
}

nb::tuple centrality_of(const Job& job, const std::string& measure, bool incoming,
                        std::size_t samples, std::uint64_t seed) {
  const Centrality found = job.with_rows([&](RowSource& rows) {
    return centrality(rows, measure_named(measure),
                      {incoming ? Direction::kIn : Direction::kOut, samples, seed});
  });
  return nb::make_tuple(found.vertices, found.heads, found.values, found.normalizer);
}

nb::list paths_of(const Job& job, const std::vector<VertexPair>& pairs) {
  const std::vector<Path> found =
      job.table != nullptr
          ? job.with_rows([&](RowSource& rows) { return shortest_paths(rows, pairs); })
          : job.with_graph([&](const Graph& graph, const Options& options) {
              return shortest_paths(graph, pairs, options);
            });
  nb::list paths;
  for (const Path& path : found) paths.append(nb::make_tuple(path.distance, path.vertices));
  return paths;
}

}  // namespace

void bind_jobs(nb::module_& module) {
  nb::class_<Table>(module, "Table")
      .def("array", [](const Table& table) { return to_numpy(table.matrix()); })
      .def("graph", [](const Table& table) { return table.description().graph; })
      .def("rows", [](const Table& table) { return table.description().rows; })
      .def("columns", [](const Table& table) { return table.description().columns; })
      .def("exact", [](const Table& table) { return table.description().decimals.has_value(); })
      .def("device", [](const Table& table) { return to_str(name(table.description().device)); })
      .def("method", [](const Table& table) { return to_str(name(table.description().method)); });
  module.def("is_result_file", [](nb::handle path) { return is_result_file(from_str(path)); });
  module.def("load", [](nb::handle path, const Limits& limits) {
    return call(limits, [name = from_str(path)](const Control& control) {
      return Table(name, control.threads);
    });
  });

  nb::class_<Job>(module, "Job")
      .def(
          "__init__",
          [](Job* self, const Graph& graph, const Table* table, const nb::dict& given,
             const Limits& limits) {
            Job job{graph, table, limits};
            job.set(given);
            new (self) Job(std::move(job));
          },
          nb::arg(), nb::arg().none(), nb::arg(), nb::arg(), nb::keep_alive<1, 3>())
      .def("solve", solve_job)
      .def("save", save_job)
      .def("stats", stats_of)
      .def("centrality", centrality_of)
      .def("paths", paths_of)
      .def("predecessors",
           [](const Job& job) {
             return to_numpy(job.with_rows([](RowSource& rows) { return predecessors(rows); }));
           })
      .def("html", [](const Job& job) {
        return to_str(job.with_rows([](RowSource& rows) { return notebook_html(rows); }));
      });
}

}  // namespace apsp::python
