// Neighbourhoods are laid side by side in small graphs, which the engine solves like any other.
// Neighbours that touch no other are left out, so a vertex on no triangle costs no search.
#include "analytics/local_efficiency.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <tuple>
#include <utility>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"

namespace apsp {
namespace {

/// The vertices in one solve of several neighbourhoods: enough to pay for planning it. A GPU needs
/// more.
constexpr std::size_t kBatchVertices = 512;
constexpr std::size_t kGpuBatchVertices = 8192;

/// The neighbours in one thread's task, and those of a vertex that has all threads to itself.
constexpr std::size_t kTaskNeighbours = 8192;
constexpr std::size_t kHubNeighbours = 4096;

/// The graph in a form that can be searched by head. W is int64_t for integers, or else double.
template <class W>
struct Surroundings {
  Lists<Vertex> heads;
  std::vector<W> weights;
  Lists<Vertex> neighbours;  ///< Along an arc either way. Rising, and only those that count.
  std::vector<bool> is_barred;

  Surroundings(const Graph& graph, std::span<const Vertex> counted, const Control& control)
      : is_barred(graph.vertices()) {
    const std::size_t n = graph.vertices();
    const std::size_t arcs = data_of(graph).arcs;
    require_memory(control, static_cast<double>(arcs * (4 * sizeof(Vertex) + sizeof(W)) + 64 * n),
                   "the lists of neighbours");
    heads.all.reserve(arcs);
    weights.reserve(arcs);
    ArcReader<W> read(graph);
    for (Vertex tail = 0; tail < n; ++tail) {
      check_stop(control);
      const Arcs<W> out = read(tail);
      heads.all.insert(heads.all.end(), out.heads.begin(), out.heads.end());
      weights.insert(weights.end(), out.weights.begin(), out.weights.end());
      heads.close();
    }
    const Lists<Vertex> tails = counting_sort<Vertex>(n, [&](auto emit) {
      for (Vertex tail = 0; tail < n && graph.directed(); ++tail) {
        for (const Vertex head : heads[tail]) emit(head, tail);
      }
    });
    std::vector<bool> counts(n);
    for (const Vertex v : counted) counts[v] = true;
    std::vector<Vertex> both;
    neighbours.all.reserve(arcs + tails.all.size());
    for_each_index(n, control, [&](Vertex v) {
      both.clear();
      std::ranges::set_union(heads[v], tails[v], std::back_inserter(both));
      std::ranges::copy_if(both, std::back_inserter(neighbours.all),
                           [&](Vertex other) { return counts[other]; });
      neighbours.close();
    });
    for (const Vertex v : graph.traits().no_through) is_barred[v] = true;
  }
};

/// The vertices of the largest graph that has been solved, and how that was.
using LargestSolve = std::tuple<std::size_t, Device, Method>;

/// Of one thread. It sets values[i] for each i that it is given, by the time that it is flushed.
template <class W>
class Batch {
 public:
  Batch(const Description& table, const Surroundings<W>& around, Options options,
        std::span<double> values)
      : directed_(table.graph.directed()),
        around_(around),
        options_(std::move(options)),
        values_(values),
        place_of_(table.graph.vertices(), kNoVertex) {}

  void add(std::size_t i, Vertex vertex) {
    const std::span<const Vertex> members = around_.neighbours[vertex];
    if (members.size() < 2) return;
    const std::size_t most = options_.device == Device::kCuda ? kGpuBatchVertices : kBatchVertices;
    if (size_ + members.size() > most) flush();
    const Vertex first = size_;
    number_of_.assign(members.size(), kNoVertex);
    const auto number = [&](std::size_t place) {
      if (number_of_[place] != kNoVertex) return number_of_[place];
      if (around_.is_barred[members[place]]) barred_.push_back(size_);
      return number_of_[place] = size_++;
    };
    for_each_arc(members, [&](std::size_t from, std::size_t to, W weight) {
      if (!directed_ && to < from) return;
      edges_.tails.push_back(number(from));
      edges_.heads.push_back(number(to));
      weights_.push_back(weight);
    });
    if (size_ > first) parts_.push_back({i, first, size_, members.size()});
  }

  /// An undefined value is NaN.
  void flush() {
    if (parts_.empty()) return;
    edges_.weights = std::exchange(weights_, {});
    const Graph graph = Graph::from_edges(
        std::exchange(size_, 0), std::exchange(edges_, {}),
        {.directed = directed_, .no_through = std::exchange(barred_, {})}, options_.control);
    Solver rows = make_solver(graph, options_,
                              {options_.device, options_.method, {Question::Output::kFigures}});
    const Reduction reduction = reduce_rows(rows, {.terms = {Inverse()}});
    const std::vector<double>& sums = reduction.term_sums.at(Inverse());
    for (const Part& part : std::exchange(parts_, {})) {
      DoubleDouble sum = 0;
      for (Vertex v = part.first; v < part.last; ++v) {
        sum += number_as<double>(reduction.rows[v].least) < 0 ? std::nan("") : sums[v];
      }
      const DoubleDouble mean = sum / (part.neighbours * (part.neighbours - 1));
      values_[part.index] = mean.as<double>();
    }
    largest =
        std::max(largest, {graph.vertices(), rows.description().device, rows.description().method});
  }

  LargestSolve largest = {};

 private:
  struct Part {
    std::size_t index;
    Vertex first;
    Vertex last;
    std::size_t neighbours;
  };

  /// Calls visit(from, to, weight) for the arcs among `members`, by their places in that list.
  template <class Visit>
  void for_each_arc(std::span<const Vertex> members, Visit visit) {
    for (Vertex j = 0; j < members.size(); ++j) place_of_[members[j]] = j;
    for (std::size_t from = 0; from < members.size(); ++from) {
      const std::span<const Vertex> heads = around_.heads[members[from]];
      const W* const weights = around_.weights.data() + around_.heads.first[members[from]];
      if (heads.size() <= members.size() * std::bit_width(heads.size())) {
        for (std::size_t a = 0; a < heads.size(); ++a) {
          if (place_of_[heads[a]] != kNoVertex) visit(from, place_of_[heads[a]], weights[a]);
        }
        continue;
      }
      // A hub's arcs are too many to be read for each of its neighbours.
      for (std::size_t to = 0; to < members.size(); ++to) {
        const std::size_t a = std::ranges::lower_bound(heads, members[to]) - heads.begin();
        if (a < heads.size() && heads[a] == members[to]) visit(from, to, weights[a]);
      }
    }
    for (const Vertex member : members) place_of_[member] = kNoVertex;
  }

  bool directed_;
  const Surroundings<W>& around_;
  Options options_;
  std::span<double> values_;
  std::vector<Vertex> place_of_;   ///< For each vertex of the graph.
  std::vector<Vertex> number_of_;  ///< For each place, its vertex in the batch.

  Vertex size_ = 0;
  Edges edges_;
  std::vector<W> weights_;
  std::vector<Vertex> barred_;
  std::vector<Part> parts_;
};

/// Indices into the list of vertices. The graph alone decides them, and so which share a solve.
struct NeighbourhoodTasks {
  Lists<Vertex> for_one_thread;
  Lists<Vertex> for_all_threads;

  NeighbourhoodTasks(const Lists<Vertex>& neighbours, std::span<const Vertex> vertices,
                     bool on_gpu) {
    Lists<Vertex>& usual = on_gpu ? for_all_threads : for_one_thread;
    std::size_t load = 0;
    for (Vertex i = 0; i < vertices.size(); ++i) {
      const std::size_t degree = neighbours[vertices[i]].size();
      if (degree > kHubNeighbours && !on_gpu) {
        for_all_threads.all.push_back(i);
        for_all_threads.close();
        continue;
      }
      usual.all.push_back(i);
      load += degree;
      if (load < (on_gpu ? 16 : 1) * kTaskNeighbours) continue;
      usual.close();
      load = 0;
    }
    usual.close();
  }
};

template <class W>
std::vector<double> local_values(Description& table, std::span<const Vertex> vertices,
                                 std::span<const Vertex> counted, const Control& control,
                                 const PlanRequest& asked, std::optional<ValueType> integers) {
  const Surroundings<W> around(table.graph, counted, control);
  const NeighbourhoodTasks tasks(around.neighbours, vertices, asked.device == Device::kCuda);
  Options options{.device = asked.device,
                  .method = asked.method,
                  .type = table.decimals ? integers : table.type,
                  .cutoff = table.cutoff,
                  .control = control};
  options.control.progress = {};
  options.control.log = {};
  std::vector<double> values(vertices.size());
  // The device and the method are honoured or refused, even if no subgraph has an edge.
  const Solver least(Graph::from_edges(1, {}), {.device = asked.device, .method = asked.method});
  LargestSolve largest = {0, least.description().device, least.description().method};
  const std::size_t total = tasks.for_one_thread.size() + tasks.for_all_threads.size();
  const auto run = [&](const Lists<Vertex>& lists, std::size_t before, int threads) {
    std::vector<cpu::Private<std::optional<Batch<W>>>> batches(threads);
    cpu::parallel_for(lists.size(), threads, [&](std::size_t task, int worker) {
      if (worker == 0) report(control, "neighbourhoods", fraction(before + task, total));
      if (static_cast<int>(task % asked.team->size()) != asked.team->rank()) return;
      std::optional<Batch<W>>& batch = batches[worker].value;
      if (!batch) batch.emplace(table, around, options, values);
      for (const Vertex i : lists[task]) batch->add(i, vertices[i]);
      batch->flush();
    });
    for (const auto& [batch] : batches) {
      if (batch) largest = std::max(largest, batch->largest);
    }
  };
  run(tasks.for_all_threads, 0, 1);
  options.device = Device::kCpu;
  options.control.threads = 1;
  // A thread may come to hold the arcs, or the distances, of the largest neighbourhood it is given.
  constexpr std::size_t kBytesPerArc = 48;
  const std::size_t arcs = std::min(around.weights.size(), kHubNeighbours * kHubNeighbours);
  const auto bytes =
      static_cast<double>(around.heads.size() * sizeof(Vertex) + arcs * kBytesPerArc);
  run(tasks.for_one_thread, tasks.for_all_threads.size(),
      static_cast<int>(affordable(control, thread_count(control), bytes, kWorkerMemoryFraction)));
  std::tie(std::ignore, table.device, table.method) = largest;

  // Each value is one rank's, and the bits of the others' are 0.
  std::vector<std::uint64_t> words(values.size());
  std::ranges::transform(values, words.begin(),
                         [](double x) { return std::bit_cast<std::uint64_t>(x); });
  asked.team->add_up(words);
  std::ranges::transform(words, values.begin(), [](auto x) { return std::bit_cast<double>(x); });
  return values;
}

}  // namespace

Centrality local_efficiency(Description& table, Direction direction, const Control& control,
                            const PlanRequest& asked, std::optional<ValueType> integers) {
  if (has_turns(table.graph))
    throw InputError("local efficiency is not defined with \a--turns\a; leave them out");
  const bool outgoing = direction == Direction::kOut;
  Centrality centrality{.measure = Measure::kLocalEfficiency,
                        .vertices = outgoing ? table.rows : table.columns};
  const auto find = data_of(table.graph).weights.decimals == 0 ? local_values<std::int64_t>
                                                               : local_values<double>;
  for (const double value : find(table, centrality.vertices, outgoing ? table.columns : table.rows,
                                 control, asked, integers)) {
    centrality.values.push_back(std::isnan(value) ? std::nullopt : std::optional<Number>(value));
  }
  return centrality;
}

}  // namespace apsp
