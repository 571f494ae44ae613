// apsp centrality: the vertices or edges in order of one or more measures.
#include <fmt/format.h>

#include <algorithm>

#include "analytics/figures.h"
#include "cli/critical_edges.h"
#include "cli/demand_flags.h"
#include "cli/edges_output.h"
#include "cli/overview.h"
#include "cli/rankings.h"
#include "engine/api/runtime.h"

namespace apsp::cli {
namespace {

constexpr std::size_t kShownByDefault = 10;

class CentralityCommand final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.integer("--top", "K", "List the K most central (default: 10 as text, else all)", top_, 1);
    flags.text("-o,--out", "FILE", "Save the values as x.csv or x.tsv", out_);
    edges_out_.declare(flags);
    flags.group("Measures");
    flags
        .list("-m,--measure", "M,...",
              fmt::format("Any of {}, {}", fmt::join(kMeasureNames, ", "), kCriticality),
              [this](std::string_view word) { add_measure(word); })
        .required = true;
    flags.choice("--direction", "Judge a vertex by the distances from it (the default) or to it",
                 direction_, {{"out", Direction::kOut}, {"in", Direction::kIn}});
    flags.integer("--samples", "K", "Estimate betweenness from K sources", options_.samples, 1);
    flags.value("--error", "E", "Estimate normalized betweenness within E, with probability 0.9",
                [this](const std::string& text) {
                  options_.error = number_as<double>(parse_number(text));
                });
    flags.integer("--seed", "S", "Which sources or paths are drawn (default: 1)", seed_);
    flags.toggle("--endpoints", "Betweenness also counts a path for its two ends",
                 options_.endpoints);
    flags.number("--min-weight", "W", "Raise lighter edges to W, so that no cycle weighs 0",
                 input_.min_weight);
    demand_.declare(flags, input_);
  }

  Answer run(Session& session) override {
    check_criticality();
    check_sampling();
    options_.direction = direction_.value_or(Direction::kOut);
    if (wants_criticality_) work_alone(session);
    if (edges_out_.is_wanted() && !wants_criticality_ &&
        std::ranges::count(measures_, Measure::kEdgeBetweenness) == 0) {
      throw InputError("--edges-out needs a measure of edges, such as --measure edge-betweenness");
    }
    edges_out_.open(input_, session);
    std::optional<FiguresFile> out = open_figures(session);
    Input input(path_, input_, session);
    const std::size_t sources = input.row_count();
    options_.top = top_.value_or(session.json() || out ? 0 : kShownByDefault);
    const std::optional<Demand> demand = demand_.read(input_, input.graph(), session);
    std::vector<Centrality> found;
    if (!measures_.empty()) found = input.centralities(measures_, options_);
    std::optional<CriticalEdges> critical;
    if (wants_criticality_) critical.emplace(input.criticality(demand), session.control());
    const Labels& labels = input.graph().labels();

    Overview overview(input);
    overview.add_solve(input);
    add_settings(overview, found);
    if (out) {
      const std::size_t top = top_.value_or(SIZE_MAX);
      critical ? critical->write(top, *out) : write_rankings(found, top, labels, *out);
      overview.add_output(out->finish(), "centralities");
    }
    if (edges_out_.is_wanted())
      edges_out_.write(input, edge_results(input, found, critical), overview);
    if ((out || edges_out_.is_wanted()) && std::ranges::any_of(found, &Centrality::samples)) {
      session.note("the saved betweenness is an estimate");
    }
    session.commit();

    const auto show = [&](std::string_view measure, const auto& json, const auto& text) {
      if (session.json()) {
        overview.json.add(measure, json(top_.value_or(SIZE_MAX)));
      } else if (!session.quiet() || (!out && !edges_out_.is_wanted())) {
        if (!overview.findings.empty()) overview.findings += '\n';
        overview.findings += text(top_.value_or(kShownByDefault));
      }
    };
    for (const Centrality& each : found) {
      show(
          name(each.measure), [&](std::size_t top) { return ranking_json(each, top, labels); },
          [&](std::size_t top) { return ranking_text(each, top, input.table(), sources); });
    }
    if (critical) {
      show(
          kCriticality, [&](std::size_t top) { return critical->json(top); },
          [&](std::size_t top) { return critical->text(top); });
    }
    return overview.finish(input, session);
  }

 private:
  void add_measure(std::string_view word) {
    if (word == kCriticality) {
      wants_criticality_ = true;
    } else if (std::ranges::count(measures_, measure_named(word)) == 0) {
      measures_.push_back(measure_named(word));
    }
  }

  static std::vector<Column> edge_results(const Input& input, std::span<const Centrality> found,
                                          const std::optional<CriticalEdges>& critical) {
    std::vector<Column> results;
    for (const Centrality& each : found) {
      if (each.measure != Measure::kEdgeBetweenness) continue;
      results.push_back(by_edge(input.graph(), each, input.options().control));
      if (each.samples > 0) results.back().name += "_estimate";
    }
    if (critical) std::ranges::move(critical->columns(), std::back_inserter(results));
    return results;
  }

  void check_criticality() const {
    if (demand_.is_given() && !(wants_criticality_ && measures_.empty()))
      throw InputError("--demand is for --measure criticality alone");
    if (!wants_criticality_) return;
    if (!measures_.empty() && !out_.empty())
      throw InputError("--out takes criticality alone; --edges-out can hold other measures too");
    if (measures_.empty() && (options_.samples > 0 || options_.error || options_.endpoints)) {
      throw InputError("--samples, --error and --endpoints are for betweenness, not criticality");
    }
    if (measures_.empty() && direction_)
      throw InputError("--direction is for measures of vertices, not criticality");
  }

  void check_sampling() {
    if (seed_ && options_.samples == 0 && !options_.error) {
      throw InputError("--seed needs --samples K or --error E");
    }
    if (!measures_.empty()) check_options(measures_, options_);
    options_.seed = seed_.value_or(options_.seed);
  }

  void add_settings(Overview& overview, const std::vector<Centrality>& found) const {
    const bool incoming = options_.direction == Direction::kIn;
    const Centrality none;
    const auto most = std::ranges::max_element(
        found, {}, [](const Centrality& each) { return std::pair(each.samples, each.error); });
    const Centrality& drawn = most == found.end() ? none : *most;
    const bool estimate = drawn.samples > 0 || drawn.error;
    overview.json.add("direction", incoming ? "in" : "out").add("estimate", estimate);
    if (incoming) overview.table.add({"direction", "by the distances to each vertex"});
    if (estimate) overview.json.add("samples", drawn.samples).add("seed", options_.seed);
    if (drawn.error) overview.json.add("error_bound", drawn.error);
    if (options_.endpoints) {
      overview.json.add("endpoints", true);
      overview.table.add({"endpoints", "a path also counts for its two ends"});
    }
  }

  std::vector<Measure> measures_;
  bool wants_criticality_ = false;  ///< It has two figures for each edge, and so is no Measure.
  DemandFlags demand_;
  CentralityOptions options_;
  EdgesOutput edges_out_;
  std::optional<Direction> direction_;
  std::optional<std::uint64_t> seed_;
  std::optional<std::size_t> top_;
};

}  // namespace

extern const CommandEntry kCentrality = {
    "centrality", "Rank vertices by closeness, eccentricity or betweenness, and edges too",
    "  apsp centrality roads.gr --measure closeness --top 20\n"
    "  apsp centrality friends.txt --undirected --measure harmonic,betweenness --out people.csv\n"
    "  apsp centrality city_net.tntp --from zones --to zones --measure edge-betweenness\n"
    "  apsp centrality city_net.tntp --measure criticality --demand city_trips.csv\n"
    "  apsp centrality huge.gr --measure betweenness --samples 1000 --seed 7\n"
    "  apsp centrality friends.txt --undirected --measure betweenness --error 0.01\n",
    make_command<CentralityCommand>};

}  // namespace apsp::cli
