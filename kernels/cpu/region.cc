// Bellman and Ford's queue, with a line of distances for each node. Nodes beyond a horizon wait
// until the nearer ones have come to rest, so that a correction seldom travels far.
#include "kernels/cpu/region.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/region.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class W>
class RegionSearch {
 public:
  RegionSearch(RouteArcs arcs, const W* weights, const RegionLimits<W>& limits, Region& region,
               W* lines)
      : arcs_(arcs), weights_(weights), limits_(limits), region_(region), lines_(lines) {
    for (const std::uint32_t node : region.nodes) region.place_of[node] = kNoIndex;
    region.nodes.clear();
    region.listed.clear();
    region.postponed.clear();
    // It is a ring, with room for every node and for a write past its end.
    region.queue.resize(std::bit_ceil(region.place_of.size() + 1));
    wrap_ = region.queue.size() - 1;
  }

  void run(std::span<const std::uint32_t> sources, const Heartbeat& heartbeat) {
    for (std::size_t l = 0; l < sources.size(); ++l) {
      const std::uint32_t place = add(sources[l]);
      line(place)[l] = 0;
      region_.listed[place] = 1;
      region_.postponed.push_back(place);
    }
    std::size_t next = 0;
    for (W horizon = 0; !region_.postponed.empty();) {
      horizon = std::min(join(horizon, limits_.stride), limits_.limit);
      for (const std::uint32_t place : region_.postponed) region_.queue[end_++ & wrap_] = place;
      region_.postponed.clear();
      // No node waits twice in a row, however long its arcs are.
      for (const std::size_t waited = end_; next < end_; ++next) {
        if (next % kScansPerBeat == 0) heartbeat(0);
        const std::uint32_t place = region_.queue[next & wrap_];
        if (next >= waited && lanes_within(place, horizon) == 0) {
          region_.postponed.push_back(place);
        } else {
          scan(place);
        }
      }
    }
  }

  void finish(RouteLanes* counted) const {
    for (std::size_t place = 0; place < region_.nodes.size(); ++place) {
      counted[place] = lanes_within(place, limits_.cutoff);
      if constexpr (!std::is_integral_v<W>) {
        std::replace(line(place), line(place + 1), kNoPath<W>, kUnreached<W>);
      }
    }
  }

 private:
  using Tag = hn::CappedTag<W, kRouteLanes>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kWidth = hn::MaxLanes(Tag());
  static constexpr std::size_t kParts = kRouteLanes / kWidth;
  static constexpr std::size_t kScansPerBeat = 1 << 16;

  W* line(std::size_t place) const { return lines_ + place * kRouteLanes; }

  HWY_INLINE RouteLanes lanes_within(std::size_t place, W bound) const {
    unsigned beyond = 0;
#pragma GCC unroll 16
    for (std::size_t l = 0; l < kRouteLanes; l += kWidth) {
      static_assert(std::endian::native == std::endian::little);
      std::uint64_t bits = 0;
      hn::StoreMaskBits(Tag(), hn::Lt(hn::Set(Tag(), bound), hn::LoadU(Tag(), line(place) + l)),
                        reinterpret_cast<std::uint8_t*>(&bits));
      beyond |= bits << l;
    }
    return ~beyond;
  }

  /// Each distance plus `weight`, or kNoPath past the limit.
  HWY_INLINE Vector extended(Vector distances, W weight) const {
    const Vector none = hn::Set(Tag(), kNoPath<W>);
    if constexpr (std::is_integral_v<W>) {
      const auto far = hn::Lt(hn::Set(Tag(), limits_.limit - std::max<W>(weight, 0)), distances);
      const Vector sums = hn::Add(hn::IfThenZeroElse(far, distances), hn::Set(Tag(), weight));
      return hn::IfThenElse(far, none, sums);
    } else {
      const Vector sums = hn::Add(distances, hn::Set(Tag(), weight));
      return hn::IfThenElse(hn::Lt(hn::Set(Tag(), limits_.limit), sums), none, sums);
    }
  }

  HWY_INLINE std::uint32_t add(std::uint32_t node) {
    const auto place = static_cast<std::uint32_t>(region_.nodes.size());
    region_.nodes.push_back(node);
    region_.listed.push_back(0);
    std::fill_n(line(place), kRouteLanes, kNoPath<W>);
    return region_.place_of[node] = place;
  }

  HWY_INLINE void scan(std::uint32_t place) {
    region_.listed[place] = 0;
    const std::uint32_t node = region_.nodes[place];
    for (std::size_t a = arcs_.first[node], last = arcs_.first[node + 1]; a < last; ++a) {
      Vector offers[kParts];
      Vector least = hn::Set(Tag(), kNoPath<W>);
#pragma GCC unroll 16
      for (std::size_t p = 0; p < kParts; ++p) {
        offers[p] = extended(hn::LoadU(Tag(), line(place) + p * kWidth), weights_[a]);
        least = hn::Min(least, offers[p]);
      }
      std::uint32_t head = region_.place_of[arcs_.others[a]];
      if (head == kNoIndex) {
        if (hn::AllTrue(Tag(), hn::Eq(least, hn::Set(Tag(), kNoPath<W>)))) continue;
        head = add(arcs_.others[a]);
      }
      auto lowered = hn::FirstN(Tag(), 0);
#pragma GCC unroll 16
      for (std::size_t p = 0; p < kParts; ++p) {
        const Vector known = hn::LoadU(Tag(), line(head) + p * kWidth);
        lowered = hn::Or(lowered, hn::Lt(offers[p], known));
        hn::StoreU(hn::Min(offers[p], known), Tag(), line(head) + p * kWidth);
      }
      // A branch on this would often be mispredicted.
      const unsigned changed = hn::AllFalse(Tag(), lowered) ? 0 : 1;
      region_.queue[end_ & wrap_] = head;
      end_ += changed & ~region_.listed[head];
      region_.listed[head] |= changed;
    }
  }

  const RouteArcs arcs_;
  const W* const weights_;
  const RegionLimits<W> limits_;
  Region& region_;
  W* const lines_;
  std::size_t wrap_ = 0;
  std::size_t end_ = 0;  ///< Of the queue.
};

template <class W>
HWY_FLATTEN void search_lanes(RouteArcs arcs, const W* weights,
                              std::span<const std::uint32_t> sources, const RegionLimits<W>& limits,
                              Region& region, W* lines, RouteLanes* counted,
                              const Heartbeat& heartbeat) {
  RegionSearch<W> search(arcs, weights, limits, region, lines);
  search.run(sources, heartbeat);
  search.finish(counted);
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

template <class W>
void search_region(RouteArcs arcs, const W* weights, std::span<const std::uint32_t> sources,
                   const RegionLimits<W>& limits, Region& region, W* lines, RouteLanes* counted,
                   const Heartbeat& heartbeat) {
  APSP_DISPATCH(search_lanes<W>)(arcs, weights, sources, limits, region, lines, counted, heartbeat);
}

#define APSP_INSTANTIATE_REGION(W)                                                 \
  template void search_region(RouteArcs, const W*, std::span<const std::uint32_t>, \
                              const RegionLimits<W>&, Region&, W*, RouteLanes*, const Heartbeat&);
APSP_FOR_EACH_ROUTE_LENGTH(APSP_INSTANTIATE_REGION)

}  // namespace apsp::cpu
#endif
