#include "engine/search/reach.h"

#include <cmath>

#include "engine/method/rates.h"

namespace apsp {
namespace {

constexpr std::size_t kTriedRows = 16;

template <class T>
std::optional<SearchWork> scant_reach(const Problem& problem) {
  const auto arcs = problem.metric.arcs<T>();
  const Network network = problem.metric.network();
  const T limit = search_limit<T>(problem);
  const std::size_t nodes = problem.nodes();
  Dijkstra<T> search(*arcs, problem.control);
  SearchWork total;
  for (std::size_t tried = 0; tried < kTriedRows; ++tried) {
    // Multiples of the golden ratio fall in with no period of the rows.
    const double place = std::fmod(0.5 + 0.618034 * real(tried), 1) * real(problem.rows());
    const Vertex start = network.origin(problem.description.rows[static_cast<std::size_t>(place)]);
    const SearchWork work = search.run({&start, 1}, limit, nodes / 3);
    const bool is_whole = work.nodes == nodes / 3;
    total.nodes += is_whole ? nodes : work.nodes;
    total.arcs += is_whole ? problem.arcs() : work.arcs;
    if (4 * total.nodes >= kTriedRows * nodes) return std::nullopt;
  }
  return SearchWork{total.nodes / kTriedRows, total.arcs / kTriedRows};
}

}  // namespace

SearchWork usual_reach(const Problem& problem) {
  const SearchWork whole{problem.nodes(), problem.arcs()};
  if (problem.rows() <= kTriedRows || arc_lists(problem.description.graph) == nullptr ||
      (!problem.limit && 16 * problem.arcs() >= problem.nodes() * problem.nodes())) {
    return whole;
  }
  return std::visit([&]<class T>(T) { return scant_reach<T>(problem); }, problem.length)
      .value_or(whole);
}

}  // namespace apsp
