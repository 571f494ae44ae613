#include "cli/rankings.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "cli/text_table.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "io/output/csv.h"

namespace apsp::cli {
namespace {

bool of_edges(const Centrality& centrality) {
  return centrality.measure == Measure::kEdgeBetweenness;
}

std::optional<Number> normalized(const Centrality& centrality, std::size_t i) {
  if (!centrality.normalizer || !centrality.values[i]) return std::nullopt;
  return number_as<double>(*centrality.values[i]) * *centrality.normalizer;
}

/// Six digits of the first value, which is the greatest, and as many decimals for the others, so
/// that they line up. Zeros that all would end in are left out.
std::vector<std::string> aligned_cells(std::span<const std::optional<Number>> values) {
  const auto real = [](const std::optional<Number>& value) {
    return number_as<double>(value.value_or(0.0));
  };
  const double top = values.empty() ? 0 : real(values.front());
  int decimals = top > 0 ? std::max(0, 5 - static_cast<int>(std::floor(std::log10(top)))) : 0;
  const bool plain = decimals <= 12 && top < 1e16;
  const auto text = [&](const std::optional<Number>& value) {
    return value && plain ? fmt::format("{:.{}f}", real(value), decimals) : rounded(value);
  };
  const auto ends_in_zero = [&](const auto& value) { return !value || text(value).ends_with('0'); };
  while (plain && decimals > 0 && std::ranges::all_of(values, ends_in_zero)) --decimals;
  std::vector<std::string> cells(values.size());
  std::ranges::transform(values, cells.begin(), text);
  return cells;
}

/// Writes rows that give some of the measures, and leave the others' cells empty.
class RankingRows {
 public:
  RankingRows(std::span<const Centrality> centralities, const Labels& labels, FiguresFile& file)
      : centralities_(centralities),
        labels_(labels),
        file_(file),
        has_vertices_(!std::ranges::all_of(centralities, of_edges)),
        has_edges_(std::ranges::any_of(centralities, of_edges)) {
    for (const Centrality& centrality : centralities) {
      auto& index = index_of_.emplace_back(of_edges(centrality) ? 0 : labels.size(), kAbsent);
      if (of_edges(centrality)) continue;
      for (std::size_t i = 0; i < centrality.vertices.size(); ++i)
        index[centrality.vertices[i]] = i;
    }
  }

  void header() {
    std::vector<std::string> cells = keys("vertex", "from", "to");
    for (const Centrality& centrality : centralities_) {
      const std::string heading(name(centrality.measure));
      cells.push_back(heading);
      if (centrality.normalizer) cells.push_back(heading + "_normalized");
      if (centrality.error) cells.push_back(heading + "_error");
    }
    file_.add(cells);
  }

  void vertex(Vertex v) {
    add(keys(label(v), "", ""),
        [&](std::size_t m) { return of_edges(centralities_[m]) ? kAbsent : index_of_[m][v]; });
  }

  void edge(const Centrality& edges, std::size_t i) {
    add(keys("", label(edges.vertices[i]), label(edges.heads[i])),
        [&](std::size_t m) { return of_edges(centralities_[m]) ? i : kAbsent; });
  }

 private:
  static constexpr std::size_t kAbsent = SIZE_MAX;

  std::string label(Vertex v) const { return io::csv_cell(labels_[v]); }

  std::vector<std::string> keys(const std::string& vertex, const std::string& from,
                                const std::string& to) const {
    std::vector<std::string> cells;
    if (has_vertices_) cells.push_back(vertex);
    if (has_edges_) cells.insert(cells.end(), {from, to});
    return cells;
  }

  template <class IndexIn>
  void add(std::vector<std::string> cells, IndexIn index_in) {
    for (std::size_t m = 0; m < centralities_.size(); ++m) {
      const Centrality& centrality = centralities_[m];
      const std::size_t i = index_in(m);
      cells.push_back(i == kAbsent ? "" : number_cell(centrality.values[i]));
      if (!centrality.normalizer) continue;
      cells.push_back(i == kAbsent ? "" : number_cell(normalized(centrality, i)));
      if (centrality.error) cells.push_back(i == kAbsent ? "" : number_cell(*centrality.error));
    }
    file_.add(cells);
  }

  std::span<const Centrality> centralities_;
  const Labels& labels_;
  FiguresFile& file_;
  bool has_vertices_;
  bool has_edges_;
  std::vector<std::vector<std::size_t>> index_of_;  ///< For each measure and vertex.
};

}  // namespace

Json ranking_json(const Centrality& centrality, std::size_t top, const Labels& labels) {
  Json list = Json::array();
  for (const std::size_t i : centrality.ranking(top)) {
    Json entry = Json::object();
    entry.add(of_edges(centrality) ? "from" : "vertex", labels[centrality.vertices[i]]);
    if (of_edges(centrality)) entry.add("to", labels[centrality.heads[i]]);
    entry.add("value", centrality.values[i]);
    if (centrality.normalizer) entry.add("normalized", normalized(centrality, i));
    list.push(entry);
  }
  return list;
}

std::string ranking_text(const Centrality& centrality, std::size_t top,
                         const Description& distances, std::size_t sources) {
  const Labels& labels = distances.graph.labels();
  const bool eccentric = centrality.measure == Measure::kEccentricity;
  const std::vector<std::size_t> ranking = centrality.ranking(top);
  std::vector<std::optional<Number>> values;
  std::vector<std::optional<Number>> fractions;
  for (const std::size_t i : ranking) {
    values.push_back(centrality.values[i]);
    fractions.push_back(normalized(centrality, i));
  }
  const std::vector<std::string> value_cells = aligned_cells(values);
  const std::vector<std::string> fraction_cells = aligned_cells(fractions);

  TextTable table(of_edges(centrality) ? "<<>>" : "<>>");
  const auto add = [&](std::vector<std::string> cells) {
    if (!of_edges(centrality)) cells.erase(cells.begin() + 1);
    if (!centrality.normalizer) cells.pop_back();
    table.add(std::move(cells));
  };
  add({of_edges(centrality) ? "from" : "vertex", "to", std::string(name(centrality.measure)),
       "normalized"});
  for (std::size_t k = 0; k < ranking.size(); ++k) {
    const std::size_t i = ranking[k];
    add({labels[centrality.vertices[i]], of_edges(centrality) ? labels[centrality.heads[i]] : "",
         eccentric && values[k] ? distance_cell(distances.type, values[k]) : value_cells[k],
         fraction_cells[k]});
  }
  std::string text = table.text();
  if (top < centrality.values.size()) {
    text += fmt::format("(the top {} of {})\n", top, centrality.values.size());
  }
  if (eccentric && strong_components(distances.graph).count > 1) {
    text += "(a vertex that reaches few may come first; --largest-component leaves those out)\n";
  }
  if (centrality.error == 0) {
    text += "(exact, as samples would have saved little)\n";
  } else if (centrality.error) {
    text += fmt::format(
        "(an estimate, from {} samples: with probability 0.9, all normalized values are within "
        "{})\n",
        centrality.samples, *centrality.error);
  } else if (centrality.samples > 0) {
    text += fmt::format("(an estimate, from {} of {} sources)\n", centrality.samples, sources);
  }
  return text;
}

void write_rankings(std::span<const Centrality> centralities, std::size_t top, const Labels& labels,
                    FiguresFile& file) {
  RankingRows rows(centralities, labels, file);
  rows.header();
  std::vector<bool> written(labels.size());
  for (const Centrality& centrality : centralities) {
    for (const std::size_t i : centrality.ranking(top)) {
      if (of_edges(centrality)) {
        rows.edge(centrality, i);
      } else if (const Vertex v = centrality.vertices[i]; !written[v]) {
        written[v] = true;
        rows.vertex(v);
      }
    }
  }
}

}  // namespace apsp::cli
