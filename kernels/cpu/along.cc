#include "kernels/cpu/along.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/along.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Lanes hold a key's words as signed integers, which more instruction sets can compare. So the low
/// one has its top bit flipped.
constexpr std::uint64_t kFlipped = std::uint64_t{1} << 63;

HWY_INLINE void set_key(Lanes<std::int64_t>* words, std::size_t lane, PathKey key) {
  words[0][lane] = static_cast<std::int64_t>(high_word(key));
  words[1][lane] = static_cast<std::int64_t>(low_word(key) ^ kFlipped);
}

/// Lowers the keys at `depth` by the shortcuts down to v, and sets those that each lane takes.
HWY_INLINE void relax_keys(const KeyedHierarchy& hierarchy, std::uint32_t v, std::size_t depth,
                           Lanes<std::int64_t>* keys, Lanes<std::uint32_t>& taken) {
  using Tag = hn::CappedTag<std::int64_t, kAlongLanes>;
  constexpr Tag kTag;
  constexpr std::size_t kLanes = hn::MaxLanes(kTag);
  constexpr std::size_t kParts = 2;  // which leave registers to spare
  const auto minus_one_if_less = [=](hn::Vec<Tag> a, hn::Vec<Tag> b)
                                     HWY_ATTR { return hn::VecFromMask(kTag, hn::Lt(a, b)); };
  Lanes<std::int64_t> wide;
  for (std::size_t first = 0; first < kAlongLanes; first += kParts * kLanes) {
    hn::Vec<Tag> high[kParts];
    hn::Vec<Tag> low[kParts];
    hn::Vec<Tag> best[kParts];
    for (std::size_t p = 0; p < kParts; ++p) {
      high[p] = hn::Load(kTag, &keys[2 * depth][first + p * kLanes]);
      low[p] = hn::Load(kTag, &keys[2 * depth + 1][first + p * kLanes]);
      best[p] = hn::Set(kTag, kNoIndex);
    }
    for (std::uint32_t s = hierarchy.first[2 * v + 1]; s < hierarchy.first[2 * v + 2]; ++s) {
      const KeyedShortcut& shortcut = hierarchy.shortcuts[s];
      const Lanes<std::int64_t>* from = keys + 2 * shortcut.other_depth;
      const auto more_high = hn::Set(kTag, static_cast<std::int64_t>(high_word(shortcut.key)));
      const auto more_low = hn::Set(kTag, static_cast<std::int64_t>(low_word(shortcut.key)));
      for (std::size_t p = 0; p < kParts; ++p) {
        const auto from_low = hn::Load(kTag, &from[1][first + p * kLanes]);
        const auto sum_low = hn::Add(from_low, more_low);
        const auto sum_high =
            hn::Sub(hn::Add(hn::Load(kTag, &from[0][first + p * kLanes]), more_high),
                    minus_one_if_less(sum_low, from_low));
        const auto is_less = hn::Lt(hn::Add(sum_high, minus_one_if_less(sum_low, low[p])), high[p]);
        high[p] = hn::IfThenElse(is_less, sum_high, high[p]);
        low[p] = hn::IfThenElse(is_less, sum_low, low[p]);
        best[p] = hn::IfThenElse(is_less, hn::Set(kTag, s), best[p]);
      }
    }
    for (std::size_t p = 0; p < kParts; ++p) {
      hn::Store(high[p], kTag, &keys[2 * depth][first + p * kLanes]);
      hn::Store(low[p], kTag, &keys[2 * depth + 1][first + p * kLanes]);
      hn::Store(best[p], kTag, &wide[first + p * kLanes]);
    }
  }
  for (std::size_t l = 0; l < kAlongLanes; ++l) taken[l] = static_cast<std::uint32_t>(wide[l]);
}

/// Nearby sources mostly reach a node by the same shortcut, which then takes whole vectors.
HWY_INLINE bool take_one_shortcut(const Lanes<std::uint32_t>& taken) {
  std::uint32_t differing = 0;
  for (const std::uint32_t s : taken) differing |= s ^ taken[0];
  return differing == 0 && taken[0] != kNoIndex;
}

HWY_INLINE void climb_all(AlongPanel& panel) {
  const std::size_t height = panel.hierarchy.height;
  panel.rungs.resize(kAlongLanes * height);
  panel.keys.resize(2 * height);
  for (std::size_t l = 0; l < kAlongLanes; ++l)
    climb(panel.hierarchy, panel.sources[l], &panel.rungs[l * height]);
}

/// Calls visit(i, depth, taken) once the keys of swept node i are final. That reads `width` of the
/// `words` of each shortcut taken.
template <class Visit>
HWY_INLINE void descend_all(AlongPanel& panel, const void* words, std::size_t width, Visit visit) {
  constexpr std::size_t kNodesAhead = 4;
  constexpr std::size_t kLineBytes = 64;
  const KeyedHierarchy hierarchy = panel.hierarchy;
  const auto prefetch = [&](std::uint32_t v, const void* list, std::size_t each) {
    const std::size_t end = hierarchy.first[2 * v + 2] * each;
    for (std::size_t at = hierarchy.first[2 * v + 1] * each; at < end; at += kLineBytes)
      __builtin_prefetch(static_cast<const char*>(list) + at);
  };
  std::size_t first_below = 0;
  for (std::size_t i = 0; i < panel.swept.size(); ++i) {
    const std::uint32_t coming =
        panel.swept[std::min(i + kNodesAhead, panel.swept.size() - 1)].node;
    prefetch(coming, hierarchy.shortcuts, sizeof(KeyedShortcut));
    prefetch(coming, words, width * sizeof(Word));
    const std::uint32_t v = panel.swept[i].node;
    const TreeNode node = hierarchy.nodes[v];
    Lanes<std::int64_t>* const own = &panel.keys[2 * node.depth];
    for (std::size_t l = 0; l < kAlongLanes; ++l) set_key(own, l, kNoPath<PathKey>);
    while (first_below < kAlongLanes && panel.sources[first_below] < v) ++first_below;
    for (std::size_t l = first_below; l < kAlongLanes && panel.sources[l] < v + node.subtree; ++l)
      set_key(own, l, panel.rungs[l * hierarchy.height + node.depth].key);
    Lanes<std::uint32_t> taken;
    relax_keys(hierarchy, v, node.depth, panel.keys.data(), taken);
    visit(i, node.depth, taken);
  }
}

struct SumVisitor {
  AlongPanel& panel;
  Summing summing;
  const Lanes<Word>& potentials;
  Lanes<Word>* entries;

  HWY_INLINE void operator()(std::size_t i, std::size_t depth,
                             const Lanes<std::uint32_t>& taken) const {
    const std::size_t width = summing.width;
    Lanes<double>* const own = panel.sums.data() + depth * width;
    const auto sums_before = [&](std::uint32_t s) {
      return panel.sums.data() + panel.hierarchy.shortcuts[s].other_depth * width;
    };
    if (take_one_shortcut(taken)) {
      for (std::size_t k = 0; k < width; ++k) {
        const double value = summing.values[taken[0] * width + k];
        const Lanes<double>& before = sums_before(taken[0])[k];
#pragma omp simd
        for (std::size_t l = 0; l < kAlongLanes; ++l) own[k][l] = before[l] + value;
      }
    } else {
      for (std::size_t l = 0; l < kAlongLanes; ++l) {
        const std::uint32_t s = taken[l];
        // A lane that takes none has climbed here, or has no path, and then any sums will do.
        const double* climbed =
            panel.rung_sums.data() + (l * panel.hierarchy.height + depth) * width;
        for (std::size_t k = 0; k < width; ++k)
          own[k][l] =
              s == kNoIndex ? climbed[k] : sums_before(s)[k][l] + summing.values[s * width + k];
      }
    }
    const std::uint32_t column = panel.swept[i].column;
    if (column == kNoIndex) return;
    Lanes<Word> distances;
    for (std::size_t l = 0; l < kAlongLanes; ++l) {
      distances[l] = summing.rule(panel.keys[2 * depth][l], panel.keys[2 * depth + 1][l] ^ kFlipped,
                                  potentials[l], summing.potentials[column]);
    }
    Lanes<Word>* out = entries + column * (1 + width);
    out[0] = distances;
    for (std::size_t k = 0; k < width; ++k) {
      Lanes<Word> words;
      for (std::size_t l = 0; l < kAlongLanes; ++l)
        words[l] = summing.entry(k, own[k][l], distances[l]);
      out[1 + k] = words;
    }
  }
};

void sum_along(AlongPanel& panel, const Summing& summing, const Lanes<Word>& potentials,
               Lanes<Word>* entries) {
  const std::size_t height = panel.hierarchy.height;
  climb_all(panel);
  panel.sums.resize(height * summing.width);
  panel.rung_sums.resize(kAlongLanes * height * summing.width);
  for (std::size_t l = 0; l < kAlongLanes; ++l) {
    sum_over_rungs(&panel.rungs[l * height], panel.hierarchy.nodes[panel.sources[l]].depth,
                   summing.values, summing.width,
                   panel.rung_sums.data() + l * height * summing.width);
  }
  descend_all(panel, summing.values, summing.width,
              SumVisitor{panel, summing, potentials, entries});
}

Load load_along(AlongPanel& panel, const Lanes<Load>* trips, Load* flows) {
  const KeyedHierarchy hierarchy = panel.hierarchy;
  climb_all(panel);
  panel.taken.resize(panel.swept.size());
  descend_all(panel, nullptr, 0,
              [all = panel.taken.data()](std::size_t i, std::size_t, const auto& taken) {
                all[i] = taken;
              });

  panel.loads.resize(hierarchy.height);
  panel.rung_loads.resize(kAlongLanes * hierarchy.height);
  for (std::size_t i = panel.swept.size(); i-- > 0;) {
    const auto [v, column] = panel.swept[i];
    const TreeNode node = hierarchy.nodes[v];
    Lanes<Load> own = panel.loads[node.depth];
    panel.loads[node.depth].fill(0);
    if (column != kNoIndex) {
      for (std::size_t l = 0; l < kAlongLanes; ++l) own[l] += trips[column][l];
    }
    const Lanes<std::uint32_t>& taken = panel.taken[i];
    if (take_one_shortcut(taken)) {
      Lanes<Load>& before = panel.loads[hierarchy.shortcuts[taken[0]].other_depth];
      Load all = 0;
      for (std::size_t l = 0; l < kAlongLanes; ++l) {
        before[l] += own[l];
        all += own[l];
      }
      flows[taken[0]] += all;
      continue;
    }
    for (std::size_t l = 0; l < kAlongLanes; ++l) {
      if (taken[l] != kNoIndex) {
        panel.loads[hierarchy.shortcuts[taken[l]].other_depth][l] += own[l];
        flows[taken[l]] += own[l];
      } else if (panel.sources[l] - v < node.subtree) {
        panel.rung_loads[l * hierarchy.height + node.depth] = own[l];
      }
    }
  }
  Load arrived = 0;
  for (std::size_t l = 0; l < kAlongLanes; ++l) {
    const std::size_t first = l * hierarchy.height;
    arrived += load_rungs(&panel.rungs[first], hierarchy.nodes[panel.sources[l]].depth,
                          &panel.rung_loads[first],
                          [flows](std::uint32_t s, Load load) { flows[s] += load; });
  }
  return arrived;
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

void sum_along(AlongPanel& panel, const Summing& summing, const Lanes<Word>& potentials,
               Lanes<Word>* entries) {
  APSP_DISPATCH(sum_along)(panel, summing, potentials, entries);
}

Load load_along(AlongPanel& panel, const Lanes<Load>* trips, Load* flows) {
  return APSP_DISPATCH(load_along)(panel, trips, flows);
}

}  // namespace apsp::cpu
#endif
