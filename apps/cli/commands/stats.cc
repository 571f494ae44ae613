// apsp stats: the diameter and the other figures of the whole table.
#include <apsp/stats.h>
#include <fmt/format.h>

#include "analytics/figures.h"
#include "analytics/pictures/wording.h"
#include "cli/extremes_text.h"
#include "cli/figures_file.h"
#include "cli/histogram_text.h"
#include "cli/overview.h"
#include "io/output/csv.h"

namespace apsp::cli {
namespace {

std::string sum_digits(const Stats& stats) {
  return stats.exact_distance_sum.empty() ? number_cell(stats.distance_sum)
                                          : stats.exact_distance_sum;
}

void add_json(Json& json, const Stats& stats, const Labels& labels) {
  json.add("unreachable_pairs", stats.unreachable_pairs)
      .add("distance_sum", stats.exact_distance_sum.empty()
                               ? Json(stats.distance_sum)
                               : Json::verbatim(stats.exact_distance_sum))
      .add("mean_distance", stats.mean_distance)
      .add("diameter_ends",
           stats.diameter_ends ? labels_json(labels, *stats.diameter_ends) : Json())
      .add("radius", stats.radius)
      .add("center", stats.samples > 0 ? Json() : labels_json(labels, stats.center))
      .add("effective_diameter", stats.effective_diameter)
      .add("effective_diameter_interpolated", stats.effective_diameter_interpolated)
      .add("efficiency", stats.efficiency)
      .add("components", stats.components)
      .add("weak_components", stats.weak_components)
      .add("largest_component", stats.largest_component);
}

std::string effective_diameter_text(const Stats& stats, const Description& distances) {
  if (!stats.effective_diameter) return "undefined";
  const bool binned = bin_width(distances, *stats.effective_diameter) > 0;
  const auto text = [&](const Number& d) {
    return rounded(binned ? pictures::three_digits(d) : d);
  };
  return fmt::format("{}{} for 90 % of pairs, {} interpolated", binned ? "about " : "",
                     text(*stats.effective_diameter),
                     text(stats.effective_diameter_interpolated.value_or(0)));
}

std::string radius_text(const Stats& stats, const Description& distances) {
  if (!stats.radius) return "undefined";
  return distance_cell(distances.type, stats.radius) +
         (is_reach_limited(distances, stats) ? ", counting only what each vertex reaches"
          : stats.components > 1             ? ", in the largest component"
                                             : "");
}

std::string stats_text(const Stats& stats, const Description& distances) {
  const Graph& graph = distances.graph;
  const Labels& labels = graph.labels();
  TextTable table;
  const auto add_estimable = [&](const char* figure, const std::string& text) {
    table.add({figure, stats.samples > 0 ? text + " (estimate)" : text});
  };
  if (stats.samples > 0) {
    table.add(
        {"estimates", fmt::format("from {} of {} rows", stats.samples, distances.rows.size())});
  }
  add_estimable("reachable pairs", std::to_string(stats.reachable_pairs));
  add_estimable("unreachable pairs", std::to_string(stats.unreachable_pairs));
  add_estimable("distance sum", sum_digits(stats));
  const auto& error = stats.mean_distance_error;
  add_estimable("mean distance",
                rounded(stats.mean_distance) + (error ? " +- " + rounded(error) + " at 95 %" : ""));
  table.add({"diameter", diameter_text(stats.diameter, stats.diameter_ends, distances)});
  add_estimable("effective diameter", effective_diameter_text(stats, distances));
  table.add({"radius", radius_text(stats, distances)});
  if (stats.samples == 0) table.add({"center", center_text(stats.center, labels)});
  add_estimable("efficiency", rounded(stats.efficiency));
  table.add({"components", graph.directed() ? fmt::format("{} strong, {} weak", stats.components,
                                                          stats.weak_components)
                                            : std::to_string(stats.components)});
  table.add({"largest component",
             fmt::format("{} of {} vertices", stats.largest_component, graph.vertices())});
  return table.text();
}

void write_stats(const Stats& stats, const Graph& graph, FiguresFile& file) {
  const auto count = [&](const char* figure, std::uint64_t value) {
    file.add({figure, std::to_string(value)});
  };
  const auto number = [&](const char* figure, const std::optional<Number>& value) {
    file.add({figure, number_cell(value)});
  };
  const auto label = [&](Vertex v) { return io::csv_cell(graph.labels()[v]); };

  file.add({"figure", "value"});
  if (stats.samples > 0) {
    file.add({"estimate", "true"});
    count("samples", stats.samples);
  }
  count("vertices", graph.vertices());
  count("edges", graph.edges());
  count("reachable_pairs", stats.reachable_pairs);
  count("unreachable_pairs", stats.unreachable_pairs);
  file.add({"distance_sum", sum_digits(stats)});
  number("mean_distance", stats.mean_distance);
  if (stats.samples > 0) number("mean_distance_error", stats.mean_distance_error);
  write_diameter(stats.diameter, stats.diameter_ends, graph.labels(), file);
  number("effective_diameter", stats.effective_diameter);
  number("effective_diameter_interpolated", stats.effective_diameter_interpolated);
  number("efficiency", stats.efficiency);
  count("components", stats.components);
  count("weak_components", stats.weak_components);
  count("largest_component", stats.largest_component);
  number("radius", stats.radius);
  for (const Vertex v : stats.center) file.add({"center", label(v)});
}

void write_histogram(const Stats& stats, FiguresFile& file) {
  file.add({"distance", stats.samples > 0 ? "estimated_pairs" : "pairs"});
  for (const auto& [distance, pairs] : stats.histogram) {
    file.add({number_cell(distance), std::to_string(pairs)});
  }
}

class StatsCommand final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.text("-o,--out", "FILE", "Save the figures as x.csv or x.tsv", out_);
    flags.text("--histogram", "FILE", "Save the number of pairs at each distance", histogram_);
    flags.group("Estimating");
    flags.integer("--samples", "K", "Estimate from K rows; the diameter and radius stay exact",
                  samples_, 1);
    flags.integer("--seed", "S", "Which rows are drawn (default: 1)", seed_);
  }

  Answer run(Session& session) override {
    if (seed_ && samples_ == 0) throw InputError("--seed needs --samples K");
    std::optional<FiguresFile> out = open_figures(session);
    std::optional<FiguresFile> histogram;
    if (!histogram_.empty()) histogram.emplace(histogram_, session);
    Input input(path_, input_, session);
    const Sampling sampling{samples_, seed_.value_or(Sampling().seed)};
    if (samples_ == 0) advise(input.stats_seconds(), session);
    const Stats found = samples_ > 0 ? input.sampled_stats(sampling) : input.stats();

    Overview overview(input);
    overview.add_solve(input);
    overview.json.add("reachable_pairs", found.reachable_pairs).add("diameter", found.diameter);
    add_json(overview.json, found, input.graph().labels());
    overview.json.add("estimate", samples_ > 0);
    if (samples_ > 0) {
      overview.json.add("samples", found.samples)
          .add("seed", sampling.seed)
          .add("mean_distance_error", found.mean_distance_error);
    }
    if (out) {
      write_stats(found, input.graph(), *out);
      overview.add_output(out->finish(), "figures");
    }
    if (histogram) {
      write_histogram(found, *histogram);
      overview.add_output(histogram->finish(), "histogram");
    }
    session.commit();

    if (!session.quiet() || !out)
      overview.findings = stats_text(found, input.table()) + histogram_text(found);
    return overview.finish(input, session);
  }

 private:
  static void advise(double seconds, Session& session) {
    if (seconds <= 60) return;
    session.note(fmt::format(
        "all pairs will take about {}; `apsp diameter` finds the diameter and radius alone, and "
        "--samples K estimates the other figures",
        format_seconds(seconds)));
  }

  std::size_t samples_ = 0;
  std::optional<std::uint64_t> seed_;
  std::string histogram_;
};

}  // namespace

extern const CommandEntry kStats = {
    "stats", "Find the diameter, radius, mean distance and other figures of the whole graph",
    "  apsp stats roads.gr\n"
    "  apsp stats friends.txt --undirected --largest-component --json\n"
    "  apsp stats huge.gr --samples 1000\n"
    "  apsp stats dist.bin --out figures.csv --histogram distances.csv\n",
    make_command<StatsCommand>};

}  // namespace apsp::cli
