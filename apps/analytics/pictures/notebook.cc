#include "analytics/notebook.h"

#include "analytics/figures.h"
#include "analytics/pictures/charts.h"
#include "analytics/pictures/wording.h"

namespace apsp {

std::string notebook_html(RowSource& rows) {
  using namespace pictures;
  const Description& table = rows.description();
  const Heatmap map = heatmap(rows, {.size = 320, .order = Order::kCluster});
  const Summary& summary = map.summary;

  // The other classes keep dollar signs in labels from being typeset as mathematics.
  return Html::of(
             R"(<div class="apsp tex2jax_ignore mathjax_ignore" )"
             R"(style="max-width:30em;--soft:#7b8390"><style>{}</style>)"
             "<p><b>{}</b><br>{}<br>{} of {} with a path, diameter {}</p>{}</div>",
             {chart_style(), table_size(table), graph_size(table.graph),
              count(summary.reachable_pairs), count(count_pairs(table), "pair", "pairs"),
              summary.diameter ? distance_text(table, *summary.diameter) : "undefined",
              map.rows.empty() || map.columns.empty() ? Html()
                                                      : heatmap_chart(map, rows, Order::kCluster)})
      .markup();
}

}  // namespace apsp
