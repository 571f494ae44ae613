// Each round picks an independent set of nodes. Each of those drops the arcs that have a way round,
// and then each neighbour rewrites its own list, so the threads share nothing that they write. When
// the graph starts to fill in, the rest is dissected and contracted in dense fronts if it can be.
#include "engine/sparse/contraction.h"

#include <algorithm>
#include <utility>

#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/sparse/fronts.h"
#include "engine/sparse/tuning.h"
#include "engine/table/rows.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

template <class T>
class Contractor {
 public:
  Contractor(const Digraph<T>& graph, const Control& control, Partners* partners)
      : control_(control),
        partners_(partners),
        workers_(thread_count(control)),
        marks_(graph.size(), Mark::kFree),
        lists_(graph.size()) {
    result_.core = first_rows(graph.size());
    const Digraph<T> turned = graph.reversed(control);
    for_each(result_.core, graph.weights.size(), [&](Vertex node, Worker& worker) {
      const Arcs<T> out = graph(node);
      const Arcs<T> in = turned(node);
      for (std::size_t a = 0; a < out.size(); ++a)
        worker.offer({out.heads[a], out.weights[a], kNoPath<T>});
      for (std::size_t a = 0; a < in.size(); ++a)
        worker.offer({in.heads[a], kNoPath<T>, in.weights[a]});
      worker.hand_over(lists_[node]);
    });
  }

  Contraction<T> run(const ContractionLimits& limits) && {
    if (contract_in_rounds(limits, true) && !contract_in_fronts(limits)) {
      result_.unseparated = result_.core.size();
      if (static_cast<double>(result_.unseparated) <= limits.hopeless_nodes)
        contract_in_rounds(limits, false);
    }
    pack();
    return std::move(result_);
  }

 private:
  static constexpr std::string_view kPurpose = "contracting";
  /// Lists grow by a few entries in round after round, so they get up to this many to spare.
  static constexpr std::size_t kSpareEntries = 16;
  /// Lists lie all over memory, so each is asked for this many nodes before it is needed.
  static constexpr std::size_t kAhead = 8;

  using List = std::vector<Neighbour<T>>;
  enum class Mark : std::uint8_t { kFree, kTouched, kContracted };

  /// A list under construction, with each node's place in it.
  struct Worker {
    List list;
    std::vector<Vertex> place;
    std::vector<Neighbour<T>> bypassed;
    std::size_t steps = 0;
    std::size_t grown = 0;

    void offer(Neighbour<T> offered) {
      if (const Vertex i = place[offered.other]; i != kNoVertex) {
        list[i].out = std::min(list[i].out, offered.out);
        list[i].in = std::min(list[i].in, offered.in);
      } else if (offered.out != kNoPath<T> || offered.in != kNoPath<T>) {
        append(offered);
      }
    }
    void append(Neighbour<T> neighbour) {
      place[neighbour.other] = static_cast<Vertex>(list.size());
      list.push_back(neighbour);
    }
    void clear() {
      for (const Neighbour<T>& neighbour : list) place[neighbour.other] = kNoVertex;
      list.clear();
    }
    void hand_over(List& target) {
      const std::size_t capacity = target.capacity();
      if (list.size() > capacity)
        target.reserve(list.size() + std::min(list.size() / 2, kSpareEntries));
      grown += target.capacity() - capacity;
      target.assign(list.begin(), list.end());
      clear();
    }
  };

  /// Calls body(some of the nodes, worker) for consecutive parts of them.
  template <class Body>
  void for_each_part(std::span<const Vertex> nodes, std::size_t work, Body&& body) {
    constexpr std::size_t kWorkPerTask = 4096;
    const std::size_t grain = nodes.size() / (work / kWorkPerTask + 1) + 1;
    cpu::parallel_ranges(nodes.size(), grain, static_cast<int>(workers_.size()),
                         [&](std::size_t first, std::size_t last, int index) {
                           check_stop(control_);
                           Worker& worker = workers_[index].value;
                           worker.place.resize(marks_.size(), kNoVertex);
                           body(nodes.subspan(first, last - first), worker);
                         });
    for (auto& [worker] : workers_) {
      result_.steps += static_cast<double>(std::exchange(worker.steps, 0));
      bytes_ += static_cast<double>(std::exchange(worker.grown, 0) * sizeof(Neighbour<T>));
    }
  }

  template <class Body>
  void for_each(std::span<const Vertex> nodes, std::size_t work, Body&& body) {
    for_each_part(nodes, work, [&](std::span<const Vertex> part, Worker& worker) {
      for (const Vertex node : part) body(node, worker);
    });
  }

  /// The same for a `body` that reads the lists of the node's neighbours with the mark `read`.
  template <class Body>
  void for_each_around(std::span<const Vertex> nodes, std::size_t work, Mark read, Body&& body) {
    for_each_part(nodes, work, [&](std::span<const Vertex> part, Worker& worker) {
      const auto ahead = [&](std::size_t i) -> const List& {
        return lists_[part[std::min(i, part.size() - 1)]];
      };
      // A long list keeps the memory busy by itself.
      const auto start_of = [](const List& list) {
        return std::span(list).first(std::min(list.size(), 2 * kAhead));
      };
      for (std::size_t i = 0; i < part.size(); ++i) {
        __builtin_prefetch(&ahead(i + 2 * kAhead));
        __builtin_prefetch(ahead(i + kAhead).data());
        for (const Neighbour<T>& neighbour : start_of(ahead(i + kAhead / 2)))
          __builtin_prefetch(&lists_[neighbour.other]);
        for (const Neighbour<T>& neighbour : start_of(ahead(i + kAhead / 4))) {
          if (marks_[neighbour.other] == read) __builtin_prefetch(lists_[neighbour.other].data());
        }
        body(part[i], worker);
      }
    });
  }

  /// A round looks at so many nodes of least degree. More make more fill; fewer, more rounds.
  std::size_t enough() const { return result_.core.size() * 2 / 5; }

  /// Returns whether it stopped before a round that was not cheap, which it does if `only_cheap`.
  bool contract_in_rounds(const ContractionLimits& limits, bool only_cheap) {
    while (result_.steps < limits.steps && bytes_ < limits.bytes) {
      report(control_, kPurpose, fraction(result_.order.size(), marks_.size() + 1));
      const std::size_t max_degree = limits.degree(result_.core.size());
      const std::size_t cheap_degree =
          3 * result_.core.size() >= marks_.size() ? kCheapDegree : kCheapRoadDegree;
      const bool is_dear = sort_by_degree(max_degree, cheap_degree) < enough() &&
                           result_.core.size() >= kLeastDissected;
      if (only_cheap && is_dear && max_degree > cheap_degree) return true;
      const auto [work, growth] = pick(limits.bytes - bytes_);
      result_.complete = picked_.empty() && !cramped_;
      if (picked_.empty()) break;
      require_memory(control_, growth, kPurpose);
      result_.order.insert(result_.order.end(), picked_.begin(), picked_.end());
      split_core();
      for_each_around(picked_, work, Mark::kFree,
                      [&](Vertex node, Worker& worker) { prune(node, worker); });
      for_each_around(touched_, work, Mark::kContracted,
                      [&](Vertex node, Worker& worker) { bypass(node, worker); });
    }
    return false;
  }

  /// Lists the nodes of up to `max_degree`, and returns how many of them are cheap.
  std::size_t sort_by_degree(std::size_t max_degree, std::size_t cheap_degree) {
    by_degree_.resize(max_degree + 1);
    for (auto& nodes : by_degree_) nodes.clear();
    std::size_t cheap = 0;
    for (const Vertex node : result_.core) {
      const std::size_t degree = lists_[node].size();
      if (degree <= max_degree) by_degree_[degree].push_back(node);
      cheap += degree <= cheap_degree;
    }
    result_.steps += static_cast<double>(result_.core.size());
    return cheap;
  }

  struct Round {
    std::size_t work = 0;  ///< A measure of it.
    double growth = 0;     ///< The most bytes that it can add to the lists.
  };

  /// Picks greedily among the nodes of least degree, while the lists cannot grow past `room`.
  Round pick(double room) {
    picked_.clear();
    Round round;
    std::size_t considered = 0;
    for (std::size_t degree = 0; degree < by_degree_.size() && considered <= enough(); ++degree) {
      considered += by_degree_[degree].size();
      const auto growth =
          static_cast<double>(degree * (degree + kSpareEntries) * sizeof(Neighbour<T>));
      const std::vector<Vertex>& nodes = by_degree_[degree];
      for (std::size_t i = 0; i < nodes.size(); ++i) {
        const Vertex node = nodes[i];
        __builtin_prefetch(&lists_[nodes[std::min(i + 2 * kAhead, nodes.size() - 1)]]);
        __builtin_prefetch(lists_[nodes[std::min(i + kAhead, nodes.size() - 1)]].data());
        if (marks_[node] != Mark::kFree) continue;
        if (round.growth + growth > room) {
          cramped_ = true;
          return round;
        }
        round.growth += growth;
        marks_[node] = Mark::kContracted;
        picked_.push_back(node);
        round.work += (degree + 2) * (degree + 2);
        for (const Neighbour<T>& neighbour : lists_[node]) marks_[neighbour.other] = Mark::kTouched;
      }
    }
    return round;
  }

  /// Takes the picked nodes out of the core, and lists them and the touched ones in its order, in
  /// which neighbours are often close. It has no branch, as marks follow no pattern.
  void split_core() {
    std::vector<Vertex>& core = result_.core;
    picked_.resize(picked_.size() + 1);
    touched_.resize(core.size());
    std::size_t picked = 0;
    std::size_t touched = 0;
    std::size_t kept = 0;
    for (const Vertex node : core) {
      const Mark mark = marks_[node];
      picked_[picked] = touched_[touched] = core[kept] = node;
      picked += mark == Mark::kContracted;
      touched += mark == Mark::kTouched;
      kept += mark != Mark::kContracted;
      marks_[node] = mark == Mark::kTouched ? Mark::kFree : mark;
    }
    picked_.resize(picked);
    touched_.resize(touched);
    core.resize(kept);
  }

  /// Whether two legs can stand in for an arc. As each is lighter than the arc, no set of arcs can
  /// stand in for each other in a circle.
  static bool replaces(T first, T second, T arc) {
    return (join(first, second) <= arc) & (first < arc) & (second < arc);
  }

  /// Drops the arcs of a picked node that another of its neighbours gives a way round.
  void prune(Vertex node, Worker& worker) {
    List& own = lists_[node];
    if (own.size() < 3) return;
    for (const Neighbour<T>& neighbour : own) worker.append(neighbour);
    for (const Neighbour<T>& via : worker.list) {
      const List& onward = lists_[via.other];
      if (onward.size() > 16 * own.size()) continue;  // a hub costs more than it finds
      worker.steps += onward.size();
      for (const Neighbour<T>& leg : onward) {
        const Vertex i = worker.place[leg.other];
        if (i == kNoVertex) continue;
        own[i].out = replaces(via.out, leg.out, worker.list[i].out) ? kNoPath<T> : own[i].out;
        own[i].in = replaces(leg.in, via.in, worker.list[i].in) ? kNoPath<T> : own[i].in;
      }
    }
    worker.clear();
    std::erase_if(own, [](Neighbour<T> n) { return n.out == kNoPath<T> && n.in == kNoPath<T>; });
  }

  /// Replaces a node's arcs to the picked nodes by arcs to their other neighbours.
  void bypass(Vertex node, Worker& worker) {
    worker.bypassed.clear();
    for (const Neighbour<T>& neighbour : lists_[node]) {
      if (marks_[neighbour.other] == Mark::kContracted) {
        worker.bypassed.push_back(neighbour);
      } else {
        worker.append(neighbour);
      }
    }
    worker.steps += worker.list.size() + 8;
    for (const Neighbour<T>& gone : worker.bypassed) {
      const List& onward = lists_[gone.other];
      // The picked node's own entry says which of the two arcs survived pruning.
      const auto back = std::ranges::find(onward, node, &Neighbour<T>::other);
      if (back == onward.end()) continue;
      worker.steps += onward.size();
      for (const Neighbour<T>& leg : onward) {
        if (leg.other == node) continue;
        worker.offer({leg.other, join(back->in, leg.out), join(leg.in, back->out)});
      }
    }
    worker.hand_over(lists_[node]);
  }

  /// Returns whether it contracted most of what was left. Else it changes nothing.
  bool contract_in_fronts(ContractionLimits limits) {
    const std::vector<Vertex> left = result_.core;
    ContractedFronts<T> fronts;
    {
      std::size_t arcs = 0;
      for (const Vertex node : left) arcs += lists_[node].size();
      limits.bytes -= bytes_ + dissection_bytes(left.size(), arcs) +
                      static_cast<double>(arcs * sizeof(Neighbour<T>));
      cramped_ |= limits.bytes <= 0;
      if (cramped_) return false;
      const Lists<Neighbour<T>> graph = lists_of(left, left);
      Lists<Vertex> heads{graph.first, std::vector<Vertex>(arcs)};
      std::ranges::transform(graph.all, heads.all.begin(), &Neighbour<T>::other);
      const Dissection tree = dissect(heads, control_);
      result_.steps += tree.steps;
      limits.steps -= result_.steps;
      fronts = contract_fronts(graph, tree, limits, control_, partners_);
    }
    result_.steps += fronts.steps;
    cramped_ = fronts.cramped;
    if (fronts.subtrees.empty()) return false;
    subtrees_ = std::move(fronts.subtrees);
    adopt(left);
    result_.complete = !cramped_;
    return true;
  }

  /// Node i of the subtrees is nodes[i].
  void adopt(const std::vector<Vertex>& nodes) {
    std::size_t work = 0;
    for (const ContractedSubtree<T>& subtree : subtrees_) work += subtree.neighbours.all.size();
    in_fronts_.resize(lists_.size());
    for_each(first_rows(subtrees_.size()), work, [&](Vertex s, Worker&) {
      ContractedSubtree<T>& subtree = subtrees_[s];
      for (Vertex& node : subtree.nodes) node = nodes[node];
      for (Neighbour<T>& neighbour : subtree.neighbours.all)
        neighbour.other = nodes[neighbour.other];
      for (std::size_t i = subtree.boundary; i < subtree.nodes.size(); ++i) {
        marks_[subtree.nodes[i]] = Mark::kContracted;
        lists_[subtree.nodes[i]].clear();
        in_fronts_[subtree.nodes[i]] = subtree.neighbours[i];
      }
    });
    for (const ContractedSubtree<T>& subtree : subtrees_) {
      result_.order.insert(result_.order.end(), subtree.nodes.rbegin(),
                           subtree.nodes.rend() - subtree.boundary);
      for (std::size_t i = 0; i < subtree.boundary; ++i) {
        for (const auto [other, out, in] : subtree.neighbours[i]) {
          lists_[subtree.nodes[i]].push_back({other, out, in});
          lists_[other].push_back({subtree.nodes[i], in, out});
        }
      }
    }
    std::erase_if(result_.core, [&](Vertex node) { return marks_[node] == Mark::kContracted; });
    for_each(result_.core, work, [&](Vertex node, Worker& worker) {
      for (const Neighbour<T>& neighbour : lists_[node]) {
        if (marks_[neighbour.other] != Mark::kContracted) worker.offer(neighbour);
      }
      worker.hand_over(lists_[node]);
    });
  }

  std::span<const Neighbour<T>> list_of(Vertex node) const {
    return lists_[node].empty() && !in_fronts_.empty() ? in_fronts_[node] : std::span(lists_[node]);
  }

  /// The lists of `nodes` in one array. Neighbour::other is an index into `nodes`. They are read
  /// in the order of `rising`, which has the same nodes.
  Lists<Neighbour<T>> lists_of(std::span<const Vertex> nodes, std::span<const Vertex> rising) {
    std::vector<Vertex> index(lists_.size());
    Lists<Neighbour<T>> lists;
    lists.first.resize(nodes.size() + 1);
    for (Vertex i = 0; i < nodes.size(); ++i) {
      index[nodes[i]] = i;
      lists.first[i + 1] = lists.first[i] + list_of(nodes[i]).size();
    }
    require_memory(control_, static_cast<double>(lists.first.back() * sizeof(Neighbour<T>)),
                   kPurpose);
    reserve_large(lists.all, lists.first.back());
    lists.all.resize(lists.first.back());
    for_each(rising, lists.all.size(), [&](Vertex node, Worker&) {
      Neighbour<T>* packed = lists.all.data() + lists.first[index[node]];
      for (const auto [other, out, in] : list_of(node)) *packed++ = {index[other], out, in};
    });
    return lists;
  }

  /// Moves the lists into one array, by rank.
  void pack() {
    std::vector<Vertex> by_rank = result_.order;
    by_rank.insert(by_rank.end(), result_.core.begin(), result_.core.end());
    const std::vector<Vertex> all = first_rows(lists_.size());
    result_.neighbours = lists_of(by_rank, all);
    for_each(all, result_.neighbours.all.size(),
             [&](Vertex node, Worker&) { lists_[node] = List(); });
  }

  const Control& control_;
  Partners* partners_;
  std::vector<cpu::Private<Worker>> workers_;
  std::vector<Mark> marks_;
  std::vector<List> lists_;
  std::vector<ContractedSubtree<T>> subtrees_;
  std::vector<std::span<const Neighbour<T>>> in_fronts_;  ///< In place of their nodes' lists.
  Contraction<T> result_;                                 // `core` is what is left so far
  std::vector<std::vector<Vertex>> by_degree_;
  std::vector<Vertex> picked_;
  std::vector<Vertex> touched_;
  double bytes_ = 0;
  bool cramped_ = false;  ///< Whether a round or the fronts were cut short.
};

}  // namespace

template <class T>
Contraction<T> contract(const Digraph<T>& graph, const ContractionLimits& limits,
                        const Control& control, Partners* partners) {
  Contraction<T> contraction = Contractor<T>(graph, control, partners).run(limits);
  return_freed_memory(control);
  return contraction;
}

#define APSP_INSTANTIATE(T)                                                                     \
  template Contraction<T> contract(const Digraph<T>&, const ContractionLimits&, const Control&, \
                                   Partners*);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
