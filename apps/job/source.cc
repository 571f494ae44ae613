#include "job/source.h"

#include <fmt/core.h>

#include "io/result/saved_result.h"
#include "io/text.h"

namespace apsp::job {

bool is_saved(const std::string& path) { return path != "-" && is_result_file(path); }

Source open(const std::string& path, const ReadOptions& reading, std::string_view reading_option,
            WeightCheck check) {
  const std::string name = io::printable(path);
  if (!is_saved(path)) return {read_graph(path, reading), nullptr, name};
  if (!reading_option.empty()) {
    throw InputError(
        fmt::format("{} is a saved result, so \a{}\a cannot change how its graph was read; give "
                    "the graph instead",
                    name, reading_option));
  }
  auto saved = std::make_unique<SavedResult>(check == WeightCheck::kOnDemand
                                                 ? open_unchecked(path, reading.control)
                                                 : SavedResult(path, reading.control));
  Graph graph = saved->description().graph;
  return {std::move(graph), std::move(saved), name};
}

std::optional<std::vector<Vertex>> zones_meant(const Graph& graph, std::string_view option) {
  if (!graph.traits().zones.empty()) return graph.traits().zones;
  if (graph.labels().find("zones")) return std::nullopt;
  throw InputError(
      fmt::format("\a{} zones\a: the graph has no zones; name them with \a--zones\a", option));
}

}  // namespace apsp::job
