// Dijkstra's queue, from which equal lengths leave in the order in which they came.
//
// It is a ring of buckets (Dial 1969), each of which is sorted when its turn comes. Small whole
// weights give each length a bucket, so nothing is ever sorted.
#pragma once

#include <apsp/labels.h>

#include <algorithm>
#include <array>
#include <bit>
#include <compare>
#include <cstdint>
#include <functional>
#include <queue>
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

  /// No length is below the last one popped, or more than `heaviest` above it.
  explicit Fringe(double heaviest) : scale_(heaviest > 1e-300 ? kSpan / heaviest : 0) {}

  bool empty() const { return size_ == 0; }

  /// Makes an empty fringe ready for lengths from 0.
  void restart() { turn_ = tickets_ = 0; }

  void push(double length, Vertex vertex) {
    const Entry entry{length, tickets_++, vertex};
    ++size_;
    const auto turn = static_cast<std::int64_t>(length * scale_);
    if (turn == turn_) return late_.push(entry);
    const std::size_t slot = turn % kBuckets;
    buckets_[slot].push_back(entry);
    filled_[slot / 64] |= std::uint64_t{1} << slot % 64;
  }

  Entry pop() {
    --size_;
    if (next_ == current_.size() && late_.empty()) advance();
    if (late_.empty() || (next_ < current_.size() && current_[next_] < late_.top())) {
      return current_[next_++];
    }
    const Entry entry = late_.top();
    late_.pop();
    return entry;
  }

 private:
  static constexpr std::size_t kBuckets = 1024;
  static constexpr double kSpan = 1000;  ///< The buckets that an arc may cross, less some room.

  void advance() {
    while (filled_[turn_ % kBuckets / 64] >> turn_ % 64 == 0) turn_ += 64 - turn_ % 64;
    turn_ += std::countr_zero(filled_[turn_ % kBuckets / 64] >> turn_ % 64);
    const std::size_t slot = turn_ % kBuckets;
    filled_[slot / 64] &= ~(std::uint64_t{1} << slot % 64);
    current_.swap(buckets_[slot]);
    buckets_[slot].clear();
    next_ = 0;
    if (!std::ranges::is_sorted(current_)) std::ranges::sort(current_);
  }

  double scale_;
  std::int64_t turn_ = 0;  ///< Of the current bucket, counted without going round.
  std::uint32_t tickets_ = 0;
  std::size_t size_ = 0;
  std::vector<std::vector<Entry>> buckets_{kBuckets};
  std::array<std::uint64_t, kBuckets / 64> filled_ = {};
  std::vector<Entry> current_;
  std::size_t next_ = 0;
  /// What came for the current bucket after its turn had begun.
  std::priority_queue<Entry, std::vector<Entry>, std::greater<>> late_;
};

}  // namespace apsp::replay
