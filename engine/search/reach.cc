#include "engine/search/reach.h"

#include "engine/search/trials.h"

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
  const auto has_been_cheap = [&] {
    return 8 * (total.nodes + total.arcs) < nodes + problem.arcs();
  };
  std::size_t tried = 0;
  for (; tried < kTriedRows || (tried < most_trials(problem.rows(), 0) && has_been_cheap());
       ++tried) {
    const Vertex start = network.origin(problem.description.rows[tried_row(tried, problem.rows())]);
    const SearchWork work = search.run({&start, 1}, limit, nodes / 3);
    const bool is_whole = work.nodes == nodes / 3;
    total.nodes += is_whole ? nodes : work.nodes;
    total.arcs += is_whole ? problem.arcs() : work.arcs;
    if (4 * total.nodes >= kTriedRows * nodes) return std::nullopt;
  }
  return SearchWork{total.nodes / tried, total.arcs / tried};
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
