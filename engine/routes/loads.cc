#include "engine/table/loads.h"

#include <apsp/solve.h>

#include <algorithm>

#include "engine/graph/balls.h"
#include "engine/routes/load_job.h"
#include "engine/routes/slack.h"
#include "engine/routes/tuning.h"
#include "engine/routes/turning_loads.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"

namespace apsp {
namespace {

Trees trees_for(const Description& table, const LoadRequest& request, const Control& control) {
  const std::size_t n = table.graph.vertices();
  const bool all_pairs = request.rows.size() == n && table.columns.size() == n && !table.cutoff;
  return all_pairs ? fold_trees(table.graph, control) : Trees();
}

bool pruning_pays(const Description& table, std::size_t sources) {
  const GraphData& graph = data_of(table.graph);
  const auto n = static_cast<double>(table.graph.vertices());
  return table.method != Method::kSearch && table.rows == first_rows(table.graph.vertices()) &&
         table.columns == table.rows &&
         number_as<double>(graph.weights.heaviest) >
             2 * number_as<double>(graph.weights.lightest) &&
         static_cast<double>(sources) * static_cast<double>(graph.arcs) > kArcsPerEntry * n * n;
}

/// If it pays to find them, a bit for each arc: whether no other way from its tail to its head is
/// shorter by more than the slack of any distance.
std::vector<std::uint64_t> useful_arcs(RowSource& whole, std::size_t sources, Team& team,
                                       std::span<const Vertex> own_rows) {
  const Description& table = whole.description();
  if (!pruning_pays(table, sources)) return {};
  const Slack slack = slack_of(table, depth_of(table.graph, whole.control()));
  const double longest = static_cast<double>(table.graph.vertices()) *
                         number_as<double>(data_of(table.graph).weights.heaviest);
  const double margin = 4 * slack.room(longest);
  const std::vector<std::size_t> first = first_arcs(table.graph, whole.control());
  std::vector<std::uint64_t> useful(ceil_div(first.back(), 64));
  ArcReader<double> read(table.graph);
  const DenseMatrix buffer(table.type, whole.block_rows(), table.columns.size());
  for (std::size_t done = 0; done < own_rows.size(); done += buffer.rows()) {
    report(whole.control(), "rows", fraction(done, own_rows.size()));
    const auto rows = own_rows.subspan(done, std::min(buffer.rows(), own_rows.size() - done));
    whole.read_rows(rows, buffer.slice(0, rows.size()));
    with_type(table.type, [&]<class T>(T) {
      for (std::size_t i = 0; i < rows.size(); ++i) {
        const T* row = buffer.row<T>(i);
        const Arcs<double> arcs = read(rows[i]);
        for (std::size_t a = 0, place = first[rows[i]]; a < arcs.size(); ++a, ++place) {
          const bool kept = static_cast<double>(row[arcs.heads[a]]) >= arcs.weights[a] - margin;
          useful[place / 64] |= std::uint64_t{kept} << place % 64;
        }
      }
    });
  }
  team.add_up(useful);
  return useful;
}

}  // namespace

double Loads::at(const Description& table, std::size_t place) const {
  const FixedPoint fixed = FixedPoint::for_table(table.rows.size(), table.columns.size());
  const DoubleDouble low = static_cast<std::int64_t>(words[2 * place + 1]);
  return (low / fixed.low_scale + words[2 * place]).as<double>() / fixed.high_scale;
}

LoadSources::LoadSources(const Description& pairs, const Description& distances,
                         std::span<const std::uint64_t> useful, const LoadRequest& wanted,
                         Team& ranks, std::span<const Vertex> own_rows, std::size_t ball_rows,
                         const Control& limits)
    : table(pairs),
      control(limits),
      request(wanted),
      team(ranks),
      graph(pairs, distances, trees_for(pairs, wanted, limits), useful, wanted.arcs, limits) {
  std::ranges::set_intersection(request.rows, own_rows, std::back_inserter(sources));
  const Lists<Vertex>& heads =
      *std::visit([](const auto& arcs) { return &arcs.out.heads; }, graph.arcs());
  std::vector<Vertex> row_of(heads.size());
  std::vector<bool> is_source(heads.size());
  for (const Vertex row : sources) {
    const Vertex node = graph.lane(table.rows[row], 0).source;
    if (node == kNoIndex || heads[node].empty()) continue;
    row_of[node] = row;
    is_source[node] = true;
  }
  sources = in_balls(heads, is_source, ball_rows, NextBall::kOnRim, control);
  for (Vertex& source : sources) source = row_of[source];
}

Loads LoadSources::loads(std::span<const std::uint64_t> words) const {
  Loads all{graph.spread(words, team.leads(), control)};
  team.add_up(all.words);
  return all;
}

LoadJob::LoadJob(const Description& pairs, RowSource& rows, const LoadRequest& wanted, Team& ranks,
                 std::span<const Vertex> own_rows)
    : LoadSources(pairs, rows.description(), useful_arcs(rows, wanted.rows.size(), ranks, own_rows),
                  wanted, ranks, own_rows, kBallRows, rows.control()),
      whole(rows) {}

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
  if (has_turns(table.graph)) {
    Solver inner(expanded(table.graph), same_question(table, control()));
    return turning_loads(table, inner, request);
  }
  refuse_zero_cycles(table.graph, control());
  const std::optional<Options> options = whole_rows_solve(table, control());
  std::optional<Solver> other;
  if (options) other.emplace(table.graph, *options);
  return count_on_cpu(
      {table, other ? *other : *this, request, Team::solo(), first_rows(table.rows.size())});
}

}  // namespace apsp
