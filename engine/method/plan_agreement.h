// What makes a plan the same on every rank, and in a resumed run.
#pragma once

#include "engine/method/plan.h"
#include "engine/tiles/tiling.h"

namespace apsp {

using Choice = std::pair<Device, Method>;

/// Collective. Throws InputError if the first rank has plainly another problem.
Choice first_ranks_choice(const Problem& problem, Team& team, Choice own);

/// The dense method's matrix is spread over the ranks. Each rank closes the sparse method's core.
tiles::TileJob tile_job(const PlanRequest& asked, Method method, Device device, std::size_t n);

enum class TileUse { kNone, kIfShortOfMemory, kAlways };

/// For a candidate of so many seconds.
TileUse tile_use(const Problem& problem, const PlanRequest& asked, const tiles::TileJob& job,
                 double seconds);

/// Collective. Ranks that share a matrix take the smallest of their tile sizes.
std::optional<tiles::Tiling> agree_on_tiling(std::optional<tiles::Tiling> own);

/// For each of the problem's rows; empty for a single rank.
std::vector<int> row_owners(const Problem& problem, const Team& team,
                            const std::optional<tiles::Tiling>& tiling);

/// `checkpoint` may be null.
std::optional<Choice> recalled_choice(const Checkpoint* checkpoint);

/// Throws InputError if a resumed run could not give the same bytes with this plan, and
/// ResourceError if it would solve first and then find no room for the result.
void keep_plan(const Problem& problem, Checkpoint& checkpoint, Choice choice,
               const std::optional<tiles::Tiling>& tiling, std::span<const Vertex> core);

}  // namespace apsp
