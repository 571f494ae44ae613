// What work costs on each device. Estimates count work and never read a clock, so a plan is the
// same on every run.
#pragma once

#include <apsp/devices.h>

#include "engine/metric/problem.h"

namespace apsp {

/// What a device's work costs in one length type, with all of it busy.
struct Rates {
  double start = 0;             ///< Once, before any work.
  double relaxation = 0;        ///< One step of Floyd-Warshall, or of crossing the core.
  double pivot = 0;             ///< For each vertex of a matrix, however small: the serial part.
  double entry = 0;             ///< Filling, moving and reducing one entry of the dense matrix.
  double pair = 0;              ///< Writing and reducing one pair in a sweep.
  double shortcut = 0;          ///< One shortcut of a sweep, for one source.
  double cell_shortcut = 0;     ///< The same within a cell, whose lines are in a nearer cache.
  double panel = 0;             ///< For each panel of the sparse method.
  std::size_t panel_lanes = 0;  ///< Sources side by side in a sweep.
  std::size_t cell_lines = 0;   ///< The largest cell.
};

/// Of `card`, or of `threads` cores if that is null.
Rates rates_of(const Length& length, const Gpu* card, int threads);

/// How many times as long a shortcut takes whose tail is any of so many lines.
double cache_misses(Device device, std::size_t lines);

/// Floyd-Warshall on a matrix of side n.
double closure_seconds(std::size_t n, const Rates& rates);

/// A count, for arithmetic on estimates.
constexpr double real(std::size_t count) { return static_cast<double>(count); }

}  // namespace apsp
