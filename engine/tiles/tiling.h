// How large tiles are and where they lie, given the memory that there is.
#pragma once

#include "engine/metric/problem.h"
#include "engine/runtime/team.h"

namespace apsp {
class Checkpoint;
}

namespace apsp::tiles {

/// A square matrix to close, and what may be spent on it.
struct TileJob {
  std::size_t n = 0;
  Device device = Device::kCpu;
  double host_bytes = 0;
  double device_bytes = 0;
  int threads = 1;  ///< Those to count buffers for.
  Team* team = &Team::solo();
  Checkpoint* checkpoint = nullptr;
  std::size_t side = 0;  ///< 0 leaves it open.
  bool on_disk = false;  ///< Whether even a matrix that fits in memory goes to a file.
};

struct Tiling {
  TileJob job;  ///< With its side and place decided.
  std::size_t slots = 0;

  /// What it takes at most while the matrix is being closed. Afterwards it holds `kept_bytes`.
  double host_bytes = 0;
  double device_bytes = 0;
  double disk_bytes = 0;
  double kept_bytes = 0;
};

/// The largest tiles that fit, in memory rather than on disk. If none do, the smallest. `after`
/// gives the host memory that the caller needs once a tiling is closed.
Tiling plan_tiling(const Problem& problem, const TileJob& job,
                   const std::function<double(const Tiling&)>& after);

/// Empty if the scratch folder has room. Otherwise it gives the numbers.
std::string disk_shortage(const Tiling& tiling, const Control& control);

/// What moving tiles adds to `seconds` of computing.
double moving_seconds(const Problem& problem, const Tiling& tiling, double seconds);

/// Such as "6 x 6 tiles of side 2752 in a file of 1.0 GiB".
std::string describe(const Tiling& tiling);

}  // namespace apsp::tiles
