#include "kernels/cpu/bit_search.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/bit_search.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// How far ahead a pull asks for lines, which lie beyond the second-level cache.
inline constexpr std::ptrdiff_t kArcsAhead = 24;

/// Bits in registers.
class Set {
 public:
  HWY_INLINE Set() {
    for (auto& part : parts_) part = hn::Zero(Tag());
  }
  HWY_INLINE explicit Set(const Bits& bits) {
    for (std::size_t i = 0; i < kParts; ++i) parts_[i] = hn::Load(Tag(), &bits.words[i * kWords]);
  }
  HWY_INLINE void store(Bits& bits) const {
    for (std::size_t i = 0; i < kParts; ++i) hn::Store(parts_[i], Tag(), &bits.words[i * kWords]);
  }

  HWY_INLINE Set operator|(Set other) const {
    for (std::size_t i = 0; i < kParts; ++i) other.parts_[i] = hn::Or(parts_[i], other.parts_[i]);
    return other;
  }
  HWY_INLINE Set operator^(Set other) const {
    for (std::size_t i = 0; i < kParts; ++i) other.parts_[i] = hn::Xor(parts_[i], other.parts_[i]);
    return other;
  }
  HWY_INLINE Set without(Set other) const {
    for (std::size_t i = 0; i < kParts; ++i) {
      other.parts_[i] = hn::AndNot(other.parts_[i], parts_[i]);
    }
    return other;
  }
  HWY_INLINE bool empty() const {
    auto any = parts_[0];
    for (std::size_t i = 1; i < kParts; ++i) any = hn::Or(any, parts_[i]);
    return hn::AllTrue(Tag(), hn::Eq(any, hn::Zero(Tag())));
  }

 private:
  using Tag = hn::CappedTag<std::uint64_t, kBitLanes / 64>;
  static constexpr std::size_t kWords = hn::MaxLanes(Tag());
  static constexpr std::size_t kParts = kBitLanes / 64 / kWords;

  hn::Vec<Tag> parts_[kParts];
};

/// Both ways to the next level leave its news in `next`, and their nodes in `reached`.
void push_level(BitSearch::State& search) {
  const auto [first, heads] = search.heads;
  Bits* const next = search.next.get();
  std::uint8_t* const offered = search.offered.data();
  for (const std::uint32_t tail : search.frontier) {
    const Set news(search.news[tail]);
    for (std::size_t arc = first[tail], end = first[tail + 1]; arc < end; ++arc) {
      const std::uint32_t head = heads[arc];
      (Set(next[head]) | news).store(next[head]);
      if (std::exchange(offered[head], 1) == 0) search.reached.push_back(head);
    }
  }
  Set live;
  std::size_t count = 0;
  for (const std::uint32_t node : search.reached) {
    offered[node] = 0;
    const Set seen(search.seen[node]);
    const Set news = Set(next[node]).without(seen);
    news.store(next[node]);
    (seen | news).store(search.seen[node]);
    live = live | news;
    if (!news.empty()) search.reached[count++] = node;
  }
  search.reached.resize(count);
  live.store(search.live);
}

void pull_level(BitSearch::State& search) {
  const std::size_t* const first = search.tails.first;
  const std::uint32_t* const tails = search.tails.nodes;
  const Bits* const old = search.news.get();
  const std::uint32_t* const last = tails + first[search.nodes];
  const auto read = [=](const std::uint32_t* tail) HWY_ATTR {
    if (last - tail > kArcsAhead) __builtin_prefetch(old + tail[kArcsAhead]);
    return Set(old[*tail]);
  };
  const Set wanted(search.live);
  Set live;
  std::size_t open = 0;
  std::size_t open_arcs = 0;
  for (const std::uint32_t node : search.open) {
    const Set seen(search.seen[node]);
    const Set lacked = wanted.without(seen);
    Set left = lacked;
    const std::uint32_t* tail = tails + first[node];
    const std::uint32_t* const end = tails + first[node + 1];
    for (; end - tail >= 4 && !left.empty(); tail += 4) {
      left = left.without(read(tail) | read(tail + 1) | read(tail + 2) | read(tail + 3));
    }
    if (!left.empty()) {
      for (; tail != end; ++tail) left = left.without(read(tail));
    }
    if (const Set news = lacked ^ left; !news.empty()) {
      news.store(search.next[node]);
      (seen | news).store(search.seen[node]);
      live = live | news;
      search.reached.push_back(node);
    }
    if (left.empty()) continue;
    search.open[open++] = node;
    open_arcs += first[node + 1] - first[node];
  }
  search.open.resize(open);
  search.open_arcs = open_arcs;
  live.store(search.live);
}

void include_news(const BitSearch::State& search, Bits* plane) {
  for (const std::uint32_t node : search.frontier) {
    (Set(plane[node]) | Set(search.news[node])).store(plane[node]);
  }
}

template <class Tag>
HWY_INLINE auto mask_at(Tag tag, const Bits& bits, std::size_t lane) {
  const std::uint64_t word = bits.words[lane / 64] >> lane % 64;
  return hn::LoadMaskBits(tag, reinterpret_cast<const std::uint8_t*>(&word));
}

/// Writes each lane's number times `weight`, where digit(b) has its bit b. Lanes that are not
/// `known` have no digits, and get kNoPath.
template <class T, class Digit>
HWY_INLINE void spell(std::size_t digits, Digit digit, const Bits& known, T weight, T* line) {
  const hn::ScalableTag<T> tag;
  constexpr std::size_t kStep = hn::MaxLanes(tag);
  constexpr std::size_t kVectors = 8;
  for (std::size_t lane = 0; lane < kBitLanes; lane += kVectors * kStep) {
    hn::Vec<decltype(tag)> sums[kVectors];
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kVectors; ++k) {
      sums[k] = hn::IfThenZeroElse(mask_at(tag, known, lane + k * kStep), hn::Set(tag, kNoPath<T>));
    }
    for (std::size_t b = 0; b < digits; ++b) {
      const Bits& bits = *digit(b);
      const auto worth = hn::Set(tag, static_cast<T>(weight << b));
#pragma GCC unroll 8
      for (std::size_t k = 0; k < kVectors; ++k) {
        const auto set = mask_at(tag, bits, lane + k * kStep);
        sums[k] = hn::IfThenElse(set, hn::Add(sums[k], worth), sums[k]);
      }
    }
#pragma GCC unroll 8
    for (std::size_t k = 0; k < kVectors; ++k) hn::StoreU(sums[k], tag, line + lane + k * kStep);
  }
}

template <class T>
void expand(const BitSearch::State& search, std::uint32_t node, T weight, T* line) {
  const auto digit = [&](std::size_t b) { return &search.planes[b][node]; };
  spell(search.planes_used, digit, search.seen[node], weight, line);
}

/// Adds the lines of 2^kDigits nodes to counters that have one Set for each binary digit, and
/// returns what that carries out of the lowest kDigits (Harley and Seal's carry-save adders).
template <int kDigits>
HWY_INLINE Set add_lines(Set* digits, const Bits* lines, const std::uint32_t* nodes) {
  if constexpr (kDigits == 0) {
    return Set(lines[*nodes]);
  } else {
    const Set a = add_lines<kDigits - 1>(digits, lines, nodes);
    const Set b = add_lines<kDigits - 1>(digits, lines, nodes + (1 << (kDigits - 1)));
    Set& digit = digits[kDigits - 1];
    const Set any = digit | a;
    const Set odd = digit ^ a;
    digit = odd ^ b;
    return any.without(odd.without(b));
  }
}

void count_lanes(const Bits* lines, std::span<const std::uint32_t> nodes, std::uint32_t* counts) {
  constexpr int kBatchDigits = 4;
  constexpr std::size_t kBatch = 1 << kBatchDigits;
  const std::size_t used = std::bit_width(nodes.size());
  Set digits[32];
  std::size_t i = 0;
  while (i < nodes.size()) {
    const bool is_batch = i + kBatch <= nodes.size();
    Set carry = is_batch ? add_lines<kBatchDigits>(digits, lines, &nodes[i]) : Set(lines[nodes[i]]);
    for (std::size_t b = is_batch ? kBatchDigits : 0; b < used; ++b) {
      digits[b] = digits[b] ^ carry;
      carry = carry.without(digits[b]);
    }
    i += is_batch ? kBatch : 1;
  }
  Bits stored[32];
  for (std::size_t b = 0; b < used; ++b) digits[b].store(stored[b]);
  Bits all;
  all.words.fill(~std::uint64_t{0});
  spell<std::uint32_t>(used, [&](std::size_t b) { return &stored[b]; }, all, 1, counts);
}

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

BitSearch::BitSearch(std::size_t nodes, Neighbours heads, Neighbours tails)
    : state_{nodes,
             heads,
             tails,
             allocate<Bits>(nodes),
             allocate<Bits>(nodes),
             allocate<Bits>(nodes)} {
  std::fill_n(state_.news.get(), nodes, Bits{});
  std::fill_n(state_.next.get(), nodes, Bits{});
  state_.offered.resize(nodes);
  // No level can then fail halfway.
  state_.frontier.reserve(nodes);
  state_.reached.reserve(nodes);
}

void BitSearch::start(std::span<const std::uint32_t> sources,
                      std::span<const std::uint32_t> barred) {
  State& search = state_;
  std::fill_n(search.seen.get(), search.nodes, Bits{});
  for (const std::uint32_t node : search.frontier) search.news[node] = {};
  search.frontier.assign(sources.begin(), sources.end());
  search.open.resize(search.nodes);
  std::iota(search.open.begin(), search.open.end(), 0);
  search.open_arcs = search.tails.first[search.nodes];
  search.live = {};
  search.level = 0;
  search.planes_used = 0;
  for (std::size_t lane = 0; lane < sources.size(); ++lane) {
    for (Bits* bits : {&search.news[sources[lane]], &search.seen[barred[lane]], &search.live}) {
      bits->words[lane / 64] |= std::uint64_t{1} << lane % 64;
    }
  }
}

std::span<const std::uint32_t> BitSearch::advance() {
  State& search = state_;
  std::size_t arcs = 0;
  for (const std::uint32_t node : search.frontier) {
    arcs += search.heads.first[node + 1] - search.heads.first[node];
  }
  constexpr std::size_t kPullsPerPush = 4;  // it stores, and its nodes come in no order
  search.reached.clear();
  if (kPullsPerPush * arcs < search.open_arcs + search.open.size()) {
    APSP_DISPATCH(push_level)(search);
  } else {
    APSP_DISPATCH(pull_level)(search);
  }
  for (const std::uint32_t node : search.frontier) search.news[node] = {};
  std::swap(search.news, search.next);
  std::swap(search.frontier, search.reached);
  ++search.level;
  return search.frontier;
}

void BitSearch::count(std::span<const std::uint32_t> nodes,
                      std::span<std::uint32_t, kBitLanes> counts) const {
  APSP_DISPATCH(count_lanes)(state_.news.get(), nodes, counts.data());
}

void BitSearch::keep_level() {
  State& search = state_;
  if (std::has_single_bit(search.level)) {
    if (search.planes.size() == search.planes_used) {
      search.planes.push_back(allocate<Bits>(search.nodes));
    }
    std::fill_n(search.planes[search.planes_used++].get(), search.nodes, Bits{});
  }
  for (std::size_t rest = search.level; rest != 0; rest &= rest - 1) {
    APSP_DISPATCH(include_news)(search, search.planes[std::countr_zero(rest)].get());
  }
}

template <class T>
void BitSearch::expand(std::uint32_t node, T weight, T* line) const {
  APSP_DISPATCH(expand<T>)(state_, node, weight, line);
}

template void BitSearch::expand(std::uint32_t, std::int16_t, std::int16_t*) const;
template void BitSearch::expand(std::uint32_t, std::int32_t, std::int32_t*) const;
template void BitSearch::expand(std::uint32_t, std::int64_t, std::int64_t*) const;

}  // namespace apsp::cpu
#endif
