// Loads on the CPU. A worker lays a panel of rows side by side, marks its tight arcs, and adds its
// loads to fixed-point totals of its own.
#include <algorithm>
#include <bit>

#include "engine/routes/load_job.h"
#include "engine/routes/tuning.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "engine/search/hop_graph.h"
#include "engine/table/block_reducer.h"
#include "kernels/cpu/brandes.h"
#include "kernels/cpu/parallel.h"

namespace apsp {
namespace {

using cpu::kRouteLanes;

/// The greatest entry that counts.
template <class Entry>
Entry last_counted(const std::optional<Number>& cutoff) {
  if constexpr (std::is_integral_v<Entry>) {
    const Entry limit = cutoff ? number_as<DoubleDouble>(*cutoff).as<Entry>() : kNoPath<Entry>;
    return std::min<Entry>(limit, kNoPath<Entry> - 1);
  } else {
    return cutoff ? number_as<Entry>(*cutoff) : std::numeric_limits<Entry>::max();
  }
}

class LoadWorker {
 public:
  static double bytes(const RouteGraph& graph) {
    return cpu::RoutePanel::bytes(graph.routes()) +
           static_cast<double>(graph.words() * sizeof(std::uint64_t));
  }

  explicit LoadWorker(const LoadJob& job)
      : job_(job),
        by_levels_(has_equal_weights(job.whole.description())),
        panel_(job.graph.routes()),
        words_(job.graph.words()) {}

  /// `distances` holds the table's rows `rows`, of which there are up to kRouteLanes.
  void add(std::span<const Vertex> rows, const DenseMatrix& distances) {
    const RouteGraph& graph = job_.graph;
    panel_.lanes = {};
    for (std::size_t l = 0; l < rows.size(); ++l) {
      panel_.lanes[l] = graph.lane(job_.table.rows[rows[l]], l);
    }
    Routes routes = graph.routes();
    routes.words = words_.data();
    const Heartbeat heartbeat = [&](double) { check_stop(job_.whole.control()); };
    if (by_levels_) {
      const unsigned levels = lay_out_levels(distances);
      if (levels <= cpu::kMostRouteLevels)
        return cpu::add_level_loads(routes, panel_, levels, heartbeat);
      by_levels_ = false;  // The next panels are likely to be as deep.
    }
    const double scale = power_of_ten(job_.whole.description().decimals.value_or(0));
    const auto mark = [&]<class W>(const RouteGraph::BothWays<W>& arcs) {
      W* const lines = reinterpret_cast<W*>(panel_.lines.get());
      lay_out(distances, lines, kUnreached<W>, [scale]<class Entry>(Entry entry) {
        constexpr bool kScaled = std::is_floating_point_v<Entry> && std::is_integral_v<W>;
        return kScaled ? static_cast<W>(scaled(entry != kNoPath<Entry> ? entry : 0, scale))
                       : static_cast<W>(entry);
      });
      cpu::mark_tight_arcs(routes,
                           {arcs.out.weights.data(), arcs.in().weights.data(), graph.slack()},
                           lines, panel_.tight_out.data(), panel_.tight_in.data());
    };
    std::visit(mark, graph.arcs());
    if (const cpu::RouteLanes stuck = cpu::add_loads(routes, panel_, heartbeat); stuck != 0) {
      const unsigned lane = std::countr_zero(stuck);
      throw graph.light_cycle_error(job_.table.rows[rows[lane]],
                                    cpu::stuck_arcs(routes, panel_, lane));
    }
  }

  std::span<const std::uint64_t> words() const { return words_; }

 private:
  /// Returns how many there are, or more than kMostRouteLevels.
  unsigned lay_out_levels(const DenseMatrix& distances) {
    const float per_arc = 1 / number_as<float>(data_of(job_.table.graph).weights.lightest);
    lay_out(distances, panel_.levels.data(), cpu::kNoLevel, [per_arc](auto entry) {
      // Adding 2^23 leaves the nearest integer in the low bits. Unlike a cast, this vectorises.
      constexpr float kRounder = 0x1p23;
      const auto bits =
          std::bit_cast<std::uint32_t>(static_cast<float>(entry) * per_arc + kRounder);
      return static_cast<std::uint8_t>(
          std::min(bits - std::bit_cast<std::uint32_t>(kRounder), cpu::kMostRouteLevels));
    });
    std::uint8_t levels = 0;
    for (const std::uint8_t level : panel_.levels) {
      levels = std::max<std::uint8_t>(levels, level + 1);  // kNoLevel wraps round to 0
    }
    return levels;
  }

  /// Fills a line for each node with length(entry), which must bear "no path" too, and marks the
  /// pairs that count.
  template <class W, class Length>
  void lay_out(const DenseMatrix& distances, W* lines, W unreached, Length length) {
    with_type(distances.type(), [&]<class Entry>(Entry) {
      if constexpr (!std::is_same_v<Entry, float>)
        turn<Entry>(view_of<Entry>(distances), lines, unreached, length);
    });
    for (std::size_t l = 0; l < distances.rows(); ++l) {
      if (const RouteLane lane = panel_.lanes[l]; lane.source != kNoIndex) {
        lines[lane.self * kRouteLanes + l] = unreached;
        lines[lane.source * kRouteLanes + l] = 0;
      } else {
        for (std::size_t v = 0; v < panel_.counted.size(); ++v)
          lines[v * kRouteLanes + l] = unreached;
      }
    }
  }

  /// A stretch of each row is converted in vectors, and then turned within the cache.
  template <class Entry, class W, class Length>
  void turn(View<const Entry> distances, W* lines, W unreached, Length length) {
    constexpr std::size_t kStretch = 256;
    const Entry last = last_counted<Entry>(job_.table.cutoff);
    std::array<std::array<W, kStretch>, kRouteLanes> lengths;
    for (auto& row : lengths) row.fill(unreached);
    std::array<cpu::RouteLanes, kStretch> counted;
    std::size_t first = 0;
    std::size_t end = 0;
    for (const auto [node, column] : job_.graph.columns()) {
      W* const line = lines + node * kRouteLanes;
      if (column == kNoIndex) {
        std::fill_n(line, kRouteLanes, unreached);
        panel_.counted[node] = 0;
        continue;
      }
      if (column >= end) {
        first = column;
        end = std::min(first + kStretch, distances.columns);
        counted.fill(0);
        for (std::size_t l = 0; l < distances.rows; ++l) {
          const Entry* const entries = distances.row(l) + first;
          // In one loop the compiler would convert under a branch.
          for (std::size_t j = 0; j < end - first; ++j) lengths[l][j] = length(entries[j]);
          for (std::size_t j = 0; j < end - first; ++j) {
            lengths[l][j] = entries[j] != kNoPath<Entry> ? lengths[l][j] : unreached;
            counted[j] |= (entries[j] <= last) << l;
          }
        }
      }
      for (std::size_t l = 0; l < kRouteLanes; ++l) line[l] = lengths[l][column - first];
      panel_.counted[node] = counted[column - first];
    }
  }

  const LoadJob& job_;
  bool by_levels_;
  cpu::RoutePanel panel_;
  std::vector<std::uint64_t> words_;
};

/// How many workers count, and from how many rows at a time.
struct LoadShape {
  std::size_t workers;
  std::size_t block_rows;
};

/// A block is of whole panels, and if memory allows of so many that workers seldom wait for the
/// last.
LoadShape load_shape(const LoadJob& job, std::size_t rows) {
  const Control& control = job.whole.control();
  const Description& whole = job.whole.description();
  const std::size_t panels = ceil_div(rows, kRouteLanes);
  const double worker_bytes = LoadWorker::bytes(job.graph);
  const auto rows_bytes =
      static_cast<double>(kRouteLanes * whole.columns.size() * size_of(whole.type));
  const double most_bytes =
      kCountingBytes +
      kCountingGraphs * Digraph<double>::bytes(whole.columns.size(), data_of(whole.graph).arcs);
  const auto within = [](double bytes, double each, std::size_t wanted) {
    return static_cast<std::size_t>(
        std::clamp<double>(bytes / each, 1, static_cast<double>(wanted)));
  };

  const std::size_t workers =
      affordable(control,
                 within(most_bytes, worker_bytes + rows_bytes,
                        std::min<std::size_t>(thread_count(control), panels)),
                 worker_bytes + rows_bytes, kBlockMemoryFraction);
  const double taken = worker_bytes * static_cast<double>(workers);
  require_memory(control, taken + rows_bytes, "counting shortest paths");
  const std::size_t wanted = std::min(
      panels, round_up(ceil_div(job.whole.block_rows(), kRouteLanes), kPanelsPerWorker * workers));
  const std::size_t block = affordable(control, within(most_bytes - taken, rows_bytes, wanted),
                                       rows_bytes, kBlockMemoryFraction, taken);
  return {workers,
          kRouteLanes * (block < wanted && block > workers ? block / workers * workers : block)};
}

}  // namespace

void add_on_cpu(const LoadJob& job, std::span<const Vertex> rows, std::span<std::uint64_t> words,
                BlockReducer* reducer) {
  if (rows.empty()) return;
  const Description& whole = job.whole.description();
  const LoadShape shape = load_shape(job, rows.size());
  const DenseMatrix buffer(whole.type, shape.block_rows, whole.columns.size());
  std::vector<cpu::Private<std::optional<LoadWorker>>> workers(shape.workers);
  for (std::size_t first = 0; first < rows.size(); first += buffer.rows()) {
    const DenseMatrix block = buffer.slice(0, std::min(buffer.rows(), rows.size() - first));
    job.whole.read_rows(rows.subspan(first, block.rows()), block);
    if (reducer != nullptr) reducer->add(first, block);
    const auto count = [&](std::size_t begin, std::size_t end, int index) {
      if (index == 0)
        report(job.whole.control(), "counting paths", fraction(first + begin, rows.size()));
      std::optional<LoadWorker>& worker = workers[index].value;
      if (!worker) worker.emplace(job);
      worker->add(rows.subspan(first + begin, end - begin), block.slice(begin, end - begin));
    };
    cpu::parallel_ranges(block.rows(), kRouteLanes, static_cast<int>(workers.size()), count);
  }
  for (const auto& [worker] : workers) {
    if (worker) std::ranges::transform(words, worker->words(), words.begin(), std::plus());
  }
}

Loads count_on_cpu(const LoadJob& job) {
  // A reducer needs every row, in order, which costs the panels their nearby sources. Only
  // searching for the rows again would cost more.
  const bool reduces = job.request.reducer != nullptr && job.table.method == Method::kSearch &&
                       job.team.size() == 1 && &job.whole.description() == &job.table &&
                       job.request.rows.size() == job.table.rows.size();
  std::vector<std::uint64_t> words(job.graph.words());
  add_on_cpu(job, reduces ? job.request.rows : job.sources, words,
             reduces ? job.request.reducer : nullptr);
  Loads loads = job.loads(words);
  loads.reduced = reduces;
  return loads;
}

}  // namespace apsp
