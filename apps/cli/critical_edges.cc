#include "cli/critical_edges.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "cli/text_table.h"
#include "io/input/number.h"
#include "io/output/csv.h"

namespace apsp::cli {

CriticalEdges::CriticalEdges(Criticality found, const Control& control)
    : found_(std::move(found)),
      edges_(found_.description.graph.edge_list(control)),
      numbers_(found_.description.graph.edge_numbers()),
      ranking_(numbers_.size()) {
  std::iota(ranking_.begin(), ranking_.end(), 0);
  std::ranges::sort(ranking_, {}, [&](EdgeNumber e) {
    return std::tuple(-found_.lost[e], -found_.values[e], e);
  });
}

std::span<const EdgeNumber> CriticalEdges::first(std::size_t top) const {
  return std::span(ranking_).first(std::min(top, ranking_.size()));
}

Json CriticalEdges::json(std::size_t top) const {
  Json list = Json::array();
  for (const EdgeNumber e : first(top)) {
    list.push(Json::object({{"edge", numbers_[e]},
                            {"from", label(edges_.tails[e])},
                            {"to", label(edges_.heads[e])},
                            {"value", found_.values[e]},
                            {"lost", found_.lost[e]}}));
  }
  return list;
}

std::string CriticalEdges::text(std::size_t top) const {
  TextTable table("><<>>");
  table.add({"edge", "from", "to", std::string(kCriticality), "trips lost"});
  for (const EdgeNumber e : first(top)) {
    table.add({std::to_string(numbers_[e]), label(edges_.tails[e]), label(edges_.heads[e]),
               rounded(io::narrowed(found_.values[e])), rounded(io::narrowed(found_.lost[e]))});
  }
  if (top >= ranking_.size()) return table.text();
  return table.text() + fmt::format("(the top {} of {})\n", top, ranking_.size());
}

void CriticalEdges::write(std::size_t top, FiguresFile& file) const {
  file.add({"edge", "from", "to", std::string(kCriticality), "lost"});
  for (const EdgeNumber e : first(top)) {
    file.add({std::to_string(numbers_[e]), io::csv_cell(label(edges_.tails[e])),
              io::csv_cell(label(edges_.heads[e])), number_cell(io::narrowed(found_.values[e])),
              number_cell(io::narrowed(found_.lost[e]))});
  }
}

std::vector<Column> CriticalEdges::columns() const {
  return {{std::string(kCriticality), found_.values}, {"lost", found_.lost}};
}

}  // namespace apsp::cli
