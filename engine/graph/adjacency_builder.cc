// A radix sort in two stages, so that no step writes all over memory: arcs are dealt into buckets
// of neighbouring tails, and each bucket is then sorted within the cache. Threads share both
// stages, and the result does not depend on how many there are.
//
// Touching fresh memory costs as much as the sort, so an arc is packed into one word where it fits,
// and the edges' weights and the records are given back as the arcs take their place.
#include "engine/graph/adjacency_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <memory>
#include <numeric>
#include <utility>

#include "engine/graph/edge_table.h"
#include "engine/graph/weight_profiler.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/radix_sort.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

// Chosen with bench/read.py. A bucket and its copy fit the L2 cache, and so does the open cache
// line of every bucket while arcs are dealt.
constexpr std::size_t kBucketArcs = 1 << 14;
constexpr std::size_t kMostBuckets = 1 << 11;
constexpr std::size_t kLeastEdgesPerThread = 1 << 14;
/// Records are unpacked in this many waves, and only one wave's arcs are ever held twice.
constexpr std::size_t kWaves = 16;

/// How the work is divided. An arc's key is its tail's place in its bucket, then its head.
struct Dealing {
  Dealing(std::size_t vertices, std::size_t edge_count, const Control& control)
      : edges(edge_count),
        threads(static_cast<int>(
            std::clamp<std::size_t>(edges / kLeastEdgesPerThread, 1, thread_count(control)))),
        head_bits(std::bit_width(vertices)) {
    const std::size_t wanted = std::min(edges / kBucketArcs + 1, kMostBuckets / 2);
    tail_bits = std::max(0, head_bits - static_cast<int>(std::bit_width(wanted)));
    buckets = (vertices >> tail_bits) + 1;
  }

  int key_bits() const { return tail_bits + head_bits; }
  /// The first edge of a thread's slice.
  std::size_t slice_start(std::size_t slice) const { return edges * slice / threads; }

  std::size_t edges;
  int threads;
  int head_bits;
  int tail_bits = 0;  ///< A bucket has 2^tail_bits tails.
  std::size_t buckets = 0;
};

/// A key and a weight in two words.
template <class W>
struct WidePacking {
  using Weight = W;
  struct Record {
    std::uint64_t key;
    W weight;
  };

  Record pack(std::uint64_t key, W weight) const { return {key, weight}; }
  std::uint64_t key(Record record) const { return record.key; }
  W weight(Record record) const { return record.weight; }
};

/// In one word, with the weight's excess over the lightest in the low bits.
struct TightPacking {
  using Weight = std::int64_t;
  using Record = std::uint64_t;

  Record pack(std::uint64_t key, Weight weight) const { return key << bits | (weight - lightest); }
  std::uint64_t key(Record record) const { return record >> bits; }
  Weight weight(Record record) const {
    return lightest + static_cast<Weight>(record & ((Record{1} << bits) - 1));
  }

  Weight lightest;
  int bits;
};

TightPacking tightest_packing(const std::vector<std::int64_t>& weights, IntegerMaximum maximum,
                              const Dealing& dealing, const Control& control) {
  if (weights.empty()) return {1, 0};
  // A closed edge is never packed, so it counts as a weight that is there, or nearly.
  const std::int64_t stand_in = weights[0] == kNoPath<std::int64_t> ? 0 : weights[0];
  const std::int64_t largest =
      maximum == IntegerMaximum::kCloses ? stand_in : kNoPath<std::int64_t>;
  std::vector<std::int64_t> extremes(2 * dealing.threads);
  cpu::parallel_for(dealing.threads, dealing.threads, [&](std::size_t slice, int) {
    const std::size_t first = dealing.slice_start(slice);
    std::int64_t lightest = stand_in;
    std::int64_t heaviest = stand_in;
    for_each_index(dealing.slice_start(slice + 1) - first, control, [&](std::size_t i) {
      const std::int64_t weight = weights[first + i];
      lightest = std::min(lightest, weight);
      heaviest = std::max(heaviest, weight == kNoPath<std::int64_t> ? largest : weight);
    });
    extremes[2 * slice] = lightest;
    extremes[2 * slice + 1] = heaviest;
  });
  const auto [lightest, heaviest] = std::ranges::minmax(extremes);
  const auto range = static_cast<std::uint64_t>(heaviest) - static_cast<std::uint64_t>(lightest);
  return {lightest, static_cast<int>(std::bit_width(range))};
}

/// list.resize(count). Zeroing gigabytes takes seconds, so it goes in steps.
template <class T>
void resize_in_steps(std::vector<T>& list, std::size_t count, const Control& control) {
  if (list.capacity() < count) reserve_large(list, count);
  while (list.size() != count) {
    check_stop(control);
    list.resize(std::min(count, list.size() + kStepsBetweenStopChecks));
  }
}

/// A set of pairs of vertices that may also hold a few that were never added (Bloom 1970, with one
/// hash). Threads may add at once.
class PairFilter {
 public:
  explicit PairFilter(std::size_t most)
      : shift_(64 - std::bit_width(most | 63)), words_(std::size_t{1} << (64 - 6 - shift_)) {}

  void add(Vertex tail, Vertex head) {
    const std::size_t bit = hash(tail, head);
    if (!has(tail, head)) words_[bit / 64] |= std::uint64_t{1} << bit % 64;
  }

  bool has(Vertex tail, Vertex head) const {
    const std::size_t bit = hash(tail, head);
    return (words_[bit / 64].load(std::memory_order_relaxed) >> bit % 64 & 1) != 0;
  }

 private:
  std::size_t hash(std::uint64_t tail, Vertex head) const {
    return (tail << 32 | head) * 0x9e3779b97f4a7c15 >> shift_;
  }

  int shift_;
  std::vector<std::atomic<std::uint64_t>> words_;
};

template <class Packing>
class AdjacencyBuilder {
 public:
  AdjacencyBuilder(Weights weights, IntegerMaximum maximum, Topology& topology, GraphData& graph,
                   const Dealing& dealing, Packing packing, const Control& control)
      : edges_(*topology.edges),
        weights_(std::get<std::vector<W>>(std::move(weights))),
        closes_(std::is_floating_point_v<W> || maximum == IntegerMaximum::kCloses),
        vertices_(topology.vertices),
        arcs_(topology.arcs),
        graph_(graph),
        dealing_(dealing),
        packing_(packing),
        control_(control),
        buckets_(dealing.buckets),
        uneven_(weights_.size()) {}

  void build() {
    deal();
    resize_in_steps(arcs_.first, vertices_ + 1, control_);
    sort_and_merge(arcs_.first);
    std::partial_sum(arcs_.first.begin(), arcs_.first.end(), arcs_.first.begin());
    WeightProfiler<W> profiler;
    bool any_uneven = false;
    for (const Bucket& bucket : buckets_) {
      profiler.merge(bucket.profiler);
      graph_.arcs += bucket.size - bucket.loops;
      graph_.dropped.parallel += bucket.parallel;
      any_uneven |= bucket.uneven;
    }
    graph_.weights = profiler.profile();
    keep_own_weights(any_uneven);
    ArcWeights weights = list_for(graph_.weights);
    std::visit([&](auto& list) { unpack(list); }, weights);
    graph_.form = std::move(weights);
  }

 private:
  using W = typename Packing::Weight;
  using Record = typename Packing::Record;

  struct Bucket {
    std::size_t start = 0;  ///< In records_.
    std::size_t size = 0;
    std::size_t loops = 0;
    std::size_t parallel = 0;
    bool uneven = false;  ///< Whether some parallel arcs differ in weight.
    WeightProfiler<W> profiler;
  };

  /// Over one thread's slice of the edges. Leaves out, and counts, those that change no distance.
  template <class Visit>
  DroppedEdges for_each_arc(std::size_t slice, Visit visit) const {
    const std::size_t first = dealing_.slice_start(slice);
    const Vertex* tails = edges_.tails.data() + first;
    const Vertex* heads = edges_.heads.data() + first;
    const W* weights = weights_.empty() ? nullptr : weights_.data() + first;
    const bool directed = graph_.traits.directed;
    const bool closes = closes_;
    DroppedEdges dropped;
    for_each_index(dealing_.slice_start(slice + 1) - first, control_, [=, &dropped](std::size_t e) {
      const Vertex tail = tails[e];
      const Vertex head = heads[e];
      const W weight = weights == nullptr ? 1 : weights[e];
      if (weight == kNoPath<W> && closes) {
        ++dropped.infinite;
      } else if (tail == head && weight >= 0) {
        ++dropped.loops;
      } else {
        visit(tail, head, weight);
        if (!directed && tail != head) visit(head, tail, weight);
      }
    });
    return dropped;
  }

  void deal() {
    const int threads = dealing_.threads;
    const int tail_bits = dealing_.tail_bits;
    // Each slice has a stretch of its own in every bucket.
    std::vector next(threads, std::vector<std::size_t>(buckets_.size()));
    std::vector<DroppedEdges> dropped(threads);
    cpu::parallel_for(threads, threads, [&](std::size_t slice, int) {
      const auto count = [tail_bits, counts = next[slice].data()](Vertex tail, Vertex, W) {
        ++counts[tail >> tail_bits];
      };
      dropped[slice] = for_each_arc(slice, count);
    });
    for (const DroppedEdges& part : dropped) {
      graph_.dropped.infinite += part.infinite;
      graph_.dropped.loops += part.loops;
    }
    std::size_t arcs = 0;
    for (std::size_t b = 0; b < buckets_.size(); ++b) {
      buckets_[b].start = arcs;
      for (auto& places : next) arcs += std::exchange(places[b], arcs);
      buckets_[b].size = arcs - buckets_[b].start;
    }
    allocate(arcs);
    cpu::parallel_for(threads, threads, [&](std::size_t slice, int) {
      for_each_arc(slice, [tail_bits, head_bits = dealing_.head_bits, packing = packing_,
                           places = next[slice].data(),
                           records = records_.get()](Vertex tail, Vertex head, W weight) {
        const std::uint64_t low = tail & ((Vertex{1} << tail_bits) - 1);
        Record* record = records + places[tail >> tail_bits]++;
        *record = packing.pack(low << head_bits | head, weight);
        // There are too many streams for the processor's own prefetcher.
        __builtin_prefetch(record + kPrefetched, 1);
      });
    });
  }

  void require(std::size_t bytes) const {
    require_memory(control_, static_cast<double>(bytes),
                   fmt::format("a graph of {} vertices and {} edges", vertices_, dealing_.edges));
  }

  /// Checks for the memory that the sort needs, and takes the records.
  void allocate(std::size_t arcs) {
    const std::size_t largest = std::ranges::max(buckets_, {}, &Bucket::size).size;
    const std::size_t spare = std::min(largest * dealing_.threads, arcs);
    require(vertices_ * sizeof(std::size_t) + (arcs + spare) * sizeof(Record));
    records_ = std::make_unique_for_overwrite<Record[]>(arcs + kPrefetched);
    advise_huge_pages(records_.get(), arcs * sizeof(Record));
    // While dealing, every thread would fault on the same pages at once.
    constexpr std::size_t kPage = 4096 / sizeof(Record);
    constexpr std::size_t kManyPages = 2048 * kPage;
    cpu::parallel_ranges(arcs, kManyPages, dealing_.threads,
                         [&](std::size_t first, std::size_t last, int) {
                           check_stop(control_);
                           for (std::size_t i = first; i < last; i += kPage) records_[i] = {};
                         });
  }

  /// Counts vertex v's arcs in degrees[v + 1]. No two buckets share a tail.
  void sort_and_merge(std::span<std::size_t> degrees) {
    std::vector<cpu::Private<std::vector<Record>>> spares(dealing_.threads);
    cpu::parallel_for(buckets_.size(), dealing_.threads, [&](std::size_t b, int worker) {
      std::vector<Record>& spare = spares[worker].value;
      const std::span records(records_.get() + buckets_[b].start, buckets_[b].size);
      if (spare.size() < records.size()) {
        spare = std::vector<Record>();
        resize_in_steps(spare, records.size(), control_);
      }
      const auto key = [packing = packing_](Record record) { return packing.key(record); };
      merge(b, radix_sort(records, spare.data(), dealing_.key_bits(), key, control_), degrees);
    });
  }

  /// Writes the lightest of each run of parallel arcs back to the start of bucket b.
  void merge(std::size_t b, std::span<Record> sorted, std::span<std::size_t> degrees) {
    const Packing packing = packing_;
    const int head_bits = dealing_.head_bits;
    const std::size_t base = b << dealing_.tail_bits;
    Bucket merged = {.start = buckets_[b].start, .profiler = {}};
    Record* kept = records_.get() + merged.start;
    for_each_index(sorted.size(), control_, [&](std::size_t i) {
      const Record record = sorted[i];
      const std::uint64_t key = packing.key(record);
      const std::size_t tail = base + (key >> head_bits);
      const Vertex head = head_of(key, head_bits);
      if (i + 1 < sorted.size() && packing.key(sorted[i + 1]) == key) {
        if (packing.weight(record) != packing.weight(sorted[i + 1])) {
          uneven_.add(static_cast<Vertex>(tail), head);
          merged.uneven = true;
        }
        if (packing.weight(record) < packing.weight(sorted[i + 1])) sorted[i + 1] = record;
        merged.parallel += graph_.traits.directed || tail <= head;
        return;
      }
      kept[merged.size++] = record;
      merged.profiler.add(packing.weight(record));
      merged.loops += head == tail;
      ++degrees[tail + 1];
    });
    buckets_[b] = merged;
  }

  /// Moves the weights that the arcs may not give back to the start of their list, and frees the
  /// rest. Finding each edge's arc would tell exactly which they are, but at a cache miss each.
  void keep_own_weights(bool any_uneven) {
    std::vector<std::uint64_t>& marks = graph_.own_weights.marks;
    if (any_uneven || graph_.dropped.loops + graph_.dropped.infinite > 0) {
      marks.resize(ceil_div(weights_.size(), 64));
    }
    // A task is a whole number of words, so no two threads share one.
    for_each_in_parallel(marks.empty() ? 0 : weights_.size(), kStepsBetweenStopChecks, control_,
                         [&](std::size_t e) {
                           if (edges_.tails[e] == edges_.heads[e] || weights_[e] == kNoPath<W> ||
                               (any_uneven && uneven_.has(edges_.tails[e], edges_.heads[e]))) {
                             marks[e / 64] |= std::uint64_t{1} << e % 64;
                           }
                         });
    std::size_t kept = 0;
    for_each_mark(marks, control_, [&](std::size_t e) { weights_[kept++] = weights_[e]; });
    release_pages(weights_.data() + kept, (weights_.size() - kept) * sizeof(W));
    weights_.resize(kept);
    if (kept <= weights_.capacity() / kWaves) weights_.shrink_to_fit();
    graph_.own_weights.values = std::move(weights_);
  }

  template <class Stored>
  void unpack(std::vector<Stored>& weights) {
    const std::size_t count = arcs_.first.back();
    const std::size_t bytes = count * (sizeof(Vertex) + sizeof(Stored));
    require(bytes / kWaves + bytes - std::min(bytes, count * sizeof(Record)));
    reserve_large(weights, count);
    reserve_large(arcs_.all, count);
    const auto first_arc = [&](std::size_t b) {
      return arcs_.first[std::min(b << dealing_.tail_bits, vertices_)];
    };
    const std::size_t wave = ceil_div(buckets_.size(), kWaves);
    for (std::size_t begin = 0; begin < buckets_.size(); begin += wave) {
      const std::size_t end = std::min(begin + wave, buckets_.size());
      cpu::parallel_for(2, dealing_.threads, [&](std::size_t half, int) {
        half == 0 ? resize_in_steps(weights, first_arc(end), control_)
                  : resize_in_steps(arcs_.all, first_arc(end), control_);
      });
      cpu::parallel_for(end - begin, dealing_.threads, [&](std::size_t job, int) {
        const std::size_t b = begin + job;
        for_each_index(
            buckets_[b].size, control_,
            [packing = packing_, head_bits = dealing_.head_bits,
             records = records_.get() + buckets_[b].start, head = arcs_.all.data() + first_arc(b),
             weight = weights.data() + first_arc(b)](std::size_t i) {
              head[i] = head_of(packing.key(records[i]), head_bits);
              weight[i] = static_cast<Stored>(packing.weight(records[i]));
            });
      });
      if (end < buckets_.size())
        release_pages(records_.get(), buckets_[end].start * sizeof(Record));
    }
  }

  static Vertex head_of(std::uint64_t key, int head_bits) {
    return static_cast<Vertex>(key & ((std::uint64_t{1} << head_bits) - 1));
  }

  static constexpr std::size_t kPrefetched = 64 / sizeof(Record);  ///< A cache line ahead.

  const EdgeTable& edges_;
  std::vector<W> weights_;  ///< The edges'.
  const bool closes_;
  const std::size_t vertices_;
  Lists<Vertex>& arcs_;
  GraphData& graph_;
  const Dealing dealing_;
  const Packing packing_;
  const Control& control_;
  std::vector<Bucket> buckets_;
  PairFilter uneven_;  ///< The ends of parallel arcs that differ in weight.
  std::unique_ptr<Record[]> records_;
};

}  // namespace

ArcWeights list_for(const WeightProfile& weights) {
  if (weights.decimals != 0) return std::vector<double>();
  const bool narrow = std::in_range<std::int32_t>(std::get<std::int64_t>(weights.lightest)) &&
                      std::in_range<std::int32_t>(std::get<std::int64_t>(weights.heaviest));
  return narrow ? ArcWeights(std::vector<std::int32_t>()) : std::vector<std::int64_t>();
}

void build_adjacency(Weights weights, IntegerMaximum maximum, Topology& topology, GraphData& graph,
                     const Control& control) {
  const Dealing dealing(topology.vertices, topology.edges->tails.size(), control);
  const auto build = [&](auto packing) {
    AdjacencyBuilder(std::move(weights), maximum, topology, graph, dealing, packing, control)
        .build();
  };
  const auto* integers = std::get_if<std::vector<std::int64_t>>(&weights);
  if (integers == nullptr) return build(WidePacking<double>());
  const TightPacking tight = tightest_packing(*integers, maximum, dealing, control);
  dealing.key_bits() + tight.bits < 64 ? build(tight) : build(WidePacking<std::int64_t>());
}

}  // namespace apsp
