#include "support/families.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/runtime/value_type.h"

namespace apsp::test {
namespace {

using Join = std::function<void(std::size_t, std::size_t)>;

void join_to_earlier(Shape shape, std::size_t v, std::size_t n, Random& random, const Join& join) {
  const auto below = [&](std::size_t end) { return static_cast<std::size_t>(random() % end); };
  switch (shape) {
    case Shape::kGrid: {
      const auto width = static_cast<std::size_t>(std::sqrt(n));
      if (v % width != 0) join(v - 1, v);
      if (v >= width) join(v - width, v);
      break;
    }
    case Shape::kTree:
      join(below(v), v);
      break;
    case Shape::kStar:
      join(0, v);
      break;
    case Shape::kPath:
      join(v - 1, v);
      break;
    case Shape::kPowerLaw:
      for (int i = 0; i < 2; ++i) join(below(below(below(v) + 1) + 1), v);
      break;
    case Shape::kRandom:
      for (int i = 0; i < 3; ++i) join(below(n), below(n));  // loops and parallel edges too
      break;
    case Shape::kDag:
      for (int i = 0; i < 3; ++i) join(below(v), v);
      break;
    case Shape::kIslands:
      for (int i = 0; i < 2 && v % 11 > 1; ++i) join(v - 1 - below(v % 11 - 1), v);
      break;
    case Shape::kDense:
    case Shape::kComplete:
      for (std::size_t u = 0; u < v; ++u) {
        if (shape == Shape::kComplete || below(3) != 0) join(u, v);
      }
  }
}

}  // namespace

std::int64_t draw(Random& random, std::int64_t low, std::int64_t high) {
  const auto span = static_cast<std::uint64_t>(high) - static_cast<std::uint64_t>(low) + 1;
  return static_cast<std::int64_t>(static_cast<std::uint64_t>(low) + random() % span);
}

std::string_view name(Shape shape) {
  constexpr std::array<std::string_view, kShapes.size()> kNames = {
      "grid", "tree", "star", "path", "power law", "random", "DAG", "islands", "dense", "complete"};
  return kNames.at(static_cast<std::size_t>(shape));
}

Sample make_sample(Shape shape, std::size_t n, bool directed, Random& random) {
  std::vector<Vertex> shuffled(n);
  std::iota(shuffled.begin(), shuffled.end(), 0);
  for (std::size_t v = 1; v < n; ++v) std::swap(shuffled[v], shuffled[random() % (v + 1)]);
  Sample sample{.vertices = n, .traits = {.directed = directed}};
  const auto add = [&](std::size_t tail, std::size_t head) {
    sample.edges.tails.push_back(shuffled[tail]);
    sample.edges.heads.push_back(shuffled[head]);
  };
  const Join join = [&](std::size_t u, std::size_t v) {
    const auto way = shape == Shape::kComplete ? 2 : random() % 16;
    const bool one_way = !directed || shape == Shape::kDag;
    if (one_way || way != 0) add(u, v);
    if (!one_way && way != 1) add(v, u);
  };
  for (std::size_t v = 1; v < n; ++v) join_to_earlier(shape, v, n, random, join);
  return sample;
}

void tilt(Sample& sample, std::int64_t most, Random& random) {
  std::vector<std::int64_t> height(sample.vertices);
  for (std::int64_t& h : height) h = draw(random, 0, most);
  auto& weights = std::get<std::vector<std::int64_t>>(sample.edges.weights);
  for (std::size_t e = 0; e < weights.size(); ++e) {
    weights[e] += height[sample.edges.tails[e]] - height[sample.edges.heads[e]];
  }
}

Sample divided(Sample sample, double scale) {
  if (scale == 1) return sample;
  const auto& integers = std::get<std::vector<std::int64_t>>(sample.edges.weights);
  std::vector<double> reals(integers.begin(), integers.end());
  for (double& weight : reals) weight /= scale;
  sample.edges.weights = std::move(reals);
  return sample;
}

Graph as_matrix(const Sample& sample, ValueType type) {
  const std::size_t n = sample.vertices;
  const DenseMatrix matrix(type, n, n);
  with_type(type, [&]<class T>(T) {
    std::fill_n(matrix.row<T>(0), n * n, kNoPath<T>);
    for (std::size_t e = 0; e < sample.edges.tails.size(); ++e) {
      const T weight =
          std::visit([&](const auto& all) { return all.empty() ? 1 : static_cast<T>(all[e]); },
                     sample.edges.weights);
      T& entry = matrix.row<T>(sample.edges.tails[e])[sample.edges.heads[e]];
      entry = std::min(entry, weight);
    }
  });
  return Graph::from_matrix(matrix, sample.traits);
}

}  // namespace apsp::test
