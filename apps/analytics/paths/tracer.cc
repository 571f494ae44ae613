// An arc u -> v has the slack d[u] + w - d[v], and a path from the origin is shortest if its arcs
// have none. So a path is found backwards, by taking the arc of least slack into each vertex. On a
// cycle of zero weight, or of weights that floats round away, that walk can come back to itself; a
// search with a visited set then finds the way out.
#include "analytics/paths/tracer.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <tuple>

#include "analytics/paths/incoming_arcs.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/text.h"

namespace apsp::paths {
namespace {

/// What a tracer holds: the row, the tree, the origin's arcs and a search's marks and queue.
constexpr double kBytesPerVertex = 96;

/// Tracing an entry takes as long as copying so many.
constexpr std::size_t kTracingCost = 8;

template <class W>
class alignas(128) TracerOf final : public Tracer {
 public:
  TracerOf(const Description& table, std::shared_ptr<const IncomingArcs<W>> incoming)
      : table_(table),
        incoming_(std::move(incoming)),
        read_(table.graph),
        in_order_(std::ranges::is_sorted(table.columns)) {}

  void start(Vertex origin, const DenseMatrix& block, std::size_t i) override {
    const std::size_t n = table_.columns.size();
    const double scale = power_of_ten(table_.decimals.value_or(0));
    distance_.resize(n);
    with_type(block.type(), [&]<class T>(T) {
      const T* row = block.row<T>(i);
      W* distance = distance_.data();
      if (in_order_) {
        for (std::size_t v = 0; v < n; ++v) distance[v] = to_length<W>(row[v], scale);
      } else {
        for (std::size_t j = 0; j < n; ++j)
          distance[table_.columns[j]] = to_length<W>(row[j], scale);
      }
    });
    before_.assign(n, kNoVertex);
    before_[origin_ = origin] = origin;
    // The origin may be a zone, whose arcs are not among the incoming ones. Taking them first also
    // settles most of a matrix that obeys the triangle inequality.
    direct_.resize(n, kNoPath<W>);
    for (const Vertex head : leaving_.heads) direct_[head] = kNoPath<W>;
    leaving_ = read_(origin);
    for (std::size_t a = 0; a < leaving_.size(); ++a)
      direct_[leaving_.heads[a]] = leaving_.weights[a];
  }

  void reach(Vertex vertex) override {
    if (distance_[vertex] == kNoPath<W>) return;
    trail_.clear();
    for (; before_[vertex] == kNoVertex; vertex = best_step(vertex).tail) {
      before_[vertex] = kOnTrail;
      trail_.push_back(vertex);
    }
    if (before_[vertex] == kOnTrail) search_way_out(vertex);
    trail_.push_back(vertex);
    for (std::size_t i = 0; i + 1 < trail_.size(); ++i) {
      if (before_[trail_[i]] == kOnTrail) before_[trail_[i]] = trail_[i + 1];
    }
  }

  void reach_all() override {
    // Steps to a nearer vertex cannot form a cycle by themselves, so they need no walk. They join
    // the tree last, since a walk takes whatever is in it to lead to the origin.
    const std::size_t n = before_.size();
    take_plain_steps();
    for (Vertex v = 0; v < n; ++v) {
      if (nearer_[v] != kNoVertex || distance_[v] == kNoPath<W> || before_[v] != kNoVertex)
        continue;
      const Vertex tail = best_step(v).tail;
      if (distance_[tail] < distance_[v]) {
        nearer_[v] = tail;
      } else {
        reach(v);
      }
    }
    std::ranges::transform(before_, nearer_, before_.begin(), [](Vertex walked, Vertex near) {
      return walked == kNoVertex ? near : walked;
    });
  }

  std::span<const Vertex> tree() const override { return before_; }

 private:
  using Arc = IncomingArcs<W>::Arc;

  static constexpr bool kExact = std::is_integral_v<W>;
  static constexpr Vertex kOnTrail = kNoVertex - 1;

  struct Step {
    W slack = kNoPath<W>;
    Vertex tail = kNoVertex;
  };

  /// An arc that the search may take. Without a tail, it stands for the heavier arcs into `head`.
  struct Offer {
    W slack;
    W distance;  ///< The tail's.
    std::size_t order;
    Vertex tail;
    Vertex head;

    bool operator>(const Offer& other) const {
      return std::tie(slack, distance, order) > std::tie(other.slack, other.distance, other.order);
    }
  };

  /// Never negative. kNoPath for an arc that no shortest path can take.
  W slack(Arc arc) const {
    const Vertex head = arc.head;
    const W start = distance_[arc.tail];
    if constexpr (kExact) {
      W end = 0;
      const bool overflows = __builtin_add_overflow(start, arc.weight, &end);
      return end == distance_[head] && start != kNoPath<W> && !overflows ? 0 : kNoPath<W>;
    } else {
      return std::max(start + arc.weight - distance_[head], 0.0);
    }
  }

  double rounding_unit() const { return table_.type == ValueType::kF32 ? 0x1p-22 : 0x1p-51; }

  /// A slack that rounding alone explains, so that it is not worth looking further.
  W negligible(Vertex head) const {
    if constexpr (kExact) {
      return 0;
    } else {
      return std::abs(distance_[head]) * rounding_unit();
    }
  }

  /// Whether an arc from `tail` to `head` could have less slack than `than`.
  bool could_beat(Vertex tail, Vertex head, W than) const {
    if (distance_[tail] == kNoPath<W>) return false;
    if constexpr (kExact) {
      return Int128{distance_[tail]} + incoming_->least_weight() <= distance_[head];
    } else {
      return distance_[tail] + incoming_->least_weight() - distance_[head] < than;
    }
  }

  /// Sets `nearer_` where best_step() would have no choice to weigh. Which arc has no slack cannot
  /// be predicted, so one pass with no branch is several times faster than a loop for each head.
  void take_plain_steps() {
    nearer_.assign(before_.size(), kNoVertex);
    Vertex* const nearer = nearer_.data();
    const W* const distance = distance_.data();
    [[maybe_unused]] const double unit = rounding_unit();
    Vertex last_head = kNoVertex;
    Vertex chosen = kNoVertex;
    for (const Arc& arc : incoming_->all_if_few() | std::views::reverse) {
      const W start = distance[arc.tail];
      const W end = distance[arc.head];
      bool plain = (start < end) & (end != kNoPath<W>);
      if constexpr (kExact) {
        plain &= (arc.weight > 0) & (static_cast<std::uint64_t>(end) - start ==
                                     static_cast<std::uint64_t>(arc.weight));
      } else {
        plain &= start + arc.weight - end <= std::abs(end) * unit;
      }
      chosen |= -Vertex{arc.head != last_head};  // back to kNoVertex
      chosen ^= (chosen ^ arc.tail) & -Vertex{plain};
      nearer[last_head = arc.head] = chosen;
    }
    for (const Vertex head : leaving_.heads) {
      if (distance[head] != kNoPath<W> && slack({direct_[head], origin_, head}) <= negligible(head))
        nearer[head] = origin_;
    }
  }

  Step best_step(Vertex head) const {
    Step best;
    if (direct_[head] != kNoPath<W>) best = {slack({direct_[head], origin_, head}), origin_};
    if (best.slack == 0) return best;
    const auto consider = [&](Arc arc) {
      const W offered = slack(arc);
      if (offered > best.slack || offered == kNoPath<W>) return false;
      const bool nearer = distance_[arc.tail] < distance_[head];
      if (offered < best.slack || nearer) best = {offered, arc.tail};
      return offered == 0 && nearer;
    };
    for (const Arc arc : incoming_->lightest(head)) {
      if (consider(arc)) return best;
    }
    if (const W enough = negligible(head); best.slack > enough && incoming_->has_more(head)) {
      incoming_->visit_rest(
          head, [&](Vertex tail) { return could_beat(tail, head, best.slack); },
          [&](Arc arc) { return consider(arc) || best.slack <= enough; });
    }
    if (best.tail == kNoVertex) fail_to_trace(table_.graph, origin_, head);
    return best;
  }

  /// Joins `start` to the tree by the path whose greatest slack is least. Ties go to the vertex
  /// nearest the origin, and then breadth first.
  void search_way_out(Vertex start) {
    after_.resize(before_.size(), kNoVertex);
    std::size_t offers = 0;
    const auto push = [&](W offered, W distance, Vertex tail, Vertex head) {
      queue_.push_back({offered, distance, offers++, tail, head});
      std::ranges::push_heap(queue_, std::greater());
    };
    const auto offer = [&](Arc arc) {
      const W offered = slack(arc);
      if (offered == kNoPath<W> || after_[arc.tail] != kNoVertex) return false;
      push(offered, in_tree(arc.tail) ? -kNoPath<W> : distance_[arc.tail], arc.tail, arc.head);
      return offered == 0 && in_tree(arc.tail);
    };
    queue_.clear();
    push(0, 0, start, start);
    Vertex found = kNoVertex;
    while (found == kNoVertex && !queue_.empty()) {
      std::ranges::pop_heap(queue_, std::greater());
      const Vertex tail = queue_.back().tail;
      const Vertex head = queue_.back().head;
      queue_.pop_back();
      if (tail == kNoVertex) {
        incoming_->visit_rest(
            head, [&](Vertex other) { return could_beat(other, head, kNoPath<W>); }, offer);
      } else if (after_[tail] == kNoVertex) {
        after_[tail] = head;
        seen_.push_back(tail);
        if (in_tree(tail)) found = tail;
        if (direct_[tail] != kNoPath<W>) offer({direct_[tail], origin_, tail});
        for (const Arc arc : incoming_->lightest(tail)) offer(arc);
        if (incoming_->has_more(tail)) push(negligible(tail), kNoPath<W>, kNoVertex, tail);
      }
    }
    for (Vertex v = found; v != kNoVertex && v != start; v = after_[v]) before_[after_[v]] = v;
    for (const Vertex v : seen_) after_[v] = kNoVertex;
    seen_.clear();
    if (found == kNoVertex) fail_to_trace(table_.graph, origin_, start);
  }

  bool in_tree(Vertex vertex) const { return before_[vertex] < kOnTrail; }

  const Description& table_;
  std::shared_ptr<const IncomingArcs<W>> incoming_;
  ArcReader<W> read_;
  bool in_order_;  ///< Whether column v is vertex v.

  Vertex origin_ = 0;
  Arcs<W> leaving_;
  std::vector<W> direct_;  ///< The weight of the arc from the origin to each vertex.
  std::vector<W> distance_;
  std::vector<Vertex> before_;
  std::vector<Vertex> trail_;
  std::vector<Vertex> nearer_;

  std::vector<Offer> queue_;
  std::vector<Vertex> seen_;
  std::vector<Vertex> after_;  ///< For each vertex seen, the next one towards the search's start.
};

template <class W>
std::vector<std::unique_ptr<Tracer>> make_tracers(const Description& table, std::size_t walks,
                                                  const Control& control) {
  const auto incoming = std::make_shared<const IncomingArcs<W>>(table.graph, walks, control);
  const double bytes = kBytesPerVertex * static_cast<double>(table.graph.vertices());
  require_memory(control, bytes, "tracing paths");
  const std::size_t tasks =
      std::min(walks, table.rows.size()) / rows_per_task(kTracingCost * table.columns.size());
  const std::size_t wanted = std::clamp<std::size_t>(tasks, 1, thread_count(control));
  std::vector<std::unique_ptr<Tracer>> tracers(
      affordable(control, wanted, bytes, kBlockMemoryFraction));
  for (auto& tracer : tracers) tracer = std::make_unique<TracerOf<W>>(table, incoming);
  return tracers;
}

}  // namespace

void fail_to_trace(const Graph& graph, Vertex from, Vertex to) {
  throw InputError(fmt::format(
      "no path in the graph has the table's distance from {} to {}; `apsp verify` checks a table",
      io::quote(graph.labels()[from]), io::quote(graph.labels()[to])));
}

Tracers::Tracers(const Description& table, std::size_t walks, const Control& control)
    : table_(&table),
      control_(&control),
      tracers_(adds_exactly(table) ? make_tracers<std::int64_t>(table, walks, control)
                                   : make_tracers<double>(table, walks, control)) {}

void Tracers::trace(std::span<const Vertex> rows, const DenseMatrix& block,
                    const std::function<void(std::size_t, Tracer&)>& body) {
  cpu::parallel_for(rows.size(), static_cast<int>(tracers_.size()), [&](std::size_t i, int worker) {
    check_stop(*control_);
    Tracer& tracer = *tracers_[worker];
    tracer.start(table_->rows[rows[i]], block, i);
    body(i, tracer);
  });
}

}  // namespace apsp::paths
