// SciPy's two forms of a graph, solved to its float64 distances and int32 predecessors.
#include <apsp/apsp.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "call.h"
#include "convert.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp::python {
namespace {

constexpr double kInfinity = kNoPath<double>;
constexpr std::int32_t kNoPredecessor = -9999;

struct Request {
  bool directed;
  std::optional<std::vector<Vertex>> sources;
  double limit;
  bool predecessors;
};

struct Answer {
  DenseMatrix distances;
  std::optional<DenseMatrix> predecessors = {};
};

/// Turns i64 entries into f64 where they lie.
DenseMatrix as_doubles(const DenseMatrix& matrix, const Control& control) {
  if (matrix.type() == ValueType::kF64) return matrix;
  for_each_in_parallel(matrix.rows(), rows_per_task(matrix.columns()), control, [&](std::size_t i) {
    for (std::int64_t& entry : std::span(matrix.row<std::int64_t>(i), matrix.columns())) {
      const double real = entry == kNoPath<std::int64_t> ? kInfinity : static_cast<double>(entry);
      std::memcpy(&entry, &real, sizeof real);
    }
  });
  return {ValueType::kF64, matrix.rows(),  matrix.columns(),
          matrix.data(),   matrix.pitch(), std::make_shared<DenseMatrix>(matrix)};
}

/// Integers and decimals are solved exactly, which is also faster, where a double holds the sums.
std::optional<ValueType> type_for(const Graph& graph) {
  const WeightProfile& weights = data_of(graph).weights;
  const double largest =
      std::max(number_as<double>(weights.heaviest), -number_as<double>(weights.lightest));
  if (largest * static_cast<double>(graph.vertices()) > 0x1p53) return ValueType::kF64;
  return weights.decimals == 0 ? std::optional(ValueType::kI64) : std::nullopt;
}

Answer solve_graph(const Graph& graph, const Request& request, const Control& control) {
  Result result = solve(graph, {.type = type_for(graph),
                                .from = request.sources,
                                .cutoff = request.limit,
                                .control = control});
  Answer answer;
  if (request.predecessors) answer.predecessors = predecessors(result, kNoPredecessor);
  answer.distances = as_doubles(result.matrix(), control);
  return answer;
}

/// SciPy takes an entry for no edge if it is not finite, or is close to 0 as NumPy has it.
Graph dense_graph(const double* entries, std::size_t n, bool unweighted, bool directed,
                  const Control& control) {
  constexpr double kNearZero = 1e-8;
  require_memory(control, 1.0 * n * n * sizeof(double), "the matrix");
  const DenseMatrix matrix(ValueType::kF64, n, n);
  for_each_in_parallel(n, rows_per_task(n), control, [&, n, unweighted](std::size_t i) {
    const double* in = entries + i * n;
    double* out = matrix.row<double>(i);
    for (std::size_t j = 0; j < n; ++j) {
      const double size = std::abs(in[j]);
      const bool is_edge = (size > kNearZero) & (size < kInfinity);
      out[j] = !is_edge ? kInfinity : unweighted ? 1 : in[j];
    }
  });
  return Graph::from_matrix(matrix, {.directed = directed}, control);
}

/// The entries of compressed rows, but for NaN and infinity.
template <class Index>
Edges sparse_edges(const HostVector<Index>& first, const HostVector<Index>& others,
                   const HostVector<double>& entries, const Control& control) {
  const std::size_t n = first.size() - 1;
  const std::size_t count = std::min(others.size(), entries.size());
  const auto require = [](bool sound) {
    if (!sound) throw InputError("the sparse matrix is damaged: an index is out of range");
  };
  require_memory(control, 1.0 * count * (2 * sizeof(Vertex) + sizeof(double)), "the edges");
  Edges edges;
  std::vector<double> weights;
  reserve_large(edges.tails, count);
  reserve_large(edges.heads, count);
  reserve_large(weights, count);
  for_each_index(n, control, [&](std::size_t tail) {
    const Index begin = first.data()[tail];
    const Index end = first.data()[tail + 1];
    require(begin >= 0 && begin <= end && std::cmp_less_equal(end, count));
    for (Index e = begin; e < end; ++e) {
      const auto head = static_cast<std::size_t>(others.data()[e]);
      require(head < n);
      if (!(entries.data()[e] < kInfinity)) continue;
      edges.tails.push_back(tail);
      edges.heads.push_back(head);
      weights.push_back(entries.data()[e]);
    }
  });
  edges.weights = std::move(weights);
  return edges;
}

/// The distances and the predecessors, or None, in the graph that make(control) returns.
template <class Make>
nb::tuple answer_with(const Request& request, Make make) {
  const Answer answer = call(
      {}, [&](const Control& control) { return solve_graph(make(control), request, control); });
  return nb::make_tuple(to_numpy(answer.distances),
                        answer.predecessors ? to_numpy(*answer.predecessors) : nb::none());
}

nb::tuple dense(const nb::ndarray<const double, nb::ndim<2>, nb::c_contig, nb::device::cpu>& graph,
                bool unweighted, const Request& request) {
  return answer_with(request, [&](const Control& control) {
    return dense_graph(graph.data(), graph.shape(0), unweighted, request.directed, control);
  });
}

template <class Index>
nb::tuple sparse(const HostVector<Index>& first, const HostVector<Index>& others,
                 const HostVector<double>& weights, bool transposed, const Request& request) {
  return answer_with(request, [&](const Control& control) {
    Edges edges = sparse_edges(first, others, weights, control);
    if (transposed) std::swap(edges.tails, edges.heads);
    return Graph::from_edges(first.size() - 1, std::move(edges), {.directed = request.directed},
                             control);
  });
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
