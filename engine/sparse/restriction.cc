#include "engine/sparse/restriction.h"

#include <algorithm>

#include "engine/runtime/monitor.h"
#include "kernels/cpu/buffer.h"

namespace apsp {
namespace {

constexpr std::size_t kNodesPerTask = 4096;

/// What a panel does with a position, as bits.
constexpr std::uint8_t kClimbed = 1;
constexpr std::uint8_t kSwept = 2;

template <class T>
std::vector<std::uint8_t> uses_of(const Hierarchy<T>& whole, const Problem& problem) {
  const Network network = problem.metric.network();
  std::vector<std::uint8_t> of_node(whole.size());
  for (const Vertex row : problem.description.rows) of_node[network.origin(row)] |= kClimbed;
  for (const Vertex column : problem.description.columns)
    of_node[network.destination(column)] |= kSwept;

  std::vector<std::uint8_t> uses(whole.size());
  std::fill_n(uses.begin(), whole.core.size(), kSwept);
  // Shortcuts lead to earlier positions, so one pass from the last finds all that lies above.
  for_each_index(whole.size(), problem.control, [&](std::size_t i) {
    const std::size_t position = whole.size() - 1 - i;
    const std::uint8_t use = uses[position] |= of_node[whole.node_at[position]];
    // A swept node passes that on upwards too, or its shortcuts would lead to later positions.
    if ((use & kClimbed) != 0) {
      for (const Shortcut<T>& shortcut : whole.up[position]) uses[shortcut.other] |= use;
    }
    if ((use & kSwept) != 0) {
      for (const Shortcut<T>& shortcut : whole.down[position]) uses[shortcut.other] |= kSwept;
    }
  });
  return uses;
}

}  // namespace

template <class T>
Hierarchy<T> restricted(const Hierarchy<T>& whole, const Problem& problem) {
  const std::vector<std::uint8_t> uses = uses_of(whole, problem);
  std::vector<Vertex> kept;  // positions in `whole`
  std::vector<Vertex> climbed;
  for (Vertex position = 0; position < whole.size(); ++position) {
    if (uses[position] != 0) (uses[position] == kClimbed ? climbed : kept).push_back(position);
  }
  const auto swept_before = [&](std::size_t position) -> std::size_t {
    return std::ranges::lower_bound(kept, position) - kept.begin();
  };

  Hierarchy<T> part;
  part.core = whole.core;
  part.of_core = whole.of_core;
  part.runs = {whole.core.size()};
  part.levels = {0};
  std::vector<Vertex> run_of(whole.preorder.size(), kNoVertex);
  for (std::size_t level = 1; level < whole.levels.size(); ++level) {
    for (std::size_t run = whole.levels[level - 1]; run < whole.levels[level]; ++run) {
      const std::size_t end = swept_before(whole.runs[run + 1]);
      if (end == part.runs.back()) continue;
      run_of[run] = static_cast<Vertex>(part.runs.size() - 1);
      part.runs.push_back(end);
    }
    if (part.runs.size() - 1 > part.levels.back()) part.levels.push_back(part.runs.size() - 1);
  }
  for (const Vertex run : whole.preorder) {
    if (run_of[run] != kNoVertex) part.preorder.push_back(run_of[run]);
  }
  // What is left of neighbouring cells is packed into one.
  const std::size_t cell_lines = whole.largest_cell();
  part.cells = {part.runs.back()};
  for (std::size_t c = 1; c < whole.cells.size(); ++c) {
    if (swept_before(whole.cells[c]) > part.cells.back() + cell_lines)
      part.cells.push_back(swept_before(whole.cells[c - 1]));
  }
  if (kept.size() > part.cells.back()) part.cells.push_back(kept.size());

  kept.insert(kept.end(), climbed.begin(), climbed.end());
  const cpu::Buffer<Vertex> moved_to = cpu::allocate<Vertex>(whole.size());
  part.node_at.reserve(kept.size());
  for (const Vertex position : kept) {
    moved_to[position] = static_cast<Vertex>(part.size());
    part.node_at.push_back(whole.node_at[position]);
  }
  const auto copy = [&](const Shortcuts<T>& from, std::uint8_t use) {
    Shortcuts<T> to;
    to.first.reserve(kept.size() + 1);
    for (const Vertex position : kept)
      to.first.push_back(to.first.back() +
                         ((uses[position] & use) != 0 ? from[position].size() : 0));
    to.all.resize(to.first.back());
    for_each_in_parallel(kept.size(), kNodesPerTask, problem.control, [&](std::size_t i) {
      const Shortcut<T>* shortcut = from[kept[i]].data();
      for (std::size_t s = to.first[i]; s < to.first[i + 1]; ++s, ++shortcut)
        to.all[s] = {moved_to[shortcut->other], shortcut->weight};
    });
    return to;
  };
  part.up = copy(whole.up, kClimbed);
  part.down = copy(whole.down, kSwept);
  for (const Vertex position : whole.tour) {
    if (uses[position] != 0) part.tour.push_back(moved_to[position]);
  }
  return part;
}

#define APSP_INSTANTIATE(T) template Hierarchy<T> restricted(const Hierarchy<T>&, const Problem&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
