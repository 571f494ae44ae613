// Loads on the GPU, from rows that never leave it. The sources that its kernels skip, for their
// huge path counts or an error to report, are counted on the CPU, as are all if no panel fits.
#include <algorithm>

#include "engine/method/gpu/device_rows.h"
#include "engine/routes/load_job.h"
#include "engine/routes/tuning.h"
#include "engine/runtime/gpu.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/table/rows.h"
#include "kernels/cuda/array.h"

namespace apsp {
namespace {

/// A Digraph's copy on the device, with the node that each arc is listed under.
template <class W>
struct DeviceDigraph {
  cuda::Array<std::size_t> first;
  cuda::Array<Vertex> owners;
  cuda::Array<Vertex> others;
  cuda::Array<W> weights;

  RouteArcs assign(const Digraph<W>& arcs, const cuda::Stream& stream) {
    std::vector<Vertex> nodes;
    nodes.reserve(arcs.weights.size());
    for (Vertex v = 0; v < arcs.size(); ++v) nodes.resize(arcs.heads.first[v + 1], v);
    owners.assign(nodes, stream);
    weights.assign(arcs.weights, stream);
    return {first.assign(arcs.heads.first, stream), others.assign(arcs.heads.all, stream)};
  }
};

template <class W>
class DeviceCount {
 public:
  DeviceCount(const LoadJob& job, const RouteGraph::BothWays<W>& arcs) : job_(job), arcs_(arcs) {}

  /// Row i of `distances` is the table's rows[members[i]].
  void add(std::span<const Vertex> rows, std::span<const Vertex> members,
           const cuda::AnyRows& distances, const cuda::Stream& stream) {
    if (!most_lanes_) most_lanes_ = prepare(members.size(), stream);
    if (*most_lanes_ == 0) {
      for (const Vertex member : members) left_.push_back(rows[member]);
      return;
    }
    // The runner may have its own order, but this one has nearby sources together.
    std::vector<Vertex> order = first_rows(members.size());
    std::ranges::sort(order, {}, [&](Vertex i) { return members[i]; });
    std::vector<RouteLane> lanes(round_up(order.size(), cuda::kRouteLanes));
    for (std::size_t l = 0; l < order.size(); ++l) {
      lanes[l] = job_.graph.lane(job_.table.rows[rows[members[order[l]]]], order[l]);
    }
    const std::span<const RouteLane> on_device(lanes_.assign(lanes, stream), lanes.size());
    // Equal waves, so that the last does not leave the card idle.
    const std::size_t wave =
        round_up(ceil_div(lanes.size(), ceil_div(lanes.size(), *most_lanes_)), cuda::kRouteLanes);
    const Heartbeat stop_check = [&](double) { check_stop(job_.whole.control()); };
    for (std::size_t first = 0; first < lanes.size(); first += wave) {
      const auto some = on_device.subspan(first, std::min(wave, lanes.size() - first));
      for (const std::size_t l :
           cuda::add_loads(graph_, distances, some, scratch_.data(), stream, stop_check)) {
        left_.push_back(rows[members[order[first + l]]]);
      }
    }
  }

  Loads finish() {
    std::vector<std::uint64_t> words(job_.graph.words());
    if (most_lanes_ > 0) words_.read(words, cuda::Stream());
    scratch_ = {};
    add_on_cpu(job_, left_, words);
    return job_.loads(words);
  }

 private:
  /// Takes up to half of the free memory, and returns the lanes that it has room for.
  std::size_t prepare(std::size_t sources, const cuda::Stream& stream) {
    const Control& control = job_.whole.control();
    Routes routes = job_.graph.routes();
    const std::size_t host_bytes =
        routes.arcs * sizeof(Vertex) + job_.graph.words() * sizeof(std::uint64_t);
    const std::size_t fixed_bytes =
        2 * static_cast<std::size_t>(arcs_.out.bytes()) + 2 * host_bytes;
    std::size_t room = gpu::room(control) / 2;
    if (control.device_memory_bytes > 0) room = std::min(room, control.device_memory_bytes / 4);
    const std::size_t panel_bytes = cuda::route_panel_bytes(routes);
    const std::size_t panels = std::min(
        {(room - std::min(room, fixed_bytes)) / panel_bytes, ceil_div(kMostWaveBytes, panel_bytes),
         cuda::most_route_panels(), ceil_div(sources, cuda::kRouteLanes)});
    if (panels == 0) return 0;
    require_memory(control, static_cast<double>(host_bytes), "counting shortest paths");

    const DeviceDigraph<W>& in = arcs_.turned ? in_ : out_;
    routes.out = out_.assign(arcs_.out, stream);
    routes.in = arcs_.turned ? in_.assign(*arcs_.turned, stream) : routes.out;
    routes.ends = ends_.assign({routes.ends, routes.nodes}, stream);
    routes.words = words_.assign_zeros(job_.graph.words(), stream);
    graph_ = {routes,
              {out_.weights.data(), in.weights.data(), job_.graph.slack()},
              out_.owners.data(),
              in.owners.data(),
              columns_.assign(job_.graph.columns(), stream)};
    scratch_.reserve(panels * panel_bytes);
    return panels * cuda::kRouteLanes;
  }

  const LoadJob& job_;
  const RouteGraph::BothWays<W>& arcs_;
  std::optional<std::size_t> most_lanes_;  ///< That are walked at once.
  std::vector<Vertex> left_;               ///< The rows for the CPU.

  cuda::DeviceRoutes<W> graph_ = {};
  DeviceDigraph<W> out_;
  DeviceDigraph<W> in_;
  cuda::Array<double> ends_;
  cuda::Array<NodeColumn> columns_;
  cuda::Array<RouteLane> lanes_;
  cuda::Array<std::uint64_t> words_;
  cuda::Array<std::byte> scratch_;
};

}  // namespace

Loads count_where_solved(const LoadJob& job, Runner& runner) {
  auto* const device_rows = dynamic_cast<gpu::DeviceRows*>(&runner);
  // The kernels count every pair that they reach, so they need rows that end at the cutoff.
  const Description& whole = job.whole.description();
  if (device_rows == nullptr || whole.cutoff != job.table.cutoff ||
      job.graph.routes().nodes > cuda::kMostRouteNodes) {
    return count_on_cpu(job);
  }
  const auto count_all = [&]<class W>(const RouteGraph::BothWays<W>& arcs) {
    DeviceCount<W> count(job, arcs);
    const ReductionRequest nothing;
    const std::size_t all = job.sources.size();
    // A runner would deal the nearby sources of a long pass to different panels of its own. So the
    // first pass shows how wide those are, and the others fill one each.
    std::size_t width = kCountedPassRows;
    for (std::size_t first = 0; first < all;) {
      const auto rows = std::span(job.sources).subspan(first, std::min(width, all - first));
      const Heartbeat progress = [&](double done) {
        report(job.whole.control(), "counting paths",
               fraction(first, all) + done * fraction(rows.size(), all));
      };
      width = cuda::kRouteLanes;
      const auto visit = [&](std::span<const Vertex> members, const cuda::AnyRows& distances,
                             const cuda::Stream& stream) {
        width = std::max(width, members.size() / cuda::kRouteLanes * cuda::kRouteLanes);
        count.add(rows, members, distances, stream);
      };
      device_rows->run_and_show({rows, Folds(whole, nothing), nullptr, progress}, visit);
      first += rows.size();
    }
    return count.finish();
  };
  return std::visit(count_all, job.graph.arcs());
}

}  // namespace apsp
