// What a rank may use of the machine that it shares with others.
#pragma once

#include <apsp/options.h>

#include "engine/api/runtime.h"

namespace apsp::mpi {

struct Placement {
  Control usual;        ///< Its part of the cores and memory.
  bool pinned = false;  ///< To one core, while others have no rank.
};

/// Collective among `neighbours`, the ranks on this machine.
Placement take_place(Team& neighbours);

/// Gives the rank its GPU, if it `may_use_one`, which takes loading the driver. Collective
/// likewise.
void take_card(Team& neighbours, bool may_use_one);

}  // namespace apsp::mpi
