// What can be asked of a graph or of a table of its distances.
#include <apsp/apsp.h>

#include <algorithm>
#include <utility>

#include "analytics/figures.h"
#include "analytics/notebook.h"
#include "call.h"
#include "convert.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "graphs.h"
#include "io/label_list.h"
#include "job/job.h"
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

/// What a call's job is made from. It outlives the call, unlike the job's Control.
struct Job {
  Graph graph;
  const Table* table;  ///< Null if the graph is yet to be solved.
  Limits limits;
  job::Settings settings = {};
  std::vector<std::string> warnings = {};

  /// From the checked options that _job.py passes.
  void set(const nb::dict& given) {
    Options& options = settings.options;
    for (const auto [key, value] : given) {
      const std::string name = from_str(key);
      if (name == "rows") options.from = nb::cast<std::vector<Vertex>>(value);
      if (name == "columns") options.to = nb::cast<std::vector<Vertex>>(value);
      if (name == "cutoff") options.cutoff = nb::cast<Number>(value);
      if (name == "min_weight") settings.min_weight = nb::cast<Number>(value);
      if (name == "dtype") options.type = named<ValueType>(value, kValueTypeNames);
      if (name == "device") options.device = named<Device>(value, kDeviceNames);
      if (name == "method") options.method = named<Method>(value, kMethodNames);
    }
  }

  /// Returns body(job), which runs without the GIL.
  template <class Body>
  auto run(Body body) {
    return call(limits, [&](const Control& control) {
      job::Settings own = settings;
      own.options.control = control;
      own.warn = [this](const std::string& warning) { warnings = {warning}; };
      job::Job job(table != nullptr ? job::Source{table->description().graph, table->rows(control)}
                                    : job::Source{graph},
                   std::move(own));
      return body(job);
    });
  }
};

Table solve_job(Job& asked) {
  return asked.run([](job::Job& job) {
    const Result result = job.matrix();
    return Table(result.description(), result.matrix());
  });
}

nb::tuple solve_sparse_job(Job& asked) {
  const auto [table, columns] = asked.run([](job::Job& job) {
    RowSource& rows = job.rows(Question::Output::kLists);
    return std::pair(sparse_table(rows), rows.description().columns.size());
  });
  return nb::make_tuple(to_numpy(table.distances), to_numpy(table.columns), to_numpy(table.first),
                        columns);
}

void save_job(Job& asked, nb::handle path) {
  asked.run([name = from_str(path)](job::Job& job) { save_table(job.rows(), name); });
}

nb::dict stats_of(Job& asked, std::optional<std::size_t> samples, std::uint64_t seed) {
  std::optional<int> decimals;
  const Stats found = asked.run([&](job::Job& job) {
    Stats figures = samples ? job.sampled_stats({*samples, seed}) : job.stats();
    decimals = job.table().decimals;
    return figures;
  });
  nb::list histogram;
  for (const auto& [distance, pairs] : found.histogram) {
    histogram.append(nb::make_tuple(distance, pairs));
  }
  nb::dict figures;
  const bool whole = decimals == 0 && !found.exact_distance_sum.empty();
  figures["exact"] = decimals.has_value();
  figures["estimate"] = samples.has_value();
  figures["samples"] = found.samples;
  figures["mean_distance_error"] = found.mean_distance_error;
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

nb::tuple diameter_of(Job& asked, bool center) {
  const Diameter found = asked.run([&](job::Job& job) { return job.diameter(center); });
  std::vector<Vertex> ends;
  if (found.diameter_ends) ends = {(*found.diameter_ends)[0], (*found.diameter_ends)[1]};
  return nb::make_tuple(found.diameter, ends, found.radius, found.center, found.searches);
}

/// Keeps only the `top` most central, in order of rank.
void keep_top(Centrality& centrality, std::size_t top) {
  const std::vector<std::size_t> ranking = centrality.ranking(top);
  const auto keep = [&](auto& list) {
    if (list.empty()) return;
    const auto all = std::exchange(list, {});
    for (const std::size_t i : ranking) list.push_back(all[i]);
  };
  keep(centrality.vertices);
  keep(centrality.heads);
  keep(centrality.values);
}

nb::tuple centrality_of(Job& asked, const std::string& measure, bool incoming, std::size_t top,
                        std::size_t samples, std::optional<double> error, std::uint64_t seed,
                        bool endpoints, bool for_each_edge) {
  Column edges;
  const CentralityOptions how{
      incoming ? Direction::kIn : Direction::kOut, samples, seed, top, error, endpoints};
  const Centrality found = asked.run([&](job::Job& job) {
    Centrality all = std::move(job.centralities({measure_named(measure)}, how).front());
    if (for_each_edge) edges = by_edge(job.graph(), all, job.options().control);
    if (top > 0) keep_top(all, top);
    return all;
  });
  return nb::make_tuple(found.vertices, found.heads, found.values, found.normalizer,
                        to_python(std::move(edges.values)), found.samples, found.error);
}

/// For each row: how many others it reaches, the sum of those distances, the greatest or 0, and if
/// asked for the sum of their inverses.
nb::tuple row_figures(Job& asked, bool inverses) {
  ReductionRequest request{.sums = true};
  if (inverses) request.terms.insert(Inverse());
  Reduction found = asked.run(
      [&](job::Job& job) { return reduce_rows(job.rows(Question::Output::kFigures), request); });
  std::vector<std::uint64_t> reached;
  std::vector<double> sums;
  std::vector<double> farthest;
  for (const RowFigures& row : found.rows) {
    reached.push_back(row.reached);
    sums.push_back(row.sum);
    farthest.push_back(number_as<double>(row.farthest.value_or(0.0)));
  }
  return nb::make_tuple(reached, sums, farthest, found.term_sums[Inverse()]);
}

nb::tuple nearest_of(Job& asked, std::size_t count) {
  nb::list tails;
  nb::list heads;
  nb::list distances;
  for (const NearPair& pair : asked.run([&](job::Job& job) { return job.nearest(count); })) {
    tails.append(pair.from);
    heads.append(pair.to);
    distances.append(pair.distance);
  }
  return nb::make_tuple(tails, heads, distances);
}

std::vector<double> amounts_in(Job& asked, nb::handle path, bool is_part) {
  return call(asked.limits, [&, name = from_str(path)](const Control& control) {
    return io::read_amounts(name, asked.graph.labels(), is_part, asked.warnings, control);
  });
}

nb::tuple access_of(Job& asked, const std::vector<double>& amounts,
                    const std::vector<double>& within, std::optional<double> decay) {
  const Access found =
      asked.run([&](job::Job& job) { return job.access(amounts, {within, decay}); });
  return nb::make_tuple(found.vertices, found.values);
}

nb::dict skims_of(Job& asked, const nb::dict& along) {
  const Skims found = asked.run([columns = to_columns(along)](job::Job& job) {
    return skims(job.graph(), columns, job.solving_options());
  });
  nb::dict tables;
  for (std::size_t t = 0; t < found.names.size(); ++t)
    tables[to_str(found.names[t])] = to_numpy(found.tables[t]);
  return tables;
}

void save_skims_of(Job& asked, const nb::dict& along, nb::handle path) {
  asked.run([columns = to_columns(along), name = from_str(path)](job::Job& job) {
    save_skims(job.graph(), columns, name, job.solving_options());
  });
}

nb::tuple demand_in(Job& asked, nb::handle path, nb::handle table, const std::string& encoding) {
  DemandOptions how{from_str(table), encoding,
                    [&](const std::string& warning) { asked.warnings.push_back(warning); }};
  const Demand found = call(asked.limits, [&, name = from_str(path)](const Control& control) {
    how.control = control;
    return read_demand(name, asked.graph, how);
  });
  return nb::make_tuple(found.origins, found.destinations, to_numpy(found.trips));
}

/// It refers to the array in `given`, which is (origins, destinations, trips).
Demand demand_of(const nb::tuple& given) {
  const auto trips =
      nb::cast<nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>>(given[2],
                                                                                      false);
  return {nb::cast<std::vector<Vertex>>(given[0]), nb::cast<std::vector<Vertex>>(given[1]),
          DenseMatrix(const_cast<double*>(trips.data()), trips.shape(0), trips.shape(1),
                      trips.shape(1))};
}

nb::tuple assign_of(Job& asked, const nb::tuple& given) {
  Assignment found =
      asked.run([demand = demand_of(given)](job::Job& job) { return job.assign(demand); });
  return nb::make_tuple(to_python(std::move(found.flows)), found.trips, found.unassigned_trips);
}

nb::tuple criticality_of(Job& asked, const std::optional<nb::tuple>& given) {
  const std::optional<Demand> demand = given ? std::optional(demand_of(*given)) : std::nullopt;
  Criticality found = asked.run([&](job::Job& job) { return job.criticality(demand); });
  return nb::make_tuple(to_python(std::move(found.values)), to_python(std::move(found.lost)));
}

nb::list paths_of(Job& asked, const std::vector<VertexPair>& pairs) {
  const std::vector<Path> found = asked.run([&](job::Job& job) { return job.paths(pairs); });
  nb::list paths;
  for (const Path& path : found) paths.append(nb::make_tuple(path.distance, path.vertices));
  return paths;
}

const Description& about(const Table& table) { return table.description(); }
const Description& about(const CudaResult& table) { return table.description; }

template <class Held>
nb::class_<Held> bind_table(nb::module_& module, const char* class_name) {
  return nb::class_<Held>(module, class_name)
      .def("rows", [](const Held& table) { return about(table).rows; })
      .def("columns", [](const Held& table) { return about(table).columns; })
      .def("exact", [](const Held& table) { return about(table).decimals.has_value(); })
      .def("device", [](const Held& table) { return to_str(name(about(table).device)); })
      .def("method", [](const Held& table) { return to_str(name(about(table).method)); });
}

}  // namespace

void bind_jobs(nb::module_& module) {
  bind_table<Table>(module, "Table")
      .def("array", [](const Table& table) { return to_numpy(table.matrix()); })
      .def("graph", [](const Table& table) { return table.description().graph; });
  bind_table<CudaResult>(module, "CudaTable")
      .def("capsule", to_capsule)
      .def("address",
           [](const CudaResult& table) {
             return reinterpret_cast<std::uintptr_t>(table.entries.get());
           })
      .def("card", [](const CudaResult& table) { return table.card; })
      .def("shape",
           [](const CudaResult& table) {
             return std::pair(about(table).rows.size(), about(table).columns.size());
           })
      .def("typestr", [](const CudaResult& table) {
        const ValueType type = about(table).type;
        return name(type).front() + std::to_string(size_of(type));
      });
  module.def("zones_meant", [](const Graph& graph, const std::string& option) {
    return job::zones_meant(graph, option);
  });
  module.def("is_result_file", [](nb::handle path) { return job::is_saved(from_str(path)); });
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
      .def("warnings", [](const Job& asked) { return to_strs(asked.warnings); })
      .def("solve", solve_job)
      .def("solve_cuda",
           [](Job& asked) {
             return asked.run([](job::Job& job) { return solve_cuda(job.graph(), job.options()); });
           })
      .def("solve_sparse", solve_sparse_job)
      .def("save", save_job)
      .def("diameter", diameter_of)
      .def("stats", stats_of, nb::arg().none(), nb::arg())
      .def("row_figures", row_figures)
      .def("nearest", nearest_of)
      .def("read_amounts", amounts_in)
      .def("access", access_of, nb::arg(), nb::arg(), nb::arg().none())
      .def("centrality", centrality_of, nb::arg(), nb::arg(), nb::arg(), nb::arg(),
           nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
      .def("skims", skims_of)
      .def("save_skims", save_skims_of)
      .def("read_demand", demand_in)
      .def("assign", assign_of)
      .def("criticality", criticality_of, nb::arg().none())
      .def("paths", paths_of)
      .def("predecessors",
           [](Job& asked) {
             return to_numpy(asked.run([](job::Job& job) { return predecessors(job.rows()); }));
           })
      .def("html", [](Job& asked) {
        return to_str(asked.run([](job::Job& job) { return notebook_html(job.rows()); }));
      });
}

}  // namespace apsp::python
