// Centralities in order of rank: as JSON, as text and as a file.
#pragma once

#include <apsp/centrality.h>

#include "cli/figures_file.h"

namespace apsp::cli {

// Each lists up to `top` entries of a measure.

Json ranking_json(const Centrality& centrality, std::size_t top, const Labels& labels);

/// `sources` is the number of rows that an estimate was drawn from.
std::string ranking_text(const Centrality& centrality, std::size_t top,
                         const Description& distances, std::size_t sources);

/// A column for each measure, and a row for each vertex or edge that is in the top of any.
void write_rankings(std::span<const Centrality> centralities, std::size_t top, const Labels& labels,
                    FiguresFile& file);

}  // namespace apsp::cli
