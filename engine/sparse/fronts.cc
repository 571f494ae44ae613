// The multifrontal method (Duff and Reid 1983) in min-plus arithmetic. On the way up, a front joins
// all the neighbours of each of its nodes. On the way down it knows the distances within its
// boundary, and drops each shortcut that has a way round: the perfect customisation of Dibbelt et
// al. 2016. A front's rows are its boundary and then its own nodes, which leave from the last on.
#include "engine/sparse/fronts.h"

#include <atomic>
#include <queue>

#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/sparse/subtree_exchange.h"
#include "engine/sparse/tuning.h"
#include "kernels/cpu/front.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

template <class T>
class SubtreeContractor {
 public:
  SubtreeContractor(const Lists<Neighbour<T>>& graph, std::size_t ways, const Dissection& tree,
                    const Control& control)
      : graph_(graph), ways_(ways), tree_(tree), control_(control) {}

  /// The boundary is contracted too, as a front of its own, which finds the distances within it.
  ContractedSubtree<T> run(Vertex root) && {
    const Front top{
        .first_child = root, .last_child = root + 1, .boundary = tree_.fronts[root].boundary};
    Joined joined = join_all(top, 0);
    prune_all(joined, Block(ways_, joined.places.size(), joined.places.size()));
    result_.boundary = top.size();
    result_.neighbours.all.shrink_to_fit();
    return std::move(result_);
  }

 private:
  /// Lengths from each row's node in way 0, and to it in the last way, which may be the same.
  class Block {
   public:
    Block(std::size_t ways, std::size_t rows, std::size_t columns)
        : rows_(rows),
          pitch_(round_up(columns, cpu::kFrontRowBytes / sizeof(T))),
          entries_(ways * rows * pitch_, kNoPath<T>) {}

    View<T> operator[](std::size_t way) {
      return {entries_.data() + way * rows_ * pitch_, pitch_, rows_, pitch_};
    }

   private:
    std::size_t rows_;
    std::size_t pitch_;
    std::vector<T> entries_;
  };

  /// A front after the way up. Each row holds its node's arcs with those of the rows before it.
  struct Joined {
    std::vector<Vertex> places;
    std::size_t staying;  ///< The rows of `boundary`. The others are those of `own`.
    Block boundary;
    Block own;
    std::vector<Vertex> rows_above = {};  ///< For each row of the boundary, that in the parent.
    std::vector<Joined> children = {};

    T* row(std::size_t way, std::size_t i) {
      return i < staying ? boundary[way].row(i) : own[way].row(i - staying);
    }
    std::size_t row_of(Vertex place) const {
      return std::ranges::lower_bound(places, place) - places.begin();
    }
  };

  std::size_t opposite(std::size_t way) const { return ways_ - 1 - way; }

  Joined join_all(const Front& front, std::size_t staying) {
    Joined joined{front.boundary, staying, Block(ways_, staying, staying),
                  Block(ways_, front.size() - staying, front.size())};
    for (Vertex place = front.first; place < front.last; ++place) joined.places.push_back(place);
    add_arcs(joined);
    for (Vertex c = front.first_child; c < front.last_child; ++c) {
      const Front& child = tree_.fronts[c];
      add_child(joined.children.emplace_back(join_all(child, child.boundary.size())), joined);
    }
    for (std::size_t i = front.size(); i-- > 1;) {
      check_stop(control_);
      for (std::size_t way = 0; way < ways_; ++way) {
        const View<T> towards = joined.own[opposite(way)];
        vias_.resize(towards.rows);
        std::size_t count = 0;
        for (std::size_t k = std::max(i + 1, staying) - staying; k < towards.rows; ++k) {
          vias_[count] = {static_cast<Vertex>(k), towards.row(k)[i]};
          count += towards.row(k)[i] != kNoPath<T>;
        }
        cpu::relax_row<T>(joined.row(way, i), {vias_.data(), count},
                          joined.own[way].block(0, 0, towards.rows, i));
      }
    }
    return joined;
  }

  void add_arcs(Joined& joined) const {
    for (std::size_t i = joined.staying; i < joined.places.size(); ++i) {
      for (const Neighbour<T>& neighbour : graph_[tree_.node_at[joined.places[i]]]) {
        const Vertex place = tree_.place_of[neighbour.other];
        if (place >= joined.places[i]) continue;
        const std::size_t j = joined.row_of(place);
        if (joined.places[j] != place) continue;
        joined.row(0, i)[j] = neighbour.out;
        joined.row(opposite(0), i)[j] = neighbour.in;
      }
    }
  }

  void add_child(Joined& child, Joined& parent) const {
    for (std::size_t i = 0; i < child.staying; ++i) {
      child.rows_above.push_back(static_cast<Vertex>(parent.row_of(child.places[i])));
      for (std::size_t way = 0; way < ways_; ++way) {
        const T* from = child.row(way, i);
        T* to = parent.row(way, child.rows_above[i]);
        for (std::size_t j = 0; j < i; ++j) {
          to[child.rows_above[j]] = std::min(to[child.rows_above[j]], from[j]);
        }
      }
    }
    child.boundary = Block(0, 0, 0);
  }

  /// `closed` has a row and a column for each of the front's, and is filled for those that stay.
  void prune_all(Joined& joined, Block closed) {
    neighbour_at_.resize(std::max(neighbour_at_.size(), joined.places.size()), kNoVertex);
    for (std::size_t i = joined.staying; i < joined.places.size(); ++i) prune(joined, i, closed);
    for (Joined& child : joined.children) {
      Block part(ways_, child.places.size(), child.places.size());
      for (std::size_t way = 0; way < ways_; ++way) {
        for (std::size_t i = 0; i < child.staying; ++i) {
          const T* from = closed[way].row(child.rows_above[i]);
          std::ranges::transform(child.rows_above, part[way].row(i),
                                 [from](Vertex j) { return from[j]; });
        }
      }
      prune_all(child, std::move(part));
    }
  }

  /// Lists the shortcuts of row i, and adds its distances to `closed`.
  void prune(Joined& joined, std::size_t i, Block& closed) {
    check_stop(control_);
    for (std::size_t way = 0; way < ways_; ++way) {
      T* distances = closed[way].row(i);
      cpu::prune_row<T>(joined.row(way, i), closed[way].block(0, 0, i, i), distances, vias_);
      distances[i] = 0;
      const View<T> turned = closed[opposite(way)];
      for (std::size_t j = 0; j < i; ++j) turned.row(j)[i] = distances[j];
      for (const auto [j, weight] : vias_) {
        if (neighbour_at_[j] == kNoVertex) {
          neighbour_at_[j] = static_cast<Vertex>(list_.size());
          list_.push_back({j, kNoPath<T>, kNoPath<T>});
        }
        if (way == 0) list_[neighbour_at_[j]].out = weight;
        if (way == opposite(0)) list_[neighbour_at_[j]].in = weight;
      }
    }
    for (const auto [j, out, in] : list_) {
      neighbour_at_[j] = kNoVertex;
      result_.neighbours.all.push_back({tree_.node_at[joined.places[j]], out, in});
    }
    list_.clear();
    result_.neighbours.close();
    result_.nodes.push_back(tree_.node_at[joined.places[i]]);
  }

  const Lists<Neighbour<T>>& graph_;
  std::size_t ways_;
  const Dissection& tree_;
  const Control& control_;
  std::vector<Shortcut<T>> vias_;
  std::vector<Neighbour<T>> list_;    ///< Of one row; `other` is a row.
  std::vector<Vertex> neighbour_at_;  ///< Each row's place in it.
  ContractedSubtree<T> result_;
};

/// Of a front with all below it, in one way.
struct Effort {
  double steps = 0;
  double kept = 0;    ///< Entries that wait for the way down.
  double nested = 0;  ///< Entries of the squares from it to a leaf.

  /// Adds a front of `size` nodes, of which `staying` are not contracted.
  void add(double size, double staying, std::size_t length_bytes) {
    const double relaxations = (size * size * size - staying * staying * staying) / 6;
    steps += kFrontEntrySteps * size * size +
             relaxations * static_cast<double>(length_bytes) / kFrontBytesPerStep;
    kept += (size - staying) * size;
    nested += size * size;
  }
};

/// For each front, that of SubtreeContractor::run().
std::vector<Effort> efforts_of(const Dissection& tree, std::size_t length_bytes) {
  std::vector<Effort> efforts(tree.fronts.size());
  for (std::size_t f = efforts.size(); f-- > 1;) {
    const Front& front = tree.fronts[f];
    Effort& effort = efforts[f];
    for (Vertex child = front.first_child; child < front.last_child; ++child) {
      effort.steps += efforts[child].steps;
      effort.kept += efforts[child].kept;
      effort.nested = std::max(effort.nested, efforts[child].nested);
    }
    effort.add(static_cast<double>(front.size()), static_cast<double>(front.boundary.size()),
               length_bytes);
  }
  for (std::size_t f = 1; f < efforts.size(); ++f)
    efforts[f].add(static_cast<double>(tree.fronts[f].boundary.size()), 0, length_bytes);
  return efforts;
}

struct Subtrees {
  std::vector<Vertex> roots;
  std::vector<double> steps_of;  ///< Each of them.
  std::size_t core = 0;          ///< The nodes above them.
  double steps = 0;              ///< The least limit that gives these.
  double most_bytes = 0;         ///< That one of them takes meanwhile.
  bool cramped = false;
};

/// Hands the dearest front to the core until the rest are within the limits.
Subtrees choose_subtrees(const Dissection& tree, const ContractionLimits& limits, std::size_t ways,
                         std::size_t length_bytes) {
  const std::vector<Effort> efforts = efforts_of(tree, length_bytes);
  // More threads divide a step of the fronts than one of the rounds.
  const double step = std::min(1.0, kContractionThreads / limits.threads);
  Subtrees chosen;
  std::priority_queue<std::pair<double, Vertex>> waiting;
  double total = 0;
  const auto open = [&](const Front& front) {
    chosen.core += front.own();
    for (Vertex f = front.first_child; f < front.last_child; ++f) {
      waiting.emplace(static_cast<double>(ways) * efforts[f].steps, f);
      total += static_cast<double>(ways) * efforts[f].steps;
    }
  };
  open(tree.fronts.front());
  while (!waiting.empty()) {
    const auto [steps, f] = waiting.top();
    waiting.pop();
    const double bytes =
        (efforts[f].kept + efforts[f].nested) * static_cast<double>(ways * length_bytes);
    const double widest =
        std::max(kSmallFront, limits.front_fraction * static_cast<double>(chosen.core));
    const bool is_worth = static_cast<double>(tree.fronts[f].size()) <= widest &&
                          bytes <= kMostSubtreeBytes &&
                          steps <= std::max(kSmallSubtreeSteps, total / (2 * limits.threads));
    if (is_worth && total * step <= limits.steps && bytes <= limits.bytes / 2) {
      chosen.roots.push_back(f);
      chosen.steps_of.push_back(steps);
      chosen.steps = std::max(chosen.steps, total * step);
      chosen.most_bytes = std::max(chosen.most_bytes, bytes);
    } else {
      chosen.cramped |= is_worth;
      total -= steps;
      open(tree.fronts[f]);
    }
  }
  return chosen;
}

}  // namespace

/// Half of limits.bytes is for the fronts at work, and half for the shortcuts that they find.
template <class T>
ContractedFronts<T> contract_fronts(const Lists<Neighbour<T>>& graph, const Dissection& tree,
                                    const ContractionLimits& limits, const Control& control,
                                    Partners* partners) {
  const bool symmetric =
      std::ranges::all_of(graph.all, [](Neighbour<T> n) { return n.out == n.in; });
  const std::size_t ways = symmetric ? 1 : 2;
  const Subtrees chosen = choose_subtrees(tree, limits, ways, sizeof(T));
  if (chosen.core > graph.size() / 2) return {{}, 0, chosen.cramped};
  require_memory(control, chosen.most_bytes, "contracting");
  const double room = limits.bytes / 2;
  const double workers = std::min<double>(thread_count(control),
                                          std::min(room, kAllSubtreesBytes) / chosen.most_bytes);
  const std::vector<Vertex>& roots = chosen.roots;
  std::vector<ContractedSubtree<T>> subtrees(roots.size());
  // The sum passes the room sooner or later, or never, whatever the order of the tasks.
  std::atomic<std::size_t> found = 0;
  const auto is_full = [&] { return static_cast<double>(found * sizeof(Neighbour<T>)) > room; };
  const auto contract_if = [&](const std::function<bool(std::size_t)>& is_wanted) {
    cpu::parallel_for(subtrees.size(), static_cast<int>(workers), [&](std::size_t i, int worker) {
      if (!is_wanted(i) || is_full()) return;
      if (worker == 0) report(control, "contracting fronts", fraction(i, subtrees.size()));
      subtrees[i] = SubtreeContractor<T>(graph, ways, tree, control).run(roots[i]);
      found += subtrees[i].neighbours.all.size();
    });
  };
  if (partners != nullptr && partners->size() > 1) {
    const std::vector<int> owners = deal_subtrees(chosen.steps_of, partners->size());
    contract_if([&](std::size_t i) { return owners[i] == partners->rank(); });
    if (!is_full()) exchange_subtrees<T>(*partners, graph, roots, owners, room, subtrees);
  }
  contract_if([&](std::size_t i) { return subtrees[i].nodes.empty(); });
  if (is_full()) return {{}, chosen.steps, true};
  return {std::move(subtrees), chosen.steps, chosen.cramped};
}

#define APSP_INSTANTIATE(T)                                                                   \
  template ContractedFronts<T> contract_fronts(const Lists<Neighbour<T>>&, const Dissection&, \
                                               const ContractionLimits&, const Control&,      \
                                               Partners*);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
