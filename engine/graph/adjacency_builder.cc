// A radix sort in two stages, so that no step writes all over memory: arcs are dealt into buckets
// of neighbouring tails, and each bucket is then sorted within the cache. Threads share both
// stages, and the result does not depend on how many there are.
//
// Touching fresh memory costs as much as the sort, so an arc is packed into one word where it fits,
// and the result goes back into the edges' own lists.
#include "engine/graph/adjacency_builder.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <memory>
#include <numeric>
#include <utility>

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

TightPacking tightest_packing(const std::vector<std::int64_t>& weights, const Dealing& dealing,
                              const Control& control) {
  if (weights.empty()) return {1, 0};
  std::vector<std::int64_t> extremes(2 * dealing.threads);
  cpu::parallel_for(dealing.threads, dealing.threads, [&](std::size_t slice, int) {
    const std::size_t first = dealing.slice_start(slice);
    std::int64_t lightest = weights[0];
    std::int64_t heaviest = weights[0];
    for_each_index(dealing.slice_start(slice + 1) - first, control, [&](std::size_t i) {
      lightest = std::min(lightest, weights[first + i]);
      heaviest = std::max(heaviest, weights[first + i]);
    });
    extremes[2 * slice] = lightest;
    extremes[2 * slice + 1] = heaviest;
  });
  const auto [lightest, heaviest] = std::ranges::minmax(extremes);
  const auto range = static_cast<std::uint64_t>(heaviest) - static_cast<std::uint64_t>(lightest);
  return {lightest, static_cast<int>(std::bit_width(range))};
}

/// list.resize(count) where the contents do not matter. Zeroing gigabytes takes seconds, so it goes
/// in steps.
template <class T>
void resize_in_steps(std::vector<T>& list, std::size_t count, const Control& control) {
  if (list.size() < count) {
    list = std::vector<T>();
    reserve_large(list, count);
  }
  while (list.size() != count) {
    check_stop(control);
    list.resize(std::min(count, list.size() + kStepsBetweenStopChecks));
  }
}

template <class Packing>
class AdjacencyBuilder {
 public:
  AdjacencyBuilder(GraphData& graph, const Dealing& dealing, Packing packing,
                   const Control& control)
      : graph_(graph),
        dealing_(dealing),
        packing_(packing),
        control_(control),
        buckets_(dealing.buckets) {}

  void build(Edges edges) {
    deal(edges);
    edges.tails = std::vector<Vertex>();
    Adjacency arcs = {{}, std::move(edges.heads), {}};
    resize_in_steps(arcs.first, graph_.vertices + 1, control_);
    sort_and_merge(arcs.first);
    std::partial_sum(arcs.first.begin(), arcs.first.end(), arcs.first.begin());
    auto& weights = std::get<std::vector<W>>(edges.weights);
    unpack(arcs, weights);
    records_.reset();
    if (std::is_floating_point_v<W> && graph_.weights.decimals == 0) {
      arcs.weights = std::vector<std::int64_t>(weights.begin(), weights.end());
    } else {
      arcs.weights = std::move(weights);
    }
    graph_.form = std::move(arcs);
  }

 private:
  using W = typename Packing::Weight;
  using Record = typename Packing::Record;

  struct Bucket {
    std::size_t start = 0;  ///< In records_.
    std::size_t size = 0;
    std::size_t loops = 0;
    std::size_t parallel = 0;
    WeightProfiler<W> profiler;
  };

  /// Over one thread's slice of the edges. Leaves out, and counts, those that change no distance.
  template <class Visit>
  DroppedEdges for_each_arc(const Edges& edges, std::size_t slice, Visit visit) const {
    const auto& list = std::get<std::vector<W>>(edges.weights);
    const std::size_t first = dealing_.slice_start(slice);
    const Vertex* tails = edges.tails.data() + first;
    const Vertex* heads = edges.heads.data() + first;
    const W* weights = list.empty() ? nullptr : list.data() + first;
    const bool directed = graph_.traits.directed;
    DroppedEdges dropped;
    for_each_index(dealing_.slice_start(slice + 1) - first, control_, [=, &dropped](std::size_t e) {
      const Vertex tail = tails[e];
      const Vertex head = heads[e];
      const W weight = weights == nullptr ? 1 : weights[e];
      if (std::is_floating_point_v<W> && weight == kNoPath<W>) {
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

  void deal(const Edges& edges) {
    const int threads = dealing_.threads;
    const int tail_bits = dealing_.tail_bits;
    // Each slice has a stretch of its own in every bucket.
    std::vector next(threads, std::vector<std::size_t>(buckets_.size()));
    std::vector<DroppedEdges> dropped(threads);
    cpu::parallel_for(threads, threads, [&](std::size_t slice, int) {
      const auto count = [tail_bits, counts = next[slice].data()](Vertex tail, Vertex, W) {
        ++counts[tail >> tail_bits];
      };
      dropped[slice] = for_each_arc(edges, slice, count);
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
    allocate(arcs, edges);
    cpu::parallel_for(threads, threads, [&](std::size_t slice, int) {
      for_each_arc(edges, slice,
                   [tail_bits, head_bits = dealing_.head_bits, packing = packing_,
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

  /// Checks for all the memory that the build needs beyond the edges', and takes the records.
  void allocate(std::size_t arcs, const Edges& edges) {
    const std::size_t largest = std::ranges::max(buckets_, {}, &Bucket::size).size;
    const std::size_t spare = std::min(largest * dealing_.threads, arcs);
    const std::size_t held = 2 * edges.tails.size() * sizeof(Vertex) +
                             std::get<std::vector<W>>(edges.weights).size() * sizeof(W);
    const std::size_t result = arcs * (sizeof(Vertex) + sizeof(W));
    require_memory(
        control_,
        graph_.vertices * sizeof(std::size_t) + arcs * sizeof(Record) +
            std::max(spare * sizeof(Record), result - std::min(result, held)),
        fmt::format("a graph of {} vertices and {} edges", graph_.vertices, edges.tails.size()));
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
      if (spare.size() < records.size()) resize_in_steps(spare, records.size(), control_);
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

  void unpack(Adjacency& arcs, std::vector<W>& weights) {
    cpu::parallel_for(2, dealing_.threads, [&](std::size_t half, int) {
      half == 0 ? resize_in_steps(weights, arcs.first.back(), control_)
                : resize_in_steps(arcs.heads, arcs.first.back(), control_);
    });
    cpu::parallel_for(buckets_.size(), dealing_.threads, [&](std::size_t b, int) {
      const std::size_t first = arcs.first[b << dealing_.tail_bits];
      for_each_index(
          buckets_[b].size, control_,
          [packing = packing_, head_bits = dealing_.head_bits,
           records = records_.get() + buckets_[b].start, head = arcs.heads.data() + first,
           weight = weights.data() + first](std::size_t i) {
            head[i] = head_of(packing.key(records[i]), head_bits);
            weight[i] = packing.weight(records[i]);
          });
    });
    WeightProfiler<W> profiler;
    for (const Bucket& bucket : buckets_) {
      profiler.merge(bucket.profiler);
      graph_.arcs += bucket.size - bucket.loops;
      graph_.dropped.parallel += bucket.parallel;
    }
    graph_.weights = profiler.profile();
  }

  static Vertex head_of(std::uint64_t key, int head_bits) {
    return static_cast<Vertex>(key & ((std::uint64_t{1} << head_bits) - 1));
  }

  static constexpr std::size_t kPrefetched = 64 / sizeof(Record);  ///< A cache line ahead.

  GraphData& graph_;
  const Dealing dealing_;
  const Packing packing_;
  const Control& control_;
  std::vector<Bucket> buckets_;
  std::unique_ptr<Record[]> records_;
};

}  // namespace

void build_adjacency(Edges edges, GraphData& graph, const Control& control) {
  const Dealing dealing(graph.vertices, edges.tails.size(), control);
  const auto build = [&](auto packing) {
    AdjacencyBuilder(graph, dealing, packing, control).build(std::move(edges));
  };
  const auto* integers = std::get_if<std::vector<std::int64_t>>(&edges.weights);
  if (integers == nullptr) return build(WidePacking<double>());
  const TightPacking tight = tightest_packing(*integers, dealing, control);
  dealing.key_bits() + tight.bits < 64 ? build(tight) : build(WidePacking<std::int64_t>());
}

}  // namespace apsp
