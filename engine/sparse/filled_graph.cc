// Nodes of low degree go first, in rounds, and nested dissection orders the rest. The links are
// then those of a symbolic Cholesky factorisation, found along the contraction tree (Liu 1990).
#include "engine/sparse/filled_graph.h"

#include <atomic>
#include <bit>

#include "engine/method/rates.h"
#include "engine/runtime/disjoint_sets.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/sparse/contraction.h"
#include "engine/sparse/dissection.h"
#include "engine/sparse/tuning.h"

namespace apsp {
namespace {

constexpr std::string_view kOrdering = "ordering the vertices";
constexpr std::size_t kFilledNodesPerTask = 1024;

/// Contracting a node links all its neighbours, whichever way its arcs lead. So these have every
/// arc both ways, some twice, and weights of 0, which keep every shortcut.
Digraph<std::int16_t> both_ways(const Lists<Vertex>& arcs) {
  Lists<Vertex> heads = counting_sort<Vertex>(arcs.size(), [&](auto emit) {
    for (Vertex tail = 0; tail < arcs.size(); ++tail) {
      for (const Vertex head : arcs[tail]) {
        emit(tail, head);
        emit(head, tail);
      }
    }
  });
  return {std::move(heads), std::vector<std::int16_t>(2 * arcs.all.size())};
}

/// The nodes from the first contracted to the last.
std::vector<Vertex> contraction_order(const Lists<Vertex>& arcs, const Control& control) {
  const std::size_t count = arcs.all.size();
  require_memory(control,
                 contraction_bytes<std::int16_t>(arcs.size(), 2 * count, thread_count(control)) +
                     dissection_bytes(arcs.size(), 2 * count),
                 kOrdering);
  const ContractionLimits limits{[](std::size_t) { return kUnweightedDegree; }, kNoPath<double>,
                                 kNoPath<double>};
  Contraction<std::int16_t> rounds = contract(both_ways(arcs), limits, control);
  const auto contracted = static_cast<Vertex>(rounds.order.size());
  Lists<Vertex> core;
  for (std::size_t rank = contracted; rank < rounds.size(); ++rank) {
    for (const auto& next : rounds.neighbours[rank]) core.all.push_back(next.other - contracted);
    core.close();
  }
  const Dissection tree = dissect(core, control, Effort::kThorough);
  for (std::size_t place = core.size(); place-- > 0;)
    rounds.order.push_back(rounds.core[tree.node_at[place]]);
  return std::move(rounds.order);
}

/// For each node under its new number, the neighbours for which is_lower(theirs, its own).
Lists<Vertex> lower_neighbours(const Lists<Vertex>& arcs, std::span<const Vertex> number,
                               auto is_lower) {
  return counting_sort<Vertex>(arcs.size(), [&](auto emit) {
    for (Vertex tail = 0; tail < arcs.size(); ++tail) {
      for (const Vertex head : arcs[tail]) {
        const auto [lower, upper] = std::minmax(number[tail], number[head], is_lower);
        emit(upper, lower);
      }
    }
  });
}

/// Sets the positions and subtrees, and returns each position's parent.
std::vector<Vertex> lay_out_tree(const Lists<Vertex>& arcs, std::span<const Vertex> order,
                                 FilledGraph& filled) {
  const auto n = static_cast<Vertex>(arcs.size());
  std::vector<Vertex> rank(n);
  for (Vertex r = 0; r < n; ++r) rank[order[r]] = r;
  const Lists<Vertex> lower = lower_neighbours(arcs, rank, std::less());
  std::vector<Vertex> up(n, kNoVertex);
  std::vector<Vertex> size(n, 1);
  DisjointSets trees(n);
  for (Vertex r = 0; r < n; ++r) {
    for (const Vertex neighbour : lower[r]) {
      if (const Vertex root = trees.root(neighbour); root != r) {
        trees.attach(root, r);
        up[root] = r;
        size[r] += size[root];
      }
    }
  }

  filled.position.resize(n);
  filled.subtree.resize(n);
  std::vector<Vertex> parent(n, kNoVertex);
  std::vector<Vertex> next(n);  // where a node's next subtree goes
  Vertex next_root = 0;
  for (Vertex r = n; r-- > 0;) {
    Vertex& at = up[r] == kNoVertex ? next_root : next[up[r]];
    filled.position[order[r]] = at;
    filled.subtree[at] = size[r];
    if (up[r] != kNoVertex) parent[at] = filled.position[order[up[r]]];
    next[r] = at + 1;
    at += size[r];
  }
  return parent;
}

/// Calls link(owner, upper) for each link, with `upper` rising, until that returns false.
void for_each_link(const Lists<Vertex>& lower, std::span<const Vertex> parent,
                   const Control& control, auto link) {
  std::vector<Vertex> linked_to(parent.size(), kNoVertex);
  for (Vertex upper = 0; upper < parent.size(); ++upper) {
    check_stop(control);
    linked_to[upper] = upper;
    for (Vertex owner : lower[upper]) {
      for (; linked_to[owner] != upper; owner = parent[owner]) {
        linked_to[owner] = upper;
        if (!link(owner, upper)) return;
      }
    }
  }
}

/// Small subtrees are the first tier. Above them a tier has the nodes whose subtrees are within a
/// factor of two in size, so its pieces are paths.
void divide_into_pieces(FilledGraph& filled) {
  const auto n = static_cast<Vertex>(filled.size());
  const Vertex smallest = std::max(kLeastPieceNodes, n / kLeastPieces);
  const auto tier = [&](Vertex v) -> Vertex {
    return std::bit_width((filled.subtree[v] - 1) / smallest);
  };
  const auto starts_piece = [&](Vertex v) {
    return filled.parent(v) == kNoVertex || tier(filled.parent(v)) != tier(v);
  };
  const Lists<Vertex> roots = counting_sort<Vertex>(std::bit_width(n / smallest) + 1, [&](auto to) {
    for (Vertex v = 0; v < n; ++v) {
      if (starts_piece(v)) to(tier(v), v);
    }
  });
  std::vector<Vertex> piece(n);
  for (Vertex p = 0; p < roots.all.size(); ++p) piece[roots.all[p]] = p;
  for (Vertex v = 0; v < n; ++v) {
    if (!starts_piece(v)) piece[v] = piece[filled.parent(v)];
  }
  filled.pieces = members_of(piece, roots.all.size());
  filled.tiers = roots.first;
  const Lists<Vertex, FilledGraph::Link>& above = filled.above;
  filled.below = counting_sort<FilledGraph::Below, FilledGraph::Link>(2 * n, [&](auto emit) {
    for (Vertex v = 0; v < n; ++v) {
      for (FilledGraph::Link l = above.first[v]; l < above.first[v + 1]; ++l)
        emit(2 * above.all[l] + (piece[above.all[l]] == piece[v]), FilledGraph::Below{v, l});
    }
  });
}

void list_triangles(FilledGraph& filled, const Control& control) {
  Lists<std::uint16_t>& triangles = filled.triangles;
  for (Vertex v = 0; v < filled.size(); ++v) {
    const std::size_t degree = filled.above[v].size();
    triangles.first.push_back(triangles.first.back() + degree * (degree - 1) / 2);
  }
  reserve_large(triangles.all, triangles.first.back());
  triangles.all.resize(triangles.first.back());
  for_each_in_parallel(filled.size(), kFilledNodesPerTask, control, [&](std::size_t v) {
    const std::span<const Vertex> ends = filled.above[v];
    std::uint16_t* out = triangles.all.data() + triangles.first[v];
    for (std::size_t j = 1; j < ends.size(); ++j) {
      const Vertex* onward = filled.above[ends[j]].data();
      std::uint16_t place = 0;
      for (const Vertex end : ends.first(j)) {
        while (onward[place] != end) ++place;
        *out++ = place;
      }
    }
  });
}

/// Says that a graph has more triangles than this, so that it is not ordered again to find out.
struct TooManyTriangles {
  double count;

  static double bytes() { return sizeof(TooManyTriangles); }
};

/// `arcs` join the nodes of `network`.
std::optional<FilledGraph> fill_in(const Network& network, const Lists<Vertex>& arcs,
                                   double most_triangles, const Control& control) {
  report(control, kOrdering, 0);
  FilledGraph filled;
  const std::vector<Vertex> parent = lay_out_tree(arcs, contraction_order(arcs, control), filled);
  const Lists<Vertex> lower = lower_neighbours(arcs, filled.position, std::greater());

  constexpr std::size_t kMostLinks = std::numeric_limits<std::int32_t>::max();
  std::vector<std::uint16_t> degree(arcs.size());
  std::size_t links = 0;
  double triangles = 0;
  bool within = true;
  for_each_link(lower, parent, control, [&](Vertex owner, Vertex) {
    triangles += degree[owner];
    ++degree[owner];
    ++links;
    within = degree[owner] != 0 && links < kMostLinks && triangles <= most_triangles;
    return within;
  });
  if (!within) return std::nullopt;
  require_memory(control, triangles * sizeof(std::uint16_t) + kBytesPerLink * real(links),
                 kOrdering);

  filled.above = counting_sort<Vertex, FilledGraph::Link>(arcs.size(), [&](auto emit) {
    for_each_link(lower, parent, control, [&](Vertex owner, Vertex upper) {
      emit(owner, upper);
      return true;
    });
  });
  divide_into_pieces(filled);
  list_triangles(filled, control);
  const std::vector<Vertex> own = std::move(filled.position);
  filled.position.clear();
  for (const Vertex node : Network(network.graph()).nodes_in(network))
    filled.position.push_back(own[node]);
  return filled;
}

/// Nothing if an arc has no link.
std::optional<Embedding> embed_in(std::shared_ptr<const FilledGraph> filled, const Metric& metric,
                                  const Lists<Vertex>& arcs) {
  if (filled->size() != arcs.size()) return std::nullopt;
  std::vector<Vertex> position = metric.network().nodes_in(Network(metric.graph()));
  for (Vertex& node : position) node = filled->position[node];
  std::vector<std::uint32_t> ways(arcs.all.size());
  std::atomic<bool> covered = true;
  for_each_in_parallel(arcs.size(), kFilledNodesPerTask, metric.control(), [&](std::size_t tail) {
    for (std::size_t a = arcs.first[tail]; a < arcs.first[tail + 1]; ++a) {
      const auto [upper, owner] = std::minmax(position[tail], position[arcs.all[a]]);
      const std::span<const Vertex> ends = filled->above[owner];
      const auto found = std::ranges::lower_bound(ends, upper);
      if (found == ends.end() || *found != upper) covered = false;
      const auto link = static_cast<std::uint32_t>(found - ends.begin());
      ways[a] = 2 * (filled->above.first[owner] + link) + (owner != position[tail]);
    }
  });
  if (!covered) return std::nullopt;
  return Embedding{std::move(filled), std::move(position), std::move(ways)};
}

/// The one in `cache`, or else make(). Whether it is null does not depend on what the cache has.
std::shared_ptr<const FilledGraph> find_or_fill(Cache& cache, double most_triangles,
                                                const Control& control, const auto& make) {
  if (auto kept = cache.find<FilledGraph>())
    return real(kept->triangles.all.size()) <= most_triangles ? kept : nullptr;
  const auto known = cache.find<TooManyTriangles>();
  if (known && known->count >= most_triangles) return nullptr;
  try {
    if (std::optional<FilledGraph> filled = make()) return cache.keep(std::move(*filled), control);
    cache.keep(TooManyTriangles{most_triangles}, control);
  } catch (const ResourceError& shortage) {
    if (control.log) control.log(shortage.what());
  }
  return nullptr;
}

}  // namespace

bool has_filled_graph(const Graph& graph) {
  return data_of(graph).family->find<FilledGraph>() != nullptr;
}

std::shared_ptr<const Embedding> embed(const Metric& metric, const Lists<Vertex>& arcs,
                                       double most_triangles) {
  const Graph& graph = metric.graph();
  const Control& control = metric.control();
  const auto shared = find_or_fill(*data_of(graph).family, most_triangles, control, [&] {
    if (data_of(graph).dropped.infinite == 0)
      return fill_in(metric.network(), arcs, most_triangles, control);
    const Metric open(graph.with_weights(std::vector<std::int64_t>(graph.listed_edges()), control),
                      control);
    return fill_in(open.network(), open.list_arcs<std::int16_t>().heads, most_triangles, control);
  });
  if (!shared) return nullptr;
  // Graphs with other zones share that cache, but not the filled graph.
  Cache& cache = topology_cache(graph);
  if (auto kept = cache.find<Embedding>(); kept && kept->filled == shared) return kept;
  std::optional<Embedding> found = embed_in(shared, metric, arcs);
  return found ? cache.keep(std::move(*found), control) : nullptr;
}

}  // namespace apsp
