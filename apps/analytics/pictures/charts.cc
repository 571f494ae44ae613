#include "analytics/pictures/charts.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analytics/pictures/colours.h"
#include "analytics/pictures/distribution.h"
#include "analytics/pictures/tail_tasks.h"
#include "analytics/pictures/wording.h"
#include "engine/api/runtime.h"

namespace apsp::pictures {
namespace {

constexpr std::string_view kChartStyle = R"(
.apsp{--soft:#5d6673;--rule:#d9dde3;--bar:#2f6f9f;print-color-adjust:exact;
  -webkit-print-color-adjust:exact}
.apsp *{box-sizing:border-box}
.apsp figure{margin:0;break-inside:avoid}
.apsp figcaption{margin-top:.6em;font-size:.875em;color:var(--soft)}
.apsp bdi{overflow-wrap:anywhere}
.apsp .ticks{position:relative;height:1.9em;font-size:.75em;color:var(--soft)}
.apsp .ticks span{position:absolute;top:0;padding-top:.45em;transform:translateX(-50%);
  white-space:nowrap;background:linear-gradient(var(--soft),var(--soft)) 50% 0/1px .35em no-repeat}
.apsp .histogram{padding:.6em 1.4em 0 2.6em}
.apsp .bars{position:relative;display:flex;align-items:flex-end;height:11em;
  border-bottom:1px solid var(--soft)}
.apsp .bars i{position:relative;flex:1;margin-right:1px;background:var(--bar)}
.apsp .bars i:hover{opacity:.7}
.apsp .bars span{position:absolute;left:0;right:0;border-top:1px solid var(--rule);
  font-size:.75em;color:var(--soft)}
.apsp .bars span b{position:absolute;right:calc(100% + .5em);top:-.75em;font-weight:400}
.apsp .map{display:grid;grid-template-columns:fit-content(26%) minmax(0,1fr)}
.apsp .map img{display:block;width:100%;max-width:none;height:auto;aspect-ratio:1;margin:0;
  image-rendering:pixelated;outline:1px solid var(--rule)}
.apsp .axis{display:flex;flex-direction:column;min-width:0;font-size:.7em;color:var(--soft)}
.apsp .axis span{flex:1 1 0;display:flex;align-items:center;justify-content:flex-end;
  min-height:0;line-height:0;padding-right:.7em;transform:translateY(var(--shift));
  background:linear-gradient(var(--soft),var(--soft)) 100% 50%/.4em 1px no-repeat}
.apsp .axis bdi{overflow:hidden;text-overflow:ellipsis;white-space:nowrap;line-height:1.2;
  margin-block:-.6em}
.apsp .across{grid-column:2;flex-direction:row;align-items:flex-start}
.apsp .across span{min-width:0;justify-content:center;padding:.7em 0 0;
  transform:translateX(var(--shift));background-position:50% 0;background-size:1px .4em}
.apsp .across bdi{flex:none;writing-mode:vertical-rl;transform:rotate(180deg);max-height:9em}
.apsp .legend{grid-column:2;display:flex;gap:1.6em;margin-top:.8em}
.apsp .legend div:first-child{flex:1}
.apsp .legend i{display:block;height:.8em}
.apsp .legend small{display:block;font-size:.75em;color:var(--soft);white-space:nowrap}
@media (max-width:40em){.apsp .ticks .minor{display:none}}
)";

constexpr std::size_t kFewestBars = 12;
constexpr std::size_t kMostBars = 64;

/// An axis names each of so many vertices, or else one in each of so many stretches.
constexpr std::size_t kMostNames = 24;
constexpr std::size_t kStretches = 16;

/// Round values from `low` to `high`, on an axis that runs from `begin` to `end`. A narrow screen
/// shows every other one.
Html ticks(double low, double high, double step, double begin, double end) {
  Html marks;
  const double first = std::ceil(low / step - 1e-9);
  const auto count = static_cast<int>(std::floor(high / step + 1e-9) - first) + 1;
  for (int i = 0; i < count; ++i) {
    const double value = (first + i) * step;
    marks.add(R"(<span class="{}" style="left:{}%">{}</span>)",
              {i % 2 == 1 && count > 3 ? "minor" : "", 100 * (value - begin) / (end - begin),
               figure(value)});
  }
  return Html::of(R"(<div class="ticks">{}</div>)", {marks});
}

/// How many labels like those of these values fit under a wide chart.
double room_for_ticks(double low, double high, double characters) {
  const std::size_t longest = std::max(figure(low, 3).size(), figure(high, 3).size());
  return std::max(2.0, characters / static_cast<double>(longest + 3));
}

std::string css_colour(std::size_t index) {
  const io::Colour& colour = palette()[index];
  return fmt::format("#{:02x}{:02x}{:02x}", colour[0], colour[1], colour[2]);
}

bool shows_no_path(const DenseMatrix& means) {
  const std::span all(means.row<double>(0), means.rows() * means.columns());
  return std::ranges::find(all, kNoPath<double>) != all.end();
}

Html legend(const Heatmap& heatmap, bool averaged) {
  const double low = heatmap.least;
  const double high = heatmap.greatest;
  std::string stops = css_colour(0);
  for (int i = 1; i <= 16; ++i)
    stops += ',' + css_colour(high > low ? i * (kScaleColours - 1) / 16 : 0);
  std::string range = figure(low, 4);
  Html marks;
  if (high > low) {
    range += " to " + figure(high, 4);
    const double step = std::max(round_step(high - low, room_for_ticks(low, high, 48)),
                                 round_step(std::max(-low, high), 1e5));
    marks = ticks(low, high, step, low, high);
  }
  const Html no_path = Html::of(R"(<div><small>No path</small><i style="background:{}"></i></div>)",
                                {css_colour(kNoPathColour)});
  return Html::of(R"html(<div class="legend"><div><small>{}, {}</small>)html"
                  R"html(<i style="background:linear-gradient(90deg,{})"></i>{}</div>{}</div>)html",
                  {averaged ? "Mean distance" : "Distance", range, stops, marks,
                   shows_no_path(heatmap.means) ? no_path : Html()});
}

/// Each stretch names the vertex with most arcs in its middle third, and is shifted so that the
/// name stands at that vertex's own row.
Html axis(std::span<const Vertex> order, const Graph& graph, const Control& control) {
  std::vector<std::size_t> degrees(order.size());
  read_tails<bool>(graph, order, control,
                   [&](std::size_t i, Arcs<double> arcs, bool) { degrees[i] = arcs.size(); });
  const std::size_t n = order.size();
  const std::size_t stretches = n <= kMostNames ? n : kStretches;
  Html names;
  for (std::size_t s = 0; s < stretches; ++s) {
    const auto third = [&](std::size_t k) {
      return degrees.data() + (3 * s + k) * n / (3 * stretches);
    };
    const std::size_t hub = std::max_element(third(1), third(2) + 1) - degrees.data();
    const double shift = fraction((2 * hub + 1) * stretches, 2 * n) - fraction(2 * s + 1, 2);
    names.add(R"(<span style="--shift:{}%">{}</span>)", {100 * shift, label(graph, order[hub])});
  }
  return names;
}

/// Such as "6" or "6 or 7".
std::string block_side(std::size_t vertices, std::size_t blocks) {
  return count(vertices / blocks) +
         (vertices % blocks == 0 ? "" : " or " + count(vertices / blocks + 1));
}

Html heatmap_caption(const Heatmap& heatmap, Order order, bool averaged) {
  Html caption;
  const auto say = [&](const std::string& text) { caption.add("<span>{} </span>", {text}); };
  say(order == Order::kCluster ? "Distances from row to column, with near vertices side by side. "
                                 "Dark squares are clusters, and "
                                 "bright bands are remote vertices."
                               : "Distances from row to column, in the order given.");
  if (averaged) {
    say(fmt::format("A cell is the mean of {} rows by {} columns, over the pairs with a path.",
                    block_side(heatmap.rows.size(), heatmap.means.rows()),
                    block_side(heatmap.columns.size(), heatmap.means.columns())));
  }
  if (std::max(heatmap.rows.size(), heatmap.columns.size()) > kMostNames) {
    say("The axes name a few well-connected vertices.");
  }
  return caption;
}

}  // namespace

Html chart_style() { return Html::of(kChartStyle); }

Html label(const Graph& graph, Vertex vertex) {
  return Html::of("<bdi>{}</bdi>", {graph.labels()[vertex]});
}

std::string graph_size(const Graph& graph) {
  return fmt::format("{}, {}, {}", count(graph.vertices(), "vertex", "vertices"),
                     count(graph.edges(), "edge", "edges"),
                     graph.directed() ? "directed" : "undirected");
}

std::string table_size(const Description& table) {
  return fmt::format("{} × {} distances{}, {}, {}", count(table.rows.size()),
                     count(table.columns.size()),
                     table.cutoff ? " up to " + to_string(*table.cutoff) : "", name(table.type),
                     table.decimals ? "exact" : "solved in floats");
}

std::string distance_text(const Description& table, const Number& distance) {
  return figure(distance, table.decimals ? 15 : 6);
}

Html distribution_chart(const Stats& stats) {
  // Few pairs in many bars would show only noise.
  const auto wanted =
      static_cast<std::size_t>(2 * std::sqrt(static_cast<double>(stats.reachable_pairs)));
  const Distribution bars(stats, std::clamp(wanted, kFewestBars, kMostBars));
  const double tallest = std::ranges::max(bars.fractions);
  const double rise = round_step(tallest, 5);
  const double levels = std::ceil(tallest / rise - 1e-9);
  Html plot;
  for (int level = 1; level <= static_cast<int>(levels); ++level) {
    plot.add(R"(<span style="bottom:{}%"><b>{}%</b></span>)",
             {100 * level / levels, figure(100 * level * rise)});
  }
  for (std::size_t bar = 0; bar < bars.fractions.size(); ++bar) {
    const double height = bars.fractions[bar];
    plot.add(
        R"(<i style="height:{}%;min-height:{}px" title="{}: {}"></i>)",
        {100 * height / (levels * rise), height > 0 ? "1" : "0", bars.name(bar), percent(height)});
  }
  // A single value is named under the middle of its bar, and a range at its edges.
  const double inset = bars.single_values ? 0.5 : 0;
  const double low = bars.edge(0);
  const double high = bars.edge(bars.fractions.size());
  const double step = std::max(bars.step, round_step(high - low, room_for_ticks(low, high, 96)));
  return Html::of(
      R"(<figure><div class="histogram" role="img" aria-label="Share of pairs by distance">)"
      R"(<div class="bars">{}</div>{}</div>)"
      "<figcaption>The share of the {} with a path, by distance{}.</figcaption></figure>",
      {plot, ticks(low, high - inset, step, low - inset, high - inset),
       count(stats.reachable_pairs, "pair", "pairs"),
       bars.single_values ? "" : " in steps of " + figure(bars.step)});
}

Html heatmap_chart(const Heatmap& heatmap, const RowSource& source, Order order) {
  const Graph& graph = source.description().graph;
  const std::size_t blocks = std::max(heatmap.means.rows(), heatmap.means.columns());
  const bool averaged = blocks < std::max(heatmap.rows.size(), heatmap.columns.size());
  // Cells of several pixels stay sharp in viewers that smooth a picture.
  const std::size_t side = blocks * std::max<std::size_t>(1, 640 / blocks);
  const Html rows = axis(heatmap.rows, graph, source.control());
  return Html::of(
      R"(<figure><div class="map"><div class="axis">{}</div>)"
      R"(<img alt="Heatmap of the distances" src="data:image/png;base64,{}">)"
      R"(<div class="axis across">{}</div>{}</div><figcaption>{}</figcaption></figure>)",
      {rows, base64(to_png(heatmap, side, source.control())),
       heatmap.columns == heatmap.rows ? rows : axis(heatmap.columns, graph, source.control()),
       legend(heatmap, averaged), heatmap_caption(heatmap, order, averaged)});
}

}  // namespace apsp::pictures
