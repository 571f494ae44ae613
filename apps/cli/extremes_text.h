// The diameter and the centre, as stats and diameter show and save them.
#pragma once

#include <apsp/stats.h>

#include "cli/figures_file.h"

namespace apsp::cli {

using Ends = std::optional<std::array<Vertex, 2>>;

std::string diameter_text(const std::optional<Number>& diameter, const Ends& ends,
                          const Description& table);
std::string center_text(const std::vector<Vertex>& center, const Labels& labels);

/// Three `figure,value` rows.
void write_diameter(const std::optional<Number>& diameter, const Ends& ends, const Labels& labels,
                    FiguresFile& file);

}  // namespace apsp::cli
