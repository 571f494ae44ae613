// Loads on the CPU. A worker takes a group of rows, marks their tight arcs side by side, runs
// Brandes's accumulation for each, and adds the group's sums to its fixed-point totals.
#include <algorithm>
#include <utility>

#include "engine/routes/load_job.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "engine/table/block_reducer.h"
#include "kernels/cpu/brandes.h"
#include "kernels/cpu/buffer.h"
#include "kernels/cpu/parallel.h"
#include "kernels/cpu/tight_arcs.h"

namespace apsp {
namespace {

static_assert(kLoadGroup == cpu::kRouteLanes);

/// The greatest entry that counts.
template <class Entry>
Entry last_counted(const std::optional<Number>& cutoff) {
  if constexpr (std::is_integral_v<Entry>) {
    const long double limit = cutoff ? std::floor(number_as<long double>(*cutoff)) : kNoPath<Entry>;
    return static_cast<Entry>(
        std::clamp<long double>(limit, std::numeric_limits<Entry>::min(), kNoPath<Entry> - 1));
  } else {
    return cutoff ? number_as<Entry>(*cutoff) : std::numeric_limits<Entry>::max();
  }
}

template <class Entry>
class LoadWorker {
 public:
  static double bytes(const LoadJob& job) {
    const RouteArcs arcs = job.graph.arcs();
    return cpu::Brandes::bytes(arcs.vertices, arcs.arcs, job.request.arcs) +
           static_cast<double>(arcs.vertices * (kLoadGroup * sizeof(W) + 1) + arcs.arcs +
                               2 * job.places() * sizeof(std::uint64_t));
  }

  explicit LoadWorker(const LoadJob& job)
      : job_(job),
        arcs_(job.graph.arcs()),
        brandes_(arcs_, job.request.arcs),
        lines_(cpu::allocate<W>(arcs_.vertices * kLoadGroup)),
        ends_(arcs_.vertices),
        marks_(round_up(arcs_.arcs, cpu::Brandes::kMarkRun)),
        words_(2 * job.places()) {}

  /// `distances` holds the table's rows `rows`, of which there are up to kLoadGroup.
  void add(std::span<const Vertex> rows, View<const Entry> distances) {
    std::vector<Vertex> sources;
    for (const Vertex row : rows) sources.push_back(job_.table.rows[row]);
    lay_side_by_side(sources, distances);
    cpu::mark_tight_arcs(arcs_, std::get<std::vector<W>>(job_.graph.weights()).data(),
                         job_.graph.slack(), lines_.get(), sources, marks_.data());
    for (unsigned lane = 0; lane < sources.size(); ++lane) {
      check_stop(job_.whole.control());
      if (!brandes_.add(sources[lane], lane, marks_.data(), ends_.data())) {
        throw job_.graph.light_cycle_error(sources[lane], brandes_.stuck_arcs());
      }
    }
    const FixedPoint fixed = job_.fixed;
    std::uint64_t* total = words_.data();
    for (double& load : brandes_.loads()) {
      const auto [high, low] = fixed.words(std::exchange(load, 0));
      *total++ += high;
      *total++ += low;
    }
  }

  const std::vector<std::uint64_t>& words() const { return words_; }

 private:
  using W = std::conditional_t<std::is_same_v<Entry, std::int64_t>, std::int64_t, double>;

  void lay_side_by_side(std::span<const Vertex> sources, View<const Entry> distances) {
    const std::vector<Vertex>& columns = job_.whole.description().columns;
    const Entry last = last_counted<Entry>(job_.table.cutoff);
    const double scale = job_.graph.scale();
    for (std::size_t j = 0; j < columns.size(); ++j) {
      W* line = lines_.get() + columns[j] * kLoadGroup;
      unsigned counted = 0;
      for (std::size_t lane = 0; lane < sources.size(); ++lane) {
        const Entry entry = distances.row(lane)[j];
        counted |= unsigned{entry <= last} << lane;
        if (entry == kNoPath<Entry>) {
          line[lane] = kUnreached<W>;
        } else if (std::is_floating_point_v<Entry> && scale != 1) {
          line[lane] = static_cast<W>(scaled(entry, scale));
        } else {
          line[lane] = entry;
        }
      }
      std::fill(line + sources.size(), line + kLoadGroup, kUnreached<W>);
      ends_[columns[j]] = job_.is_end[columns[j]] != 0 ? counted : 0;
    }
    for (std::size_t lane = 0; lane < sources.size(); ++lane) {
      lines_[sources[lane] * kLoadGroup + lane] = kUnreached<W>;
    }
  }

  const LoadJob& job_;
  RouteArcs arcs_;
  cpu::Brandes brandes_;
  cpu::Buffer<W> lines_;
  std::vector<std::uint8_t> ends_;
  std::vector<std::uint8_t> marks_;
  std::vector<std::uint64_t> words_;
};

/// Whole groups, and if memory allows enough of them that workers seldom wait for the last.
std::size_t rows_per_load_block(const LoadJob& job, std::size_t workers, double reserved_bytes) {
  constexpr std::size_t kGroupsPerWorker = 4;
  const Description& whole = job.whole.description();
  const std::size_t wanted =
      std::min(round_up(ceil_div(job.whole.block_rows(), kLoadGroup), kGroupsPerWorker * workers),
               ceil_div(job.request.rows.size(), kLoadGroup));
  const auto group_bytes =
      static_cast<double>(kLoadGroup * whole.columns.size() * size_of(whole.type));
  require_memory(job.whole.control(), reserved_bytes + group_bytes, "counting shortest paths");
  return kLoadGroup *
         affordable(job.whole.control(), wanted, group_bytes, kBlockMemoryFraction, reserved_bytes);
}

template <class Entry>
Loads count_blocks(const LoadJob& job) {
  const Control& control = job.whole.control();
  const std::span<const Vertex> rows = job.request.rows;
  const double each = LoadWorker<Entry>::bytes(job);
  const std::size_t threads = affordable(
      control, std::min<std::size_t>(thread_count(control), ceil_div(rows.size(), kLoadGroup)),
      each, kBlockMemoryFraction);
  const DenseMatrix buffer(value_type_of<Entry>(),
                           rows_per_load_block(job, threads, each * static_cast<double>(threads)),
                           job.table.graph.vertices());
  const bool reduces = job.request.reducer != nullptr && &job.whole.description() == &job.table &&
                       rows.size() == job.table.rows.size();

  std::vector<cpu::Private<std::optional<LoadWorker<Entry>>>> workers(threads);
  for (std::size_t first = 0; first < rows.size(); first += buffer.rows()) {
    const DenseMatrix block = buffer.slice(0, std::min(buffer.rows(), rows.size() - first));
    job.whole.read_rows(rows.subspan(first, block.rows()), block);
    if (reduces) job.request.reducer->add(first, block);
    cpu::parallel_ranges(
        block.rows(), kLoadGroup, static_cast<int>(threads),
        [&](std::size_t begin, std::size_t end, int index) {
          if (index == 0) report(control, "counting paths", fraction(first + begin, rows.size()));
          std::optional<LoadWorker<Entry>>& worker = workers[index].value;
          if (!worker) worker.emplace(job);
          worker->add(rows.subspan(first + begin, end - begin),
                      view_of<Entry>(block).block(begin, 0, end - begin, block.columns()));
        });
  }

  std::vector<std::uint64_t> words;
  for (auto& [worker] : workers) {
    if (!worker) continue;
    words.resize(worker->words().size());
    std::ranges::transform(words, worker->words(), words.begin(), std::plus());
    worker.reset();
  }
  Loads loads = job.loads(std::move(words));
  loads.reduced = reduces;
  return loads;
}

}  // namespace

Loads count_on_cpu(const LoadJob& job) {
  if (job.request.rows.empty()) return job.loads(std::vector<std::uint64_t>(2 * job.places()));
  switch (job.whole.description().type) {
    case ValueType::kI32:
      return count_blocks<std::int32_t>(job);
    case ValueType::kI64:
      return count_blocks<std::int64_t>(job);
    default:
      return count_blocks<double>(job);
  }
}

}  // namespace apsp
