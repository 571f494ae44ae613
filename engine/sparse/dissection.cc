// All the pieces of one depth are cut side by side. Each holds a copy of its own arcs, so the
// threads share nothing that they write, and small pieces stay in cache.
#include "engine/sparse/dissection.h"

#include <algorithm>
#include <cmath>

#include "engine/runtime/monitor.h"
#include "engine/sparse/best_separator.h"
#include "engine/sparse/separator.h"
#include "engine/sparse/tuning.h"
#include "engine/table/rows.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

/// A connected subgraph, numbered as find_separator() wants it.
struct Piece {
  std::vector<Vertex> nodes;
  Lists<Vertex> graph;
};

struct Cut {
  std::vector<Vertex> own;
  std::vector<Piece> parts;
  std::size_t steps = 0;
};

/// The components that are left of `graph`, whose nodes are `nodes`, without those `removed`.
std::vector<Piece> pieces_of(const Lists<Vertex>& graph, std::span<const Vertex> nodes,
                             std::span<const Vertex> removed) {
  constexpr Vertex kRemoved = kNoVertex - 1;
  constexpr Vertex kFound = kNoVertex - 2;
  std::vector<Vertex> number(graph.size(), kNoVertex);
  for (const Vertex node : removed) number[node] = kRemoved;
  std::vector<Piece> pieces;
  std::vector<Vertex> queue;
  for (Vertex start = 0; start < graph.size(); ++start) {
    if (number[start] != kNoVertex) continue;
    // A first search ends on the rim, where the second starts.
    queue.assign(1, start);
    number[start] = kFound;
    std::size_t arcs = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      arcs += graph[queue[next]].size();
      for (const Vertex other : graph[queue[next]]) {
        if (number[other] != kNoVertex) continue;
        number[other] = kFound;
        queue.push_back(other);
      }
    }
    Piece& piece = pieces.emplace_back();
    piece.nodes.reserve(queue.size());
    piece.graph.first.reserve(queue.size() + 1);
    piece.graph.all.reserve(arcs);
    queue.erase(queue.begin(), queue.end() - 1);
    number[queue.front()] = 0;
    for (std::size_t next = 0; next < queue.size(); ++next) {
      piece.nodes.push_back(nodes[queue[next]]);
      for (const Vertex other : graph[queue[next]]) {
        if (number[other] == kFound) {
          number[other] = static_cast<Vertex>(queue.size());
          queue.push_back(other);
        }
        if (number[other] != kRemoved) piece.graph.all.push_back(number[other]);
      }
      piece.graph.close();
    }
  }
  return pieces;
}

/// A cube has separators of n^(2/3) nodes. Cutting a graph with far larger ones saves little.
std::size_t widest_separator(const Piece& piece) {
  return static_cast<std::size_t>(3 * std::pow(piece.nodes.size(), 2.0 / 3));
}

std::optional<std::vector<Vertex>> quick_separator(const Piece& piece, std::size_t& steps,
                                                   const Control& control) {
  if (piece.nodes.size() <= kLeafNodes) return std::nullopt;
  const auto size = static_cast<double>(piece.nodes.size());
  const auto ends =
      static_cast<std::size_t>(std::max(size / 3, (size - kWidestBand * std::sqrt(size)) / 2));
  return find_separator(piece.graph, ends, widest_separator(piece), steps, control);
}

Cut cut_of(Piece piece, Effort effort, const Control& control) {
  Cut cut;
  const auto separator = effort == Effort::kQuick
                             ? quick_separator(piece, cut.steps, control)
                             : best_separator(piece.graph, widest_separator(piece), control);
  if (!separator) {
    cut.own = std::move(piece.nodes);
    return cut;
  }
  for (const Vertex node : *separator) cut.own.push_back(piece.nodes[node]);
  cut.parts = pieces_of(piece.graph, piece.nodes, *separator);
  cut.steps += 2 * piece.graph.all.size();
  return cut;
}

void find_boundary(const Lists<Vertex>& graph, const Dissection& tree, Front& front) {
  std::vector<Vertex> found;
  for (Vertex place = front.first; place < front.last; ++place) {
    for (const Vertex other : graph[tree.node_at[place]]) {
      if (tree.place_of[other] < front.first) found.push_back(tree.place_of[other]);
    }
  }
  std::ranges::sort(found);
  for (Vertex child = front.first_child; child < front.last_child; ++child) {
    const std::vector<Vertex>& below = tree.fronts[child].boundary;
    const auto added =
        found.insert(found.end(), below.begin(), std::ranges::lower_bound(below, front.first));
    std::inplace_merge(found.begin(), added, found.end());
    found.erase(std::unique(found.begin(), found.end()), found.end());
  }
  front.boundary.assign(found.begin(), std::unique(found.begin(), found.end()));
}

}  // namespace

Dissection dissect(const Lists<Vertex>& graph, const Control& control, Effort effort) {
  const int threads = thread_count(control);
  Dissection tree;
  std::vector<Cut> cuts(1);
  cuts.front().parts = pieces_of(graph, first_rows(graph.size()), {});
  std::vector<std::size_t> depths;  // where the fronts of each start
  while (!cuts.empty()) {
    depths.push_back(tree.fronts.size());
    const std::size_t children = tree.fronts.size() + cuts.size();
    std::vector<Piece> pieces;
    for (Cut& cut : cuts) {
      Front& front = tree.fronts.emplace_back();
      front.first = static_cast<Vertex>(tree.node_at.size());
      front.first_child = static_cast<Vertex>(children + pieces.size());
      tree.node_at.insert(tree.node_at.end(), cut.own.begin(), cut.own.end());
      std::ranges::move(cut.parts, std::back_inserter(pieces));
      front.last = static_cast<Vertex>(tree.node_at.size());
      front.last_child = static_cast<Vertex>(children + pieces.size());
      tree.steps += static_cast<double>(cut.steps);
    }
    cuts.assign(pieces.size(), {});
    cpu::parallel_for(pieces.size(), threads, [&](std::size_t i, int) {
      cuts[i] = cut_of(std::move(pieces[i]), effort, control);
    });
  }

  tree.place_of.resize(graph.size());
  for (Vertex place = 0; place < graph.size(); ++place) tree.place_of[tree.node_at[place]] = place;
  for (std::size_t end = tree.fronts.size(); end > 0; end = depths.back(), depths.pop_back()) {
    cpu::parallel_for(end - depths.back(), threads, [&](std::size_t i, int) {
      find_boundary(graph, tree, tree.fronts[depths.back() + i]);
    });
  }
  return tree;
}

}  // namespace apsp
