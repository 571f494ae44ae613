// Copies of a rank's tiles between two rounds, kept in a checkpoint.
#pragma once

#include "engine/tiles/checkpoint.h"
#include "engine/tiles/tiled_matrix.h"

namespace apsp::tiles {

/// A copy gets its name once it is whole and durable, and the one before is deleted once every rank
/// has the new one. So a kill at any moment leaves a round that all ranks can go on from. The tiles
/// are followed by their checksum. Calls are collective.
class Snapshots {
 public:
  /// With no checkpoint it does nothing. All arguments must outlive it.
  Snapshots(Checkpoint* checkpoint, Team& team, const TiledMatrix& own, const Control& control);

  /// Fills the tiles from the latest snapshot and returns its rounds. Returns 0, with the tiles
  /// undefined, if there is none or any rank's is damaged.
  std::size_t restore();

  /// The answer is the same on every rank. It travels while a round runs.
  std::function<bool()> ask_if_due();

  void save(std::size_t rounds);

 private:
  std::filesystem::path path(std::size_t rounds) const;
  std::vector<std::size_t> saved_rounds() const;
  std::size_t file_bytes() const { return own_.bytes() + sizeof(std::uint64_t); }

  /// Returns the checksum of what it copied.
  std::uint64_t copy(DurableFile& file, std::size_t rounds, bool saves) const;

  Checkpoint* checkpoint_;
  Team& team_;
  const TiledMatrix& own_;
  const Control& control_;
  std::string prefix_;
  Stopwatch since_saving_;
};

}  // namespace apsp::tiles
