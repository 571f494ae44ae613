#include "engine/method/plan_agreement.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/tiles/checkpoint.h"
#include "engine/tiles/layout.h"

namespace apsp {
namespace {

bool is_exact(const Problem& problem) { return problem.description.decimals.has_value(); }

/// A whole number that a double holds.
double fingerprint(std::span<const Vertex> vertices) {
  std::uint64_t hash = 0;
  for (const Vertex v : vertices) hash = (hash + v + 1) * 0x9e3779b97f4a7c15;
  return static_cast<double>(hash >> 16);
}

}  // namespace

Choice first_ranks_choice(const Problem& problem, Team& team, Choice own) {
  if (team.size() == 1) return own;
  const std::string outline =
      fmt::format("{} nodes, {} arcs and a {} x {} result in length type {}", problem.nodes(),
                  problem.arcs(), problem.rows(), problem.columns(), problem.length.index());
  if (const std::string first = team.tell(0, outline); first != outline) {
    throw InputError(fmt::format("this rank has {}, but the first has {}; give all the same file",
                                 outline, first));
  }
  const std::string told =
      team.tell(0, std::string{static_cast<char>(own.first), static_cast<char>(own.second)});
  return {static_cast<Device>(told[0]), static_cast<Method>(told[1])};
}

tiles::TileJob tile_job(const PlanRequest& asked, Method method, Device device, std::size_t n) {
  const auto side = asked.checkpoint != nullptr ? asked.checkpoint->recalled("side") : std::nullopt;
  return {.n = n,
          .device = device,
          .team = method == Method::kDense ? asked.team : &Team::solo(),
          .checkpoint = asked.checkpoint,
          .side = side ? static_cast<std::size_t>(*side) : asked.overrides.tile_side,
          .on_disk = asked.overrides.tiles_on_disk};
}

TileUse tile_use(const Problem& problem, const PlanRequest& asked, const tiles::TileJob& job,
                 double seconds) {
  if (job.side > 0 || job.team->size() > 1) return TileUse::kAlways;
  const Checkpoint* checkpoint = asked.checkpoint;
  if (checkpoint == nullptr) return TileUse::kIfShortOfMemory;
  // Tiles would change the bits of floats that the earlier run closed whole.
  if (checkpoint->is_resumed())
    return is_exact(problem) ? TileUse::kIfShortOfMemory : TileUse::kNone;
  // Only tiles can be saved between rounds.
  const bool is_long = job.n == problem.nodes() && seconds > checkpoint->period();
  // Unasked, they are for a solve that is dear to lose, and only where they change no bit and cost
  // little: a symmetric matrix would take twice as long.
  constexpr double kDearPeriods = 10;
  const auto is_worth_saving = [&] {
    return seconds > kDearPeriods * checkpoint->period() && is_exact(problem) &&
           !checkpoint->is_blocked() && !reciprocity(problem.network.graph(), problem.control).all;
  };
  return is_long && (checkpoint->is_insisted() || is_worth_saving()) ? TileUse::kAlways
                                                                     : TileUse::kIfShortOfMemory;
}

std::optional<tiles::Tiling> agree_on_tiling(std::optional<tiles::Tiling> own) {
  if (own) own->job.side = own->job.team->least(static_cast<std::int64_t>(own->job.side));
  return own;
}

std::vector<int> row_owners(const Problem& problem, const Team& team,
                            const std::optional<tiles::Tiling>& tiling) {
  if (team.size() == 1) return {};
  std::vector<int> owners(problem.rows());
  if (tiling && tiling->job.team == &team) {
    const tiles::Layout layout(problem.nodes(), tiling->job.side, team.size(), team.rank());
    for (Vertex row = 0; row < owners.size(); ++row)
      owners[row] = layout.row_owner(problem.source(row));
    return owners;
  }
  // Several runs each even out rows of different cost. Long ones keep neighbours, and the parts of
  // a file, together.
  constexpr std::size_t kLeastRun = 4096;
  constexpr std::size_t kMostRuns = 16;
  const std::size_t ranks = team.size();
  const std::size_t runs = std::clamp<std::size_t>(owners.size() / ranks / kLeastRun, 1, kMostRuns);
  const std::size_t run = ceil_div(owners.size(), ranks * runs);
  for (std::size_t row = 0; row < owners.size(); ++row)
    owners[row] = static_cast<int>(row / run % ranks);
  return owners;
}

std::optional<Choice> recalled_choice(const Checkpoint* checkpoint) {
  if (checkpoint == nullptr) return {};
  const auto device = checkpoint->recalled("device");
  const auto method = checkpoint->recalled("method");
  if (!device || !method) return {};
  return Choice(static_cast<Device>(*device), static_cast<Method>(*method));
}

void keep_plan(const Problem& problem, Checkpoint& checkpoint, Choice choice,
               const std::optional<tiles::Tiling>& tiling, std::span<const Vertex> core) {
  checkpoint.recall("device", static_cast<double>(choice.first));
  checkpoint.recall("method", static_cast<double>(choice.second));
  const double side = tiling ? static_cast<double>(tiling->job.side) : 0;
  checkpoint.name_matrix(fingerprint(core));
  if (is_exact(problem)) {
    checkpoint.recall("side", side);
  } else {
    checkpoint.require_same("side", side, "give the same number of ranks");
    checkpoint.require_same("core", fingerprint(core), "use the same version of apsp");
  }
  if (choice.second == Method::kDense && checkpoint.recall("side", side) > 0) {
    checkpoint.require_same("ranks", tiling->job.team->size(), "give the same number");
  }
  if (problem.type_is_open || (tiling && tiling->job.team->size() > 1)) {
    const ValueType least = problem.type_is_open ? ValueType::kI32 : problem.description.type;
    checkpoint.reserve_for_rows(problem.rows() * problem.columns() * size_of(least));
  }
}

}  // namespace apsp
