// Cells are the small subtrees of the contraction tree (Liu 1990). In its preorder, a node's
// shortcuts lead to lines that were written shortly before, which keeps a sweep in cache.
#include "engine/sparse/hierarchy.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/runtime/disjoint_sets.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

constexpr std::size_t kRanksPerTask = 4096;

/// The contracted nodes' forest, in which every shortcut leads to an ancestor or to the core. Nodes
/// go by their rank in the order of contraction.
struct Forest {
  std::vector<Vertex> parent;
  std::vector<Vertex> size;
  std::vector<Vertex> preorder;
};

/// For each contracted node, enough of those that are linked up to it to give the forest. A link is
/// left out if the lower node's first neighbour has it too, as most in a front do.
template <class T>
Lists<Vertex> links_up(const Contraction<T>& contraction, int threads) {
  constexpr std::size_t kKnownLinks = 2048;
  using Link = std::pair<Vertex, Vertex>;
  const std::size_t count = contraction.order.size();
  std::vector<std::vector<Link>> parts(ceil_div(count, kRanksPerTask));
  cpu::parallel_ranges(
      count, kRanksPerTask, threads, [&](std::size_t first, std::size_t last, int) {
        std::vector<Link> known(kKnownLinks);
        std::vector<Link> links;
        for (auto r = static_cast<Vertex>(first); r < last; ++r) {
          Vertex next = kNoVertex;
          for (const auto& neighbour : contraction.neighbours[r])
            next = std::min(next, neighbour.other);
          if (next >= count) continue;
          for (const auto& above : contraction.neighbours[next])
            known[above.other % kKnownLinks] = {next, above.other};
          for (const auto& neighbour : contraction.neighbours[r]) {
            if (neighbour.other < count &&
                known[neighbour.other % kKnownLinks] != Link(next, neighbour.other))
              links.emplace_back(r, neighbour.other);
          }
        }
        parts[first / kRanksPerTask] = std::move(links);
      });
  return counting_sort<Vertex>(count, [&](auto emit) {
    for (const std::vector<Link>& links : parts) {
      for (const auto& [lower, upper] : links) emit(upper, lower);
    }
  });
}

template <class T>
Forest forest_of(const Contraction<T>& contraction, int threads) {
  const std::size_t count = contraction.order.size();
  const Lists<Vertex> below = links_up(contraction, threads);

  Forest forest{std::vector<Vertex>(count, kNoVertex), std::vector<Vertex>(count, 1),
                std::vector<Vertex>(count)};
  DisjointSets trees(count);
  for (Vertex r = 0; r < count; ++r) {
    for (const Vertex lower : below[r]) {
      if (const Vertex root = trees.root(lower); root != r) {
        trees.attach(root, r);
        forest.parent[root] = r;
        forest.size[r] += forest.size[root];
      }
    }
  }

  std::vector<std::pair<Vertex, Vertex>> roots;  // each after its first neighbour, in the core
  for (Vertex r = 0; r < count; ++r) {
    if (forest.parent[r] != kNoVertex) continue;
    Vertex anchor = kNoVertex;
    for (const auto& neighbour : contraction.neighbours[r])
      anchor = std::min(anchor, neighbour.other);
    roots.emplace_back(anchor, r);
  }
  std::ranges::sort(roots);
  std::vector<Vertex> next(count);  // where a node's next subtree goes
  const auto place = [&](Vertex r, Vertex& at) {
    forest.preorder[at] = r;
    next[r] = at + 1;
    at += forest.size[r];
  };
  Vertex at = 0;
  for (const auto& [anchor, root] : roots) place(root, at);
  for (Vertex r = count; r-- > 0;) {
    if (forest.parent[r] != kNoVertex) place(r, next[forest.parent[r]]);
  }
  return forest;
}

/// Appends the trunk to `ranks`, and sets the hierarchy's runs and levels. A run is a few nodes of
/// which each is the parent of the next, and has many of its neighbours in common with the others.
template <class T>
void add_trunk(const Contraction<T>& contraction, const Forest& forest, std::size_t cell_lines,
               std::vector<Vertex>& ranks, Hierarchy<T>& hierarchy) {
  Lists<Vertex> runs;
  std::vector<Vertex> last_run(contraction.size(), kNoVertex);  // that has it, or is linked to it
  for (const Vertex r : forest.preorder) {
    if (forest.size[r] <= cell_lines) continue;
    const auto neighbours = contraction.neighbours[r];
    const std::size_t common = std::ranges::count_if(
        neighbours, [&](const Neighbour<T>& n) { return last_run[n.other] == runs.size(); });
    const std::size_t length = runs.all.size() - runs.first.back();
    if (length > 0 && (length == kGroupLines || forest.parent[r] != runs.all.back() ||
                       4 * common < neighbours.size())) {
      runs.close();
    }
    runs.all.push_back(r);
    last_run[r] = static_cast<Vertex>(runs.size());
    for (const Neighbour<T>& neighbour : neighbours) last_run[neighbour.other] = last_run[r];
  }
  if (!runs.all.empty()) runs.close();

  std::vector<Vertex> levels_above(contraction.size(), 0);  // its own included
  std::vector<Vertex> level_of(runs.size(), 0);
  Vertex count = 0;
  for (std::size_t run = 0; run < runs.size(); ++run) {
    for (const Vertex r : runs[run]) {
      for (const auto& neighbour : contraction.neighbours[r])
        level_of[run] = std::max(level_of[run], levels_above[neighbour.other]);
    }
    for (const Vertex r : runs[run]) levels_above[r] = level_of[run] + 1;
    count = std::max(count, level_of[run] + 1);
  }
  const Groups levels = members_of(level_of, count);
  hierarchy.levels.assign(levels.first.begin(), levels.first.end());
  hierarchy.runs = {ranks.size()};
  hierarchy.preorder.resize(runs.size());
  for (const Vertex run : levels.all) {
    hierarchy.preorder[run] = static_cast<Vertex>(hierarchy.runs.size() - 1);
    ranks.insert(ranks.end(), runs[run].begin(), runs[run].end());
    hierarchy.runs.push_back(ranks.size());
  }
}

/// Appends the cells, into which it packs whole subtrees, and returns where they start and end.
std::vector<std::size_t> add_cells(const Forest& forest, std::size_t cell_lines,
                                   std::vector<Vertex>& ranks) {
  std::vector<std::size_t> bounds = {ranks.size()};
  for (const Vertex r : forest.preorder) {
    if (forest.size[r] > cell_lines) continue;
    // Only a subtree's root can pass this test: its descendants fit wherever it does.
    if (ranks.size() + forest.size[r] > bounds.back() + cell_lines) bounds.push_back(ranks.size());
    ranks.push_back(r);
  }
  if (ranks.size() > bounds.back()) bounds.push_back(ranks.size());
  return bounds;
}

/// The contracted nodes' arcs in one direction. Position p has rank ranks[p], and `positions` is
/// the inverse. Threads divide the positions, so that each writes its own stretch of the lists.
template <class T>
Shortcuts<T> shortcuts_of(const Contraction<T>& contraction, T Neighbour<T>::* weight,
                          const std::vector<Vertex>& ranks, const std::vector<Vertex>& positions,
                          int threads) {
  return counting_sort<Shortcut<T>>(ranks.size(), [&](auto emit) {
    cpu::parallel_ranges(
        ranks.size(), kRanksPerTask, threads, [&](std::size_t first, std::size_t last, int) {
          for (std::size_t p = std::max(first, contraction.core.size()); p < last; ++p) {
            for (const Neighbour<T>& neighbour : contraction.neighbours[ranks[p]]) {
              if (neighbour.*weight != kNoPath<T>)
                emit(p, Shortcut<T>{positions[neighbour.other], neighbour.*weight});
            }
          }
        });
  });
}

/// The cells in order, with each node of the core and trunk beside one that climbs to it. A panel
/// of such sources climbs few shortcuts; one that took a level of the trunk would climb them all.
template <class T>
std::vector<Vertex> tour_of(const Hierarchy<T>& hierarchy) {
  std::vector<Vertex> tour;
  tour.reserve(hierarchy.size());
  // The last mark stands for all cells, which spares a branch that is hard to guess.
  std::vector<std::uint8_t> visited(hierarchy.trunk_end() + 1);
  visited.back() = 1;
  const auto visit = [&](Vertex position) {
    if (visited[std::min<std::size_t>(position, visited.size() - 1)] != 0) return;
    visited[position] = 1;
    tour.push_back(position);
  };
  std::size_t next = 0;
  for (Vertex position = hierarchy.trunk_end(); position < hierarchy.size(); ++position) {
    for (tour.push_back(position); next < tour.size(); ++next) {
      for (const Shortcut<T>& shortcut : hierarchy.up[tour[next]]) visit(shortcut.other);
    }
  }
  for (Vertex position = 0; position < visited.size(); ++position) visit(position);
  return tour;
}

}  // namespace

template <class T>
Hierarchy<T>::Hierarchy(const Contraction<T>& contraction, std::size_t cell_lines, int threads)
    : node_at(contraction.size()) {
  const auto contracted = static_cast<Vertex>(contraction.order.size());
  const Forest forest = forest_of(contraction, threads);
  std::vector<Vertex> ranks(contraction.core.size());
  std::iota(ranks.begin(), ranks.end(), contracted);
  add_trunk(contraction, forest, cell_lines, ranks, *this);
  cells = add_cells(forest, cell_lines, ranks);

  std::vector<Vertex> positions(size());
  for (Vertex position = 0; position < size(); ++position) {
    positions[ranks[position]] = position;
    node_at[position] = contraction.node(ranks[position]);
  }
  const std::size_t core_arcs =
      contraction.neighbours.first.back() - contraction.neighbours.first[contracted];
  core.heads.all.reserve(core_arcs);
  core.weights.reserve(core_arcs);
  for (std::size_t r = contracted; r < size(); ++r) {
    for (const Neighbour<T>& neighbour : contraction.neighbours[r]) {
      core.add(neighbour.other - contracted, neighbour.out);
    }
    core.end_node();
  }
  up = shortcuts_of(contraction, &Neighbour<T>::out, ranks, positions, threads);
  down = shortcuts_of(contraction, &Neighbour<T>::in, ranks, positions, threads);
  tour = tour_of(*this);
}

template <class T>
std::vector<Vertex> Hierarchy<T>::by_position(const Problem& problem, const LineOrder& order,
                                              std::span<const Vertex> rows,
                                              bool cells_first) const {
  std::vector<Vertex> index_at(size(), kNoVertex);
  for (Vertex i = 0; i < rows.size(); ++i) index_at[order.position(problem.source(rows[i]))] = i;
  std::vector<Vertex> indices;
  indices.reserve(rows.size());
  std::vector<Vertex> later;
  for (const Vertex position : tour) {
    if (index_at[position] == kNoVertex) continue;
    (cells_first && position < trunk_end() ? later : indices).push_back(index_at[position]);
  }
  indices.insert(indices.end(), later.begin(), later.end());
  return indices;
}

template <class T>
void Ascent<T>::climb(const Hierarchy<T>& hierarchy, std::span<const Vertex> positions) {
  seed_at_.resize(hierarchy.size(), kNoVertex);
  for (const Vertex position : seeds_) seed_at_[position] = kNoVertex;
  seeds_.clear();
  const auto reach = [&](Vertex position) {
    if (std::exchange(seed_at_[position], 0) == kNoVertex) seeds_.push_back(position);
  };
  for (const Vertex position : positions) reach(position);
  for (std::size_t next = 0; next < seeds_.size();) {
    for (const Shortcut<T>& shortcut : hierarchy.up[seeds_[next++]]) reach(shortcut.other);
  }
  std::sort(seeds_.begin(), seeds_.end());
  entries_ = std::ranges::lower_bound(seeds_, hierarchy.core.size()) - seeds_.begin();

  shortcuts_.first.resize(1);
  shortcuts_.all.clear();
  for (Vertex seed = 0; seed < seeds_.size(); ++seed) {
    seed_at_[seeds_[seed]] = seed;
    for (const Shortcut<T>& shortcut : hierarchy.up[seeds_[seed]]) {
      shortcuts_.all.push_back({seed_at_[shortcut.other], shortcut.weight});
    }
    shortcuts_.close();
  }
  starts_.clear();
  for (const Vertex position : positions) starts_.push_back(seed_at_[position]);
}

#define APSP_INSTANTIATE(T)     \
  template struct Hierarchy<T>; \
  template class Ascent<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
