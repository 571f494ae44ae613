// A depth-first search that steps to a vertex only if the way so far is a shortest one, which the
// origin's row tells, and the vertex's own row shows that the rest is short enough.
#include "analytics/paths/forward_walk.h"

#include <cmath>

#include "analytics/paths/entries.h"
#include "analytics/table_rows.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/result/saved_result.h"

namespace apsp::paths {
namespace {

template <class W>
std::optional<Path> walk(RowSource& source, Vertex from, Vertex to, std::size_t most_rows) {
  using Sum = std::conditional_t<std::is_integral_v<W>, Int128, double>;
  const Description& table = source.description();
  const std::size_t n = table.graph.vertices();
  const std::vector<Vertex> row = places_of(table.rows, n);
  const std::vector<Vertex> column = places_of(table.columns, n);
  const double scale = power_of_ten(table.decimals.value_or(0));
  const auto distance_in = [&](const DenseMatrix& entries, Vertex v) {
    return with_type(table.type,
                     [&]<class T>(T) { return to_length<W>(entries.row<T>(0)[column[v]], scale); });
  };
  const DenseMatrix origin(table.type, 1, n);
  const DenseMatrix other(table.type, 1, n);
  source.read_rows({&row[from], 1}, origin);
  Path path{origin.at(0, column[to])};
  if (!path.distance) return path;
  const W goal = distance_in(origin, to);
  Sum rounding = 0;
  if constexpr (!std::is_integral_v<W>) {
    rounding = std::abs(goal) * (table.type == ValueType::kF32 ? 0x1p-21 : 0x1p-50);
  }

  struct Visit {
    Vertex vertex;
    std::size_t depth;
    Sum length;
  };
  std::vector<Visit> stack = {{from, 0, 0}};
  std::vector<bool> barred(n);
  for (const Vertex zone : table.graph.traits().no_through) barred[zone] = zone != to;
  barred[from] = true;
  const auto* saved = dynamic_cast<const SavedResult*>(&source);
  ArcReader<W> read(table.graph);
  for (std::size_t rows = 0; !stack.empty(); ++rows) {
    check_stop(source.control());
    const Visit here = stack.back();
    stack.pop_back();
    if (here.depth > 0 && here.vertex != to) {
      if (rows > most_rows || row[here.vertex] == kNoVertex) return std::nullopt;
      source.read_rows({&row[here.vertex], 1}, other);
      const W rest = distance_in(other, to);
      if (rest == kNoPath<W> || here.length + rest > goal + rounding) continue;
    }
    path.vertices.resize(here.depth);
    path.vertices.push_back(here.vertex);
    if (here.vertex == to) return path;
    // This fetches the row in one read, where a page fault would fetch its neighbours too.
    if (saved != nullptr) check_weights(*saved, {&here.vertex, 1});
    const Arcs<W> arcs = read(here.vertex);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      const Vertex head = arcs.heads[a];
      const Sum length = here.length + arcs.weights[a];
      if (barred[head] || length > distance_in(origin, head) + rounding) continue;
      barred[head] = true;
      stack.push_back({head, here.depth + 1, length});
      if (head == to) break;
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Path> walk_forward(RowSource& source, Vertex from, Vertex to, std::size_t most_rows) {
  return adds_exactly(source.description()) ? walk<std::int64_t>(source, from, to, most_rows)
                                            : walk<double>(source, from, to, most_rows);
}

}  // namespace apsp::paths
