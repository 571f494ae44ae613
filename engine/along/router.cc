// All methods take the same paths, so the choice may depend on threads and on what is kept, unless
// sums may round.
#include "engine/along/router.h"

#include <fmt/core.h>

#include "engine/along/sweeps.h"
#include "engine/along/tuning.h"
#include "engine/method/rates.h"
#include "engine/runtime/allowance.h"
#include "engine/runtime/gpu.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "engine/sparse/tuning.h"

namespace apsp {
namespace {

void explain(const Control& control, const std::string& line) {
  if (control.log) control.log(line);
}

/// Null if searches are quicker and `forced` is not set.
std::shared_ptr<const PathHierarchy> hierarchy_for(const KeyedGraph& graph, bool may_round,
                                                   bool forced) {
  const Graph& input = graph.network.graph();
  const double nodes = real(graph.heads.size());
  const double arcs = real(graph.arcs());
  const double searching = real(graph.problem.rows()) * (nodes * kKeyedNode + arcs * kKeyedArc);
  const int threads = may_round ? usable_cores() : thread_count(graph.control());
  const bool is_ordered = !may_round && has_filled_graph(input);
  const double ordering = is_ordered ? 0 : (nodes + arcs) * kOrderingStep;
  // New weights seldom come once, and the order then serves them all.
  const double share = data_of(input).has_new_weights ? kShareOfOrdering : 1;
  if (!forced && searching / threads < share * ordering) return nullptr;
  const double most_triangles =
      forced ? memory_ceiling(graph.control()) / sizeof(std::uint16_t) : searching / kKeyedTriangle;
  try {
    const auto hierarchy = path_hierarchy(graph, most_triangles);
    return may_round && hierarchy && hierarchy->triangles > most_triangles ? nullptr : hierarchy;
  } catch (const ResourceError& shortage) {
    if (forced) throw;
    explain(graph.control(), fmt::format("sparse: {}", shortage.what()));
    return nullptr;
  }
}

/// Null if the CPU is quicker, or no GPU can serve, and none was asked for.
std::unique_ptr<Router> gpu_router(const std::shared_ptr<const Sweeps>& sweeps, Device asked) {
  const Control& control = sweeps->graph.control();
  const double row = real(sweeps->swept.size()) * kSweptNode +
                     real(sweeps->graph.problem.columns() * (1 + sweeps->width)) * kWrittenEntry;
  const double seconds = real(sweeps->graph.problem.rows()) * row / thread_count(control);
  const bool pays = seconds > (gpu::started() ? kWorthRunningGpu : kWorthStartingGpu);
  if (asked == Device::kCpu || (asked == Device::kAuto && !pays)) return nullptr;
  try {
    Devices found;
    gpu::find(found);
    if (found.gpus.empty())
      throw ResourceError("\a--device cuda\a needs a GPU, but " + found.why_no_gpu);
    if constexpr (gpu::kBuilt) return gpu::sweep_router(sweeps);
  } catch (const ResourceError& error) {
    if (asked == Device::kCuda) throw;
    explain(control, fmt::format("cuda: {}", error.what()));
  }
  return nullptr;
}

std::unique_ptr<Router> choose_router(KeyedGraph& graph, const ArcValues& values,
                                      const Options& options) {
  const bool forced = options.method == Method::kSparse || options.device == Device::kCuda;
  if (options.method == Method::kDense)
    throw InputError("the dense method keeps no paths; leave out \a--method\a");
  if (forced && options.method == Method::kSearch)
    throw InputError("searches for paths run on the CPU; leave out \a--method\a or \a--device\a");
  const bool has_keys = std::holds_alternative<std::vector<PathKey>>(graph.keys);
  if (forced && !has_keys) {
    throw InputError(
        "the weights span too many digits for the sparse method and the GPU; close an edge with "
        "inf, or leave out \a--method\a and \a--device\a");
  }
  Description& description = graph.problem.description;
  description.device = Device::kCpu;
  description.method = Method::kSearch;
  const auto hierarchy = has_keys && options.method != Method::kSearch
                             ? hierarchy_for(graph, values.may_round, forced)
                             : nullptr;
  if (!hierarchy && forced) {
    throw ResourceError(
        "not enough memory for this graph's shortcuts; leave out \a--method\a and \a--device\a");
  }
  if (!hierarchy) return search_router(graph, values);
  description.method = Method::kSparse;
  const auto sweeps = std::make_shared<const Sweeps>(graph, hierarchy, values);
  std::unique_ptr<Router> router = gpu_router(sweeps, options.device);
  if (!router) return sweep_router(sweeps);
  description.device = Device::kCuda;
  return router;
}

}  // namespace

std::unique_ptr<Router> plan_router(KeyedGraph& graph, const ArcValues& values,
                                    const Options& options) {
  std::unique_ptr<Router> router = choose_router(graph, values, options);
  const Description& chosen = graph.problem.description;
  explain(graph.control(), fmt::format("chose {} on {}", name(chosen.method), name(chosen.device)));
  return router;
}

void write_words(const Word* words, std::size_t stride, std::size_t count, const DenseMatrix& table,
                 std::size_t i, std::size_t column) {
  with_type(table.type(), [=, &table]<class T>(T) {
    T* const out = table.row<T>(i) + column;
    for (std::size_t j = 0; j < count; ++j)
      out[j] = to_entry<T>(std::bit_cast<Wide<T>>(words[j * stride]), 1);
  });
}

}  // namespace apsp
