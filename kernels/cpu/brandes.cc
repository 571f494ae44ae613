// The rounds that kernels/routes.h describes, with a line of doubles in a few vectors.
#include "kernels/cpu/brandes.h"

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

/// Bit i says whether marks[i] has any of `lanes`, for the first `count` of a run.
HWY_INLINE std::uint32_t tight_in_run(const RouteLanes* marks, std::size_t count,
                                      RouteLanes lanes) {
  const hn::CappedTag<RouteLanes, RoutePanel::kMarkRun> tag;
  std::uint64_t loose = ~std::uint64_t{0} << std::min(count, RoutePanel::kMarkRun);
#pragma GCC unroll 4
  for (std::size_t i = 0; i < RoutePanel::kMarkRun; i += hn::MaxLanes(tag)) {
    const auto tight = hn::And(hn::LoadU(tag, marks + i), hn::Set(tag, lanes));
    static_assert(std::endian::native == std::endian::little);
    std::uint64_t bits = 0;
    hn::StoreMaskBits(tag, hn::Eq(tight, hn::Zero(tag)), reinterpret_cast<std::uint8_t*>(&bits));
    loose |= bits << i;
  }
  return ~loose;
}

/// Calls step(arc, tight) for each of a node's arcs that is tight in some of `lanes`, in order.
template <class Step>
HWY_INLINE void for_each_tight(RouteArcs arcs, const RouteLanes* marks, std::size_t node,
                               RouteLanes lanes, Step step) {
  const std::size_t end = arcs.first[node + 1];
  for (std::size_t run = arcs.first[node]; run < end; run += RoutePanel::kMarkRun) {
    for (auto bits = tight_in_run(marks + run, end - run, lanes); bits != 0; bits &= bits - 1) {
      const std::size_t arc = run + std::countr_zero(bits);
      step(arc, static_cast<RouteLanes>(marks[arc] & lanes));
    }
  }
}

class PanelWalk {
 public:
  PanelWalk(const Routes& routes, RoutePanel& panel, const Heartbeat& heartbeat)
      : routes_(routes), panel_(panel), heartbeat_(heartbeat), junctions_(panel.junctions.data()) {}

  RouteLanes run() {
    start();
    while (round()) {
    }
    RouteLanes stuck = 0;
    for (const auto& junction : panel_.junctions) stuck |= junction.reached & ~junction.done;
    if (stuck != 0) return stuck;

    RouteLanes plain = 0;
    for (unsigned l = 0; l < kRouteLanes; ++l) {
      const std::uint32_t source = panel_.lanes[l].source;
      if (source == kNoIndex) continue;
      junctions_[source].reached &= ~(1U << l);  // which leaves the lanes that pass through
      rows_[l] = std::max(1.0, routes_.ends[source]);
      if (most_paths_[l] <= kMostPlainPaths) {
        plain |= 1U << l;
      } else {
        add_huge(l);
      }
    }
    for (std::size_t i = visits_; i-- > 0;) {
      if (i >= kVisitsAhead)
        fetch(routes_.out, panel_.tight_out.data(), panel_.visits[i - kVisitsAhead]);
      const auto [node, lanes] = visit(i);
      if ((lanes & plain) != 0) gather(node, lanes & plain);
    }
    return 0;
  }

 private:
  using Tag = hn::CappedTag<double, kRouteLanes>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());
  static constexpr std::size_t kParts = kRouteLanes / kWidth;
  static constexpr std::size_t kVisitsPerBeat = 1 << 16;

  /// A short loop's mispredicted end keeps the processor from reading ahead by itself.
  static constexpr std::size_t kVisitsAhead = 4;
  static constexpr int kLinesAhead = 2;

  /// Calls body(p) for each vector of a line.
  template <class Body>
  static HWY_INLINE void for_each_part(Body body) {
#pragma GCC unroll 16
    for (std::size_t p = 0; p < kParts; ++p) body(p);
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

  NodeVisit<RouteLanes>& visit(std::size_t i) const {
    if (i % kVisitsPerBeat == 0) heartbeat_(0);
    return panel_.visits[i];
  }

  /// Starts to read the first lines that a visit will need, with no branch on their number.
  HWY_INLINE void fetch(RouteArcs arcs, const RouteLanes* marks,
                        NodeVisit<RouteLanes> later) const {
    const std::size_t first = arcs.first[later.node];
    const std::size_t count = arcs.first[later.node + 1] - first;
    if (count == 0) return;
    std::uint32_t bits = tight_in_run(marks + first, count, later.lanes);
    const double* wanted = line(later.node);
#pragma GCC unroll 16
    for (int k = 0; k <= kLinesAhead; ++k, bits &= bits - 1) {
      __builtin_prefetch(wanted);
      __builtin_prefetch(wanted + kRouteLanes / 2);
      wanted = line(arcs.others[first + static_cast<unsigned>(std::countr_zero(bits)) %
                                            RoutePanel::kMarkRun]);
    }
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
      highs = hn::Add(highs, hn::BitCast(tag, high));
      lows = hn::Add(lows, hn::BitCast(tag, low));
    });
    // A rounded number's bits are the rounder's, plus the integer.
    constexpr std::uint64_t kRounders =
        kRouteLanes * std::bit_cast<std::uint64_t>(FixedPoint::kRounder);
    routes_.words[2 * place] += hn::GetLane(hn::SumOfLanes(tag, highs)) - kRounders;
    routes_.words[2 * place + 1] += hn::GetLane(hn::SumOfLanes(tag, lows)) - kRounders;
  }

  void start() {
    for (std::size_t v = 0; v < routes_.nodes; ++v) {
      RouteLanes reached = 0;
      for (std::size_t a = routes_.in.first[v]; a < routes_.in.first[v + 1]; ++a) {
        reached |= panel_.tight_in[a];
      }
      junctions_[v] = {reached, 0, 0, 0};
    }
    for (unsigned l = 0; l < kRouteLanes; ++l) {
      if (const std::uint32_t source = panel_.lanes[l].source; source != kNoIndex) {
        junctions_[source].reached |= 1U << l;
        wake(source, 1U << l);
      }
    }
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
    for (std::size_t i = 0; i < woken_; ++i) {
      if (i + kVisitsAhead < woken_) {
        const std::uint32_t later = panel_.woken[i + kVisitsAhead];
        fetch(routes_.in, panel_.tight_in.data(), {later, junctions_[later].woken});
      }
      count_paths(panel_.woken[i]);
    }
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

  HWY_INLINE void count_paths(std::uint32_t node) {
    Junction<RouteLanes>& junction = junctions_[node];
    const RouteLanes woken = std::exchange(junction.woken, 0);
    RouteLanes ready = woken;
    Vector paths[kParts];
    for_each_part([&](std::size_t p) HWY_ATTR { paths[p] = hn::Zero(Tag()); });
    for_each_tight(routes_.in, panel_.tight_in.data(), node, woken,
                   [&](std::size_t arc, RouteLanes tight) HWY_ATTR {
                     const std::uint32_t tail = routes_.in.others[arc];
                     const RouteLanes done = junctions_[tail].done;
                     ready &= ~tight | done;
                     for_each_part([&](std::size_t p) HWY_ATTR {
                       paths[p] = hn::Add(paths[p], load(line(tail), p, tight & done));
                     });
                   });
    if (ready == 0) return;
    for_each_part([&](std::size_t p) HWY_ATTR {
      // A source has no parent, and one path.
      store(hn::Max(paths[p], hn::Set(Tag(), 1)), line(node), p, ready);
      hn::StoreU(hn::Max(paths[p], load(most_paths_, p)), Tag(), most_paths_ + p * kWidth);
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
  HWY_INLINE void gather(std::uint32_t node, RouteLanes lanes) const {
    double* const own = line(node);
    Vector paths[kParts];
    Vector beyond[kParts];
    for_each_part([&](std::size_t p) HWY_ATTR {
      paths[p] = hn::Mul(load(own, p, lanes), load(rows_, p));
      beyond[p] = hn::Zero(Tag());
    });
    for_each_tight(routes_.out, panel_.tight_out.data(), node, lanes,
                   [&](std::size_t arc, RouteLanes tight) HWY_ATTR {
                     const double* carried = line(routes_.out.others[arc]);
                     for_each_part([&](std::size_t p) HWY_ATTR {
                       beyond[p] = hn::Add(beyond[p], load(carried, p, tight));
                     });
                     if (!routes_.of_arcs) return;
                     add_line(routes_.nodes + arc, [&](std::size_t p) HWY_ATTR {
                       return hn::Mul(paths[p], load(carried, p, tight));
                     });
                   });
    add_line(node, [&](std::size_t p) HWY_ATTR {
      return hn::IfThenElseZero(mask(junctions_[node].reached, p), hn::Mul(paths[p], beyond[p]));
    });
    const Vector ends = hn::Set(Tag(), routes_.ends[node]);
    for_each_part([&](std::size_t p) HWY_ATTR {
      // Other lanes hold anything, and some numbers are slow to divide by.
      const Vector each = hn::Div(ends, hn::Max(load(own, p, lanes), hn::Set(Tag(), 1)));
      store(hn::Add(beyond[p], hn::IfThenElseZero(mask(panel_.counted[node], p), each)), own, p,
            lanes);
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

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

double RoutePanel::bytes(const Routes& routes) {
  constexpr std::size_t kLists = 3;  // the last is of a lane with huge counts
  constexpr std::size_t kPerNode = kRouteLanes * (sizeof(double) + sizeof(NodeVisit<RouteLanes>)) +
                                   sizeof(RouteLanes) + sizeof(Junction<RouteLanes>) +
                                   kLists * sizeof(std::uint32_t) + sizeof(HugeCount);
  return static_cast<double>(routes.nodes * kPerNode + 2 * routes.arcs * sizeof(RouteLanes));
}

RoutePanel::RoutePanel(const Routes& routes)
    : tight_out(routes.arcs + kMarkRun),
      tight_in(routes.arcs + kMarkRun),
      counted(routes.nodes),
      lines(allocate<double>(routes.nodes * kRouteLanes)),
      junctions(routes.nodes),
      woken(std::size_t{routes.nodes} + 1),
      waiting(routes.nodes),
      visits(allocate<NodeVisit<RouteLanes>>(routes.nodes * kRouteLanes)) {}

RouteLanes add_loads(const Routes& routes, RoutePanel& panel, const Heartbeat& heartbeat) {
  return APSP_DISPATCH(walk_panel)(routes, panel, heartbeat);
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
