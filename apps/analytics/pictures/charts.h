// The parts that the report and the notebook view draw. They are HTML and not SVG, so that their
// text keeps its size on any screen.
#pragma once

#include <apsp/heatmap.h>
#include <apsp/stats.h>

#include "analytics/pictures/html.h"

namespace apsp::pictures {

/// The rules for all that follows, which must stand inside an element of the class "apsp".
Html chart_style();

/// A vertex's label, which cannot turn the text around it.
Html label(const Graph& graph, Vertex vertex);

/// Such as "12 vertices, 30 edges, directed".
std::string graph_size(const Graph& graph);

/// Such as "12 × 12 distances up to 40, i32, exact".
std::string table_size(const Description& table);

/// With an ordinary rounding only where the table is not exact.
std::string distance_text(const Description& table, const Number& distance);

/// Bars of the fraction of pairs at each distance. Some pair must have a path.
Html distribution_chart(const Stats& stats);

/// With labelled axes and a legend. It must have a row and a column.
Html heatmap_chart(const Heatmap& heatmap, const RowSource& source, Order order);

}  // namespace apsp::pictures
