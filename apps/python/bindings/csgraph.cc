// SciPy's two forms of a graph, solved to its float64 distances and int32 predecessors.
#include <apsp/apsp.h>

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <numeric>

#include "analytics/paths/plain_paths.h"
#include "call.h"
#include "convert.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"

namespace apsp::python {
namespace {

constexpr double kInfinity = kNoPath<double>;
constexpr std::int32_t kNoPredecessor = -9999;

// Crossovers, from bench/python_scipy.py.
/// Up to this many vertices, planning takes longer than Floyd-Warshall.
constexpr std::size_t kAlwaysInPlace = 128;
/// Up to this many, a graph with a quarter of all arcs has no better plan, and no use for a GPU.
constexpr std::size_t kDenseInPlace = 4096;
/// Up to this many sources, the searches that prove integers safe cost more than integers save.
constexpr std::size_t kFewSources = 16;
/// Up to this many sources, or vertices and arcs over all sources, a plan costs more than it saves.
constexpr std::size_t kPlainSources = 4;
constexpr std::size_t kPlainSteps = 1 << 13;
/// Between these sizes, plain searches win if each reaches no more than a quarter of the vertices,
/// and no more than kMostPlainReach.
constexpr std::size_t kLeastPlainVertices = 32;
constexpr std::size_t kMostPlainVertices = 2048;
constexpr std::size_t kMostPlainReach = 100;

struct Request {
  bool directed;
  std::optional<std::vector<Vertex>> sources;
  double limit;
  bool predecessors;

  bool suits_in_place(std::size_t n, std::size_t arcs) const {
    return !sources && limit == kInfinity &&
           (n <= kAlwaysInPlace || (n <= kDenseInPlace && 4 * arcs >= n * n && !predecessors));
  }

  /// How many vertices plain searches may reach on average, or 0 if they are not worth trying.
  std::size_t plain_reach(std::size_t n, std::size_t arcs) const {
    if (sources && sources->size() <= std::max(kPlainSources, kPlainSteps / (n + arcs + 1)))
      return n;
    return is_scattered(n, arcs) ? std::min(n / 4, kMostPlainReach) : 0;
  }

  bool is_scattered(std::size_t n, std::size_t arcs) const {
    return (directed ? 1 : 2) * arcs <= 2 * n && n >= kLeastPlainVertices &&
           n <= kMostPlainVertices;
  }
};

struct Answer {
  DenseMatrix distances;
  std::optional<DenseMatrix> predecessors = {};
};

/// Calls body(i) for each row of an n-column matrix, on several threads if that is worth it.
template <class Body>
void for_each_row(const DenseMatrix& matrix, const Control& control, Body body) {
  constexpr std::size_t kEntriesPerTask = 1 << 17;
  cpu::parallel_ranges(matrix.rows(), kEntriesPerTask / (matrix.columns() + 1),
                       thread_count(control), [&](std::size_t first, std::size_t last, int) {
                         check_stop(control);
                         for (std::size_t i = first; i < last; ++i) body(i);
                       });
}

/// Turns i64 entries into f64 where they lie.
DenseMatrix as_doubles(const DenseMatrix& matrix, const Control& control) {
  if (matrix.type() == ValueType::kF64) return matrix;
  for_each_row(matrix, control, [&](std::size_t i) {
    for (std::int64_t& entry : std::span(matrix.row<std::int64_t>(i), matrix.columns())) {
      const double real = entry == kNoPath<std::int64_t> ? kInfinity : static_cast<double>(entry);
      std::memcpy(&entry, &real, sizeof real);
    }
  });
  return {ValueType::kF64, matrix.rows(),  matrix.columns(),
          matrix.data(),   matrix.pitch(), std::make_shared<DenseMatrix>(matrix)};
}

/// Integers and decimals are solved exactly, which is also faster, where a double holds the sums.
std::optional<ValueType> type_for(const Graph& graph, const Request& request) {
  const WeightProfile& weights = data_of(graph).weights;
  const double largest =
      std::max(number_as<double>(weights.heaviest), -number_as<double>(weights.lightest));
  const bool few = request.sources && request.sources->size() <= kFewSources;
  if (few || largest * static_cast<double>(graph.vertices()) > 0x1p53) return ValueType::kF64;
  return weights.decimals == 0 ? std::optional(ValueType::kI64) : std::nullopt;
}

Answer solve_graph(const Graph& graph, const Request& request, const Control& control) {
  Result result = solve(graph, {.type = type_for(graph, request),
                                .from = request.sources,
                                .cutoff = request.limit,
                                .control = control});
  Answer answer;
  if (request.predecessors) answer.predecessors = predecessors(result, kNoPredecessor);
  answer.distances = as_doubles(result.matrix(), control);
  return answer;
}

Digraph<double> list_arcs(View<double> matrix) {
  Digraph<double> graph;
  for (std::size_t tail = 0; tail < matrix.rows; ++tail) {
    for (Vertex head = 0; head < matrix.columns; ++head) {
      if (matrix.row(tail)[head] < kInfinity) graph.add(head, matrix.row(tail)[head]);
    }
    graph.end_node();
  }
  return graph;
}

std::optional<Answer> search_plainly(const Digraph<double>& graph, std::size_t reach,
                                     const Request& request, const Control& control) {
  const std::vector<Vertex> sources = request.sources ? *request.sources : first_rows(graph.size());
  const auto distances = paths::plain_distances(graph, sources, request.limit, reach, control);
  if (!distances) return std::nullopt;
  if (!request.predecessors) return Answer{*distances};
  const auto found = paths::plain_predecessors(graph, sources, *distances, kNoPredecessor);
  return found ? std::optional(Answer{*distances, found}) : std::nullopt;
}

void make_undirected(View<double> view, const Control& control) {
  for_each_mirrored_pair(view.rows, control, [view](std::size_t i, std::size_t j) {
    view.row(i)[j] = view.row(j)[i] = std::min(view.row(i)[j], view.row(j)[i]);
  });
}

Answer solve_matrix(const DenseMatrix& matrix, const Request& request, const Control& control) {
  const View<double> view = view_of<double>(matrix);
  if (!request.directed) make_undirected(view, control);
  if (!request.predecessors) {
    floyd_warshall({view.data, view.rows}, control);
    return {matrix};
  }
  const std::size_t n = view.rows;
  const DenseMatrix distances(ValueType::kF64, n, n);
  std::copy_n(view.data, n * n, distances.row<double>(0));
  floyd_warshall({distances.row<double>(0), n}, control);
  auto found = paths::plain_predecessors(list_arcs(view), first_rows(n), distances, kNoPredecessor);
  if (found) return {distances, std::move(found)};
  const Graph graph = Graph::from_matrix(matrix, {}, control);
  Result result({graph, first_rows(n), first_rows(n), ValueType::kF64}, distances, control);
  return {distances, predecessors(result, kNoPredecessor)};
}

DenseMatrix square_matrix(std::size_t n, const Control& control) {
  require_memory(control, 1.0 * n * n * sizeof(double), "the matrix");
  return {ValueType::kF64, n, n};
}

/// SciPy takes an entry for no edge if it is not finite, or is close to 0 as NumPy has it.
Answer solve_dense(const double* entries, std::size_t n, bool unweighted, const Request& request,
                   const Control& control) {
  constexpr double kNearZero = 1e-8;
  const DenseMatrix matrix = square_matrix(n, control);
  std::atomic<std::size_t> arcs = 0;
  for_each_row(matrix, control, [&, n, unweighted](std::size_t i) {
    const double* in = entries + i * n;
    double* out = matrix.row<double>(i);
    std::size_t count = 0;
    for (std::size_t j = 0; j < n; ++j) {
      const bool is_edge = (std::abs(in[j]) > kNearZero) & (std::abs(in[j]) < kInfinity);
      out[j] = !is_edge ? kInfinity : unweighted ? 1 : in[j];
      count += is_edge;
    }
    arcs += count;
  });
  if (request.suits_in_place(n, arcs)) return solve_matrix(matrix, request, control);
  if (request.is_scattered(n, arcs)) {
    const View<double> view = view_of<double>(matrix);
    if (!request.directed) make_undirected(view, control);
    const std::size_t reach = request.plain_reach(n, arcs);
    if (const auto answer = search_plainly(list_arcs(view), reach, request, control))
      return *answer;
  }
  return solve_graph(Graph::from_matrix(matrix, {.directed = request.directed}, control), request,
                     control);
}

/// Compressed rows, or columns if `transposed`.
template <class Index>
struct Compressed {
  std::span<const Index> first;
  std::span<const Index> others;
  std::span<const double> weights;
  bool transposed;

  std::size_t vertices() const { return first.size() - 1; }

  /// Calls visit(tail, head, weight) for each entry but NaN and infinity.
  template <class Visit>
  void for_each_arc(const Control& control, Visit visit) const {
    const auto entries = std::ssize(others.first(std::min(others.size(), weights.size())));
    const auto require = [](bool sound) {
      if (!sound) throw InputError("the sparse matrix is damaged: an index is out of range");
    };
    for_each_index(vertices(), control, [&](std::size_t line) {
      require(first[line] >= 0 && first[line] <= first[line + 1] && first[line + 1] <= entries);
      for (Index e = first[line]; e < first[line + 1]; ++e) {
        const auto other = static_cast<std::size_t>(others[e]);
        require(other < vertices());
        if (!(weights[e] < kInfinity)) continue;
        visit(transposed ? other : line, transposed ? line : other, weights[e]);
      }
    });
  }
};

/// Groups the arcs by tail, with a counting sort.
template <class Index>
Digraph<double> list_arcs(const Compressed<Index>& arcs, bool directed, const Control& control) {
  const auto each_way = [&](auto visit) {
    arcs.for_each_arc(control, [&](std::size_t tail, std::size_t head, double weight) {
      visit(tail, head, weight);
      if (!directed) visit(head, tail, weight);
    });
  };
  Digraph<double> graph;
  graph.heads.first.resize(arcs.vertices() + 2);
  each_way([&](std::size_t tail, std::size_t, double) { ++graph.heads.first[tail + 2]; });
  std::partial_sum(graph.heads.first.begin(), graph.heads.first.end(), graph.heads.first.begin());
  graph.heads.all.resize(graph.heads.first.back());
  graph.weights.resize(graph.heads.first.back());
  each_way([&](std::size_t tail, std::size_t head, double weight) {
    const std::size_t place = graph.heads.first[tail + 1]++;
    graph.heads.all[place] = head;
    graph.weights[place] = weight;
  });
  graph.heads.first.pop_back();
  return graph;
}

template <class Index>
Answer solve_sparse(const Compressed<Index>& arcs, const Request& request, const Control& control) {
  const std::size_t n = arcs.vertices();
  const std::size_t count = arcs.weights.size();
  if (const std::size_t reach = request.plain_reach(n, count); reach > 0) {
    require_memory(control, Digraph<double>::bytes(n, 2 * count), "the edges");
    const Digraph<double> graph = list_arcs(arcs, request.directed, control);
    if (const auto answer = search_plainly(graph, reach, request, control)) return *answer;
  }
  if (request.suits_in_place(n, count)) {
    const DenseMatrix matrix = square_matrix(n, control);
    double* entries = matrix.row<double>(0);
    std::fill_n(entries, n * n, kInfinity);
    arcs.for_each_arc(control, [&](std::size_t tail, std::size_t head, double weight) {
      entries[tail * n + head] = std::min(entries[tail * n + head], weight);
    });
    return solve_matrix(matrix, request, control);
  }
  require_memory(control, 1.0 * count * (2 * sizeof(Vertex) + sizeof(double)), "the edges");
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::vector<double> weights;
  reserve_large(tails, count);
  reserve_large(heads, count);
  reserve_large(weights, count);
  arcs.for_each_arc(control, [&](std::size_t tail, std::size_t head, double weight) {
    tails.push_back(tail);
    heads.push_back(head);
    weights.push_back(weight);
  });
  return solve_graph(Graph::from_edges(n, {std::move(tails), std::move(heads), std::move(weights)},
                                       {.directed = request.directed}, control),
                     request, control);
}

template <class Body>
nb::tuple answer_with(Body body) {
  const Answer answer = call({}, body);
  return nb::make_tuple(to_numpy(answer.distances),
                        answer.predecessors ? to_numpy(*answer.predecessors) : nb::none());
}

nb::tuple dense(const nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>& graph,
                bool unweighted, const Request& request) {
  return answer_with([&](const Control& control) {
    return solve_dense(graph.data(), graph.shape(0), unweighted, request, control);
  });
}

template <class Index>
nb::tuple sparse(const HostVector<Index>& first, const HostVector<Index>& others,
                 const HostVector<double>& weights, bool transposed, const Request& request) {
  const Compressed<Index> arcs{{first.data(), first.size()},
                               {others.data(), others.size()},
                               {weights.data(), weights.size()},
                               transposed};
  return answer_with([&](const Control& control) { return solve_sparse(arcs, request, control); });
}

}  // namespace

void bind_csgraph(nb::module_& module) {
  nb::class_<Request>(module, "Request")
      .def(nb::init<bool, std::optional<std::vector<Vertex>>, double, bool>());
  module.def("solve_dense", dense);
  // Indices of mixed widths are converted to suit the first that is listed.
  module.def("solve_sparse", sparse<std::int64_t>);
  module.def("solve_sparse", sparse<std::int32_t>);
}

}  // namespace apsp::python
