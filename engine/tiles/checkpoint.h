// The folder that lets a killed run go on. It holds the plan, and whatever work its users add.
#pragma once

#include <filesystem>
#include <map>
#include <optional>

#include "engine/runtime/durable_file.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/team.h"
#include "engine/tiles/folder_lock.h"

namespace apsp {

/// Checksums of all that decides a result's bytes.
struct RunIdentity {
  std::uint64_t graph = 0;
  std::uint64_t options = 0;
};

struct CheckpointSettings {
  std::filesystem::path folder;
  bool resume = false;  ///< Go on from the folder's checkpoint, if it has one.
  /// The seconds between savings. By default a minute, or more where saving is slow.
  std::optional<double> period = {};
  std::function<RunIdentity()> identify = {};  ///< It may take long, so it is called on demand.
  std::function<void(std::uint64_t bytes)> reserve = {};  ///< Takes disk space for the result.
};

/// A run that was given `resume` or a period insists on a checkpoint: it keeps one from the start,
/// and fails if it cannot. Any other keeps one once it has run for a period, if the disk has room.
class Checkpoint {
 public:
  /// Collective. Throws InputError if the folder's checkpoint is of another graph or other options,
  /// or is in use. Without `resume`, an older checkpoint stays as it is, and none is kept.
  Checkpoint(CheckpointSettings settings, Team& team, const Control& control);

  const std::filesystem::path& folder() const { return settings_.folder; }
  bool is_insisted() const { return settings_.resume || settings_.period; }
  bool is_resumed() const { return resumed_; }
  bool is_blocked() const { return blocked_; }
  double period() const;

  /// Whether work is worth keeping by now.
  bool is_wanted() const { return is_insisted() || begun_ || is_due(age_); }

  /// A figure of the plan: the earlier run's if it had one, else `fresh`, which is then kept.
  double recall(const std::string& name, double fresh);
  std::optional<double> recalled(const std::string& name) const;

  /// Throws InputError, with `remedy`, unless recall() gives `figure`.
  void require_same(const std::string& name, double figure, std::string_view remedy);

  /// Whether it is time to save `bytes` again.
  bool is_due(const Stopwatch& since_saving, std::size_t bytes = 0) const;

  /// Makes the folder and saves the plan, unless that is done, and calls `add`. False if either
  /// threw a ResourceError that this run can do without.
  bool try_to_keep(const std::function<void()>& add);

  /// Tells the matrices apart that one graph can give, so that no snapshot is taken for another's.
  void name_matrix(double fingerprint) { matrix_ = fingerprint; }

  /// How the names of this rank's snapshots start.
  std::string prefix_for_tiles(std::size_t side) const;

  /// The unfinished result file.
  std::filesystem::path rows_file() const { return folder() / "rows"; }

  /// For work that comes before the first row is written: makes sure that the disk has room for
  /// the result, and that no snapshot takes it.
  void reserve_for_rows(std::uint64_t bytes) const;

  /// What was taken over from the earlier run.
  struct Resumed {
    std::size_t rounds = 0;
    std::size_t rows = 0;
  };
  const Resumed& resumed() const { return taken_; }
  void note_resumed_rounds(std::size_t rounds) { taken_.rounds = rounds; }
  void note_resumed_rows(std::size_t rows) { taken_.rows = rows; }

  /// Deletes the checkpoint, once the result is safe.
  void remove();

 private:
  std::string read_plan();
  void clear_remains();
  void adopt(const std::string& text);
  void write_plan();
  void clear() const;

  CheckpointSettings settings_;
  Team& team_;
  const Control& control_;
  std::optional<FolderLock> lock_;  ///< The first rank holds it before it changes the folder.
  std::map<std::string, double> plan_;
  double matrix_ = 0;
  bool resumed_ = false;
  bool blocked_ = false;
  bool begun_ = false;
  Resumed taken_;
  Stopwatch age_;
};

}  // namespace apsp
