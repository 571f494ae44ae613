// The part of a hierarchy that a table of some columns needs (Delling et al. 2011, RPHAST).
#pragma once

#include "engine/sparse/hierarchy.h"

namespace apsp {

/// Its trunk and cells are the nodes above the problem's columns. Those that are only above its
/// sources follow the last cell. It shares the core, and what is built from that, with `whole`.
template <class T>
Hierarchy<T> restricted(const Hierarchy<T>& whole, const Problem& problem);

}  // namespace apsp
