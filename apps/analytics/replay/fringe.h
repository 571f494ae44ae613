// Dijkstra's queue, from which equal lengths leave in the order in which they came.
//
// It is a ring of buckets (Dial 1969), each of which is sorted when its turn comes. Small whole
// weights give each length a bucket, so nothing is ever sorted. Where it can be, a bucket is as
// wide as the lightest arc, so that all of it leaves at once.
#pragma once

#include <apsp/labels.h>

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <functional>
#include <queue>
#include <span>
#include <utility>
#include <vector>

namespace apsp::replay {

class Fringe {
 public:
  struct Entry {
    double length;
    std::uint32_t ticket;
    Vertex vertex;

    auto operator<=>(const Entry&) const = default;
  };

  /// What is pushed lies between `lightest` and `heaviest` above a length that was last popped.
  Fringe(std::size_t most_pushes, double lightest, double heaviest)
      : lightest_(lightest),
        scale_(heaviest > 1e-300
                   ? std::clamp(1 / lightest, kLeastSpan / heaviest, kMostSpan / heaviest)
                   : 0),
        links_(most_pushes + 1),
        drawn_(most_pushes + 1),
        ranked_(kMostRanked) {}

  bool empty() const { return size_ == 0; }

  /// Makes an empty fringe ready for lengths from 0.
  void restart() { turn_ = tickets_ = 0; }

  void push(double length, Vertex vertex) {
    const std::uint32_t ticket = ++tickets_;
    ++size_;
    const auto turn = static_cast<std::int64_t>(length * scale_);
    if (turn == turn_) return late_.push({length, ticket, vertex});
    const std::size_t slot = static_cast<std::size_t>(turn) % kBuckets;
    links_[ticket] = {length, std::exchange(last_[slot], ticket), vertex};
    filled_[slot / 64] |= std::uint64_t{1} << slot % 64;
  }

  /// The next entries, so near each other that no arc from one can precede or tie with another.
  /// They last until the next pop, and may be none, or stale: longer than their vertices'
  /// `lengths`.
  std::span<const Entry> pop(const double* lengths) {
    if (next_ == current_.size() && late_.empty()) advance(lengths);
    if (!late_.empty() && (next_ == current_.size() || late_.top() < current_[next_])) {
      --size_;
      alone_ = late_.top();
      late_.pop();
      return {&alone_, 1};
    }
    if (next_ == current_.size()) return {};
    const std::size_t first = next_++;
    double bound = current_[first].length + lightest_;
    if (!late_.empty()) bound = std::min(bound, late_.top().length);
    if (current_.back().length < bound) next_ = current_.size();
    while (next_ < current_.size() && current_[next_].length < bound) ++next_;
    size_ -= next_ - first;
    return current_.subspan(first, next_ - first);
  }

 private:
  struct Link {
    double length;
    std::uint32_t earlier;  ///< The ticket before it in its bucket, or 0.
    Vertex vertex;
  };

  static constexpr std::size_t kBuckets = 1024;
  /// The most and the fewest buckets that the heaviest arc crosses, with room to spare.
  static constexpr double kMostSpan = 1000;
  static constexpr double kLeastSpan = 250;
  static constexpr std::size_t kMostRanked = 64;

  void advance(const double* lengths) {
    while (filled_[turn_ % kBuckets / 64] >> turn_ % 64 == 0) turn_ += 64 - turn_ % 64;
    turn_ += std::countr_zero(filled_[turn_ % kBuckets / 64] >> turn_ % 64);
    const std::size_t slot = turn_ % kBuckets;
    filled_[slot / 64] &= ~(std::uint64_t{1} << slot % 64);
    Entry* const end = drawn_.data() + drawn_.size();
    Entry* begin = end;
    for (std::uint32_t ticket = std::exchange(last_[slot], 0); ticket != 0; --size_) {
      const Link link = links_[ticket];
      begin[-1] = {link.length, ticket, link.vertex};
      begin -= link.length == lengths[link.vertex];
      ticket = link.earlier;
    }
    const std::span live(begin, end);
    size_ += live.size();
    current_ = live;
    next_ = 0;
    if (std::ranges::is_sorted(live, {}, &Entry::length)) return;
    if (live.size() <= kMostRanked) return rank(live);
    std::ranges::sort(live);
  }

  /// Sorts a few entries into the current ones by counting, which takes no branch to mispredict.
  void rank(std::span<const Entry> entries) {
    std::array<double, kMostRanked> keys;
    std::array<std::uint8_t, kMostRanked> ties = {};
    std::ranges::transform(entries, keys.begin(), &Entry::length);
    current_ = std::span(ranked_).first(entries.size());
    for (const Entry& entry : entries) {
      double below = 0;
#pragma omp simd reduction(+ : below)
      for (std::size_t j = 0; j < entries.size(); ++j) below += keys[j] < entry.length ? 1 : 0;
      const auto place = static_cast<std::size_t>(static_cast<int>(below));
      current_[place + ties[place]++] = entry;
    }
  }

  double lightest_;
  double scale_;
  std::int64_t turn_ = 0;  ///< Of the current bucket, counted without going round.
  std::uint32_t tickets_ = 0;
  std::size_t size_ = 0;
  std::vector<Link> links_;                        ///< By ticket, which counts from 1.
  std::array<std::uint32_t, kBuckets> last_ = {};  ///< Each bucket's last ticket, or 0.
  std::array<std::uint64_t, kBuckets / 64> filled_ = {};
  std::vector<Entry> drawn_;
  std::vector<Entry> ranked_;
  std::span<Entry> current_;  ///< In one of those two.
  std::size_t next_ = 0;
  Entry alone_ = {};
  /// What came for the current bucket after its turn had begun.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> late_;
};

}  // namespace apsp::replay
