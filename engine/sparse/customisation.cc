// From the leaves up, a node's links take the ways through the nodes below it. From the root down,
// they take the ways round through the nodes above. A node writes only its own links, so the
// threads share nothing that they write.
#include "engine/sparse/customisation.h"

namespace apsp {
namespace {

template <class T>
class Customiser {
 public:
  Customiser(const FilledGraph& filled, const Control& control)
      : filled_(filled), control_(control), threads_(thread_count(control)) {}

  Customisation<T> run(std::span<const std::uint32_t> ways, std::span<const T> weights) && {
    start(ways, weights);
    const std::size_t tiers = filled_.tiers.size() - 1;
    for (std::size_t tier = 0; tier < tiers; ++tier) {
      report(control_, "customising", fraction(tier, 2 * tiers));
      // The few long paths near the root would leave most threads idle. But most of their work is
      // on earlier tiers, and can be done for each node on its own.
      const std::size_t first = filled_.pieces.first[filled_.tiers[tier]];
      const std::size_t count = filled_.pieces.first[filled_.tiers[tier + 1]] - first;
      for_each_in_parallel(tier == 0 ? 0 : count, 1, control_, [&](std::size_t i) {
        const Vertex v = filled_.pieces.all[first + i];
        take_ways_below(v, filled_.below[2 * v]);
      });
      for_each_piece(tier, [&](std::span<const Vertex> piece, std::vector<T>&) {
        for (std::size_t i = piece.size(); i-- > 0;)
          take_ways_below(piece[i], filled_.below[2 * piece[i] + 1]);
      });
    }
    for (std::size_t tier = tiers; tier-- > 0;) {
      for_each_piece(tier, [&](std::span<const Vertex> piece, std::vector<T>& scratch) {
        for (const Vertex v : piece) take_ways_round(v, scratch);
      });
    }
    return std::move(result_);
  }

 private:
  static constexpr bool kKeepsHalves = std::is_same_v<T, PathKey>;
  static constexpr std::size_t kWaysPerTask = 1 << 14;
  static constexpr std::size_t kTasksPerThread = 32;

  /// Two lengths add up in this without wrapping, and no sum past "no path" lowers anything.
  using Sum = std::conditional_t<kKeepsHalves || std::is_floating_point_v<T>, T, std::uint64_t>;

  static Sum sum(T first, T second) { return static_cast<Sum>(first) + static_cast<Sum>(second); }
  static void lower(T& length, Sum other) {
    length = static_cast<T>(std::min(static_cast<Sum>(length), other));
  }

  void start(std::span<const std::uint32_t> ways, std::span<const T> weights) {
    const std::size_t count = 2 * filled_.links();
    require_memory(control_, Customisation<T>::bytes(filled_), "customising");
    result_ = {cpu::allocate<T>(count), cpu::allocate<bool>(count),
               cpu::allocate<Halves>(kKeepsHalves ? count : 0)};
    T* const lengths = result_.lengths.get();
    for_each_in_parallel(count, kWaysPerTask, control_,
                         [=](std::size_t way) { lengths[way] = kNoPath<T>; });
    for_each_in_parallel(ways.size(), kWaysPerTask, control_, [&](std::size_t a) {
      lengths[ways[a]] = weights[a];
      if constexpr (kKeepsHalves)
        result_.halves[ways[a]] = {static_cast<std::uint32_t>(a), kNoVertex};
    });
  }

  void for_each_piece(std::size_t tier, const auto& body) const {
    const std::size_t start = filled_.tiers[tier];
    const std::size_t count = filled_.tiers[tier + 1] - start;
    cpu::parallel_ranges(count, count / (kTasksPerThread * threads_), threads_,
                         [&](std::size_t first, std::size_t last, int) {
                           std::vector<T> scratch;
                           for (std::size_t p = first; p < last; ++p)
                             body(filled_.pieces[start + p], scratch);
                         });
  }

  void take_ways_below(Vertex v, std::span<const FilledGraph::Below> links) {
    check_stop(control_);
    T* const lengths = result_.lengths.get();
    const std::uint32_t own = 2 * filled_.above.first[v];
    const auto offer = [&](std::uint32_t way, Sum length, Halves halves) {
      if constexpr (kKeepsHalves) {
        if (length < lengths[way]) result_.halves[way] = halves;
      }
      lower(lengths[way], length);
    };
    for (const auto [owner, link] : links) {
      const std::uint32_t first = filled_.above.first[owner];
      const std::uint16_t* places = filled_.triangles_of(owner, link - first);
      const T from_owner = lengths[2 * link];
      const T to_owner = lengths[2 * link + 1];
      for (std::uint32_t up = 2 * first; up < 2 * link; up += 2) {
        const std::uint32_t way = own + 2 * *places++;
        offer(way, sum(to_owner, lengths[up]), {2 * link + 1, up});
        offer(way + 1, sum(lengths[up + 1], from_owner), {up + 1, 2 * link});
      }
    }
  }

  void take_ways_round(Vertex v, std::vector<T>& before) {
    check_stop(control_);
    const std::span<const Vertex> ends = filled_.above[v];
    const std::size_t first = std::size_t{2} * filled_.above.first[v];
    T* const own = result_.lengths.get() + first;
    before.assign(own, own + 2 * ends.size());
    const std::uint16_t* places = filled_.triangles[v].data();
    for (std::size_t j = 1; j < ends.size(); ++j) {
      const T* const onward = result_.lengths.get() + 2 * filled_.above.first[ends[j]];
      const T up = before[2 * j];
      const T down = before[2 * j + 1];
      T least_up = up;
      T least_down = down;
      for (std::size_t i = 0; i < j; ++i) {
        const T* const between = onward + 2 * *places++;
        const T j_to_i = between[0];
        const T i_to_j = between[1];
        lower(least_up, sum(before[2 * i], i_to_j));
        lower(least_down, sum(j_to_i, before[2 * i + 1]));
        lower(own[2 * i], sum(up, j_to_i));
        lower(own[2 * i + 1], sum(i_to_j, down));
      }
      own[2 * j] = least_up;
      own[2 * j + 1] = least_down;
    }
    for (std::size_t way = 0; way < before.size(); ++way)
      result_.needed[first + way] = own[way] == before[way] && own[way] != kNoPath<T>;
  }

  const FilledGraph& filled_;
  const Control& control_;
  int threads_;
  Customisation<T> result_;
};

}  // namespace

template <class T>
Customisation<T> customise(const Embedding& embedding, std::span<const T> weights,
                           const Control& control) {
  return Customiser<T>(*embedding.filled, control).run(embedding.ways, weights);
}

#define APSP_INSTANTIATE(T) \
  template Customisation<T> customise(const Embedding&, std::span<const T>, const Control&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)
APSP_INSTANTIATE(PathKey)

}  // namespace apsp
