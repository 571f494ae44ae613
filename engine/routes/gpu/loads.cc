// Loads on the GPU, from rows that never leave it. The few sources that its kernel skips, for their
// huge path counts or an error to report, are counted on the CPU.
#include <algorithm>
#include <numeric>

#include "engine/method/gpu/device_rows.h"
#include "engine/routes/load_job.h"
#include "engine/routes/tuning.h"
#include "engine/runtime/gpu.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "kernels/cuda/array.h"
#include "kernels/cuda/device.h"

namespace apsp {
namespace {

/// One list of arcs on the device.
template <class W>
struct DeviceArcs {
  cuda::Array<std::uint32_t> first;
  cuda::Array<Vertex> heads;
  cuda::Array<W> weights;

  void assign(const RouteArcs& arcs, std::span<const W> arc_weights, const cuda::Stream& stream) {
    first.assign({arcs.first, std::size_t{arcs.vertices} + 1}, stream);
    heads.assign({arcs.heads, arcs.arcs}, stream);
    weights.assign(arc_weights, stream);
  }

  void assign_turned(const RouteArcs& arcs, std::span<const W> arc_weights,
                     const cuda::Stream& stream) {
    std::vector<std::uint32_t> starts(arcs.vertices + 1);
    for (const Vertex head : std::span(arcs.heads, arcs.arcs)) ++starts[head];
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<Vertex> tails(arcs.arcs);
    std::vector<W> turned_weights(arcs.arcs);
    for (std::size_t a = arcs.arcs; a-- > 0;) {
      const std::uint32_t place = --starts[arcs.heads[a]];
      tails[place] = arcs.tails[a];
      turned_weights[place] = arc_weights[a];
    }
    assign({arcs.vertices, arcs.arcs, starts.data(), nullptr, tails.data()}, turned_weights,
           stream);
  }
};

template <class W>
class DeviceCount {
 public:
  DeviceCount(const LoadJob& job, std::span<const W> weights) : job_(job), weights_(weights) {}

  void add(std::span<const Vertex> members, const cuda::AnyRows& rows, const cuda::Stream& stream) {
    if (!slots_) prepare(members.size(), stream);
    std::vector<std::uint8_t> skipped(members.size(), 1);
    if (*slots_ > 0) {
      std::vector<Vertex> sources;
      sources.reserve(members.size());
      for (const Vertex m : members) sources.push_back(job_.table.rows[job_.request.rows[m]]);
      sources_.assign(sources, stream);
      skipped_.reserve(members.size());
      // Equal waves, so that the last does not leave the card idle.
      const std::size_t wave = ceil_div(members.size(), ceil_div(members.size(), *slots_));
      for (std::size_t first = 0; first < members.size(); first += wave) {
        check_stop(job_.whole.control());
        const auto part = [&](auto all) -> cuda::AnyRows {
          return all.block(first, 0, std::min(wave, all.rows - first), all.columns);
        };
        cuda::add_loads(routes_, std::visit(part, rows), sources_.data() + first,
                        {job_.fixed, words_.data(), job_.request.arcs}, skipped_.data() + first,
                        scratch_.data(), stream);
        stream.wait();
      }
      skipped_.read(skipped, stream);
    }
    for (std::size_t i = 0; i < members.size(); ++i) {
      if (skipped[i] != 0) left_.push_back(job_.request.rows[members[i]]);
    }
  }

  Loads finish() {
    std::vector<std::uint64_t> words(2 * job_.places());
    if (slots_ > 0) words_.read(words, cuda::Stream());
    Loads loads = job_.loads(std::move(words));
    if (left_.empty()) return loads;
    LoadRequest rest = job_.request;
    rest.rows = std::move(left_);
    rest.reducer = nullptr;
    std::ranges::sort(rest.rows);
    const Loads more = count_on_cpu({job_.table, job_.whole, rest});
    std::ranges::transform(loads.words, more.words, loads.words.begin(), std::plus());
    return loads;
  }

 private:
  /// Takes up to half of the free memory. With no room for one source, it takes none.
  void prepare(std::size_t most_sources, const cuda::Stream& stream) {
    const Control& control = job_.whole.control();
    const RouteArcs arcs = job_.graph.arcs();
    const std::size_t list_bytes = arcs.arcs * (sizeof(Vertex) + sizeof(W)) + 8 * arcs.vertices;
    const std::size_t sums_bytes = 2 * job_.places() * sizeof(std::uint64_t);
    const std::size_t fixed_bytes = 2 * list_bytes + sums_bytes;
    std::size_t room = gpu::room(job_.whole.control()) / 2;
    if (control.device_memory_bytes > 0) room = std::min(room, control.device_memory_bytes / 4);
    const std::size_t slot_bytes = cuda::brandes_scratch_bytes(arcs.vertices);
    const std::size_t slots = std::min({(room - std::min(room, fixed_bytes)) / slot_bytes,
                                        cuda::brandes_sources_at_once(), most_sources});
    slots_ = slots;
    if (slots == 0) return;
    require_memory(control, static_cast<double>(list_bytes + sums_bytes),
                   "counting shortest paths");

    const std::vector<Vertex>& columns = job_.whole.description().columns;
    std::vector<Vertex> column_of(arcs.vertices);
    for (Vertex j = 0; j < columns.size(); ++j) column_of[columns[j]] = j;
    out_.assign(arcs, weights_, stream);
    in_.assign_turned(arcs, weights_, stream);
    closed_.assign({arcs.closed, arcs.vertices}, stream);
    const auto on_device = [&](const DeviceArcs<W>& list) {
      return RouteArcs{arcs.vertices, arcs.arcs,         list.first.data(),
                       nullptr,       list.heads.data(), closed_.data()};
    };
    routes_ = {on_device(out_),
               out_.weights.data(),
               on_device(in_),
               in_.weights.data(),
               job_.graph.slack(),
               column_of_.assign(column_of, stream),
               is_end_.assign(job_.is_end, stream)};
    words_.assign_zeros(2 * job_.places(), stream);
    scratch_.reserve(slots * slot_bytes);
  }

  const LoadJob& job_;
  std::span<const W> weights_;
  std::optional<std::size_t> slots_;  ///< The sources that are walked at once.
  std::vector<Vertex> left_;          ///< The rows for the CPU.

  cuda::Routes<W> routes_ = {};
  DeviceArcs<W> out_;
  DeviceArcs<W> in_;
  cuda::Array<std::uint8_t> closed_;
  cuda::Array<std::uint8_t> is_end_;
  cuda::Array<Vertex> column_of_;
  cuda::Array<Vertex> sources_;
  cuda::Array<std::uint8_t> skipped_;
  cuda::Array<std::uint64_t> words_;
  cuda::Array<std::byte> scratch_;
};

}  // namespace

Loads count_where_solved(const LoadJob& job, Runner& runner) {
  auto* const device_rows = dynamic_cast<gpu::DeviceRows*>(&runner);
  // The kernel counts every pair that it reaches, so it needs rows that end at the cutoff.
  const Description& whole = job.whole.description();
  if (device_rows == nullptr || job.request.rows.empty() || whole.cutoff != job.table.cutoff ||
      job.graph.arcs().arcs > kMostWalkedArcs) {
    return count_on_cpu(job);
  }
  return std::visit(
      [&]<class W>(const std::vector<W>& weights) {
        DeviceCount<W> count(job, weights);
        const ReductionRequest nothing;
        device_rows->run_and_show({job.request.rows, Folds(whole, nothing), nullptr,
                                   heartbeat(job.whole.control(), "counting paths")},
                                  std::bind_front(&DeviceCount<W>::add, &count));
        return count.finish();
      },
      job.graph.weights());
}

}  // namespace apsp
