// A file that ranks on several hosts write at once.
#pragma once

#include <string>
#include <vector>

#include "engine/api/runtime.h"

namespace apsp::io {

/// Gives each page one writer. An NFS client sends back the whole page around a changed byte, with
/// its stale copy of what another host has written there. So a rank writes only the pages that hold
/// nothing but its own bytes, and leaves its part of the others to the first rank.
class PageShare {
 public:
  /// Of a file, from `begin` up to `end`.
  struct Extent {
    std::uint64_t begin;
    std::uint64_t end;
  };

  /// Collective. `own` is all that this rank may write, in rising order. It refers to `file` and
  /// `team`.
  PageShare(DurableFile& file, Team& team, const std::vector<Extent>& own, const Control& control);

  /// In place of file.write(bytes).
  void write(std::string_view bytes);

  /// Collective. When it returns on the first rank, that one alone has bytes left to sync.
  void finish();

 private:
  void hand_over();
  void take_over(int rank);

  DurableFile& file_;
  Team& team_;
  std::vector<Extent> pages_;  ///< Its own, in rising order.
  std::string held_;           ///< For the first rank: an Extent, its bytes, and so on.
};

}  // namespace apsp::io
