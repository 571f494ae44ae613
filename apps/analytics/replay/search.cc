#include "analytics/replay/search.h"

#include <algorithm>
#include <deque>
#include <numeric>
#include <utility>

namespace apsp::replay {

Search::Search(const Adjacency& graph, Rule rule, Detail detail, double cutoff)
    : graph_(graph),
      rule_(rule),
      detail_(detail),
      cutoff_(cutoff),
      order_(graph.vertices() + 1),
      levels_(graph.vertices(), kUnseen),
      lengths_(graph.vertices(), kFar),
      is_real_(graph.vertices()),
      paths_(graph.vertices()),
      parents_(graph.vertices()),
      tight_(graph.heads.size() + 1),
      places_(graph.vertices()) {
  if (rule != Rule::kDijkstra) return;
  const bool has_arcs = !graph.weights.empty();
  fringe_.emplace(graph.heads.size() + 1, has_arcs ? std::ranges::min(graph.weights) : 0,
                  has_arcs ? std::ranges::max(graph.weights) : 0);
}

bool Search::run(std::span<const Vertex> sources) {
  forget();
  if (rule_ == Rule::kBreadthFirst) breadth_first(sources.front());
  if (rule_ == Rule::kDijkstra) dijkstra(sources.front());
  if (rule_ == Rule::kBellmanFord && !bellman_ford(sources)) return false;
  if (detail_ != Detail::kLength) group_tight_arcs();
  return true;
}

void Search::forget() {
  for (const Vertex v : order()) {
    levels_[v] = kUnseen;
    lengths_[v] = kFar;
    is_real_[v] = 0;
    paths_[v] = 0;
  }
  reached_ = tight_count_ = 0;
  found_.clear();
}

void Search::breadth_first(Vertex source) {
  constexpr std::size_t kTailsAtOnce = 32;
  const Arc* const first = graph_.first.data();
  const Vertex* const heads = graph_.heads.data();
  std::uint32_t* const levels = levels_.data();
  Vertex* const order = order_.data();
  Arc* const tight = tight_.data();
  const bool counts_paths = detail_ == Detail::kAllPaths;
  std::size_t reached = 1;
  std::size_t count = 0;
  order[0] = source;
  levels[source] = 0;
  paths_[source] = 1;
  for (std::size_t i = 0; i < reached && cutoff_ > levels[order[i]];) {
    const std::uint32_t level = levels[order[i]];
    // No shortest path leads on from the last level.
    if (reached == graph_.vertices() && (!counts_paths || level == levels[order[reached - 1]])) {
      break;
    }
    // Whether an arc is tight or a head is new is hard to predict, so each is written down and
    // then kept or not.
    const std::size_t begin = count;
    const std::size_t last = std::min(i + kTailsAtOnce, reached);
    for (; i < last && levels[order[i]] == level; ++i) {
      for (std::size_t a = first[order[i]], end = first[order[i] + 1]; a < end; ++a) {
        tight[count] = static_cast<Arc>(a);
        count += levels[heads[a]] > level;
      }
    }
    for (const Arc a : std::span(tight + begin, tight + count)) {
      const Vertex head = heads[a];
      order[reached] = head;
      reached += std::exchange(levels[head], level + 1) == kUnseen;
      if (counts_paths) paths_[head] += paths_[graph_.tails[a]];
    }
  }
  reached_ = reached;
  tight_count_ = count;
}

void Search::dijkstra(Vertex source) {
  const Arc* const first = graph_.first.data();
  const Vertex* const tails = graph_.tails.data();
  const Vertex* const heads = graph_.heads.data();
  const double* const weights = graph_.weights.data();
  double* const lengths = lengths_.data();
  Arc* const tight = tight_.data();
  Fringe& fringe = *fringe_;
  const bool counts_paths = detail_ == Detail::kAllPaths;
  const double cutoff = cutoff_;
  std::size_t count = 0;
  lengths[source] = 0;
  paths_[source] = 1;
  parents_[source] = source;
  found_.push_back(source);
  fringe.restart();
  fringe.push(0, source);
  while (!fringe.empty()) {
    const std::size_t begin = count;
    for (const auto [length, ticket, tail] : fringe.pop(lengths)) {
      if (length != lengths[tail]) continue;
      order_[reached_++] = tail;
      // The first predecessor's are added last.
      if (counts_paths) paths_[tail] += paths_[parents_[tail]];
      for (std::size_t a = first[tail], end = first[tail + 1]; a < end; ++a) {
        tight[count] = static_cast<Arc>(a);
        count += length + weights[a] <= lengths[heads[a]];
      }
    }
    for (const Arc a : std::span(tight + begin, tight + count)) {
      const Vertex tail = tails[a];
      const Vertex head = heads[a];
      const double offered = lengths[tail] + weights[a];
      if (offered > cutoff) continue;
      if (offered >= lengths[head]) {
        if (offered == lengths[head]) paths_[head] += paths_[tail];
        continue;
      }
      if (counts_paths) {
        if (lengths[head] == kFar) found_.push_back(head);
        paths_[head] = 0;
        parents_[head] = tail;
      }
      lengths[head] = offered;
      is_real_[head] = is_real_[tail] | graph_.is_real[a];
      fringe.push(offered, head);
    }
  }
  if (detail_ == Detail::kLength) return;
  for (const Arc a : std::span(tight, count)) {
    const double offered = lengths[graph_.tails[a]] + weights[a];
    tight[tight_count_] = a;
    tight_count_ += offered == lengths[heads[a]];
  }
}

/// With a queue, in which a vertex is passed over while one of its predecessors waits.
bool Search::bellman_ford(std::span<const Vertex> sources) {
  struct State {
    std::vector<Arc> arcs_in = {};
    std::size_t queued = 0;
    bool waits = false;
    /// The ends of the arc that last changed the path. Lowering either again proves a cycle.
    std::array<Vertex, 2> turn = {kUnseen, kUnseen};
  };
  std::vector<State> states;  // by place
  states.reserve(graph_.vertices());
  const auto state = [&](Vertex v) -> State& { return states[places_[v]]; };
  const auto discover = [&](Vertex v) {
    places_[v] = static_cast<Vertex>(reached_);
    order_[reached_++] = v;
    states.emplace_back();
  };
  std::deque<Vertex> queue(sources.begin(), sources.end());
  for (const Vertex source : sources) {
    discover(source);
    lengths_[source] = 0;
    state(source).waits = true;
  }
  for (; !queue.empty(); queue.pop_front()) {
    const Vertex tail = queue.front();
    State& from = state(tail);
    from.waits = false;
    if (std::ranges::any_of(from.arcs_in, [&](Arc a) { return state(graph_.tails[a]).waits; })) {
      continue;
    }
    const double length = lengths_[tail];
    for (Arc a = graph_.first[tail]; a < graph_.first[tail + 1]; ++a) {
      const Vertex head = graph_.heads[a];
      const double offered = length + graph_.weights[a];
      if (offered == lengths_[head]) state(head).arcs_in.push_back(a);
      if (offered >= lengths_[head]) continue;
      if (std::ranges::count(from.turn, head) > 0) return false;
      const bool is_new = lengths_[head] == kFar;
      if (is_new) discover(head);
      State& to = state(head);
      const bool same_way = !is_new && to.turn[0] != kUnseen && parents_[head] == tail;
      to.turn = same_way ? from.turn : std::array{tail, head};
      lengths_[head] = offered;
      is_real_[head] = is_real_[tail] | graph_.is_real[a];
      parents_[head] = tail;
      to.arcs_in.assign(1, a);
      if (std::exchange(to.waits, true)) continue;
      if (++to.queued == graph_.vertices()) return false;
      queue.push_back(head);
    }
  }
  tight_.clear();
  for (const State& each : states) {
    tight_.insert(tight_.end(), each.arcs_in.begin(), each.arcs_in.end());
  }
  tight_count_ = tight_.size();
  return true;
}

/// A stable counting sort, by the places of the heads.
void Search::group_tight_arcs() {
  for (Vertex place = 0; place < reached_; ++place) places_[order_[place]] = place;
  const std::span tight(tight_.data(), tight_count_);
  first_.assign(reached_ + 2, 0);
  for (const Arc a : tight) ++first_[places_[graph_.heads[a]] + 2];
  std::partial_sum(first_.begin(), first_.end(), first_.begin());
  if (last_arcs_.size() < tight.size()) last_arcs_.resize(tight.size());
  for (const Arc a : tight) last_arcs_[first_[places_[graph_.heads[a]] + 1]++] = a;
}

Searches::Searches(const Adjacency& graph, Rule rule, Detail detail, double cutoff,
                   std::size_t count, const Control& control)
    : vertices_(graph.vertices()) {
  constexpr std::size_t kStepsPerThread = 1 << 17;  // Fewer are not worth waking one for.
  const std::size_t steps = vertices_ + graph.heads.size();
  const std::size_t wanted = std::min<std::size_t>(
      {count, count * steps / kStepsPerThread, static_cast<std::size_t>(thread_count(control))});
  const double bytes = 128.0 * static_cast<double>(vertices_) + 48.0 * static_cast<double>(steps);
  require_memory(control, bytes, "a search");
  const std::size_t threads = affordable(control, wanted, bytes, 0.5);
  searches_.reserve(threads);
  while (searches_.size() < threads) searches_.push_back({Search(graph, rule, detail, cutoff)});
}

std::size_t Searches::block() const {
  constexpr std::size_t kEntriesPerThread = 1 << 15;  // They stay in its cache.
  return workers() * std::max<std::size_t>(kEntriesPerThread / (vertices_ + 1), 2);
}

void Searches::run(std::span<const Vertex> sources, const Control& control,
                   const std::function<void(std::size_t, const Search&, int)>& body) {
  cpu::parallel_for(sources.size(), static_cast<int>(workers()), [&](std::size_t i, int worker) {
    check_stop(control);
    Search& search = searches_[worker].value;
    if (search.run(sources.subspan(i, 1))) body(i, search, worker);
  });
}

Tree tree_of(const Adjacency& graph, const Search& search, Detail detail) {
  const std::span<const Vertex> order = search.order();
  Tree tree{{order.begin(), order.end()},
            std::vector<double>(order.size()),
            std::vector<std::uint8_t>(order.size())};
  for (std::size_t place = 0; place < order.size(); ++place) {
    tree.lengths[place] = search.length(order[place]);
    tree.is_real[place] = search.is_real(order[place]);
    if (detail == Detail::kLength) continue;
    for (const Arc a : search.arcs_into(place)) {
      tree.before.all.push_back(search.place(graph.tails[a]));
    }
    tree.before.close();
  }
  if (detail == Detail::kAllPaths) {
    for (const Vertex v : search.found()) tree.found.push_back(search.place(v));
  }
  return tree;
}

void PathWalker::walk(Vertex place, bool each,
                      const std::function<void(std::span<const Vertex>)>& visit) {
  path_.assign(1, place);
  if (!each) {
    while (path_.back() != 0) path_.push_back(tree_.before[path_.back()].front());
    return visit(path_);
  }
  std::vector<std::size_t> tried = {0};
  on_path_[place] = 1;
  while (!path_.empty()) {
    const std::span<const Vertex> before = tree_.before[path_.back()];
    if (path_.back() == 0) visit(path_);
    if (tried.back() == before.size()) {
      on_path_[path_.back()] = 0;
      path_.pop_back();
      tried.pop_back();
    } else if (const Vertex next = before[tried.back()++]; std::exchange(on_path_[next], 1) == 0) {
      path_.push_back(next);
      tried.push_back(0);
    }
  }
}

}  // namespace apsp::replay
