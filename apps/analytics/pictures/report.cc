#include <apsp/apsp.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <filesystem>

#include "analytics/figures.h"
#include "analytics/pictures/charts.h"
#include "analytics/pictures/checks.h"
#include "analytics/pictures/heatmap_plan.h"
#include "analytics/pictures/report_style.h"
#include "analytics/pictures/wording.h"
#include "analytics/table_rows.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp {
namespace pictures {
namespace {

constexpr std::size_t kRanked = 10;

/// Of a longer route, the page shows this many vertices and folds the rest away.
constexpr std::size_t kRouteShown = 40;

Html section(std::string_view id, std::string_view heading, const Html& body) {
  return Html::of("\n<section id=\"{}\"><h2>{}</h2>{}</section>", {id, heading, body});
}

Html aside(const std::string& text) { return Html::of(R"(<p class="soft">{}</p>)", {prose(text)}); }

Html reading_facts(const Description& table) {
  const Reading& reading = table.graph.traits().reading;
  Html facts;
  const auto add = [&](std::string_view term, const std::string& text) {
    if (!text.empty()) facts.add("<dt>{}<dd>{}", {term, text});
  };
  add("File", reading.file);
  add("Format", reading.format);
  add("Weights", reading.weights);
  if (!reading.notes.empty()) facts.add("<dt>Notes");
  for (const std::string& note : reading.notes) facts.add("<dd>{}", {prose(note)});
  add("Table", table_size(table));
  add("Solved", fmt::format("by the {} method on the {}", name(table.method),
                            table.device == Device::kCuda ? "GPU" : "CPU"));
  return Html::of(R"(<dl class="facts">{}</dl>)", {facts});
}

Html tile(std::string_view term, const std::string& value, const Html& note) {
  // A longer value would not fit half a phone's width. The sign ≈ takes three bytes.
  const bool is_long = value.size() > (value.starts_with("≈") ? 11 : 9);
  return Html::of(R"(<div><dt>{}<dd class="value{}">{}<dd class="soft">{}</div>)",
                  {term, is_long ? " long" : "", value.empty() ? "–" : value,
                   value.empty() ? "undefined" : note});
}

/// The least distance that covers half of the pairs.
std::optional<Number> median_distance(const Stats& stats) {
  std::uint64_t covered = 0;
  for (const auto& [distance, pairs] : stats.histogram) {
    covered += pairs;
    if (2 * covered >= stats.reachable_pairs) return distance;
  }
  return std::nullopt;
}

/// From the middles of the histogram's bins.
std::string efficiency_text(const Description& table, const Stats& stats) {
  if (stats.reachable_pairs + stats.unreachable_pairs == 0) return {};
  double sum = 0;
  bool exact = true;
  for (const auto& [distance, pairs] : stats.histogram) {
    if (number_as<double>(distance) < 0) return {};
    const double width = bin_width(table, distance);
    const double middle = number_as<double>(distance) + width / 2;
    exact &= width == 0;
    if (middle > 0) sum += static_cast<double>(pairs) / middle;
  }
  const double mean = sum / static_cast<double>(stats.reachable_pairs + stats.unreachable_pairs);
  return exact ? figure(mean, 3) : "≈ " + figure(three_digits(mean));
}

Html headline_figures(const Description& table, const Stats& stats) {
  const Graph& graph = table.graph;
  const auto exact = [&](const std::optional<Number>& d) {
    return d ? distance_text(table, *d) : "";
  };
  const auto binned = [&](const std::optional<Number>& d) {
    return d && bin_width(table, *d) > 0 ? "≈ " + figure(three_digits(*d)) : exact(d);
  };
  const std::uint64_t pairs = stats.reachable_pairs + stats.unreachable_pairs;
  Html ends;
  if (const auto& both = stats.diameter_ends) {
    ends.add("from {} to {}", {label(graph, (*both)[0]), label(graph, (*both)[1])});
  }
  Html center;
  if (!stats.center.empty()) center.add("center: {}", {label(graph, stats.center.front())});
  if (stats.center.size() > 1) center.add(" and {} more", {count(stats.center.size() - 1)});
  if (is_reach_limited(table, stats)) {
    center = "counting only what each vertex reaches";
  } else if (stats.components > 1) {
    center.add(", in the largest component");
  }
  return Html::of(
      R"(<dl class="tiles">{}{}{}{}{}{}{}{}</dl>)",
      {tile("Pairs with a path", pairs > 0 ? percent(fraction(stats.reachable_pairs, pairs)) : "",
            stats.unreachable_pairs == 0 ? "all " + count(pairs)
                                         : count(stats.unreachable_pairs, "has none", "have none")),
       tile("Mean distance", stats.mean_distance ? figure(*stats.mean_distance, 4) : "",
            "over pairs with a path"),
       tile("Median distance", binned(median_distance(stats)), "covers half of them"),
       tile("Effective diameter", binned(stats.effective_diameter), "covers 90% of them"),
       tile("Diameter", exact(stats.diameter), ends), tile("Radius", exact(stats.radius), center),
       tile("Efficiency", efficiency_text(table, stats), "the mean of 1/distance"),
       tile(graph.directed() ? "Strong components" : "Components", count(stats.components),
            "the largest has " + count(stats.largest_component, "vertex", "vertices"))});
}

/// A table, or nothing if it has no rows, and under it what it means or why it has none.
Html ranking_column(std::string_view title, const std::string& note, const Html& headings = {},
                    const Html& rows = {}) {
  const Html table =
      rows.empty() ? Html() : Html::of("<table><tr><th>Vertex{}{}</table>", {headings, rows});
  return Html::of("<div><h3>{}</h3>{}{}</div>", {title, table, aside(note)});
}

/// Shows `visit` the index and value of each of the most central, while that is above 0.
void for_each_leader(const Centrality& centrality, auto visit) {
  for (const std::size_t i : centrality.ranking(kRanked)) {
    const double value = number_as<double>(centrality.values[i].value_or(0.0));
    if (value > 0) visit(i, value);
  }
}

Html closeness_column(const Description& table, const Reduction& reduction) {
  const Centrality closeness = from_rows(Measure::kCloseness, table, Direction::kOut, reduction);
  Html rows;
  std::optional<std::pair<double, double>> top;
  for_each_leader(closeness, [&](std::size_t i, double value) {
    const double mean = reduction.rows[i].sum / static_cast<double>(reduction.rows[i].reached);
    if (!top) top = {mean, value};
    rows.add(R"(<tr><td>{}<td class="n">{}<td class="n">{})",
             {label(table.graph, closeness.vertices[i]), figure_under(top->first, mean),
              figure_under(top->second, value)});
  });
  std::string note = "The share of the others that it reaches, over the mean distance to them.";
  if (std::ranges::count(closeness.values, std::optional<Number>()) > 0) {
    note += " It is undefined for a vertex with a negative distance.";
  } else if (rows.empty()) {
    note = "It is 0 for every vertex.";
  }
  return ranking_column("Closeness", note, Html::of(R"(<th class="n">Mean<th class="n">Value)"),
                        rows);
}

/// Within `core`, as the radius is: elsewhere, a vertex that reaches little would seem central.
Html eccentricity_column(const Description& table, const Stats& stats, const Reduction& reduction,
                         std::span<const Vertex> core) {
  if (is_reach_limited(table, stats)) {
    return ranking_column(
        "Eccentricity",
        fmt::format("Left out. With {}, a vertex that reaches little would seem central.",
                    table.cutoff ? "a cutoff" : "zones"));
  }
  const bool everywhere = core.size() == table.graph.vertices();
  Centrality ranked{.measure = Measure::kEccentricity};
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    const RowFigures& figures = reduction.rows[i];
    const auto& farthest = everywhere ? figures.farthest : figures.farthest_within;
    if (!farthest || !std::ranges::binary_search(core, table.rows[i])) continue;
    ranked.vertices.push_back(table.rows[i]);
    ranked.values.push_back(farthest);
  }
  Html rows;
  for (const std::size_t i : ranked.ranking(kRanked)) {
    rows.add(R"(<tr><td>{}<td class="n">{})",
             {label(table.graph, ranked.vertices[i]),
              distance_text(table, ranked.values[i].value_or(0.0))});
  }
  return ranking_column("Eccentricity",
                        rows.empty() ? "The largest strong component holds no pair with a path."
                        : everywhere
                            ? "The distance to the farthest vertex."
                            : "The distance to the farthest vertex, in the largest component.",
                        Html::of(R"(<th class="n">Distance)"), rows);
}

/// How many rows' paths can be counted in about the time of a few passes over all distances. It
/// depends on the graph alone, so that every device gives the same page.
std::size_t betweenness_samples(const Description& table) {
  constexpr double kFreeSteps = 2e6;
  constexpr double kPairsPerStep = 4;
  const auto rows = static_cast<double>(table.rows.size());
  const auto vertices = static_cast<double>(table.graph.vertices());
  const double steps = vertices + static_cast<double>(data_of(table.graph).arcs);
  if (rows * steps <= kFreeSteps) return table.rows.size();
  return static_cast<std::size_t>(std::clamp(rows * vertices / kPairsPerStep / steps, 64.0, 256.0));
}

/// About `samples` rows, one from each stretch of `order`. Where that keeps near vertices together,
/// every region has its part of them, and the estimate is closer than from a free draw.
std::vector<Vertex> spread_rows(const Description& table, std::span<const Vertex> order,
                                std::size_t samples) {
  if (samples >= order.size()) return drawn_rows(order.size(), {});
  const std::vector<Vertex> row_of = places_of(table.rows, table.graph.vertices());
  std::vector<Vertex> rows;
  for (std::size_t s = 0; s < samples; ++s) {
    // Multiples of the golden ratio fall in with no period of the order, such as a grid's width.
    const double place =
        static_cast<double>(s) + std::fmod(0.5 + 0.618034 * static_cast<double>(s), 1);
    rows.push_back(
        row_of[order[static_cast<std::size_t>(place * fraction(order.size(), samples))]]);
  }
  std::ranges::sort(rows);
  rows.erase(std::ranges::unique(rows).begin(), rows.end());
  return rows;
}

/// Then even a few sources cost more than all the distances.
bool too_dense_for_betweenness(const Graph& graph) {
  return data_of(graph).arcs >
         std::max<std::size_t>(250'000, graph.vertices() * graph.vertices() / 64);
}

Html betweenness_column(RowSource& source, const Stats& stats, std::span<const Vertex> order) {
  const Description& table = source.description();
  if (too_dense_for_betweenness(table.graph)) {
    return ranking_column(
        "Betweenness",
        "Left out, as it is slow on so many edges. The command apsp centrality gives it.");
  }
  const LoadRequest request{spread_rows(table, order, betweenness_samples(table))};
  Centrality found;
  try {
    found = from_loads(Measure::kBetweenness, table, count_loads(source, request), false,
                       source.control());
    scale_up(found, request.rows.size(), table.rows.size());
  } catch (const InputError&) {
    return ranking_column("Betweenness",
                          "Undefined, as a cycle has length 0 or next to it. The command apsp "
                          "centrality names it, and can raise its edges with --min-weight.");
  }
  const double paths = fraction(stats.reachable_pairs, table.graph.directed() ? 1 : 2);
  Html rows;
  for_each_leader(found, [&](std::size_t i, double value) {
    rows.add(R"(<tr><td>{}<td class="n">{}{})",
             {label(table.graph, found.vertices[i]), found.samples > 0 ? "≈ " : "",
              percent(value / paths)});
  });
  std::string note = rows.empty() ? "No shortest path passes through a third vertex."
                                  : "The share of shortest paths that pass through.";
  if (found.samples > 0) {
    note += fmt::format(
        " That is from {} of {} sources, so close ranks are uncertain. The command "
        "apsp centrality uses all.",
        found.samples, count(table.rows.size()));
  }
  return ranking_column(found.samples > 0 ? "Betweenness (sampled)" : "Betweenness", note,
                        Html::of(R"(<th class="n">Share)"), rows);
}

Html vertex_chain(const Graph& graph, std::span<const Vertex> vertices) {
  Html chain;
  for (const Vertex v : vertices) chain.add(chain.empty() ? "{}" : "&nbsp;→ {}", {label(graph, v)});
  return chain;
}

/// A bar cut into the route's edges, which shows at a glance if one of them makes the diameter.
Html route_legs(const Graph& graph, std::span<const Vertex> route, double total) {
  ArcReader<double> read(graph);
  std::vector<double> lengths;
  for (std::size_t i = 1; i < route.size(); ++i) {
    const Arcs<double> arcs = read(route[i - 1]);
    lengths.push_back(
        arcs.weights[std::ranges::lower_bound(arcs.heads, route[i]) - arcs.heads.begin()]);
  }
  const auto [shortest, heaviest] = std::ranges::minmax(lengths);
  if (shortest < 0 || shortest == heaviest) return {};
  const std::size_t longest = std::ranges::find(lengths, heaviest) - lengths.begin();
  Html legs;
  for (std::size_t i = 0; i < lengths.size(); ++i) {
    legs.add(R"(<i{} style="flex-grow:{}"></i>)",
             {Html::of(i == longest ? R"( class="longest")" : ""), 1000 * (lengths[i] / total)});
  }
  return Html::of(
      R"(<div class="legs">{}</div><p class="soft">The edges to scale. The longest, in amber, is )"
      "{}, of length {}: {} of the route.</p>",
      {legs, vertex_chain(graph, route.subspan(longest, 2)), figure(heaviest),
       percent(heaviest / total)});
}

Html diameter_route(RowSource& rows, const std::array<Vertex, 2>& ends, const Number& diameter) {
  const Graph& graph = rows.description().graph;
  const std::vector<Vertex> vertices = shortest_path(rows, ends[0], ends[1]).vertices;
  const std::span<const Vertex> route = vertices;
  Html text = Html::of(
      "<p>The longest shortest path runs from <b>{}</b> to <b>{}</b>: a distance of {}, over "
      "{}.</p>{}",
      {label(graph, ends[0]), label(graph, ends[1]), distance_text(rows.description(), diameter),
       count(route.size() - 1, "edge", "edges"),
       route_legs(graph, route, number_as<double>(diameter))});
  const Html whole = Html::of(R"(<p class="route">{}</p>)", {vertex_chain(graph, route)});
  if (route.size() <= kRouteShown + 10) return text.add("{}", {whole});
  return text.add(
      R"(<p class="route">{}&nbsp;→ <span class="soft">{}&nbsp;more</span>&nbsp;→ {}</p>)"
      R"(<details><summary class="soft">The whole route</summary>{}</details>)",
      {vertex_chain(graph, route.first(kRouteShown / 2)), count(route.size() - kRouteShown),
       vertex_chain(graph, route.last(kRouteShown / 2)), whole});
}

/// What makes the figures differ from those of the whole, open graph.
std::string scope(const Description& table) {
  const std::size_t n = table.graph.vertices();
  std::string text;
  if (table.rows.size() < n || table.columns.size() < n) {
    text += fmt::format(" The figures are for {} and {}.",
                        count(table.rows.size(), "origin", "origins"),
                        count(table.columns.size(), "destination", "destinations"));
  }
  if (table.cutoff)
    text += fmt::format(" A distance above {} counts as no path.", figure(*table.cutoff, 15));
  if (const std::size_t zones = table.graph.traits().no_through.size(); zones > 0) {
    text += fmt::format(" No route passes through its {}.", count(zones, "zone", "zones"));
  }
  if (has_turns(table.graph)) text += " Routes obey its turns, and pay their penalties.";
  return text;
}

Html page(const Description& table, const Checks& checks, const Html& body) {
  const Graph& graph = table.graph;
  std::string title = std::filesystem::path(graph.traits().reading.file).filename();
  if (title.empty() || title == "-") title = "Shortest paths";
  const Html verdict =
      checks.findings.empty()
          ? Html("Nothing looks wrong in the data.")
          : Html::of(R"(<a class="alert" href="#checks">To check in the data:</a> {})",
                     {fmt::format("{}", fmt::join(checks.findings, " · "))});
  return Html::of(
      R"(<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{}: apsp report</title>
<style>{}{}</style></head>
<body class="apsp"><header><h1>{}</h1><p>{}.{}</p><p>{}</p></header>
<main>{}</main>
<footer>Made by apsp {}. A pair is an origin and a different destination, and distances are in the units of the weights.</footer>
</body></html>
)",
      {title, chart_style(), Html::of(kReportStyle), title, graph_size(graph), scope(table),
       verdict, body, version()});
}

}  // namespace
}  // namespace pictures

Report html_report(RowSource& rows, const HeatmapOptions& options) {
  using namespace pictures;
  const Description& table = rows.description();
  const Graph& graph = table.graph;
  HeatmapPlan plan(rows, options);
  ReductionRequest request = plan.request();
  add_needs(Measure::kCloseness, request);
  Stats stats = begin_stats(rows, request);
  const std::vector<Vertex> core = stats.center;  // Until finish_stats, the largest component.
  request.terms.erase(Inverse());  // On the CPU, it would take longer than the solve.
  const Reduction reduction = reduce_rows(rows, request);
  finish_stats(stats, rows, reduction);
  const Heatmap map = std::move(plan).finish(reduction);
  const Checks checks = describe_suspects(find_suspects(rows), graph);

  Html body = headline_figures(table, stats);
  const auto add = [&](std::string_view id, std::string_view heading, const Html& content) {
    body.add("{}", {section(id, heading, content)});
  };
  add("reading", "How the graph was read", reading_facts(table));
  if (!stats.diameter || !stats.diameter_ends) {
    add("distribution", "Distances",
        aside("No pair has a path, so there is nothing to draw or rank."));
  } else {
    add("distribution", "Distribution of distances", distribution_chart(stats));
    add("heatmap", "Heatmap", heatmap_chart(map, rows, options.order));
    add("central", "Most central vertices",
        Html::of(R"(<div class="rankings">{}{}{}</div>)",
                 {closeness_column(table, reduction), betweenness_column(rows, stats, map.rows),
                  eccentricity_column(table, stats, reduction, core)}));
    add("route", "The diameter's route",
        diameter_route(rows, *stats.diameter_ends, *stats.diameter));
  }
  add("checks", "What to check in the data", checks.html);
  return {page(table, checks, body).markup(), checks.findings, map.summary};
}

}  // namespace apsp
