// Reductions over true distances on the CPU. Each call adds to the tallies and sums that it is
// given.
#pragma once

#include <span>

#include "kernels/terms.h"

namespace apsp::cpu {

/// The columns that fold_columns takes at a time.
inline constexpr std::size_t kFoldWidth = 32;

/// One tally for each column. Rows must be readable, and tallies and sums writable, up to the
/// next multiple of kFoldWidth columns.
template <class T>
void fold_columns(View<const T> block, Figures figures, Tally<Wide<T>>* tallies,
                  const TermSums& terms = {});

/// One tally for all entries.
template <class T>
void fold_row(std::span<const T> row, Figures figures, Tally<Wide<T>>& tally,
              const TermSums& terms = {});

/// Counts each entry in its bin. `counts` has one more place than there are bins, for "no path".
template <class T>
void count_bins(std::span<const T> entries, const Bins& bins, std::uint64_t* counts);

}  // namespace apsp::cpu
