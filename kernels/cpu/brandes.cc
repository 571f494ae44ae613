// The rounds that kernels/routes.h describes, with a line of doubles in a few vectors.
#include "kernels/cpu/brandes.h"

#include <span>
#include <utility>

#include "kernels/cpu/huge_count.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/brandes.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Tag, class Mask>
HWY_INLINE std::uint64_t mask_bits(Tag tag, Mask mask) {
  static_assert(std::endian::native == std::endian::little);
  std::uint64_t bits = 0;
  hn::StoreMaskBits(tag, mask, reinterpret_cast<std::uint8_t*>(&bits));
  return bits;
}

/// Calls step(arc, tight) for each of a node's arcs that is tight in some of `lanes`, in order.
template <class Step>
HWY_INLINE void for_each_tight(RouteArcs arcs, const RouteLanes* marks, std::size_t node,
                               RouteLanes lanes, Step step) {
  const hn::CappedTag<RouteLanes, RoutePanel::kMarkRun> tag;
  const std::size_t end = arcs.first[node + 1];
  for (std::size_t run = arcs.first[node]; run < end; run += RoutePanel::kMarkRun) {
    std::uint64_t loose = ~std::uint64_t{0} << std::min(end - run, RoutePanel::kMarkRun);
#pragma GCC unroll 4
    for (std::size_t i = 0; i < RoutePanel::kMarkRun; i += hn::MaxLanes(tag)) {
      const auto tight = hn::And(hn::LoadU(tag, marks + run + i), hn::Set(tag, lanes));
      loose |= mask_bits(tag, hn::Eq(tight, hn::Zero(tag))) << i;
    }
    for (std::uint64_t bits = ~loose; bits != 0; bits &= bits - 1) {
      const std::size_t arc = run + std::countr_zero(bits);
      step(arc, static_cast<RouteLanes>(marks[arc] & lanes));
    }
  }
}

/// Lists a visit's steps, where the tight arcs are marked.
struct MarkedSteps {
  RouteArcs arcs;
  const RouteLanes* marks;

  HWY_INLINE RouteStep* operator()(NodeVisit<RouteLanes> visit, RouteStep* step) const {
    const std::size_t first = arcs.first[visit.node];
    for_each_tight(arcs, marks, visit.node, visit.lanes, [&](std::size_t arc, RouteLanes tight) {
      *step++ = {arcs.others[arc], static_cast<std::uint32_t>(arc - first), tight};
    });
    return step;
  }
};

/// The same, where `in_level` has each node's lanes in the level before or after the visit's.
struct LevelSteps {
  RouteArcs arcs;
  const RouteLanes* in_level;

  HWY_INLINE RouteStep* operator()(NodeVisit<RouteLanes> visit, RouteStep* step) const {
    const std::uint32_t* const others = arcs.others + arcs.first[visit.node];
    const std::size_t degree = arcs.first[visit.node + 1] - arcs.first[visit.node];
    const RouteLanes* const lanes_of = in_level;  // a copy, which the stores cannot alias
    for (std::uint32_t a = 0; a < degree; ++a) {
      // Written in any case, as a branch would be guessed wrong half the time.
      const std::uint32_t other = others[a];
      const std::uint32_t tight = lanes_of[other] & visit.lanes;
      *step = {other, a, tight};
      step += tight != 0;
    }
    return step;
  }
};

class PanelWalk {
 public:
  PanelWalk(const Routes& routes, RoutePanel& panel, const Heartbeat& heartbeat)
      : routes_(routes), panel_(panel), heartbeat_(heartbeat), junctions_(panel.junctions.data()) {
    for_each_source(
        [&](std::uint32_t node, unsigned lane) { rows_[lane] = std::max(1.0, routes.ends[node]); });
  }

  RouteLanes run() {
    start();
    while (round()) {
    }
    RouteLanes stuck = 0;
    for (const auto& junction : panel_.junctions) stuck |= junction.reached & ~junction.done;
    if (stuck != 0) return stuck;

    RouteLanes plain = 0;
    for_each_source([&](std::uint32_t, unsigned lane) {
      if (most_paths_[lane] <= kMostPlainPaths) {
        plain |= 1U << lane;
      } else {
        add_huge(lane);
      }
    });
    for_each_source([&](std::uint32_t node, unsigned lane) {
      junctions_[node].reached &= ~(1U << lane);  // which leaves the lanes that pass through
    });
    const auto backwards = [&](std::size_t i) {
      const auto [node, lanes] = visit(visits_ - 1 - i);
      return Visit{node, static_cast<RouteLanes>(lanes & plain)};
    };
    for_each_visit(visits_, backwards, MarkedSteps{routes_.out, panel_.tight_out.data()},
                   [&](Visit visit, Steps steps) HWY_ATTR { gather(visit, steps); });
    return 0;
  }

  /// A round is a level, and an arc is tight where its ends are in levels side by side.
  void run_by_levels(unsigned levels) {
    std::fill_n(junctions_, routes_.nodes, Junction<RouteLanes>{kEveryLane, 0, 0, 0});
    for_each_source(
        [&](std::uint32_t node, unsigned lane) { junctions_[node].reached &= ~(1U << lane); });
    std::vector<std::size_t> first = {0, 0};  // of each level's visits, after an empty level
    for (unsigned level = 0; level < levels; ++level) first.push_back(record_level(level));
    first.push_back(first.back());

    const auto walk = [&](std::size_t own, std::size_t other, RouteArcs arcs, auto take) {
      RouteLanes* const in_other = panel_.in_level.data();
      const std::span others(&panel_.visits[first[other]], first[other + 1] - first[other]);
      for (const auto [node, lanes] : others) in_other[node] = lanes;
      for_each_visit(
          first[own + 1] - first[own], [&](std::size_t i) { return visit(first[own] + i); },
          LevelSteps{arcs, in_other}, take);
      for (const Visit other_visit : others) in_other[other_visit.node] = 0;
    };
    for (std::size_t level = 1; level <= levels; ++level) {
      walk(level, level - 1, routes_.in, [&](Visit visit, Steps steps) HWY_ATTR {
        Line paths = zeros();
        for (const RouteStep& step : steps) add(paths, step, step.lanes);
        set_paths(visit, paths);
      });
    }
    for (std::size_t level = levels; level > 0; --level) {
      walk(level, level + 1, routes_.out,
           [&](Visit visit, Steps steps) HWY_ATTR { gather(visit, steps); });
    }
  }

 private:
  using Tag = hn::CappedTag<double, kRouteLanes>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());
  static constexpr std::size_t kParts = kRouteLanes / kWidth;
  static constexpr std::size_t kVisitsPerBeat = 1 << 16;
  static constexpr RouteLanes kEveryLane = std::numeric_limits<RouteLanes>::max();

  using Visit = NodeVisit<RouteLanes>;
  using Steps = std::span<const RouteStep>;
  struct Line {
    Vector parts[kParts];
  };

  template <class Body>
  void for_each_source(Body body) const {
    for (unsigned l = 0; l < kRouteLanes; ++l) {
      if (panel_.lanes[l].source != kNoIndex) body(panel_.lanes[l].source, l);
    }
  }

  /// Calls body(p) for each vector of a line.
  template <class Body>
  static HWY_INLINE void for_each_part(Body body) {
#pragma GCC unroll 16
    for (std::size_t p = 0; p < kParts; ++p) body(p);
  }

  /// Empty braces would not do: NEON's vectors have a constructor, which leaves them unset.
  static HWY_INLINE Line zeros() {
    Line sum;
    for_each_part([&](std::size_t p) HWY_ATTR { sum.parts[p] = hn::Zero(Tag()); });
    return sum;
  }

  static HWY_INLINE auto mask(RouteLanes lanes, std::size_t part) {
    static constexpr std::uint64_t kBits[kRouteLanes] = {
        1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
    const hn::RebindToUnsigned<Tag> tag;
    return hn::RebindMask(Tag(),
                          hn::TestBit(hn::Set(tag, lanes), hn::LoadU(tag, kBits + part * kWidth)));
  }
  static HWY_INLINE Vector load(const double* line, std::size_t part) {
    return hn::LoadU(Tag(), line + part * kWidth);
  }
  static HWY_INLINE Vector load(const double* line, std::size_t part, RouteLanes lanes) {
    return hn::IfThenElseZero(mask(lanes, part), load(line, part));
  }
  static HWY_INLINE void store(Vector values, double* line, std::size_t part, RouteLanes lanes) {
    hn::StoreU(hn::IfThenElse(mask(lanes, part), values, load(line, part)), Tag(),
               line + part * kWidth);
  }

  double* line(std::size_t node) const { return panel_.lines.get() + node * kRouteLanes; }

  Visit& visit(std::size_t i) const {
    if (i % kVisitsPerBeat == 0) heartbeat_(0);
    return panel_.visits[i];
  }

  /// Calls take(visit_at(i), its steps) for each i below `count`. list(visit, place) writes the
  /// steps, and returns where they end. Many are listed at a time, so that their lines can be
  /// fetched ahead: the end of each node's short loop keeps the processor from doing that itself.
  template <class VisitAt, class List, class Take>
  HWY_INLINE void for_each_visit(std::size_t count, VisitAt visit_at, List list, Take take) const {
    constexpr std::size_t kMostVisits = 256;
    Visit visits[kMostVisits + kVisitsAhead] = {};
    const RouteStep* bounds[kMostVisits + 1];
    RouteStep* const steps = panel_.steps.data();
    bounds[0] = steps;
    for (std::size_t next = 0; next < count;) {
      std::size_t listed = 0;
      for (RouteStep* end = steps;
           next < count && listed < kMostVisits && end < steps + kListedSteps; ++next) {
        visits[listed] = visit_at(next);
        end = list(visits[listed], end);
        bounds[++listed] = end;
      }
      for (std::size_t i = 0; i < kStepsAhead && steps + i < bounds[listed]; ++i)
        fetch(steps[i].other);
      for (std::size_t i = 0; i < listed; ++i) {
        fetch(visits[i + kVisitsAhead].node);
        take(visits[i], Steps(bounds[i], bounds[i + 1]));
      }
    }
  }

  HWY_INLINE void fetch(std::uint32_t node) const {
    __builtin_prefetch(line(node));
    __builtin_prefetch(line(node) + kRouteLanes / 2);
  }

  /// Adds those lanes of the line at the other end of a listed step.
  HWY_INLINE void add(Line& sum, const RouteStep& step, RouteLanes lanes) const {
    fetch((&step)[kStepsAhead].other);
    for_each_part([&](std::size_t p) HWY_ATTR {
      sum.parts[p] = hn::Add(sum.parts[p], load(line(step.other), p, lanes));
    });
  }

  HWY_INLINE void set_paths(Visit visit, const Line& paths) const {
    for_each_part([&](std::size_t p) HWY_ATTR {
      // A source has no parent, and one path.
      store(hn::Max(paths.parts[p], hn::Set(Tag(), 1)), line(visit.node), p, visit.lanes);
    });
  }

  /// Returns the number of visits so far.
  std::size_t record_level(unsigned level) {
    const hn::CappedTag<std::uint8_t, kRouteLanes> tag;
    for (std::uint32_t v = 0; v < routes_.nodes; ++v) {
      std::uint64_t lanes = 0;
      for (std::size_t l = 0; l < kRouteLanes; l += hn::MaxLanes(tag)) {
        const auto own = hn::LoadU(tag, panel_.levels.data() + v * kRouteLanes + l);
        lanes |= mask_bits(tag, hn::Eq(own, hn::Set(tag, level))) << l;
      }
      panel_.visits[visits_] = {v, static_cast<RouteLanes>(lanes)};
      visits_ += lanes != 0;
    }
    return visits_;
  }

  /// FixedPoint::add, of part(p) for each p.
  template <class Part>
  HWY_INLINE void add_line(std::size_t place, Part part) const {
    const hn::RebindToUnsigned<Tag> tag;
    const Vector rounder = hn::Set(Tag(), FixedPoint::kRounder);
    auto highs = hn::Zero(tag);
    auto lows = hn::Zero(tag);
    for_each_part([&](std::size_t p) HWY_ATTR {
      const Vector scaled = hn::Mul(part(p), hn::Set(Tag(), routes_.fixed.high_scale));
      const Vector high = hn::Add(scaled, rounder);
      const Vector rest = hn::Sub(scaled, hn::Sub(high, rounder));
      const Vector low = hn::Add(hn::Mul(rest, hn::Set(Tag(), routes_.fixed.low_scale)), rounder);
      // A rounded number's bits are the rounder's, plus the integer.
      highs = hn::Add(highs, hn::Sub(hn::BitCast(tag, high), hn::BitCast(tag, rounder)));
      lows = hn::Add(lows, hn::Sub(hn::BitCast(tag, low), hn::BitCast(tag, rounder)));
    });
    routes_.words[2 * place] += hn::GetLane(hn::SumOfLanes(tag, highs));
    routes_.words[2 * place + 1] += hn::GetLane(hn::SumOfLanes(tag, lows));
  }

  void start() {
    for (std::size_t v = 0; v < routes_.nodes; ++v) {
      RouteLanes reached = 0;
      for (std::size_t a = routes_.in.first[v]; a < routes_.in.first[v + 1]; ++a) {
        reached |= panel_.tight_in[a];
      }
      junctions_[v] = {reached, 0, 0, 0};
    }
    for_each_source([&](std::uint32_t node, unsigned lane) {
      junctions_[node].reached |= 1U << lane;
      wake(node, 1U << lane);
    });
  }

  HWY_INLINE void wake(std::uint32_t node, RouteLanes lanes) {
    panel_.woken[woken_] = node;
    woken_ += junctions_[node].woken == 0;
    junctions_[node].woken |= lanes;
  }

  /// Whether it visited anything.
  bool round() {
    const bool wide = is_wide_round(woken_, routes_.nodes);
    if (wide) {  // In the order of the memory.
      woken_ = 0;
      for (std::uint32_t v = 0; v < routes_.nodes; ++v) {
        panel_.woken[woken_] = v;
        woken_ += junctions_[v].woken != 0;
      }
    }
    const std::size_t first = visits_;
    const auto take_woken = [&](std::size_t i) {
      const std::uint32_t node = panel_.woken[i];
      return Visit{node, std::exchange(junctions_[node].woken, 0)};
    };
    for_each_visit(woken_, take_woken, MarkedSteps{routes_.in, panel_.tight_in.data()},
                   [&](Visit visit, Steps steps) HWY_ATTR { count_paths(visit, steps); });
    woken_ = 0;
    if (wide || visits_ == first) {
      for (std::size_t i = 0; i < waiting_; ++i) record(panel_.waiting[i]);
      waiting_ = 0;
    }
    for (std::size_t i = first; i < visits_; ++i) {
      const auto [node, lanes] = visit(i);
      junctions_[node].done |= lanes;
      for_each_tight(routes_.out, panel_.tight_out.data(), node, lanes,
                     [&](std::size_t arc, RouteLanes tight)
                         HWY_ATTR { wake(routes_.out.others[arc], tight); });
    }
    return visits_ > first;
  }

  HWY_INLINE void record(std::uint32_t node) {
    if (const RouteLanes lanes = std::exchange(junctions_[node].held, 0); lanes != 0) {
      visit(visits_++) = {node, lanes};
    }
  }

  HWY_INLINE void count_paths(Visit woken, Steps steps) {
    const std::uint32_t node = woken.node;
    Junction<RouteLanes>& junction = junctions_[node];
    RouteLanes ready = woken.lanes;
    Line paths = zeros();
    for (const RouteStep& step : steps) {
      const RouteLanes done = junctions_[step.other].done;
      ready &= ~step.lanes | done;
      add(paths, step, step.lanes & done);
    }
    if (ready == 0) return;
    set_paths({node, ready}, paths);
    for_each_part([&](std::size_t p) HWY_ATTR {
      hn::StoreU(hn::Max(paths.parts[p], load(most_paths_, p)), Tag(), most_paths_ + p * kWidth);
    });
    const bool listed = junction.held != 0;
    junction.held |= ready;
    if ((junction.held | junction.done) == junction.reached) {
      record(node);
    } else if (!listed) {
      panel_.waiting[waiting_++] = node;
    }
  }

  /// Replaces a node's paths by what each of them carries, for the pairs that end there or beyond.
  HWY_INLINE void gather(Visit visit, Steps steps) const {
    const std::uint32_t node = visit.node;
    const RouteLanes lanes = visit.lanes;
    double* const own = line(node);
    Vector paths[kParts];
    for_each_part([&](std::size_t p)
                      HWY_ATTR { paths[p] = hn::Mul(load(own, p, lanes), load(rows_, p)); });
    Line beyond = zeros();
    for (const RouteStep& step : steps) {
      add(beyond, step, step.lanes);
      if (!routes_.of_arcs) continue;
      add_line(routes_.nodes + routes_.out.first[node] + step.arc, [&](std::size_t p) HWY_ATTR {
        return hn::Mul(paths[p], load(line(step.other), p, step.lanes));
      });
    }
    if (!steps.empty()) {
      add_line(node, [&](std::size_t p) HWY_ATTR {
        return hn::IfThenElseZero(mask(junctions_[node].reached, p),
                                  hn::Mul(paths[p], beyond.parts[p]));
      });
    }
    const Vector ends = hn::Set(Tag(), routes_.ends[node]);
    for_each_part([&](std::size_t p) HWY_ATTR {
      // Other lanes hold anything, and some numbers are slow to divide by.
      const Vector each = hn::Div(ends, hn::Max(load(own, p, lanes), hn::Set(Tag(), 1)));
      store(hn::Add(beyond.parts[p], hn::IfThenElseZero(mask(panel_.counted[node], p), each)), own,
            p, lanes);
    });
  }

  /// Counts and gathers again, in one lane alone.
  void add_huge(unsigned lane) const {
    const auto bit = static_cast<RouteLanes>(1U << lane);
    std::vector<HugeCount> counts(routes_.nodes);
    counts[panel_.lanes[lane].source] = HugeCount::one();
    std::vector<std::uint32_t> order;
    for (std::size_t i = 0; i < visits_; ++i) {
      const std::uint32_t node = visit(i).node;
      if ((panel_.visits[i].lanes & bit) == 0) continue;
      order.push_back(node);
      for_each_tight(routes_.in, panel_.tight_in.data(), node, bit,
                     [&](std::size_t arc, RouteLanes) {
                       counts[node] = counts[node] + counts[routes_.in.others[arc]];
                     });
    }
    for (std::size_t i = order.size(); i-- > 0;) {
      const std::uint32_t node = order[i];
      const auto add = [&](std::size_t place, HugeCount carried) {
        routes_.fixed.add(rows_[lane] * (counts[node] * carried), routes_.words + 2 * place);
      };
      HugeCount beyond;
      for_each_tight(routes_.out, panel_.tight_out.data(), node, bit,
                     [&](std::size_t arc, RouteLanes) {
                       const HugeCount carried = counts[routes_.out.others[arc]];
                       beyond = beyond + carried;
                       if (routes_.of_arcs) add(routes_.nodes + arc, carried);
                     });
      if (i > 0) add(node, beyond);
      const double ends = (panel_.counted[node] & bit) != 0 ? routes_.ends[node] : 0;
      counts[node] = beyond + ends / counts[node];
    }
  }

  const Routes routes_;
  RoutePanel& panel_;
  const Heartbeat& heartbeat_;
  Junction<RouteLanes>* const junctions_;
  // The lengths of the panel's lists.
  std::size_t woken_ = 0;
  std::size_t waiting_ = 0;
  std::size_t visits_ = 0;
  double most_paths_[kRouteLanes] = {};
  double rows_[kRouteLanes] = {};  ///< That each source stands for.
};

HWY_FLATTEN RouteLanes walk_panel(const Routes& routes, RoutePanel& panel,
                                  const Heartbeat& heartbeat) {
  return PanelWalk(routes, panel, heartbeat).run();
}

HWY_FLATTEN void walk_levels(const Routes& routes, RoutePanel& panel, unsigned levels,
                             const Heartbeat& heartbeat) {
  PanelWalk(routes, panel, heartbeat).run_by_levels(levels);
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

double RoutePanel::bytes(const Routes& routes) {
  constexpr std::size_t kLists = 3;  // the last is of a lane with huge counts
  constexpr std::size_t kPerNode = kRouteLanes * (sizeof(double) + sizeof(NodeVisit<RouteLanes>)) +
                                   kRouteLanes + 2 * sizeof(RouteLanes) + sizeof(RouteStep) +
                                   sizeof(Junction<RouteLanes>) + kLists * sizeof(std::uint32_t) +
                                   sizeof(HugeCount);
  return static_cast<double>(routes.nodes * kPerNode + 2 * routes.arcs * sizeof(RouteLanes));
}

RoutePanel::RoutePanel(const Routes& routes)
    : tight_out(routes.arcs + kMarkRun),
      tight_in(routes.arcs + kMarkRun),
      counted(routes.nodes),
      levels(routes.nodes * kRouteLanes),
      lines(allocate<double>(routes.nodes * kRouteLanes)),
      junctions(routes.nodes),
      woken(std::size_t{routes.nodes} + 1),
      waiting(routes.nodes),
      visits(allocate<NodeVisit<RouteLanes>>(routes.nodes * kRouteLanes + 1)),
      in_level(routes.nodes),
      steps(kListedSteps + routes.nodes + kStepsAhead) {}

RouteLanes add_loads(const Routes& routes, RoutePanel& panel, const Heartbeat& heartbeat) {
  return APSP_DISPATCH(walk_panel)(routes, panel, heartbeat);
}

void add_level_loads(const Routes& routes, RoutePanel& panel, unsigned levels,
                     const Heartbeat& heartbeat) {
  APSP_DISPATCH(walk_levels)(routes, panel, levels, heartbeat);
}

std::vector<std::size_t> stuck_arcs(const Routes& routes, const RoutePanel& panel, unsigned lane) {
  std::vector<std::size_t> arcs;
  for (std::size_t v = 0; v < routes.nodes; ++v) {
    for (std::size_t a = routes.out.first[v]; a < routes.out.first[v + 1]; ++a) {
      if (((panel.tight_out[a] & ~panel.junctions[v].done) >> lane & 1) != 0) arcs.push_back(a);
    }
  }
  return arcs;
}

}  // namespace apsp::cpu
#endif
