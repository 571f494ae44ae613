#include "engine/routes/turning_loads.h"

#include "engine/graph/edge_table.h"
#include "engine/graph/turns.h"
#include "kernels/routes.h"

namespace apsp {

Loads turning_loads(const Description& table, RowSource& inner, const LoadRequest& request) {
  const Loads counted = count_loads(inner, {request.rows, true});
  const std::size_t n = table.graph.vertices();
  const Lists<Vertex>& arcs = *arc_lists(table.graph);
  const Lists<Vertex>& inner_arcs = *arc_lists(expanded(table.graph));
  const std::vector<Vertex>& owners = data_of(table.graph).junctions->owners;
  const auto unit = static_cast<std::int64_t>(
      FixedPoint::for_table(table.rows.size(), table.columns.size()).low_scale);

  // No path passes through a junction there, and any other vertex has its load already.
  Loads loads{{counted.words.data(), counted.words.data() + 2 * n}};
  if (request.arcs) loads.words.resize(2 * (n + arcs.all.size()));
  const auto add = [&](std::size_t to, std::size_t from) {
    // The low words have room for one place's sum, so these carry.
    const auto low =
        static_cast<std::int64_t>(loads.words[2 * to + 1] + counted.words[2 * from + 1]);
    loads.words[2 * to] += counted.words[2 * from] + static_cast<std::uint64_t>(low / unit);
    loads.words[2 * to + 1] = static_cast<std::uint64_t>(low % unit);
  };
  for_each_index(inner_arcs.size(), inner.control(), [&](std::size_t tail) {
    for (std::size_t a = inner_arcs.first[tail]; a < inner_arcs.first[tail + 1]; ++a) {
      const Vertex head = inner_arcs.all[a];
      if (owners[tail] == owners[head]) {
        if (tail >= n && head >= n) add(owners[tail], inner_arcs.size() + a);
      } else if (const auto arc = find_arc(arcs, owners[tail], owners[head]); arc && request.arcs) {
        add(n + *arc, inner_arcs.size() + a);
      }
    }
  });
  return loads;
}

}  // namespace apsp
