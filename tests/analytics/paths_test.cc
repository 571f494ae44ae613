// Paths and predecessors are checked edge by edge, against the oracle's distances.
#include <apsp/apsp.h>
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <map>
#include <set>
#include <thread>

#include "engine/graph/graph_data.h"
#include "engine/routes/searches.h"
#include "engine/routes/tracer.h"
#include "engine/runtime/value_type.h"
#include "engine/table/rows.h"
#include "support/families.h"
#include "support/output_folder.h"

namespace apsp::test::tracing {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

enum class Kind {
  kUnit,
  kIntegers,
  kZeros,
  kNegative,
  kHuge,
  kDecimals,
  kReals,
  kAbsorbed,
  kNegativeReals,
  kCount
};

Sample weighted_sample(Shape shape, std::size_t n, Kind kind, Random& random) {
  const bool negative = kind == Kind::kNegative || kind == Kind::kNegativeReals;
  Sample sample = make_sample(shape, n, negative || random() % 3 != 0, random);
  switch (kind) {
    case Kind::kUnit:
      weigh(sample, [] { return std::int64_t{1}; });
      return sample;
    case Kind::kIntegers:
      weigh(sample, [&] { return draw(random, 1, 1000); });
      return sample;
    case Kind::kHuge:
      weigh(sample, [&] { return draw(random, 0, 1) << 55 | draw(random, 0, 2); });
      return sample;
    case Kind::kReals:
      weigh(sample, [&] { return std::sqrt(static_cast<double>(draw(random, 1, 50))); });
      return sample;
    case Kind::kAbsorbed:  // adding most of these changes no distance
      weigh(sample, [&] { return random() % 3 == 0 ? std::sqrt(2.0) : 1e-30; });
      return sample;
    default:
      weigh(sample, [&] {
        return std::max<std::int64_t>(0, draw(random, -2, 4)) + (kind == Kind::kNegativeReals);
      });
      if (negative) tilt(sample, 20, random);
      return divided(sample, kind == Kind::kDecimals ? 10 : kind == Kind::kNegativeReals ? 7 : 1);
  }
}

/// Knows what a table's paths must be like.
class Judge {
 public:
  Judge(const Sample& sample, const Description& table) : sample_(sample), oracle_(sample) {
    Exact heaviest = 0;
    for (std::size_t e = 0; e < sample.edges.tails.size(); ++e) {
      const Exact weight =
          std::visit([&](const auto& all) { return Exact(all[e]); }, sample.edges.weights);
      const auto add = [&](Vertex tail, Vertex head) {
        Exact& lightest = weights_.try_emplace({tail, head}, weight).first->second;
        lightest = std::min(lightest, weight);
      };
      add(sample.edges.tails[e], sample.edges.heads[e]);
      if (!sample.traits.directed) add(sample.edges.heads[e], sample.edges.tails[e]);
      heaviest = std::max(heaviest, std::abs(weight));
    }
    const Exact unit = table.decimals == 0 ? 0 : table.type == ValueType::kF32 ? 0x1p-24 : 0x1p-53;
    tolerance_ = 8 * unit * static_cast<Exact>(sample.vertices) * heaviest;
  }

  /// What is wrong with `path` as a shortest path, if anything.
  std::string fault(Vertex from, Vertex to, const std::vector<Vertex>& path) {
    if (path.empty() || path.front() != from || path.back() != to) return "wrong ends";
    if (std::set(path.begin(), path.end()).size() != path.size()) return "not simple";
    Exact length = 0;
    for (std::size_t i = 1; i < path.size(); ++i) {
      const auto arc = weights_.find({path[i - 1], path[i]});
      if (arc == weights_.end()) return "no such edge";
      if (i > 1 && std::ranges::count(sample_.traits.no_through, path[i - 1]) > 0)
        return "crosses a zone";
      length += arc->second;
    }
    if (!rows_.contains(from)) rows_[from] = oracle_.row(from);
    const Exact shortest = rows_[from][to];
    return is_close(length, shortest) ? "" : fmt::format("weighs {}, not {}", length, shortest);
  }

  bool is_close(Exact a, Exact b) const { return std::abs(a - b) <= tolerance_; }

 private:
  const Sample& sample_;
  Oracle oracle_;
  std::map<VertexPair, Exact> weights_;
  std::map<Vertex, std::vector<Exact>> rows_;
  Exact tolerance_;
};

std::vector<Vertex> follow(const DenseMatrix& before, std::size_t row, Vertex to) {
  std::vector<Vertex> path;
  for (auto v = static_cast<std::int32_t>(to); v != -1 && path.size() <= before.columns();
       v = before.row<std::int32_t>(row)[v]) {
    path.insert(path.begin(), v);
  }
  return path;
}

std::vector<Vertex> some_of(std::size_t n, std::size_t count, Random& random) {
  std::vector<Vertex> list = first_rows(n);
  for (std::size_t v = 1; v < n; ++v) std::swap(list[v], list[random() % (v + 1)]);
  list.resize(count);
  return list;
}

/// For a result with all its rows and columns, in order.
std::vector<Vertex> walk_forwards(Result& result, Vertex from, Vertex to) {
  std::vector<Vertex> path;
  Tracers(result.description(), 1, result.control())
      .trace({&from, 1}, result.matrix().slice(from, 1), [&](std::size_t, Tracer& tracer) {
        path = tracer.walk_forwards(result, to, result.matrix().rows(), [](Vertex) {});
      });
  return path;
}

void check_all_ways(const Sample& sample, const Graph& graph, const Options& options,
                    Random& random) {
  Result result = solve(graph, options);
  const Description& table = result.description();
  Judge judge(sample, table);
  const DenseMatrix before = predecessors(result);
  ASSERT_EQ(before.columns(), graph.vertices());
  std::vector<VertexPair> pairs;
  std::vector<std::optional<Number>> distances;
  for (std::size_t i = 0; i < table.rows.size(); ++i) {
    for (std::size_t j = 0; j < table.columns.size(); ++j) {
      const VertexPair pair(table.rows[i], table.columns[j]);
      const std::vector<Vertex> path = follow(before, i, pair.second);
      if (result.matrix().at(i, j)) {
        ASSERT_EQ(judge.fault(pair.first, pair.second, path), "")
            << pair.first << " to " << pair.second;
      } else if (!table.cutoff || number_as<double>(data_of(graph).weights.lightest) >= 0) {
        ASSERT_EQ(path.size(), 1) << pair.first << " to " << pair.second;
      }
      if (random() % 8 != 0 && !pairs.empty()) continue;
      pairs.push_back(pair);
      distances.push_back(result.matrix().at(i, j));
    }
  }
  std::vector<Path> found = shortest_paths(result, pairs);
  found.back() = shortest_path(result, pairs.back().first, pairs.back().second);
  const std::vector<Path> fresh = shortest_paths(graph, pairs, options);
  for (std::size_t q = 0; q < pairs.size(); ++q) {
    const auto [from, to] = pairs[q];
    ASSERT_EQ(found[q].distance, distances[q]) << from << " to " << to;
    ASSERT_EQ(fresh[q].distance.has_value(), distances[q].has_value());
    ASSERT_TRUE(!table.decimals || fresh[q].distance == distances[q]);
    Path walked = found[q];
    if (!options.from && !options.to && !options.cutoff && walked.distance) {
      const std::vector<Vertex> vertices = walk_forwards(result, from, to);
      ASSERT_TRUE(!vertices.empty() || !table.decimals);
      if (!vertices.empty()) walked.vertices = vertices;
    }
    for (const Path& path : {found[q], fresh[q], walked}) {
      ASSERT_EQ(judge.fault(from, to, path.vertices), path.distance ? "" : "wrong ends")
          << from << " to " << to;
    }
  }
}

TEST(Paths, AreSimpleAndShortestWhateverTheGraphAndTheTable) {
  for (std::size_t seed = 0; seed < 540; ++seed) {
    Random random(seed);
    const Shape shape = kShapes[seed % kShapes.size()];
    const auto kind =
        static_cast<Kind>(seed / kShapes.size() % static_cast<std::size_t>(Kind::kCount));
    SCOPED_TRACE(fmt::format("seed {}, {}, kind {}", seed, name(shape), static_cast<int>(kind)));
    // The larger ones have more arcs into a vertex than are kept at hand.
    const std::size_t n = seed % 7 == 0 ? draw(random, 66, 75) : draw(random, 1, 40);
    Sample sample = weighted_sample(shape, n, kind, random);
    if (random() % 3 == 0) sample.traits.no_through = some_of(n, n / 5, random);
    Options options{.device = Device::kCpu, .method = static_cast<Method>(random() % 4)};
    if (random() % 3 == 0) options.from = some_of(n, 1 + random() % n, random);
    if (random() % 3 == 0)
      options.to = some_of(n, random() % 2 == 0 ? n : 1 + random() % n, random);
    if (random() % 4 == 0) options.cutoff = static_cast<double>(draw(random, 0, 12)) + 0.0123;
    if (random() % 4 == 0) options.type = random() % 2 == 0 ? ValueType::kF32 : ValueType::kF64;
    const ValueType held = sample.edges.weights.index() == 0 ? ValueType::kI64 : ValueType::kF64;
    const Graph graph = random() % 2 == 0 ? sample.graph() : as_matrix(sample, held);
    ASSERT_NO_FATAL_FAILURE(check_all_ways(sample, graph, options, random));
  }
}

TEST(Paths, SearchedFromBothEndsAreShortestAndHaveTheRowsDistances) {
  for (std::size_t seed = 0; seed < 270; ++seed) {
    Random random(seed);
    const Shape shape = kShapes[seed % kShapes.size()];
    const auto kind =
        static_cast<Kind>(seed / kShapes.size() % static_cast<std::size_t>(Kind::kCount));
    SCOPED_TRACE(fmt::format("seed {}, {}, kind {}", seed, name(shape), static_cast<int>(kind)));
    const std::size_t n = draw(random, 1, 70);
    Sample sample = weighted_sample(shape, n, kind, random);
    if (random() % 3 == 0) sample.traits.no_through = some_of(n, n / 5, random);
    const Graph graph = sample.graph();
    // Each round finds the searches as the last one left them.
    for (int round = 0; round < 3; ++round) {
      Options options{.device = Device::kCpu, .from = some_of(n, 1, random)};
      if (random() % 3 == 0) options.cutoff = static_cast<double>(draw(random, -2, 12)) + 0.0123;
      if (random() % 4 == 0) options.type = random() % 2 == 0 ? ValueType::kF32 : ValueType::kF64;
      Result row = solve(graph, options);
      Judge judge(sample, row.description());
      for (const Vertex to : some_of(n, std::min<std::size_t>(n, 12), random)) {
        const VertexPair pair(options.from->front(), to);
        const auto routes = search_pairs(graph, {&pair, 1}, options);
        ASSERT_TRUE(routes);
        const auto& [distance, vertices] = routes->front();
        const std::optional<Number> expected = row.matrix().at(0, to);
        ASSERT_EQ(judge.fault(pair.first, to, vertices), expected ? "" : "wrong ends") << to;
        if (expected && !row.description().decimals) {
          ASSERT_TRUE(judge.is_close(std::get<double>(*distance), std::get<double>(*expected)));
        } else {
          ASSERT_EQ(distance, expected) << to;
        }
      }
    }
  }
}

Graph graph_of(std::size_t n, std::initializer_list<std::array<int, 3>> arcs,
               GraphTraits traits = {}) {
  Edges edges;
  for (const auto [tail, head, weight] : arcs) {
    edges.tails.push_back(tail);
    edges.heads.push_back(head);
    std::get<0>(edges.weights).push_back(weight);
  }
  return Graph::from_edges(n, std::move(edges), std::move(traits));
}

TEST(Paths, CrossVerticesPastTheCutoff) {
  const Graph graph = graph_of(4, {{0, 1, 100}, {1, 2, -99}, {0, 2, 3}, {0, 3, 50}});
  Result result = solve(graph, {.cutoff = 5.0});
  EXPECT_THAT(shortest_path(result, 0, 2).vertices, ElementsAre(0, 1, 2));
  EXPECT_EQ(shortest_path(result, 0, 1).distance, std::nullopt);
  const DenseMatrix before = predecessors(result, -9999);
  EXPECT_THAT(std::vector(before.row<std::int32_t>(0), before.row<std::int32_t>(1)),
              ElementsAre(-9999, 0, 1, -9999));
}

using SavedPredecessors = OutputFolder;

TEST_F(SavedPredecessors, AreAnInt32Matrix) {
  Solver rows(graph_of(3, {{0, 1, 1}, {1, 2, 1}, {0, 2, 3}}));
  save_predecessors(rows, path);
  const std::string bytes = contents(path);
  ASSERT_THAT(bytes, testing::AllOf(HasSubstr("'<i4'"), HasSubstr("(3, 3)")));
  std::array<std::int32_t, 9> entries;
  std::memcpy(entries.data(), bytes.data() + bytes.size() - sizeof entries, sizeof entries);
  EXPECT_THAT(entries, ElementsAre(-1, 0, 1, -1, -1, 1, -1, -1, -1));
}

TEST(Paths, LeaveAZeroWeightCliqueByItsOnlyHeavyArc) {
  constexpr std::size_t kSide = 80;
  Sample sample{.vertices = kSide, .edges = {.tails = {0, 1}, .heads = {1, kSide - 1}}};
  for (Vertex u = 2; u < kSide; ++u) {
    for (Vertex v = 2; v < kSide; ++v) {
      sample.edges.tails.push_back(u);
      sample.edges.heads.push_back(v);
    }
  }
  weigh(sample, [e = 0]() mutable -> std::int64_t { return e++ < 2 ? 7 : 0; });
  Random random(1);
  for (const Graph& graph : {sample.graph(), as_matrix(sample, ValueType::kI32)}) {
    check_all_ways(sample, graph, {.from = std::vector<Vertex>{0}}, random);
  }
}

TEST(Paths, TiesGoToTheTailNearestTheOrigin) {
  const Graph graph = graph_of(4, {{2, 0, 3}, {0, 1, 3}, {0, 3, 1}, {3, 1, 2}});
  Result result = solve(graph);
  EXPECT_THAT(shortest_path(result, 2, 1).vertices, ElementsAre(2, 0, 1));
  EXPECT_EQ(predecessors(result).row<std::int32_t>(2)[1], 0);
}

TEST(Paths, OfAGraphRefuseWhatItsRowsWould) {
  const Graph graph = graph_of(4, {{0, 1, 5}, {1, 2, 2'000'000'000}, {2, 3, 2'000'000'000}});
  EXPECT_EQ(shortest_path(graph, 0, 3).distance, Number(std::int64_t{4'000'000'005}));
  EXPECT_THAT([&] { shortest_path(graph, 0, 1, {.type = ValueType::kI32}); },
              ThrowsMessage<InputError>(HasSubstr("does not fit i32")));
  const Graph huge =
      Graph::from_edges(3, {{0, 1}, {1, 2}, std::vector<std::int64_t>(2, std::int64_t{1} << 62)});
  EXPECT_THAT([&] { shortest_path(huge, 0, 2); },
              ThrowsMessage<InputError>(HasSubstr("too large for i64")));
}

TEST(Paths, OfOneGraphMayBeAskedByManyThreads) {
  Random random(3);
  const Graph graph = weighted_sample(Shape::kGrid, 400, Kind::kZeros, random).graph();
  const auto ask = [&](std::vector<std::vector<Vertex>>& paths) {
    for (Vertex v = 0; v < 100; ++v) paths.push_back(shortest_path(graph, v, 399 - v).vertices);
  };
  std::array<std::vector<std::vector<Vertex>>, 3> answers;
  {
    const std::jthread other([&] { ask(answers[0]); });
    ask(answers[1]);
  }
  ask(answers[2]);
  EXPECT_THAT(answers, testing::Each(answers[2]));
}

TEST(Paths, AreTheSameOnAnyNumberOfThreads) {
  Random random(5);
  const Graph graph = weighted_sample(Shape::kGrid, 400, Kind::kZeros, random).graph();
  Solver one(graph, {.device = Device::kCpu, .control = {.threads = 1}});
  Solver many(graph, {.device = Device::kCpu, .control = {.threads = 3}});
  const DenseMatrix a = predecessors(one);
  const DenseMatrix b = predecessors(many);
  EXPECT_TRUE(std::equal(a.row<std::int32_t>(0), a.row<std::int32_t>(400), b.row<std::int32_t>(0)));
}

TEST(Paths, RefuseWhatTheTableLacks) {
  const Graph graph =
      graph_of(3, {{0, 1, 1}, {1, 2, 1}}, {.labels = Labels::named({"a", "b", "c"})});
  const Options part{.from = std::vector<Vertex>{0}, .to = std::vector<Vertex>{2}};
  Result result = solve(graph, part);
  EXPECT_THAT(shortest_path(result, 0, 2).vertices, ElementsAre(0, 1, 2));
  EXPECT_THAT([&] { shortest_path(result, 1, 2); },
              ThrowsMessage<InputError>(HasSubstr("no row for 'b'")));
  EXPECT_THAT([&] { shortest_path(result, 0, 1); },
              ThrowsMessage<InputError>(HasSubstr("no column for 'b'")));
  EXPECT_THAT([&] { shortest_path(graph, 0, 1, part); },
              ThrowsMessage<InputError>(HasSubstr("--to")));
  EXPECT_THROW(shortest_path(result, 0, 3), InputError);
  EXPECT_TRUE(shortest_paths(graph, {}).empty());
  EXPECT_THROW(shortest_path(graph_of(2, {{0, 1, 1}, {1, 0, -2}}), 0, 1), NegativeCycleError);
}

template <class T>
void expect_damage_refused(ValueType type) {
  Result result = solve(graph_of(4, {{0, 1, 1}, {1, 2, 1}, {2, 3, 0}, {3, 2, 0}}), {.type = type});
  result.matrix().row<T>(0)[2] = result.matrix().row<T>(0)[3] = 9;
  EXPECT_THAT([&] { shortest_path(result, 0, 3); },
              ThrowsMessage<InputError>(HasSubstr("no path in the graph")));
  EXPECT_THROW(predecessors(result), InputError);
}

TEST(Paths, RefuseDistancesThatNoPathHas) {
  expect_damage_refused<std::int32_t>(ValueType::kI32);
  expect_damage_refused<float>(ValueType::kF32);
  expect_damage_refused<double>(ValueType::kF64);
}

TEST(Paths, StopWhenAsked) {
  std::stop_source stop;
  Result result = solve(graph_of(2, {{0, 1, 1}}), {.control = {.stop = stop.get_token()}});
  stop.request_stop();
  EXPECT_THROW(predecessors(result), Interrupted);
  EXPECT_THROW(shortest_path(result, 0, 1), Interrupted);
  EXPECT_THROW(shortest_path(result.description().graph, 0, 1, {.control = result.control()}),
               Interrupted);
}

}  // namespace
}  // namespace apsp::test::tracing
