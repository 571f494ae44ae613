// What each figure needs of a pass over the rows, and how it follows from what the pass gives.
#pragma once

#include <apsp/centrality.h>
#include <apsp/stats.h>

#include "engine/api/table.h"

namespace apsp {

/// The table's entries between different vertices.
std::uint64_t count_pairs(const Description& table);

/// Adds the needs of the stats to `request`, and returns those of them that the graph alone gives.
Stats begin_stats(const RowSource& rows, ReductionRequest& request);

/// Reads one row again, for the diameter's far end.
void finish_stats(Stats& stats, RowSource& rows, const Reduction& reduction);

/// Of the table's rows. `largest_component` is rising.
Diameter extremes_of(RowSource& rows, std::vector<Vertex> largest_component, bool center);

/// The width of the entry of Stats::histogram at `distance`, or 0 if it holds no other distance.
double bin_width(const Description& table, const Number& distance);

/// Whether zones or the cutoff may hide part of the largest strong component from a vertex in it.
/// Then eccentricities count only what each vertex reaches.
bool is_reach_limited(const Description& table, const Stats& stats);

/// In the order of Measure.
inline constexpr auto kMeasureNames =
    std::to_array<std::string_view>({"closeness", "harmonic", "eccentricity", "betweenness",
                                     "edge-betweenness", "local-efficiency"});

/// Throws InputError, which lists the names.
Measure measure_named(std::string_view name);

constexpr bool is_betweenness(Measure measure) {
  return measure == Measure::kBetweenness || measure == Measure::kEdgeBetweenness;
}

/// Throws InputError for an option that is out of range, or suits none of the measures.
void check_options(const std::vector<Measure>& measures, const CentralityOptions& options);

/// For the measures that are neither betweenness nor local efficiency.
void add_needs(Measure measure, ReductionRequest& request);
Centrality from_rows(Measure measure, const Description& table, Direction direction,
                     const Reduction& reduction);

/// For betweenness: the rows, out of `count`, to count paths from.
std::vector<Vertex> drawn_rows(std::size_t count, const CentralityOptions& options);

/// LoadRequest::arcs.
bool needs_arcs(const std::vector<Measure>& measures, const CentralityOptions& options);
Centrality from_loads(Measure measure, const Description& table, const Loads& loads, bool endpoints,
                      const Control& control);

/// Turns the betweenness from `drawn` of `count` rows or pairs into an estimate for all, if they
/// are fewer.
void scale_up(Centrality& centrality, std::size_t drawn, std::size_t count);

}  // namespace apsp
