// One question to a graph, prepared so that kernels see only non-negative numbers that cannot
// overflow.
#pragma once

#include <apsp/row_source.h>

#include "engine/metric/metric.h"
#include "kernels/restore.h"

namespace apsp {

/// A length type as a value, for std::visit.
using Length = std::variant<std::int16_t, std::int32_t, std::int64_t, float, double>;

/// The methods solve the network with reduced weights: scaled by 10^decimals, shifted by the
/// potentials, and capped at the length type's "no path". Every distance that the result needs is
/// proven to lie below that cap.
struct Problem {
  Description description;
  Control control;
  Metric metric;
  Network network;  ///< Node j is column j.
  Length length = {};
  Weights potentials = {};  ///< For each node, of the length type's kind; empty if none is needed.
  std::optional<Number> limit = {};  ///< The cutoff, scaled, and of the length type's kind.
  /// The bounds do not show whether integer distances fit i32. Until they are known,
  /// description.type is i64.
  bool type_is_open = false;

  std::size_t nodes() const { return network.size(); }
  std::size_t arcs() const { return data_of(network.graph()).arcs; }
  std::size_t rows() const { return description.rows.size(); }
  std::size_t columns() const { return description.columns.size(); }

  std::size_t length_bytes() const {
    return std::visit([](auto value) { return sizeof value; }, length);
  }

  /// The node that a row's routes start from.
  Vertex source(Vertex row) const { return network.origin(description.rows[row]); }

  /// The node where they would end at their own vertex. It is a column if below columns().
  Vertex self(Vertex row) const { return network.destination(description.rows[row]); }

  /// Closes an open type, given the least and the greatest distance. Throws InputError if `wanted`
  /// is too narrow.
  void settle_type(std::int64_t lowest, std::int64_t highest, std::optional<ValueType> wanted);

  /// What integer lengths are divided by to give the result's entries.
  double scale() const;

  /// Whether reduced distances differ from true ones, and so must go through restore().
  bool needs_restoring() const;

  template <class T>
  Restore<T> restore() const {
    Restore<T> step{.round_to_float = description.type == ValueType::kF32};
    if (limit) step.limit = std::min(step.limit, std::get<Wide<T>>(*limit));
    return step;
  }

  template <class T>
  std::span<const Wide<T>> potentials_as() const {
    const auto* values = std::get_if<std::vector<Wide<T>>>(&potentials);
    return values != nullptr ? *values : std::span<const Wide<T>>();
  }
};

/// Throws what Solver's constructor does, except for the planner's errors.
Problem prepare(const Graph& graph, const Options& options);

}  // namespace apsp
