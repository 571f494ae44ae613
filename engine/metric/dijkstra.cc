#include "engine/metric/dijkstra.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"

namespace apsp {
namespace {

/// Floats that are not negative order like their bit patterns.
template <class T>
std::uint64_t bits_of(T distance) {
  if constexpr (std::is_integral_v<T>) {
    return static_cast<std::uint64_t>(distance);
  } else {
    return std::bit_cast<std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>>(
        distance);
  }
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
  for (auto& bucket : buckets_) {
    for (const Entry& entry : bucket) distances_[entry.node] = kNoPath<T>;
    bucket.clear();
  }
  filled_ = 0;
  last_ = 0;
  moves_ = 0;
}

template <class T>
inline void Dijkstra<T>::push(Entry entry) {
  const auto bucket = std::bit_width(bits_of(entry.distance) ^ bits_of(last_));
  buckets_[bucket].push_back(entry);
  filled_ |= std::uint64_t{1} << bucket;
  ++moves_;
}

/// Moves the nearest entries to bucket 0; false if there are none.
template <class T>
bool Dijkstra<T>::refill() {
  filled_ &= ~std::uint64_t{1};
  if (filled_ == 0) return false;
  auto& bucket = buckets_[std::countr_zero(filled_)];
  filled_ &= filled_ - 1;
  last_ = kNoPath<T>;
  for (const Entry& entry : bucket) last_ = std::min(last_, entry.distance);
  for (const Entry& entry : bucket) push(entry);  // each goes to a lower bucket
  bucket.clear();
  return true;
}

template <class T>
SearchWork Dijkstra<T>::run(std::span<const Vertex> sources, T limit, std::size_t max_nodes) {
  forget();
  T* distances = distances_.data();
  for (const Vertex source : sources) push({distances[source] = 0, source});

  SearchWork work;
  while (work.nodes < max_nodes && (!buckets_[0].empty() || refill())) {
    const auto [distance, node] = buckets_[0].back();
    buckets_[0].pop_back();
    if (distance != distances[node]) continue;
    settled_.push_back(node);
    if (work.nodes++ % 4096 == 0) check_stop(*control_);
    const Arcs<T> arcs = (*graph_)(node);
    work.arcs += arcs.size();
    work.radius = static_cast<double>(distance);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const T offer = join(distance, arcs.weights[a]);
      const Vertex head = arcs.heads[a];
      if (offer < distances[head] && offer <= limit) push({distances[head] = offer, head});
    }
  }
  work.moves = moves_;
  return work;
}

template <class T>
T search_limit(const Problem& problem) {
  if (!problem.limit) return kNoPath<T>;
  const auto potentials = problem.potentials_as<T>();
  const long double depth = potentials.empty() ? 0 : -std::ranges::min(potentials);
  const auto limit = static_cast<long double>(std::get<Wide<T>>(*problem.limit));
  // Restoring rounds floats, and must be left to decide the close cases.
  const long double slack = std::is_integral_v<T> ? 0 : (std::abs(limit) + depth) * 0x1p-20;
  return static_cast<T>(std::clamp<long double>(limit + depth + slack, 0, kNoPath<T>));
}

#define APSP_INSTANTIATE(T)   \
  template class Dijkstra<T>; \
  template T search_limit<T>(const Problem&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
