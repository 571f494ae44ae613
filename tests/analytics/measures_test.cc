// Stats and centralities against their definitions on Boost.Graph's distances, against Boost's own
// betweenness, and against a list of every path where Boost miscounts.
#include <apsp/centrality.h>
#include <apsp/devices.h>
#include <apsp/solve.h>
#include <apsp/stats.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/betweenness_centrality.hpp>
#include <cmath>
#include <map>
#include <numeric>

#include "analytics/figures.h"
#include "analytics/survey.h"
#include "engine/routes/pair_sampler.h"
#include "engine/routes/region_loads.h"
#include "engine/runtime/value_type.h"
#include "engine/solver/solver_state.h"
#include "engine/table/loads.h"
#include "engine/table/rows.h"
#include "support/families.h"
#include "support/thread_team.h"

namespace apsp::test {
namespace {

using testing::HasSubstr;
using testing::ThrowsMessage;
using Arc = std::pair<Vertex, Vertex>;

const std::vector<Measure> kBothBetweenness = {Measure::kBetweenness, Measure::kEdgeBetweenness};

std::vector<Vertex> chosen_or_all(const std::optional<std::vector<Vertex>>& list, std::size_t n) {
  return list ? *list : first_rows(n);
}

std::vector<Vertex> random_subset(std::size_t n, Random& random) {
  std::vector<Vertex> vertices = first_rows(n);
  for (std::size_t i = 1; i < n; ++i) std::swap(vertices[i], vertices[draw(random, 0, i)]);
  vertices.resize(draw(random, 1, n));
  return vertices;
}

/// A graph of integer weights, and a choice of its pairs.
struct Trial {
  Sample sample;
  Options options;
};

/// Draws zones, negative weights, rows, columns and a cutoff. No cycle weighs 0.
Trial draw_trial(std::size_t most_vertices, Random& random) {
  const auto one_in = [&](int k) { return draw(random, 1, k) == 1; };
  const std::size_t n = draw(random, 2, most_vertices);
  const bool directed = !one_in(3);
  Trial trial{make_sample(kShapes[draw(random, 0, kShapes.size() - 1)], n, directed, random), {}};
  const std::int64_t heaviest = one_in(2) ? 3 : 40;
  weigh(trial.sample, [&] { return draw(random, 1, heaviest); });
  if (directed && one_in(2)) tilt(trial.sample, 4, random);
  if (one_in(3)) trial.sample.traits.no_through = {static_cast<Vertex>(draw(random, 0, n - 1))};
  if (one_in(3)) trial.options.from = random_subset(n, random);
  if (one_in(3)) trial.options.to = random_subset(n, random);
  if (one_in(3)) trial.options.cutoff = draw(random, 0, 2 * heaviest);
  return trial;
}

struct PairDistance {
  Vertex from;
  Vertex to;
  Exact distance;  ///< Infinite beyond the cutoff.
};

std::vector<PairDistance> pairs_of(const Trial& trial) {
  const Oracle oracle(trial.sample);
  const Exact cutoff = number_as<Exact>(trial.options.cutoff.value_or(kNoPath<double>));
  std::vector<PairDistance> pairs;
  for (const Vertex from : chosen_or_all(trial.options.from, trial.sample.vertices)) {
    const std::vector<Exact> row = oracle.row(from);
    for (const Vertex to : chosen_or_all(trial.options.to, trial.sample.vertices)) {
      if (from != to) pairs.push_back({from, to, row[to] <= cutoff ? row[to] : kNoPath<Exact>});
    }
  }
  return pairs;
}

/// The lightest of each arc's copies.
std::map<Arc, std::int64_t> arcs_of(const Sample& sample) {
  std::map<Arc, std::int64_t> arcs;
  const auto add = [&](Arc arc, std::int64_t weight) {
    std::int64_t& kept = arcs.emplace(arc, weight).first->second;
    kept = std::min(kept, weight);
  };
  for (std::size_t i = 0; i < sample.edges.tails.size(); ++i) {
    const Arc arc(sample.edges.tails[i], sample.edges.heads[i]);
    if (arc.first == arc.second) continue;
    add(arc, std::get<0>(sample.edges.weights)[i]);
    if (!sample.traits.directed) add({arc.second, arc.first}, arcs[arc]);
  }
  return arcs;
}

struct ExpectedLoads {
  std::vector<double> vertices;
  std::map<Arc, double> edges;

  explicit ExpectedLoads(const Sample& sample)
      : vertices(sample.vertices), directed_(sample.traits.directed) {
    for (const auto& [arc, weight] : arcs_of(sample)) add(arc, 0);
  }
  void add(Vertex v, double load) { vertices[v] += directed_ ? load : load / 2; }
  void add(Arc arc, double load) {
    edges[directed_ ? arc : Arc(std::minmax(arc.first, arc.second))] += directed_ ? load : load / 2;
  }

 private:
  bool directed_;
};

/// Walks every simple path, so only for a few vertices.
ExpectedLoads list_every_path(const Trial& trial) {
  const std::map<Arc, std::int64_t> arcs = arcs_of(trial.sample);
  std::map<Arc, Exact> distance;
  for (const auto& pair : pairs_of(trial)) distance[{pair.from, pair.to}] = pair.distance;
  std::map<Arc, std::vector<std::vector<Vertex>>> shortest;
  std::vector<Vertex> path;
  const std::function<void(Vertex, Exact)> walk = [&](Vertex v, Exact length) {
    path.push_back(v);
    const auto pair = distance.find({path.front(), v});
    if (pair != distance.end() && pair->second == length) shortest[pair->first].push_back(path);
    if (path.size() == 1 || std::ranges::count(trial.sample.traits.no_through, v) == 0) {
      for (auto arc = arcs.lower_bound({v, 0}); arc != arcs.lower_bound({v + 1, 0}); ++arc) {
        const Vertex head = arc->first.second;
        if (std::ranges::count(path, head) == 0) walk(head, length + arc->second);
      }
    }
    path.pop_back();
  };
  for (Vertex v = 0; v < trial.sample.vertices; ++v) walk(v, 0);

  ExpectedLoads loads(trial.sample);
  for (const auto& [pair, paths] : shortest) {
    const double share = 1 / static_cast<double>(paths.size());
    for (const std::vector<Vertex>& each : paths) {
      for (std::size_t i = 1; i < each.size(); ++i) {
        loads.add({each[i - 1], each[i]}, share);
        if (i + 1 < each.size()) loads.add(each[i], share);
      }
    }
  }
  return loads;
}

/// Right for positive integer weights.
ExpectedLoads ask_boost(const Sample& sample) {
  struct Link {
    std::int64_t weight;
    double load;
  };
  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property, Link> graph(
      sample.vertices);
  for (const auto& [arc, weight] : arcs_of(sample)) {
    boost::add_edge(arc.first, arc.second, {weight, 0}, graph);
  }
  std::vector<double> through(sample.vertices);
  boost::brandes_betweenness_centrality(graph,
                                        boost::centrality_map(through.data())
                                            .edge_centrality_map(boost::get(&Link::load, graph))
                                            .weight_map(boost::get(&Link::weight, graph)));
  ExpectedLoads loads(sample);
  for (Vertex v = 0; v < sample.vertices; ++v) loads.add(v, through[v]);
  for (const auto edge : boost::make_iterator_range(boost::edges(graph))) {
    loads.add(Arc(boost::source(edge, graph), boost::target(edge, graph)), graph[edge].load);
  }
  return loads;
}

/// The textbook's recurrence from chosen sources, for positive integer weights. Its counts have the
/// range of a long double.
ExpectedLoads count_from(const Sample& sample, const std::vector<Vertex>& sources) {
  const std::map<Arc, std::int64_t> arcs = arcs_of(sample);
  const Oracle oracle(sample);
  ExpectedLoads loads(sample);
  for (const Vertex source : sources) {
    const std::vector<Exact> row = oracle.row(source);
    std::vector<Arc> steps;
    for (const auto& [arc, weight] : arcs) {
      const Exact reached = row[arc.first] + weight;
      if (!std::isinf(reached) && reached == row[arc.second]) steps.push_back(arc);
    }
    std::ranges::sort(steps, {}, [&](Arc arc) { return row[arc.first]; });
    std::vector<long double> paths(sample.vertices);
    std::vector<long double> through(sample.vertices);
    paths[source] = 1;
    for (const auto& [tail, head] : steps) paths[head] += paths[tail];
    std::ranges::reverse(steps);
    for (const auto& [tail, head] : steps) {
      const long double load = paths[tail] / paths[head] * (1 + through[head]);
      through[tail] += load;
      loads.add({tail, head}, load);
      if (tail != source) loads.add(tail, load);
    }
  }
  return loads;
}

template <class Found>
void expect_close(const std::optional<Found>& found, std::optional<Exact> expected) {
  ASSERT_EQ(found.has_value(), expected.has_value());
  if (!found || !expected) return;
  EXPECT_NEAR(number_as<double>(*found), *expected, 1e-11 * std::abs(*expected));
}

void expect_loads(const std::vector<Centrality>& found, const ExpectedLoads& expected) {
  ASSERT_EQ(found[0].vertices, first_rows(expected.vertices.size()));
  for (const Vertex v : found[0].vertices) expect_close(found[0].values[v], expected.vertices[v]);
  ASSERT_EQ(found[1].values.size(), expected.edges.size());
  for (std::size_t i = 0; const auto& [edge, load] : expected.edges) {
    ASSERT_EQ(Arc(found[1].vertices[i], found[1].heads[i]), edge);
    expect_close(found[1].values[i++], load);
  }
}

void expect_loads(RowSource& rows, const ExpectedLoads& expected) {
  expect_loads(centralities(rows, kBothBetweenness), expected);
}

std::vector<Centrality> both_from(const Description& table, const Loads& loads) {
  return {from_loads(Measure::kBetweenness, table, loads, false, {}),
          from_loads(Measure::kEdgeBetweenness, table, loads, false, {})};
}

Loads loads_in_regions(const Problem& problem) {
  const std::vector<Vertex> rows = first_rows(problem.rows());
  return count_in_regions(problem, {.rows = rows, .arcs = true}, Team::solo(), rows);
}

/// The greatest difference between two results' normalised values.
double worst_miss(const std::vector<Centrality>& found, const std::vector<Centrality>& truth) {
  double worst = 0;
  for (std::size_t m = 0; m < truth.size(); ++m) {
    for (std::size_t i = 0; i < truth[m].values.size(); ++i) {
      const double miss = number_as<double>(found[m].values.at(i).value()) -
                          number_as<double>(truth[m].values[i].value());
      worst = std::max(worst, std::abs(miss) * truth[m].normalizer.value());
    }
  }
  return worst;
}

/// Of a list of pairs.
struct PairSums {
  Exact pairs = 0;
  Exact sum = 0;
  Exact inverse_sum = 0;
  std::vector<Exact> finite;  ///< Rising.

  PairSums(const std::vector<PairDistance>& all, const std::function<bool(PairDistance)>& counts) {
    for (const PairDistance& pair : all) {
      if (!counts(pair)) continue;
      ++pairs;
      if (std::isinf(pair.distance)) continue;
      finite.push_back(pair.distance);
      sum += pair.distance;
      if (pair.distance > 0) inverse_sum += 1 / pair.distance;
    }
    std::ranges::sort(finite);
  }
  std::optional<Exact> greatest() const {
    return finite.empty() ? std::nullopt : std::optional(finite.back());
  }
  std::optional<Exact> unless_negative(Exact value) const {
    return !finite.empty() && finite.front() < 0 ? std::nullopt : std::optional(value);
  }
};

/// Whether each vertex is in the largest set of vertices that all reach each other.
std::vector<bool> in_largest_component(Sample sample) {
  sample.traits.no_through.clear();
  const Oracle oracle(sample);
  std::vector<std::vector<Exact>> rows;
  for (Vertex v = 0; v < sample.vertices; ++v) rows.push_back(oracle.row(v));
  std::vector<bool> largest;
  for (Vertex u = 0; u < sample.vertices; ++u) {
    std::vector<bool> own;
    for (Vertex v = 0; v < sample.vertices; ++v)
      own.push_back(!std::isinf(rows[u][v] + rows[v][u]));
    if (std::ranges::count(own, true) > std::ranges::count(largest, true)) largest = own;
  }
  return largest;
}

void expect_stats(const Stats& found, const Trial& trial) {
  const std::vector<PairDistance> pairs = pairs_of(trial);
  const PairSums all(pairs, [](PairDistance) { return true; });
  EXPECT_EQ(found.reachable_pairs, all.finite.size());
  EXPECT_EQ(found.unreachable_pairs, all.pairs - all.finite.size());
  EXPECT_EQ(found.exact_distance_sum, std::to_string(static_cast<std::int64_t>(all.sum)));
  expect_close(found.diameter, all.greatest());
  expect_close(found.efficiency,
               all.pairs > 0 ? all.unless_negative(all.inverse_sum / all.pairs) : std::nullopt);
  if (all.finite.empty()) {
    EXPECT_FALSE(found.mean_distance || found.diameter_ends || found.effective_diameter);
  } else {
    expect_close(found.mean_distance, all.sum / all.finite.size());
    expect_close(found.effective_diameter, all.finite[ceil_div(9 * all.finite.size(), 10) - 1]);
    const PairDistance ends = *std::ranges::find(pairs, all.finite.back(), &PairDistance::distance);
    EXPECT_EQ(found.diameter_ends, (std::array{ends.from, ends.to}));
  }
  std::vector<Exact> listed;
  for (const auto& [distance, count] : found.histogram) {
    listed.insert(listed.end(), count, number_as<Exact>(distance));
  }
  EXPECT_EQ(listed, all.finite);

  const std::vector<bool> inside = in_largest_component(trial.sample);
  EXPECT_EQ(found.largest_component, std::ranges::count(inside, true));
  // By how many vertices of the component they miss, and then by eccentricity.
  std::map<std::pair<std::size_t, Exact>, std::vector<Vertex>> by_eccentricity;
  for (const Vertex v : chosen_or_all(trial.options.from, trial.sample.vertices)) {
    const PairSums own(pairs, [&](PairDistance p) { return p.from == v && inside[p.to]; });
    const std::size_t others =
        std::ranges::count_if(chosen_or_all(trial.options.to, trial.sample.vertices),
                              [&](Vertex to) { return to != v && inside[to]; });
    if (!inside[v] || own.finite.empty()) continue;
    by_eccentricity[{others - own.finite.size(), own.finite.back()}].push_back(v);
  }
  if (by_eccentricity.empty()) {
    EXPECT_TRUE(!found.radius && found.center.empty());
  } else {
    expect_close(found.radius, by_eccentricity.begin()->first.second);
    EXPECT_EQ(found.center, by_eccentricity.begin()->second);
  }
}

/// `found` starts with closeness, harmonic and eccentricity.
void expect_line_measures(const std::vector<Centrality>& found, const Trial& trial, bool incoming) {
  const std::vector<PairDistance> pairs = pairs_of(trial);
  const std::vector<Vertex> vertices =
      chosen_or_all(incoming ? trial.options.to : trial.options.from, trial.sample.vertices);
  for (std::size_t m = 0; m < 3; ++m) ASSERT_EQ(found[m].vertices, vertices);
  for (std::size_t i = 0; i < vertices.size(); ++i) {
    const PairSums own(pairs,
                       [&](PairDistance p) { return (incoming ? p.to : p.from) == vertices[i]; });
    const Exact reached = own.finite.size();
    expect_close(found[0].values[i],
                 own.unless_negative(own.sum > 0 ? reached * reached / own.pairs / own.sum : 0));
    expect_close(found[1].values[i],
                 own.unless_negative(own.inverse_sum / std::max<Exact>(1, own.pairs)));
    expect_close(found[2].values[i], own.greatest());
  }
}

/// `count` times in a row, two ways from one joint to the next. Joint j is vertex 3 * j.
Sample diamond_chain(Vertex count) {
  Sample sample{.vertices = 3 * count + 1};
  for (Vertex joint = 0; joint < 3 * count; joint += 3) {
    sample.edges.tails.insert(sample.edges.tails.end(), {joint, joint, joint + 1, joint + 2});
    sample.edges.heads.insert(sample.edges.heads.end(),
                              {joint + 1, joint + 2, joint + 3, joint + 3});
  }
  return sample;
}

Sample tied_sample(Shape shape, std::size_t n, bool directed, std::int64_t heaviest = 4) {
  Random random(n);
  Sample sample = make_sample(shape, n, directed, random);
  weigh(sample, [&] { return draw(random, 1, heaviest); });
  return sample;
}

void add_edge(Sample& sample, std::size_t tail, std::size_t head) {
  sample.edges.tails.push_back(tail);
  sample.edges.heads.push_back(head);
}

/// Each of vertices 0 to 2 is joined both ways with most of 700.
Sample hub_sample(bool directed, std::int64_t heaviest) {
  Random random(heaviest);
  Sample sample = make_sample(Shape::kRandom, 700, directed, random);
  for (Vertex v = 3; v < sample.vertices; ++v) {
    for (Vertex hub = 0; hub < 3; ++hub) {
      if (draw(random, 0, 5) != 0) add_edge(sample, hub, v);
      if (directed && draw(random, 0, 5) != 0) add_edge(sample, v, hub);
    }
  }
  weigh(sample, [&] { return draw(random, 1, heaviest); });
  return sample;
}

/// A ring with a few ties, whose paths have up to `count` edges.
Sample long_ring(Vertex count) {
  Sample sample{.vertices = count};
  for (Vertex v = 0; v < count; ++v) add_edge(sample, v, (v + 1) % count);
  for (Vertex v = 0; v + 2 < count; v += count / 7) add_edge(sample, v, v + 2);
  weigh(sample, [&, edge = Vertex{0}]() mutable { return std::int64_t{edge++ < count ? 1 : 2}; });
  return sample;
}

class Measures : public testing::TestWithParam<std::pair<Device, Method>> {
 protected:
  void SetUp() override {
    if (GetParam().first != Device::kCuda) return;
    static const Devices found = devices();
    if (found.gpus.empty()) GTEST_SKIP() << "no GPU: " << found.why_no_gpu;
  }

  static Solver solver(const Graph& graph, Options options = {}) {
    std::tie(options.device, options.method) = GetParam();
    return Solver(graph, options);
  }

  static void expect_loads_from(const Sample& sample, const std::vector<Vertex>& sources) {
    Solver rows = solver(sample.graph(), {.from = sources});
    expect_loads(rows, count_from(sample, sources));
  }
};

TEST_P(Measures, FollowTheirDefinitions) {
  for (int seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Trial trial = draw_trial(45, random);
    const bool incoming = seed % 2 == 1;
    Questions questions{
        .stats = true,
        .measures = {Measure::kCloseness, Measure::kHarmonic, Measure::kEccentricity},
        .options = {.direction = incoming ? Direction::kIn : Direction::kOut}};
    if (seed % 3 == 0) questions.measures.push_back(Measure::kBetweenness);  // shares their pass
    Solver streamed = solver(trial.sample.graph(), trial.options);
    Result held = solve(trial.sample.graph(), trial.options);
    for (RowSource* rows : std::array<RowSource*, 2>{&streamed, &held}) {
      const Findings findings = survey(*rows, questions);
      expect_stats(findings.stats.value(), trial);
      expect_line_measures(findings.centralities, trial, incoming);
    }
  }
}

TEST_P(Measures, BetweennessCountsEveryShortestPath) {
  for (int seed = 0; seed < 150 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Trial trial = draw_trial(7, random);
    const ExpectedLoads expected = list_every_path(trial);
    // The same ties in tenths, in thirds (which are floats), and in other types.
    constexpr std::array<double, 6> kDivisors = {1, 1, 10, 3, 1, 1};
    const double divisor = kDivisors[seed % 6];
    if (seed % 6 == 4) trial.options.type = ValueType::kI64;
    if (seed % 6 == 5) trial.options.type = ValueType::kF32;
    if (trial.options.cutoff) {
      trial.options.cutoff = (number_as<double>(*trial.options.cutoff) + 0.5) / divisor;
    }
    const Graph graph = divided(trial.sample, divisor).graph();
    Solver streamed = solver(graph, trial.options);
    expect_loads(streamed, expected);
    Result held = solve(graph, trial.options);
    expect_loads(held, expected);
  }
}

TEST_P(Measures, BetweennessOfEqualWeights) {
  for (int seed = 0; seed < 60 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Trial trial = draw_trial(7, random);
    const std::int64_t weight = draw(random, 1, 3);
    weigh(trial.sample, [&] { return weight; });
    const ExpectedLoads expected = list_every_path(trial);
    const double divisor = seed % 2 == 0 ? 1 : 10;
    if (trial.options.cutoff) {
      trial.options.cutoff = (number_as<double>(*trial.options.cutoff) + 0.5) / divisor;
    }
    Solver rows = solver(divided(trial.sample, divisor).graph(), trial.options);
    expect_loads(rows, expected);
  }
  // Rings with as many levels as the CPU walks one by one, and more.
  for (Vertex size = 61; size < 67; ++size) {
    SCOPED_TRACE(size);
    Sample ring{.vertices = size, .traits = {.directed = false}};
    for (Vertex v = 0; v < size; ++v) add_edge(ring, v, (v + 1) % size);
    weigh(ring, [] { return std::int64_t{2}; });
    expect_loads_from(ring, first_rows(size));
  }
}

TEST_P(Measures, EndpointsAddEachPairToItsTwoVertices) {
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    const Trial trial = draw_trial(7, random);
    ExpectedLoads expected = list_every_path(trial);
    for (const auto& [from, to, distance] : pairs_of(trial)) {
      if (std::isinf(distance)) continue;
      expected.add(from, 1);
      expected.add(to, 1);
    }
    Solver rows = solver(trial.sample.graph(), trial.options);
    const std::vector<Centrality> found = centralities(rows, kBothBetweenness, {.endpoints = true});
    expect_loads(found, expected);
    EXPECT_EQ(found[0].normalizer, found[1].normalizer);
  }
}

TEST_P(Measures, BetweennessAgreesWithBoost) {
  for (const Shape shape : kShapes) {
    SCOPED_TRACE(name(shape));
    const bool directed = static_cast<int>(shape) % 2 == 1;
    const Sample sample = tied_sample(shape, shape < Shape::kDense ? 150 : 70, directed, 6);
    const ExpectedLoads expected = ask_boost(sample);
    for (const Graph& graph : {sample.graph(), divided(sample, 7).graph()}) {
      Solver rows = solver(graph);
      expect_loads(rows, expected);
    }
  }
}

TEST_P(Measures, BetweennessOfAGraphSmallEnoughForTheSanitizers) {
  const Sample sample = tied_sample(Shape::kGrid, 25, true, 2);
  Solver rows = solver(sample.graph());
  expect_loads(rows, ask_boost(sample));
}

TEST_P(Measures, BetweennessOfHubsSmallEnoughForTheSanitizers) {
  expect_loads_from(hub_sample(false, 1), first_rows(34));
  expect_loads_from(hub_sample(true, 3), first_rows(34));
}

TEST_P(Measures, BetweennessFromSourcesAroundAPanelsWidth) {
  const Sample sample = tied_sample(Shape::kGrid, 400, true, 9);
  for (const std::size_t count : {1, 15, 16, 17, 31, 32, 33, 65}) {
    SCOPED_TRACE(count);
    expect_loads_from(sample, first_rows(count));
  }
}

TEST_P(Measures, BetweennessOfTreesAndWhatTheyHangFrom) {
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    // About an edge for each vertex leaves a few cycles, deep trees, and whole trees apart.
    Sample sample{.vertices = static_cast<std::size_t>(draw(random, 2, 80))};
    sample.traits.directed = seed % 2 == 1;
    for (std::int64_t edges = draw(random, 1, 3 * sample.vertices / 2); edges > 0; --edges) {
      const Vertex tail = draw(random, 0, sample.vertices - 1);
      const Vertex head = draw(random, 0, sample.vertices - 1);
      add_edge(sample, tail, head);
      if (sample.traits.directed && (seed % 8 != 1 || edges > 1)) add_edge(sample, head, tail);
    }
    weigh(sample, [&] { return draw(random, 1, 3); });
    const ExpectedLoads expected = ask_boost(sample);
    if (seed % 4 == 3) tilt(sample, 4, random);
    Solver rows = solver(divided(sample, seed % 3 == 0 ? 7 : 1).graph());
    expect_loads(rows, expected);
  }
}

TEST_P(Measures, BetweennessAlongLongPaths) {
  expect_loads_from(long_ring(300), first_rows(40));
  if (GetParam().second != Method::kDense) expect_loads_from(long_ring(66'000), {0, 1, 40'000});
}

TEST_P(Measures, BetweennessHasTheSameBitsInLittleGpuMemory) {
  if (GetParam().first != Device::kCuda || GetParam().second == Method::kDense) GTEST_SKIP();
  const Graph graph = tied_sample(Shape::kPowerLaw, 20'000, true).graph();
  Solver wide = solver(graph, {.from = first_rows(5000)});
  Solver narrow =
      solver(graph, {.from = first_rows(5000), .control = {.device_memory_bytes = 1 << 30}});
  const LoadRequest request{.rows = first_rows(5000), .arcs = true};
  EXPECT_TRUE(count_loads(narrow, request).words == count_loads(wide, request).words);
}

TEST_P(Measures, BetweennessTellsHugeIntegersApart) {
  constexpr std::int64_t kHuge = std::int64_t{1} << 60;
  const Trial trial{{4, {{0, 0, 1, 2}, {1, 2, 3, 3}, std::vector{kHuge, kHuge, kHuge, kHuge + 1}}},
                    {}};
  Solver rows = solver(trial.sample.graph());
  expect_loads(rows, list_every_path(trial));
}

TEST_P(Measures, BetweennessIsNotFooledByADifferenceThatWraps) {
  // From 0, the arc 1 -> 2 misses by 2^32.
  constexpr std::int64_t kFar = std::int64_t{1} << 30;
  const Trial trial{{3, {{0, 0, 1}, {1, 2, 2}, std::vector{kFar + 1, -kFar - 1, 2 * kFar - 2}}},
                    {}};
  Solver rows = solver(trial.sample.graph());
  expect_loads(rows, list_every_path(trial));
}

TEST_P(Measures, PathCountsOutgrowDoubles) {
  if (GetParam() == std::pair(Device::kCpu, Method::kDense))
    GTEST_SKIP() << "slow, and no different";
  Sample sample = diamond_chain(1100);  // 2^1100 paths
  weigh(sample, [] { return std::int64_t{1}; });
  expect_loads_from(sample, {0, 1, 3000});
}

TEST_P(Measures, HaveTheSameBitsOnAnyThreads) {
  const Graph graph = divided(tied_sample(Shape::kGrid, 400, true), 10).graph();
  const std::vector<Measure> measures = {Measure::kCloseness, Measure::kHarmonic,
                                         Measure::kBetweenness, Measure::kEdgeBetweenness};
  Solver one = solver(graph, {.control = {.threads = 1}});
  Solver five = solver(graph, {.control = {.threads = 5}});
  const std::vector<Centrality> expected = centralities(one, measures);
  const std::vector<Centrality> found = centralities(five, measures);
  for (std::size_t m = 0; m < measures.size(); ++m) EXPECT_EQ(found[m].values, expected[m].values);
}

TEST_P(Measures, BetweennessHasTheSameBitsOnAnyRanks) {
  // With ties, with trees, and with arcs to drop.
  for (const Sample& sample :
       {tied_sample(Shape::kGrid, 100, true, 2), tied_sample(Shape::kTree, 50, false),
        tied_sample(Shape::kPowerLaw, 100, false), tied_sample(Shape::kComplete, 40, false, 9)}) {
    const auto words = [&](Team& team) {
      Solver rows =
          make_solver(sample.graph(), {},
                      {.device = GetParam().first, .method = GetParam().second, .team = &team});
      return count_loads(rows, {.rows = first_rows(sample.vertices), .arcs = true}).words;
    };
    const std::vector<std::uint64_t> expected = words(Team::solo());
    ThreadTeam::run(3, [&](Team& team) { EXPECT_EQ(words(team), expected); });
  }
}

TEST_P(Measures, RefuseACycleThatRoundingHides) {
  const Graph graph =
      Graph::from_edges(3, {{0, 1, 2}, {1, 2, 1}, std::vector{1.0 / 3, 1e-30, 1e-30}});
  Solver rows = solver(graph);
  EXPECT_THAT([&] { centrality(rows, Measure::kBetweenness); },
              ThrowsMessage<InputError>(HasSubstr("too light")));
}

TEST_P(Measures, StopWhenAsked) {
  std::stop_source stop;
  const auto progress = [&](std::string_view stage, double) {
    if (stage == "counting paths") stop.request_stop();
  };
  Solver rows = solver(tied_sample(Shape::kGrid, 100, true).graph(),
                       {.control = {.threads = 1, .progress = progress, .stop = stop.get_token()}});
  EXPECT_THROW(centrality(rows, Measure::kBetweenness), Interrupted);
}

INSTANTIATE_TEST_SUITE_P(, Measures,
                         testing::Values(std::pair(Device::kCpu, Method::kDense),
                                         std::pair(Device::kCpu, Method::kSparse),
                                         std::pair(Device::kCpu, Method::kSearch),
                                         std::pair(Device::kCuda, Method::kDense),
                                         std::pair(Device::kCuda, Method::kSparse)),
                         [](const auto& test) {
                           return std::string(name(test.param.first)) + "_" +
                                  std::string(name(test.param.second));
                         });

TEST(Betweenness, NamesAnEdgeOfAZeroCycleUntilItIsRaised) {
  const Sample sample{4, {{0, 1, 2, 3}, {1, 2, 3, 2}, std::vector<std::int64_t>{0, 5, -2, 2}}};
  Solver rows(sample.graph());
  EXPECT_THAT([&] { centrality(rows, Measure::kBetweenness); },
              ThrowsMessage<InputError>(HasSubstr("2 -> 3")));
  Result raised = solve(with_min_weight(sample.graph(), 0.5));
  EXPECT_EQ(raised.matrix().at(0, 3), Number(6.0));
  expect_close(centrality(raised, Measure::kBetweenness).values[2], 2);
  EXPECT_THROW(with_min_weight(sample.graph(), 0.0), InputError);
}

TEST(Betweenness, AllowsAZeroCycleThroughAZone) {
  const Trial trial{{4,
                     {{0, 1, 2, 0}, {1, 2, 3, 3}, std::vector<std::int64_t>{0, 1, 1, 2}},
                     {.directed = false, .no_through = {0}}},
                    {}};
  Solver rows(trial.sample.graph());
  expect_loads(rows, list_every_path(trial));
}

TEST(Betweenness, EstimatesFromSeededSamples) {
  // Every source of a ring gives the same total, so any sample must scale up to the true one.
  constexpr Vertex kRing = 30;
  Edges edges{first_rows(kRing), first_rows(kRing)};
  std::ranges::rotate(edges.heads, edges.heads.begin() + 1);
  Solver rows(Graph::from_edges(kRing, edges));
  const auto estimate = [&](std::size_t samples, std::uint64_t seed) {
    return centrality(rows, Measure::kBetweenness, {.samples = samples, .seed = seed});
  };
  const Centrality found = estimate(7, 1);
  double total = 0;
  for (const auto& value : found.values) total += number_as<double>(value.value());
  EXPECT_NEAR(total, kRing * (kRing - 1) * (kRing - 2) / 2.0, 1e-9);
  EXPECT_EQ(found.samples, 7);
  EXPECT_EQ(found.values, estimate(7, 1).values);
  EXPECT_NE(found.values, estimate(7, 2).values);
  EXPECT_EQ(estimate(kRing, 1).samples, 0);
  EXPECT_THROW(centrality(rows, Measure::kCloseness, {.samples = 7}), InputError);
}

TEST(Regions, CountEveryShortestPath) {
  for (int seed = 0; seed < 300 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Trial trial = draw_trial(7, random);
    if (seed % 5 == 0) trial.options.cutoff = draw(random, -3, 6);
    const ExpectedLoads expected = list_every_path(trial);
    // The same ties in tenths, in thirds, and in 64 bits.
    constexpr std::array<double, 4> kDivisors = {1, 10, 3, 0x1p-40};
    const bool is_negative = std::ranges::any_of(std::get<0>(trial.sample.edges.weights),
                                                 [](std::int64_t weight) { return weight < 0; });
    const double divisor = seed % 4 == 2 && is_negative ? 1 : kDivisors[seed % 4];
    if (trial.options.cutoff) {
      trial.options.cutoff =
          (number_as<double>(*trial.options.cutoff) + (divisor == 3 ? 0.5 : 0)) / divisor;
    }
    const Problem problem = prepare(divided(trial.sample, divisor).graph(), trial.options);
    expect_loads(both_from(problem.description, loads_in_regions(problem)), expected);
  }
}

TEST(Regions, GiveTheBitsOfWholeRows) {
  for (int seed = 0; seed < 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Trial trial = draw_trial(150, random);
    trial.options.control.threads = 1 + seed % 3;
    Result whole = solve(trial.sample.graph(), trial.options);
    const LoadRequest request{.rows = first_rows(whole.description().rows.size()), .arcs = true};
    EXPECT_TRUE(loads_in_regions(prepare(trial.sample.graph(), trial.options)).words ==
                count_loads(whole, request).words);
  }
}

TEST(Regions, CountPathsThatOutgrowDoubles) {
  Sample sample = diamond_chain(1100);
  weigh(sample, [] { return std::int64_t{1}; });
  const Problem problem = prepare(sample.graph(), {.from = {{0, 1, 3000}}});
  expect_loads(both_from(problem.description, loads_in_regions(problem)),
               count_from(sample, {0, 1, 3000}));
}

TEST(Regions, NameACycleThatRoundingHides) {
  const Graph graph =
      Graph::from_edges(5, {{4, 2, 3}, {2, 3, 2}, std::vector{1.0 / 3, 1e-30, 1e-30}});
  EXPECT_THAT([&] { loads_in_regions(prepare(graph, {})); },
              ThrowsMessage<InputError>(testing::ContainsRegex("(2 -> 3|3 -> 2) is too light")));
}

TEST(Regions, ArePlannedWhereRowsReachLittle) {
  const Graph graph = tied_sample(Shape::kGrid, 400, true).graph();
  const Options near{.cutoff = std::int64_t{6}};
  EXPECT_TRUE(suits_regions(prepare(graph, near)));
  EXPECT_FALSE(suits_regions(prepare(graph, {})));
  Result whole = solve(graph, near);
  const LoadRequest request{.rows = first_rows(graph.vertices()), .arcs = true};
  const std::vector<std::uint64_t> expected = count_loads(whole, request).words;
  ThreadTeam::run(3, [&](Team& team) {
    Solver rows = make_solver(graph, near, {.question = {.counted_rows = 400}, .team = &team});
    EXPECT_EQ(rows.description().method, Method::kSearch);
    EXPECT_TRUE(count_loads(rows, request).words == expected);
  });
}

TEST(PairSampler, DrawsEachShortestPathAsOften) {
  constexpr std::size_t kSeeds = 12;
  for (int seed = 0; seed < 24 && !HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Trial trial = draw_trial(24, random);
    weigh(trial.sample, [&] { return draw(random, 1, 1 + seed % 3); });
    trial.options.control.threads = 1;
    const bool in_thirds = seed % 4 == 1 && !trial.options.cutoff;
    const Graph graph = divided(trial.sample, in_thirds ? 3 : 1).graph();
    const Problem problem = prepare(graph, trial.options);
    if (graph.edges() == 0) continue;
    ASSERT_TRUE(PairSampler::applies(problem));
    Result whole = solve(trial.sample.graph(), trial.options);
    const Loads truth = count_loads(whole, {.rows = first_rows(problem.rows()), .arcs = true});

    std::vector<double> hits(truth.words.size() / 2);
    for (std::size_t k = 0; k < kSeeds; ++k) {
      PairSampler sampler(problem, true, k, Team::solo());
      const Loads drawn = sampler.draw(problem.rows() * problem.columns()).value();
      for (std::size_t i = 0; i < hits.size(); ++i) hits[i] += drawn.at(problem.description, i);
    }
    for (std::size_t i = 0; i < hits.size(); ++i) {
      const double mean = kSeeds * truth.at(problem.description, i);
      EXPECT_NEAR(hits[i], mean, mean > 0 ? 2 + 4.5 * std::sqrt(mean) : 0) << i;
    }
  }
}

TEST(PairSampler, GivesUpOnPathsThatOutgrowDoubles) {
  const Problem problem = prepare(diamond_chain(1100).graph(), {.from = {{0}}, .to = {{3300}}});
  EXPECT_FALSE(PairSampler(problem, false, 1, Team::solo()).draw(1));
}

TEST(ErrorBound, HoldsInNineRunsOfTen) {
  constexpr double kError = 0.14;
  constexpr int kRuns = 10;
  Random random(1);
  Sample apart = tied_sample(Shape::kPowerLaw, 500, true, 3);
  apart.vertices += 100;
  Sample tilted = tied_sample(Shape::kPowerLaw, 1000, true, 3);
  tilt(tilted, 4, random);
  // The first three draw pairs, and the last, whose weights are negative, rows.
  for (const Sample& sample : {tied_sample(Shape::kPowerLaw, 500, false, 1), apart,
                               divided(tied_sample(Shape::kStar, 500, false), 3), tilted}) {
    SCOPED_TRACE(sample.vertices);
    Result rows = solve(sample.graph());
    const std::vector<Centrality> truth = centralities(rows, kBothBetweenness);
    int held = 0;
    for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
      const auto found = centralities(rows, kBothBetweenness, {.seed = seed, .error = kError});
      ASSERT_GT(found[0].samples, 0);
      EXPECT_EQ(found[1].error, kError);
      held += worst_miss(found, truth) <= kError ? 1 : 0;
    }
    EXPECT_GE(held, 9 * kRuns / 10);
  }
}

TEST(ErrorBound, DependsOnTheSeedAlone) {
  const Graph graph = tied_sample(Shape::kPowerLaw, 500, true).graph();
  const auto estimate = [&](std::uint64_t seed, int threads, Team& team) {
    Solver rows = make_solver(graph, {.control = {.threads = threads}}, {.team = &team});
    return centrality(rows, Measure::kBetweenness, {.seed = seed, .error = 0.1}).values;
  };
  const auto expected = estimate(1, 1, Team::solo());
  EXPECT_EQ(estimate(1, 4, Team::solo()), expected);
  EXPECT_NE(estimate(2, 1, Team::solo()), expected);
  ThreadTeam::run(3, [&](Team& team) { EXPECT_EQ(estimate(1, 1, team), expected); });
}

TEST(ErrorBound, GivesWayToTheExactValues) {
  const Sample sample = tied_sample(Shape::kPowerLaw, 300, true);
  Solver rows(sample.graph());
  const auto found =
      centralities(rows, {Measure::kBetweenness, Measure::kEdgeBetweenness, Measure::kCloseness},
                   {.error = 1e-3});
  expect_loads(found, ask_boost(sample));
  EXPECT_EQ(found[0].samples, 0);
  EXPECT_EQ(found[0].error, 0);
  EXPECT_EQ(found[2].values, centrality(rows, Measure::kCloseness).values);
  Solver empty{Graph()};
  EXPECT_TRUE(centrality(empty, Measure::kBetweenness, {.error = 0.1}).values.empty());
}

TEST(Ranking, PutsTheMostCentralFirstAndTheUndefinedLast) {
  Centrality centrality{.values = {2.0, std::nullopt, 1.0, 2.0}};
  EXPECT_THAT(centrality.ranking(), testing::ElementsAre(0, 3, 2, 1));
  centrality.measure = Measure::kEccentricity;
  EXPECT_THAT(centrality.ranking(), testing::ElementsAre(2, 0, 3, 1));
  EXPECT_THAT(centrality.ranking(1), testing::ElementsAre(2));
}

TEST(WholeGraph, SumsKeepEveryDigit) {
  const auto sum_of = [](Weights weights) {
    Solver rows(Graph::from_edges(3, {{0, 1, 2}, {1, 2, 0}, std::move(weights)}));
    return stats(rows).exact_distance_sum;  // three times the ring's weight
  };
  EXPECT_EQ(sum_of(std::vector{0.001, 0.002, 0.007}), "0.03");
  EXPECT_EQ(sum_of(std::vector<std::int64_t>(3, 3'000'000'000'000'000'001)),
            "27000000000000000009");
  EXPECT_EQ(sum_of(std::vector{1.0 / 3, 1.0, 1.0}), "");
}

TEST(WholeGraph, InterpolatesAsSnapDoes) {
  // A path of five has 5, 8, 6, 4 and 2 pairs at 0 to 4, and 22.5 of the 25 must be covered.
  Solver rows(Graph::from_edges(5, {{0, 1, 2, 3}, {1, 2, 3, 4}}, {.directed = false}));
  expect_close(stats(rows).effective_diameter_interpolated, 2 + 3.5 / 4);
}

TEST(WholeGraph, MayBeEmpty) {
  Solver rows{Graph()};
  const Findings findings =
      survey(rows, {.stats = true, .measures = {Measure::kCloseness, Measure::kEdgeBetweenness}});
  EXPECT_EQ(findings.stats.value().components, 0);
  EXPECT_TRUE(findings.centralities[0].values.empty() && findings.centralities[1].values.empty());
}

}  // namespace
}  // namespace apsp::test
