#include "analytics/paths/whole_rows.h"

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/result/saved_result.h"

namespace apsp::paths {
namespace {

bool has_negative_weight(const Graph& graph) {
  return number_as<double>(data_of(graph).weights.lightest) < 0;
}

}  // namespace

bool has_whole_rows(const Description& table) {
  return table.columns.size() == table.graph.vertices() && !has_turns(table.graph) &&
         (!table.cutoff || (table.decimals && !has_negative_weight(table.graph)));
}

Solver solve_whole_rows(RowSource& source, std::vector<Vertex> origins) {
  constexpr double kRoomForRounding = 1.02;
  const Description& table = source.description();
  // It may have come from open_unchecked().
  if (const auto* saved = dynamic_cast<const SavedResult*>(&source)) {
    check_weights(*saved, first_rows(table.graph.vertices()));
  }
  Options options = same_question(table, source.control());
  // A result from a GPU may be read where there is none.
  options.device = table.device == Device::kCpu ? Device::kCpu : Device::kAuto;
  options.from = std::move(origins);
  options.to.reset();
  options.cutoff.reset();
  if (table.cutoff && !has_negative_weight(table.graph)) {
    options.cutoff = std::max(0.0, number_as<double>(*table.cutoff) * kRoomForRounding);
  }
  return Solver(expanded(table.graph), options);
}

}  // namespace apsp::paths
