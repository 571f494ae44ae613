#include "kernels/cpu/tight_arcs.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/tight_arcs.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Slack::is_tight for a vector.
template <class Tag, class Vector, class W>
HWY_INLINE auto are_tight(Tag tag, Slack slack, Vector tail, W weight, Vector head) {
  if constexpr (std::is_integral_v<W>) {
    const hn::RebindToUnsigned<Tag> wrapping;
    const auto rise = hn::Sub(hn::BitCast(wrapping, head), hn::BitCast(wrapping, tail));
    // A difference that has wrapped round has the wrong sign.
    const auto wrong =
        hn::Or(hn::Xor(hn::Lt(head, tail), hn::Lt(hn::Set(tag, weight), hn::Zero(tag))),
               hn::Eq(hn::Max(head, tail), hn::Set(tag, kNoPath<W>)));
    return hn::AndNot(wrong, hn::Eq(hn::BitCast(tag, rise), hn::Set(tag, weight)));
  } else {
    const Vector gap = hn::Sub(hn::Add(tail, hn::Set(tag, weight)), head);
    return hn::Le(hn::Abs(gap), hn::Add(hn::Mul(hn::Set(tag, slack.relative), hn::Abs(head)),
                                        hn::Set(tag, slack.absolute)));
  }
}

template <class W>
HWY_INLINE RouteLanes tight_lanes(Slack slack, const W* tail, W weight, const W* head) {
  const hn::CappedTag<W, 8> tag;
  unsigned lanes = 0;
#pragma GCC unroll 8
  for (std::size_t l = 0; l < kRouteLanes; l += hn::MaxLanes(tag)) {
    std::uint8_t bits[8] = {};
    hn::StoreMaskBits(
        tag, are_tight(tag, slack, hn::LoadU(tag, tail + l), weight, hn::LoadU(tag, head + l)),
        bits);
    lanes |= unsigned{bits[0]} << l;
  }
  return lanes;
}

template <class W>
void mark_all(Routes routes, RouteWeights<W> weights, const W* lines, RouteLanes* out,
              RouteLanes* in) {
  const bool symmetric = routes.in.others == routes.out.others;
  const auto other_line = [&](RouteArcs arcs, std::size_t arc) {
    constexpr std::size_t kArcsAhead = 24;
    const W* later = lines + arcs.others[std::min(arc + kArcsAhead, routes.arcs - 1)] * kRouteLanes;
    __builtin_prefetch(later);
    if (sizeof(W) == 8) __builtin_prefetch(later + kRouteLanes / 2);
    return lines + arcs.others[arc] * kRouteLanes;
  };
  for (std::size_t v = 0; v < routes.nodes; ++v) {
    const W* own = lines + v * kRouteLanes;
    for (std::size_t a = routes.out.first[v]; a < routes.out.first[v + 1]; ++a) {
      const W* other = other_line(routes.out, a);
      const W weight = weights.out[a];
      const RouteLanes onward = tight_lanes(weights.slack, own, weight, other);
      if (symmetric) in[a] = tight_lanes(weights.slack, other, weight, own);
      out[a] = onward;
    }
    if (symmetric) continue;
    for (std::size_t a = routes.in.first[v]; a < routes.in.first[v + 1]; ++a) {
      in[a] = tight_lanes(weights.slack, other_line(routes.in, a), weights.in[a], own);
    }
  }
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

template <class W>
void mark_tight_arcs(const Routes& routes, const RouteWeights<W>& weights, const W* lines,
                     RouteLanes* out, RouteLanes* in) {
  APSP_DISPATCH(mark_all<W>)(routes, weights, lines, out, in);
}

#define APSP_INSTANTIATE_MARKS(W)                                                             \
  template void mark_tight_arcs(const Routes&, const RouteWeights<W>&, const W*, RouteLanes*, \
                                RouteLanes*);
APSP_FOR_EACH_ROUTE_LENGTH(APSP_INSTANTIATE_MARKS)

}  // namespace apsp::cpu
#endif
