// Three-phase Floyd-Warshall over tiles: the one schedule for a matrix that exceeds the GPU,
// exceeds memory, or is spread over ranks.
#pragma once

#include "engine/tiles/layout.h"
#include "engine/tiles/pipeline.h"

namespace apsp::tiles {

/// This rank's part in the work.
class Schedule {
 public:
  /// `own` holds this rank's tiles after `rounds_done` rounds. `across` is the rank's row of the
  /// grid and `down` its column. All arguments must outlive the schedule.
  Schedule(const Layout& layout, const TiledMatrix& own, Pipeline& pipeline, Team& across,
           Team& down, std::size_t rounds_done);

  std::size_t rounds_done() const { return round_; }
  bool is_done() const { return round_ == layout_.rows.tiles(); }

  /// After it and Pipeline::finish(), the tiles alone are enough to go on from.
  void run_round();

 private:
  /// A tile of a pivot's row or column, which may be on its way from another rank.
  struct Operand {
    Placed placed;
    Team::Wait arrive;

    const Placed& arrived();
  };

  /// The parts of a pivot's column and row that meet this rank's tiles, by tile.
  struct Cross {
    std::vector<Operand> column;
    std::vector<Operand> row;
    std::vector<Team::Wait> messages;
  };

  Placed own(std::size_t i, std::size_t j) const;
  Operand broadcast(std::size_t i, std::size_t j, Team& team, int root);
  void relax(std::size_t i, std::size_t j, bool closes = false);
  void relax_cross(std::size_t pivot);
  void update_cross(std::size_t pivot);
  void share_cross(std::size_t pivot);
  void relax_rest();

  const Layout& layout_;
  const TiledMatrix& own_;
  Pipeline& pipeline_;
  Team& across_;
  Team& down_;
  std::size_t round_;
  Cross now_;
  Cross next_;
};

}  // namespace apsp::tiles
