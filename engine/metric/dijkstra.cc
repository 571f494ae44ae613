#include "engine/metric/dijkstra.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"

namespace apsp {
namespace {

template <class T>
using Word = std::conditional_t<sizeof(T) == 2, std::uint16_t,
                                std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>;

/// Numbers that are not negative order like their bit patterns.
template <class T>
Word<T> bits_of(T number) {
  return std::bit_cast<Word<T>>(number);
}

/// `distance` rounded down to a multiple of the greatest power of two within `weight`, which is no
/// greater.
template <class T>
T rounded_down(T distance, T weight) {
  int dropped = 0;
  if constexpr (std::is_integral_v<T>) {
    dropped = std::bit_width(bits_of<T>(weight / 2));
  } else if (weight >= std::numeric_limits<T>::min()) {
    constexpr int kFraction = std::numeric_limits<T>::digits - 1;
    const auto exponent = [](T number) { return static_cast<int>(bits_of(number) >> kFraction); };
    dropped = std::max(0, kFraction - (exponent(distance) - exponent(weight)));
  }
  return std::bit_cast<T>(static_cast<Word<T>>(bits_of(distance) >> dropped << dropped));
}

}  // namespace

/// Undoes the last run, however it ended.
template <class T>
void Dijkstra<T>::forget() {
  if (distances_.empty() || !is_scant(settled_.size(), graph_->size())) {
    distances_.assign(graph_->size(), kNoPath<T>);
  } else {
    for (const Vertex node : settled_) distances_[node] = kNoPath<T>;
  }
  settled_.clear();
  const auto drop = [&](std::vector<Entry>& entries) {
    for (const Entry& entry : entries) distances_[entry.node] = kNoPath<T>;
    entries.clear();
  };
  drop(ready_);
  for (std::size_t level = 0; level < kLevels; ++level) {
    for (std::uint64_t& left = filled_[level]; left != 0; left &= left - 1) {
      drop(buckets_[level][std::countr_zero(left)]);
    }
  }
  next_ = 0;
  last_ = 0;
  work_ = {};
}

template <class T>
inline void Dijkstra<T>::push(Entry entry) {
  const std::uint64_t key = bits_of(entry.key);
  const std::uint32_t level =
      std::bit_width((key ^ bits_of(last_)) >> 1) / std::uint32_t{kDigitBits};
  const std::size_t digit = (key >> level * kDigitBits) % kBase;
  buckets_[level][digit].push_back(entry);
  filled_[level] |= std::uint64_t{1} << digit;
  ++work_.moves;
}

/// Makes the entries with the least key ready; false if there are none.
template <class T>
bool Dijkstra<T>::refill() {
  ready_.clear();
  next_ = 0;
  while (ready_.empty()) {
    const auto filled = std::ranges::find_if(filled_, std::identity());
    if (filled == filled_.end()) return false;
    std::vector<Entry>& bucket = buckets_[filled - filled_.begin()][std::countr_zero(*filled)];
    T greatest = 0;
    last_ = kNoPath<T>;
    for (const Entry& entry : bucket) {
      last_ = std::min(last_, entry.key);
      greatest = std::max(greatest, entry.key);
    }
    if (last_ == greatest) {
      ready_ = bucket;
    } else {
      for (const Entry& entry : bucket) push(entry);  // each goes to a lower level
    }
    bucket.clear();
    // In time every bucket would grow to the size of the largest.
    if (bucket.capacity() > kBase + graph_->size() / kBase) bucket.shrink_to_fit();
    *filled &= *filled - 1;
  }
  return true;
}

template <class T>
SearchWork Dijkstra<T>::run(std::span<const Vertex> sources, T limit, std::size_t max_nodes) {
  forget();
  limit_ = limit;
  for (const Vertex source : sources) {
    push({0, 0, source});
    distances_[source] = 0;
  }
  return advance(max_nodes);
}

template <class T>
SearchWork Dijkstra<T>::advance(std::size_t max_nodes) {
  constexpr std::size_t kAhead = 4;  // entries, which cover the time that memory takes
  T* const distances = distances_.data();
  const T limit = limit_;
  const T* const lightest_in = graph_->lightest_in.empty() ? nullptr : graph_->lightest_in.data();
  while (max_nodes > 0 && (next_ < ready_.size() || refill())) {
    if (next_ + 2 * kAhead < ready_.size()) {
      __builtin_prefetch(&graph_->heads.first[ready_[next_ + 2 * kAhead].node]);
      const Arcs<T> soon = (*graph_)(ready_[next_ + kAhead].node);
      __builtin_prefetch(soon.heads.data());
      __builtin_prefetch(soon.weights.data());
    }
    const auto [key, distance, node] = ready_[next_++];
    if (distance != distances[node]) continue;
    settled_.push_back(node);
    --max_nodes;
    if (work_.nodes++ % 4096 == 0) check_stop(*control_);
    const Arcs<T> arcs = (*graph_)(node);
    work_.arcs += arcs.size();
    work_.radius = static_cast<double>(distance);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      // As unsigned, two integer lengths cannot wrap round.
      using Sum = std::conditional_t<std::is_integral_v<T>, Word<T>, T>;
      const Sum sum = static_cast<Sum>(distance) + static_cast<Sum>(arcs.weights[a]);
      const Vertex head = arcs.heads[a];
      if (sum >= static_cast<Sum>(distances[head]) || sum > static_cast<Sum>(limit)) [[likely]]
        continue;
      const auto offer = static_cast<T>(sum);
      push({lightest_in != nullptr ? rounded_down(offer, lightest_in[head]) : offer, offer, head});
      distances[head] = offer;
    }
  }
  return work_;
}

template <class T>
T search_limit(const Problem& problem) {
  if (!problem.limit) return kNoPath<T>;
  const auto potentials = problem.potentials_as<T>();
  const DoubleDouble depth = potentials.empty() ? 0 : -std::ranges::min(potentials);
  const auto limit = DoubleDouble(std::get<Wide<T>>(*problem.limit));
  // Restoring rounds floats, and must be left to decide the close cases.
  const DoubleDouble slack = std::is_integral_v<T> ? 0 : (abs(limit) + depth) * 0x1p-20;
  return std::max<DoubleDouble>(limit + depth + slack, 0).as<T>();
}

#define APSP_INSTANTIATE(T)   \
  template class Dijkstra<T>; \
  template T search_limit<T>(const Problem&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
