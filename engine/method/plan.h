// What the planner is told, and what it decides.
#pragma once

#include <memory>

#include "engine/method/runner.h"
#include "engine/runtime/team.h"

namespace apsp {

class Checkpoint;

/// What will be done with a table's rows, which decides the plan as much as their number does.
struct Question {
  enum class Output {
    kRows,     ///< They may be read, a block at a time.
    kMatrix,   ///< They will all be read at once, into memory not yet taken.
    kFigures,  ///< They will only be reduced, to sums, extremes and a histogram.
    kTotals,   ///< Only their summary is wanted.
    kLists,    ///< Only their entries that have a path will be read.
  };

  Output output = Output::kRows;
  std::size_t counted_rows = 0;  ///< Paths will be counted from up to so many.
  /// If not 0, so many nearest columns of each row are all that the solve will be asked for.
  std::size_t nearest = 0;
  double reader_bytes = 0;  ///< What their reader will take, besides a few figures for each.

  bool wants_matrix() const { return output == Output::kMatrix; }
  bool reads_rows() const { return output != Output::kFigures && output != Output::kTotals; }
};

enum class Searches { kAny, kSingly, kInPanels };

/// Lets tests reach with small graphs what only large ones would. 0 leaves a choice to the planner.
struct TuningOverrides {
  std::size_t cell_lines = 0;
  std::size_t panel_lanes = 0;         ///< On the GPU.
  std::size_t tile_side = 0;           ///< Matrices are closed in such tiles,
  bool tiles_on_disk = false;          ///< and these lie in a file.
  Searches searches = Searches::kAny;  ///< On the CPU.
  bool relaxed_core = false;           ///< The sparse method never closes its core.
  std::size_t degree = 0;              ///< The greatest that it contracts.
};

struct PlanRequest {
  Device device = Device::kAuto;
  Method method = Method::kAuto;
  Question question = {};
  TuningOverrides overrides = {};
  Team* team = &Team::solo();        ///< Its ranks plan together, and divide the rows.
  Checkpoint* checkpoint = nullptr;  ///< Keeps the plan, or gives back that of an earlier run.
};

struct Plan {
  Device device;
  Method method;
  std::unique_ptr<Runner> runner;  ///< Refers to the problem.
  double start_seconds;            ///< Spent on finding the GPU and starting CUDA.
  bool tiled = false;              ///< Whether it closes its matrix in tiles.
  std::vector<int> owners = {};    ///< With several ranks, the one that computes each row.
  double seconds = 0;              ///< The estimate for a pass over all rows.
};

}  // namespace apsp
