// Separators, the contraction of meshes in dense fronts, and restricting a hierarchy to a table.
#include "engine/sparse/contraction.h"

#include <bit>

#include "back_end.h"
#include "engine/runtime/partners.h"
#include "engine/solver/solver_state.h"
#include "engine/sparse/restriction.h"
#include "engine/sparse/separator.h"
#include "engine/table/rows.h"
#include "support/thread_team.h"

namespace apsp::test {
namespace {

/// Adds a box of vertices, each linked to those at a few steps, with one edge in twenty missing.
void add_box(Sample& sample, std::array<Vertex, 3> sides, int diagonals, Random& random) {
  const auto [width, height, depth] = sides;
  const auto first = static_cast<Vertex>(sample.vertices);
  sample.vertices += std::size_t{width} * height * depth;
  const auto link = [&](Vertex tail, Vertex head) {
    if (draw(random, 0, 19) == 0) return;
    sample.edges.tails.push_back(first + tail);
    sample.edges.heads.push_back(first + head);
  };
  for (Vertex v = 0; first + v < sample.vertices; ++v) {
    const bool has_right = v % width + 1 < width;
    const bool has_below = v / width % height + 1 < height;
    for (const auto& [exists, step] :
         {std::pair(has_right, 1U), std::pair(has_below, width),
          std::pair(diagonals > 0 && has_right && has_below, width + 1),
          std::pair(diagonals > 1 && v % width > 0 && has_below, width - 1),
          std::pair(v / (width * height) + 1 < depth, width * height)}) {
      if (exists) link(v, v + step);
      if (exists && sample.traits.directed) link(v + step, v);
    }
  }
}

/// A sheet, a block and a few lone vertices.
Sample meshes(bool directed, Random& random) {
  Sample sample{.vertices = 3, .traits = {.directed = directed}};
  add_box(sample, {19, 15, 1}, 2, random);
  add_box(sample, {6, 5, 5}, 1, random);
  return sample;
}

/// The planner would leave meshes this small to the dense kernel of a GPU or of many cores.
void expect_right_in_fronts(const BackEnd& back_end, const Sample& sample, Options options = {},
                            Tolerance tolerance = {}) {
  bool used = false;
  options.control.threads = 1;  // which is then the one that reports
  options.control.progress = [&](std::string_view stage, double) {
    used |= stage == "contracting fronts";
  };
  Solver solver = make_solver(
      sample.graph(), options,
      {.device = back_end.device,
       .method = back_end.method,
       .overrides = {
           .cell_lines = 9, .relaxed_core = back_end.forced.relaxed_core, .degree = 100}});
  const Description& table = solver.description();
  const DenseMatrix found(table.type, table.rows.size(), table.columns.size());
  solver.read_rows(first_rows(found.rows()), found);
  EXPECT_TRUE(matches(found, expected_table(sample, options), tolerance));
  EXPECT_TRUE(used);
}

TEST_P(OnEveryBackEnd, MeshesInFronts) {
  if (GetParam().method != Method::kSparse) return;
  for (const std::int64_t heaviest :
       {std::int64_t{2}, std::int64_t{100'000}, std::int64_t{1} << 40}) {
    for (const bool directed : {false, true}) {
      SCOPED_TRACE(testing::Message() << "seed " << heaviest << ", directed " << directed);
      Random random(heaviest);
      Sample sample = meshes(directed, random);
      weigh(sample, [&] { return draw(random, 0, heaviest); });
      expect_right(sample);
      expect_right_in_fronts(GetParam(), sample);
    }
  }
}

TEST_P(OnEveryBackEnd, MeshesInFrontsWithFloatsOrACutoff) {
  if (GetParam().method != Method::kSparse) return;
  Random random(1);
  Sample sample = meshes(true, random);
  // The cutoff allows 16-bit lengths, which longer paths then saturate.
  weigh(sample, [&] { return draw(random, 1, 20'000); });
  expect_right_in_fronts(GetParam(), sample, {.cutoff = std::int64_t{30'000}});
  weigh(sample, [&] { return std::sqrt(static_cast<double>(draw(random, 0, 1000))); });
  expect_right_in_fronts(GetParam(), sample, {}, {.relative = 1e-14});
  expect_right_in_fronts(GetParam(), sample, {.type = ValueType::kF32}, {.relative = 1e-5});
}

TEST_P(OnEveryBackEnd, TablesOfFewColumns) {
  if (GetParam().method != Method::kSparse) return;
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    SCOPED_TRACE(testing::Message() << "seed " << seed);
    Random random(seed);
    Sample sample = meshes(seed % 4 != 0, random);
    weigh(sample, [&] { return draw(random, 0, 50); });
    const auto some = [&](std::size_t most) {
      std::vector<Vertex> vertices = first_rows(sample.vertices);
      std::ranges::shuffle(vertices, random);
      vertices.resize(1 + random() % most);
      return vertices;
    };
    if (seed % 4 == 1) tilt(sample, 40, random);
    if (seed % 4 == 2) sample.traits.no_through = some(60);
    expect_right(sample, {.from = some(seed < 4 ? 20 : 400), .to = some(seed % 3 == 0 ? 5 : 200)});
  }
}

TEST(Restriction, SweepsOnlyWhatLiesAboveTheColumns) {
  // A path, contracted from one end to the other, has each node below the next.
  constexpr Vertex kNodes = 100;
  Sample path{kNodes, {}, {.directed = false}};
  Contraction<std::int32_t> contraction;
  contraction.order = first_rows(kNodes - 1);
  contraction.core = {kNodes - 1};
  for (Vertex node = 0; node < kNodes; ++node, contraction.neighbours.close()) {
    if (node + 1 == kNodes) continue;
    path.edges.tails.push_back(node);
    path.edges.heads.push_back(node + 1);
    contraction.neighbours.all.push_back({node + 1, 1, 1});
  }
  weigh(path, [] { return std::int64_t{1}; });
  const Problem problem = prepare(path.graph(), {.from = {{40, 95}}, .to = {{90, 70}}});
  const auto part = restricted(Hierarchy<std::int32_t>(contraction, 8, 1), problem);
  EXPECT_EQ(part.cells.back(), kNodes - 70);
  EXPECT_EQ(part.size(), kNodes - 40);
}

class MeshContraction : public testing::Test {
 protected:
  using Lengths = Contraction<std::int32_t>;

  MeshContraction() {
    Random random(2);
    add_box(sample_, {50, 50, 1}, 1, random);
    weigh(sample_, [&] { return draw(random, 1, 1000); });
    const Graph graph = sample_.graph();
    ArcReader<std::int64_t> read(graph);
    for (Vertex tail = 0; tail < graph.vertices(); ++tail, arcs_.end_node()) {
      const Arcs<std::int64_t> out = read(tail);
      for (std::size_t a = 0; a < out.size(); ++a)
        arcs_.add(out.heads[a], static_cast<std::int32_t>(out.weights[a]));
    }
  }

  Lengths contracted(int threads, double steps = 1e12, double bytes = 1e9,
                     Partners* partners = nullptr) const {
    return contract(arcs_, {[](std::size_t) { return 100; }, steps, bytes, 1, 4},
                    {.threads = threads}, partners);
  }

  static bool are_equal(const Lengths& one, const Lengths& other) {
    return one.order == other.order && one.neighbours.first == other.neighbours.first &&
           std::ranges::equal(one.neighbours.all, other.neighbours.all, [](auto a, auto b) {
             return a.other == b.other && a.out == b.out && a.in == b.in;
           });
  }

  /// Climbs, crosses the core and descends, by Boost.Graph on a graph with two copies of each node.
  void expect_same_distances(const Lengths& contraction) const {
    const auto n = static_cast<Vertex>(contraction.size());
    Sample layers{2 * std::size_t{n}};
    auto& weights = layers.edges.weights.emplace<std::vector<std::int64_t>>();
    const auto link = [&](Vertex tail, Vertex head, std::int32_t weight) {
      if (weight == kNoPath<std::int32_t>) return;
      layers.edges.tails.push_back(tail);
      layers.edges.heads.push_back(head);
      weights.push_back(weight);
    };
    for (Vertex rank = 0; rank < n; ++rank) {
      const Vertex node = contraction.node(rank);
      link(node, n + node, 0);
      for (const auto [other, out, in] : contraction.neighbours[rank]) {
        ASSERT_GT(other + 1, std::min<std::size_t>(rank + 1, contraction.order.size()));
        link(node, contraction.node(other), out);
        link(n + contraction.node(other), n + node, in);
      }
    }
    const Oracle found(layers);
    const Oracle expected(sample_);
    for (Vertex source = 0; source < n; source += 311) {
      const std::vector<Exact> row = found.row(source);
      EXPECT_EQ(std::vector(row.begin() + n, row.end()), expected.row(source)) << source;
    }
  }

 private:
  Sample sample_;
  Digraph<std::int32_t> arcs_;
};

TEST_F(MeshContraction, IsSmallAndTheSameOnAnyThreads) {
  const Lengths one = contracted(1);
  expect_same_distances(one);
  EXPECT_TRUE(one.complete);
  EXPECT_EQ(one.unseparated, 0U);
  EXPECT_LT(one.core.size(), 250U);
  EXPECT_LT(one.neighbours.first[one.order.size()], 14 * one.size());  // over 20 without pruning
  EXPECT_TRUE(are_equal(one, contracted(5)));
}

TEST_F(MeshContraction, IsTheSameOnRanksWhateverTheLastOneDoes) {
  const Lengths whole = contracted(1);
  // The last rank has the same memory, too little for the same fronts or for any, or none at all.
  for (const double bytes : {1e9, 1e6, 4e5, 0.0}) {
    const Lengths last = contracted(1, 1e12, bytes);
    ThreadTeam::run(3, [&](Team& team) {
      Partners partners(team);
      const bool is_last = team.rank() == 2;
      EXPECT_TRUE(
          are_equal(contracted(2, 1e12, is_last ? bytes : 1e9, &partners), is_last ? last : whole));
      EXPECT_TRUE(is_last || partners.size() == (bytes == 1e9 ? 3 : 1)) << bytes;
      partners.part();
      EXPECT_EQ(team.least(team.rank() + 1), 1);
    });
  }
}

TEST_F(MeshContraction, LeavesALargerCoreWhenShortOfTimeOrMemory) {
  const Lengths whole = contracted(2);
  for (const Lengths& part : {contracted(2, whole.steps * 0.7), contracted(2, whole.steps / 20),
                              contracted(2, 1e12, 1e6), contracted(2, 1e12, 4e5)}) {
    EXPECT_FALSE(part.complete);
    expect_same_distances(part);
  }
}

/// Whether the nodes in the mask `removed` cut all paths from the first third to the last.
bool separates(const Lists<Vertex>& graph, unsigned removed) {
  const auto stays = [&](Vertex node) { return (removed >> node & 1) == 0; };
  std::vector<Vertex> queue = first_rows(graph.size() / 3);
  unsigned seen = 0;
  for (std::size_t next = 0; next < queue.size(); ++next) {
    const Vertex node = queue[next];
    if (!stays(node) || (std::exchange(seen, seen | 1U << node) >> node & 1) != 0) continue;
    if (node >= graph.size() - graph.size() / 3) return false;
    queue.insert(queue.end(), graph[node].begin(), graph[node].end());
  }
  return true;
}

TEST(Separator, IsAsSmallAsBruteForceFinds) {
  constexpr Vertex kNodes = 14;
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    std::vector<std::pair<Vertex, Vertex>> edges;
    for (Vertex node = 1; node < kNodes; ++node) {
      for (auto count = draw(random, 1, 3); count > 0; --count)
        edges.emplace_back(node, draw(random, std::max<Vertex>(node, 6) - 6, node - 1));
    }
    const auto graph = counting_sort<Vertex>(kNodes, [&](auto emit) {
      for (const auto& [a, b] : edges) {
        emit(a, b);
        emit(b, a);
      }
    });
    std::size_t steps = 0;
    unsigned found = 0;
    const auto separator = find_separator(graph, kNodes / 3, kNodes, steps, {});
    for (const Vertex node : separator.value_or(std::vector<Vertex>())) found |= 1U << node;
    ASSERT_TRUE(separates(graph, found)) << "seed " << seed;
    for (unsigned other = 0; other < 1U << kNodes; ++other) {
      ASSERT_FALSE(std::popcount(other) < std::popcount(found) && separates(graph, other))
          << "seed " << seed;
    }
    EXPECT_FALSE(find_separator(graph, kNodes / 3, std::popcount(found) - 1, steps, {}));
  }
}

}  // namespace
}  // namespace apsp::test
