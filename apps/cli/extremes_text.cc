#include "cli/extremes_text.h"

#include <fmt/core.h>

#include "cli/text_table.h"
#include "io/output/csv.h"

namespace apsp::cli {

std::string diameter_text(const std::optional<Number>& diameter, const Ends& ends,
                          const Description& table) {
  if (!ends) return "undefined";
  const Labels& labels = table.graph.labels();
  return fmt::format("{}, from {} to {}", distance_cell(table.type, diameter), labels[(*ends)[0]],
                     labels[(*ends)[1]]);
}

std::string center_text(const std::vector<Vertex>& center, const Labels& labels) {
  constexpr std::size_t kShown = 8;
  std::string text = center.empty() ? "none" : labels[center.front()];
  for (std::size_t i = 1; i < std::min(kShown, center.size()); ++i)
    text += ", " + labels[center[i]];
  if (center.size() > kShown) text += fmt::format(" and {} more", center.size() - kShown);
  return text;
}

void write_diameter(const std::optional<Number>& diameter, const Ends& ends, const Labels& labels,
                    FiguresFile& file) {
  file.add({"diameter", number_cell(diameter)});
  file.add({"diameter_from", ends ? io::csv_cell(labels[(*ends)[0]]) : ""});
  file.add({"diameter_to", ends ? io::csv_cell(labels[(*ends)[1]]) : ""});
}

}  // namespace apsp::cli
