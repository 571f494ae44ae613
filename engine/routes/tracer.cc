// A path from the origin is shortest if all its arcs are tight, so a Walk along them finds one. In
// floats an arc may be tight only by the grace of the slack; how far it misses is its doubt.
#include "engine/routes/tracer.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "engine/graph/arc_reader.h"
#include "engine/routes/incoming_arcs.h"
#include "engine/routes/slack.h"
#include "engine/routes/walk.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/parallel.h"
#include "kernels/tally.h"

namespace apsp {
namespace {

template <class W>
class alignas(128) TracerOf final : public Tracer {
 public:
  TracerOf(const Description& table, std::shared_ptr<const IncomingArcs<W>> incoming)
      : table_(table),
        n_(table.graph.vertices()),
        scale_(power_of_ten(table.decimals.value_or(0))),
        in_order_(std::ranges::is_sorted(table.columns)),
        incoming_(std::move(incoming)),
        // The true depth would take a pass over every weight.
        slack_(slack_of(table, static_cast<double>(n_) *
                                   std::max(0.0, -static_cast<double>(incoming_->least_weight())))),
        sure_{2 * slack_.relative / static_cast<double>(std::max<std::size_t>(n_, 1))},
        read_(table.graph) {}

  void start(Vertex origin, const DenseMatrix& block, std::size_t i) override {
    distance_.resize(n_);
    with_type(block.type(), [&, n = n_, scale = scale_]<class T>(T) {
      const T* row = block.row<T>(i);
      W* distance = distance_.data();
      if (in_order_) {
        for (std::size_t v = 0; v < n; ++v) distance[v] = to_length<W>(row[v], scale);
      } else {
        for (std::size_t j = 0; j < n; ++j)
          distance[table_.columns[j]] = to_length<W>(row[j], scale);
      }
    });
    before_.assign(n_, kNoVertex);
    before_[origin_ = origin] = origin;
    // The origin may be a zone, whose arcs are not among the incoming ones. Taking them first also
    // settles most of a matrix that obeys the triangle inequality.
    direct_.resize(n_, kNoPath<W>);
    for (const Vertex head : leaving_.heads) direct_[head] = kNoPath<W>;
    leaving_ = read_(origin);
    for (std::size_t a = 0; a < leaving_.size(); ++a)
      direct_[leaving_.heads[a]] = leaving_.weights[a];
  }

  void reach(Vertex vertex) override {
    if (distance_[vertex] == kNoPath<W>) return;
    const std::span<const Vertex> path = walk_.run(
        n_, vertex, [&](Vertex v) { return before_[v] != kNoVertex; },
        [&](Vertex head, bool thorough, const auto& offer) {
          if (!thorough) {
            offer(best_tail(head), 0);
          } else if (!take_lightest(head, offer)) {
            take_rest(head, offer);
          }
        });
    if (path.empty()) fail_to_trace(table_.graph, origin_, vertex);
    for (std::size_t i = 1; i < path.size(); ++i) before_[path[i]] = path[i - 1];
  }

  void reach_all() override {
    if (is_scant(n_ - std::ranges::count(distance_, kNoPath<W>), n_)) {
      for (Vertex v = 0; v < n_; ++v) {
        if (distance_[v] != kNoPath<W>) reach(v);
      }
      return;
    }
    // Steps to a nearer vertex, or to one as near that already has its step, cannot form a cycle by
    // themselves, so they need no walk. They join the tree last, since a walk takes whatever is in
    // it to lead to the origin.
    find_sure_steps();
    for (Vertex v = 0; v < n_; ++v) {
      if (nearer_[v] != kNoVertex || distance_[v] == kNoPath<W> || before_[v] != kNoVertex)
        continue;
      const Vertex tail = best_tail(v);
      if (distance_[tail] < distance_[v] ||
          (distance_[tail] == distance_[v] && nearer_[tail] != kNoVertex)) {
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

  std::vector<Vertex> walk_forwards(RowSource& source, Vertex to, std::size_t most_rows,
                                    const std::function<void(Vertex)>& before_reading) override {
    const auto place = [](const std::vector<Vertex>& list, Vertex v) {
      return static_cast<Vertex>(std::ranges::find(list, v) - list.begin());
    };
    const DenseMatrix row(table_.type, 1, n_);
    const Vertex column = place(table_.columns, to);
    // The way to a vertex and the way on from it are each rounded, at up to the goal's size.
    const Slack along{0, 2 * sure_.room(static_cast<double>(distance_[to]))};
    const auto is_on_the_way = [&](Vertex v) {
      const Vertex own = place(table_.rows, v);
      if (most_rows == 0 || own == table_.rows.size()) return false;
      --most_rows;
      source.read_rows({&own, 1}, row);
      const W rest = with_type(
          table_.type, [&]<class T>(T) { return to_length<W>(row.row<T>(0)[column], scale_); });
      return rest != kNoPath<W> && along.is_tight(distance_[v], rest, distance_[to]);
    };
    ArcReader<W> read(table_.graph);
    const std::span<const Vertex> path = walk_.run(
        n_, origin_, [&](Vertex v) { return v == to; },
        [&](Vertex tail, bool thorough, const auto& offer) {
          if (thorough || (tail != origin_ && (incoming_->is_closed(tail) || !is_on_the_way(tail))))
            return;
          before_reading(tail);
          const Arcs<W> arcs = read(tail);
          for (std::size_t a = 0; a < arcs.size(); ++a) {
            const Vertex head = arcs.heads[a];
            if (along.is_tight(distance_[tail], arcs.weights[a], distance_[head]) && offer(head, 0))
              return;
          }
        });
    return {path.rbegin(), path.rend()};
  }

 private:
  using Arc = IncomingArcs<W>::Arc;

  /// If the arc is tight, take(tail, doubt). Its head has a path.
  bool take_if_tight(const Arc& arc, const auto& take) const {
    const W start = distance_[arc.tail];
    const W end = distance_[arc.head];
    if (!slack_.is_tight(start, arc.weight, end)) return false;
    const bool sure = sure_.is_tight(start, arc.weight, end);
    return take(arc.tail,
                sure ? 0
                     : std::abs(static_cast<double>(start) + static_cast<double>(arc.weight) -
                                static_cast<double>(end)));
  }

  /// These two show `take` the tight arcs into `head`, until it returns true.
  bool take_lightest(Vertex head, const auto& take) const {
    return (direct_[head] != kNoPath<W> && take_if_tight({direct_[head], origin_, head}, take)) ||
           std::ranges::any_of(incoming_->lightest(head),
                               [&](const Arc& arc) { return take_if_tight(arc, take); });
  }

  void take_rest(Vertex head, const auto& take) const {
    using Sum = std::conditional_t<std::is_integral_v<W>, Int128, double>;
    const W end = distance_[head];
    const Sum farthest = Sum{end} - incoming_->least_weight() +
                         static_cast<W>(slack_.room(static_cast<double>(end)));
    incoming_->visit_rest(
        head, [&](Vertex tail) { return distance_[tail] <= farthest; },
        [&](const Arc& arc) { return take_if_tight(arc, take); });
  }

  /// Of the least doubtful arc into `head`, and if possible nearer the origin.
  Vertex best_tail(Vertex head) const {
    Vertex best = kNoVertex;
    double least = kNoPath<double>;
    const auto take = [&](Vertex tail, double doubt) {
      const bool nearer = distance_[tail] < distance_[head] || tail == origin_;
      if (doubt < least || (doubt == least && nearer))
        std::tie(best, least) = std::pair(tail, doubt);
      return doubt == 0 && nearer;
    };
    take_lightest(head, take);
    if (least > 0)
      take_rest(head, [&](Vertex tail, double doubt) { return take(tail, doubt) || doubt == 0; });
    if (best == kNoVertex) fail_to_trace(table_.graph, origin_, head);
    return best;
  }

  /// Sets `nearer_` where best_tail() would have no doubt. Which arc is tight cannot be predicted,
  /// so one pass with no branch on that is several times faster than a loop for each head.
  void find_sure_steps() {
    nearer_.assign(n_, kNoVertex);
    const W* const distance = distance_.data();
    Vertex* const nearer = nearer_.data();
    const Slack sure = sure_;
    constexpr std::size_t kBatch = 256;
    std::array<const Arc*, kBatch> found;
    // Backwards, so that each head's first arc is written last.
    for (std::span<const Arc> arcs = incoming_->all_if_few(); !arcs.empty();) {
      const std::span<const Arc> batch = arcs.last(std::min(kBatch, arcs.size()));
      std::size_t count = 0;
      for (const Arc& arc : batch) {
        const W start = distance[arc.tail];
        const W end = distance[arc.head];
        const bool tight = sure.is_tight(start, arc.weight, end);
        found[count] = &arc;
        count += tight & (start < end) & (end != kNoPath<W>);
      }
      while (count-- > 0) nearer[found[count]->head] = found[count]->tail;
      arcs = arcs.first(arcs.size() - batch.size());
    }
    for (const Vertex head : leaving_.heads) {
      if (distance[head] != kNoPath<W> &&
          sure.is_tight(distance[origin_], direct_[head], distance[head]))
        nearer[head] = origin_;
    }
  }

  const Description& table_;
  std::size_t n_;
  double scale_;
  bool in_order_;  ///< Whether column v is vertex v.
  std::shared_ptr<const IncomingArcs<W>> incoming_;
  Slack slack_;
  /// One arc's part of the slack, which a whole path of up to n may use. Within it is no doubt.
  Slack sure_;
  ArcReader<W> read_;

  Vertex origin_ = 0;
  Arcs<W> leaving_;
  std::vector<W> direct_;  ///< The weight of the arc from the origin to each vertex.
  std::vector<W> distance_;
  std::vector<Vertex> before_;
  std::vector<Vertex> nearer_;
  Walk walk_;
};

template <class W>
std::vector<std::unique_ptr<Tracer>> make_tracers(const Description& table, std::size_t walks,
                                                  const Control& control) {
  constexpr double kBytesPerVertex = 96;   // the row, the tree, the origin's arcs and a walk
  constexpr std::size_t kTracingCost = 8;  // of an entry, where copying one costs 1
  const auto incoming = IncomingArcs<W>::of(table.graph, walks, control);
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
  throw InputError(
      fmt::format("no path in the graph has the table's distance from '{}' to '{}'; `apsp verify` "
                  "checks a table",
                  graph.labels()[from], graph.labels()[to]));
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

}  // namespace apsp
