#include "engine/table/loads.h"

#include <apsp/solve.h>

#include "engine/graph/graph_data.h"
#include "engine/routes/load_job.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

FixedPoint fixed_point_of(const Description& table) {
  return FixedPoint::for_table(table.rows.size(), table.columns.size());
}

}  // namespace

double Loads::at(const Description& table, std::size_t place) const {
  const FixedPoint fixed = fixed_point_of(table);
  const long double low = static_cast<long double>(words[2 * place + 1]) / fixed.low_scale;
  return static_cast<double>((low + words[2 * place]) / fixed.high_scale);
}

LoadJob::LoadJob(const Description& pairs, RowSource& rows, const LoadRequest& wanted)
    : table(pairs),
      whole(rows),
      request(wanted),
      graph(rows, wanted.only_these_rows ? 0 : wanted.rows.size()),
      fixed(fixed_point_of(pairs)),
      is_end(pairs.graph.vertices()) {
  for (const Vertex column : table.columns) is_end[column] = 1;
}

std::size_t LoadJob::places() const {
  return table.graph.vertices() + (request.arcs ? graph.arcs().arcs : 0);
}

Loads LoadJob::loads(std::vector<std::uint64_t> words) const {
  const std::size_t n = table.graph.vertices();
  const std::size_t size = 2 * (n + (request.arcs ? data_of(table.graph).arcs : 0));
  if (words.size() == size) return {std::move(words)};
  require_memory(whole.control(), static_cast<double>(size * sizeof words[0]), "the edges' loads");
  std::vector<std::uint64_t> spread(size);
  for (std::size_t place = 0; place < places(); ++place) {
    const std::size_t to = place < n ? place : n + graph.place(place - n);
    std::copy_n(&words[2 * place], 2, &spread[2 * to]);
  }
  return {std::move(spread)};
}

std::optional<Options> whole_rows_solve(const Description& table, const Control& control) {
  // Over a negative arc, a route can come back from beyond the cutoff.
  const bool cut_short =
      table.cutoff && number_as<double>(data_of(table.graph).weights.lightest) < 0;
  if (table.columns.size() == table.graph.vertices() && table.type != ValueType::kF32 &&
      !cut_short) {
    return std::nullopt;
  }
  Options whole = same_question(table, control);
  whole.to.reset();
  if (whole.type) whole.type = ValueType::kF64;
  if (cut_short) whole.cutoff.reset();
  return whole;
}

Loads RowSource::loads(const LoadRequest& request) {
  const Description& table = description();
  refuse_zero_cycles(table.graph, control());
  const std::optional<Options> options = whole_rows_solve(table, control());
  if (!options) return count_on_cpu({table, *this, request});
  Solver whole(table.graph, *options);
  return count_on_cpu({table, whole, request});
}

}  // namespace apsp
