#include "io/formats/edge_sink.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/api/runtime.h"

namespace apsp::io {
namespace {

constexpr std::string_view kEdgesPurpose = "the list of edges";

double as_real(std::int64_t weight) {
  return weight == kNoEdge ? kNoPath<double> : static_cast<double>(weight);
}

}  // namespace

EdgeSink::EdgeSink(Input& input)
    : input_(input),
      parser_(input),
      as_written_(!input.options.unweighted && input.options.zeros != Zeros::kMissing) {}

Number EdgeSink::weight_under_options(std::string_view cell) {
  const ReadOptions& options = input_.options;
  const Number one = std::int64_t{1};
  const Number weight =
      options.unweighted ? parser_.try_parse(cell).value_or(one) : parser_.parse(cell);
  const bool missing = options.zeros == Zeros::kMissing && weight == Number(std::int64_t{0});
  if (missing || weight == Number(kNoEdge)) return kNoEdge;
  return options.unweighted ? one : weight;
}

std::optional<Number> EdgeSink::weight(const Number& result) const {
  if (input_.options.zeros == Zeros::kMissing && result == Number()) return kNoEdge;
  return parser_.accept(result);
}

void EdgeSink::add_weight(const Number& weight) {
  const auto* integer = std::get_if<std::int64_t>(&weight);
  absent_ += integer != nullptr && *integer == kNoEdge;
  if (auto* integers = std::get_if<std::vector<std::int64_t>>(&edges_.weights)) {
    if (integer != nullptr) return integers->push_back(*integer);
    require_memory(input_.options.control, capacity_ * sizeof(double), kEdgesPurpose);
    std::vector<double> reals;
    reserve_large(reals, capacity_);
    for (const std::int64_t earlier : *integers) reals.push_back(as_real(earlier));
    edges_.weights = std::move(reals);
  }
  std::get<std::vector<double>>(edges_.weights)
      .push_back(integer != nullptr ? as_real(*integer) : std::get<double>(weight));
}

void EdgeSink::make_room(std::size_t count, bool weighted) {
  weighted_ = weighted;
  if (size() + count > capacity_) grow(size() + count);
}

void EdgeSink::add_ends(std::span<const Vertex> tails, std::span<const Vertex> heads) {
  edges_.tails.insert(edges_.tails.end(), tails.begin(), tails.end());
  edges_.heads.insert(edges_.heads.end(), heads.begin(), heads.end());
}

void EdgeSink::add_weights(std::span<const std::int64_t> weights) {
  std::visit([&](auto& list) { list.insert(list.end(), weights.begin(), weights.end()); },
             edges_.weights);
}

void EdgeSink::grow(std::size_t needed) {
  const Control& control = input_.options.control;
  if (needed > kMaxEdges) {
    input_.fail(fmt::format("the graph is past the limit of {} edges", kMaxEdges));
  }
  // The fraction of the file that is read foretells the total better than a header, which may lie.
  constexpr double kFirst = 1 << 10;
  constexpr double kEnoughToForetell = 1 << 16;
  const double edge_bytes = 2 * sizeof(Vertex) + (weighted_ ? sizeof(double) : 0);
  const double count = static_cast<double>(needed);
  const double read = input_.bytes.fraction_read();
  const double least = std::max(kFirst, 1.25 * count);
  double wanted = count >= kEnoughToForetell && read > 0 ? 1.15 * count / read : 2 * count;
  if (needed <= expected_) {
    wanted = static_cast<double>(expected_);
    require_memory(control, wanted * edge_bytes, kEdgesPurpose);
  } else if (wanted < least || !fits_in_memory(control, wanted * edge_bytes)) {
    wanted = least;
    require_memory(control, wanted * edge_bytes, kEdgesPurpose);
  }
  capacity_ = static_cast<std::size_t>(std::min<double>(wanted, kMaxEdges));
  reserve_large(edges_.tails, capacity_);
  reserve_large(edges_.heads, capacity_);
  if (weighted_)
    std::visit([&](auto& weights) { reserve_large(weights, capacity_); }, edges_.weights);
}

void EdgeSink::resolve(LabelTable& labels) {
  input_.traits.labels = labels.finish(edges_.tails, edges_.heads);
}

bool EdgeSink::widen(const Labels& wider) {
  const Labels& labels = input_.traits.labels;
  const Control& control = input_.options.control;
  if (labels.size() > wider.size()) return false;
  if (!labels.first_number() || labels.first_number() != wider.first_number()) {
    std::vector<Vertex> moved(labels.size());
    for (Vertex v = 0; v < labels.size(); ++v) {
      const std::optional<Vertex> found = wider.find(labels[v]);
      if (!found) return false;
      moved[v] = *found;
    }
    for_each_index(size(), control, [&](std::size_t e) {
      edges_.tails[e] = moved[edges_.tails[e]];
      edges_.heads[e] = moved[edges_.heads[e]];
    });
  }
  input_.traits.labels = wider;
  return true;
}

void EdgeSink::add_ways_back(std::span<const EdgeNumber> rows, std::span<const Number> weights,
                             EdgeTable& table) {
  if (rows.empty()) return;
  const Control& control = input_.options.control;
  const std::size_t absent = absent_;
  table.input_edges = size();
  expect(size() + rows.size());
  require_memory(control,
                 static_cast<double>(
                     expected_ * (sizeof(EdgeNumber) + table.columns.size() * sizeof(std::string))),
                 kEdgesPurpose);
  table.numbers.reserve(expected_);
  table.numbers.resize(size());
  std::iota(table.numbers.begin(), table.numbers.end(), 0);
  table.numbers.insert(table.numbers.end(), rows.begin(), rows.end());
  for_each_index(rows.size(), control, [&](std::size_t i) {
    const EdgeNumber row = rows[i];
    if (!weighted_) return add(edges_.heads[row], edges_.tails[row]);
    const auto own = [&](const auto& list) { return Number(list[row]); };
    add(edges_.heads[row], edges_.tails[row],
        weights.empty() ? std::visit(own, edges_.weights) : weights[i]);
  });
  for (Column& column : table.columns) {
    const auto repeat = [&](auto& values) {
      if (values.size() == size()) return;  // The ways back have their own.
      values.reserve(expected_);
      for (const EdgeNumber row : rows) values.push_back(values[row]);
    };
    std::visit(repeat, column.values);
  }
  absent_ = absent;
}

Graph EdgeSink::finish(std::string weights, EdgeTable table) {
  const ReadOptions& options = input_.options;
  if ((!weighted_ || weights.empty()) && size() > 0 &&
      (options.no_path || options.zeros == Zeros::kMissing)) {
    input_.bytes.fail(fmt::format("{} needs weights to look at, and none were read; drop the flag",
                                  options.no_path ? "\a--no-path\a" : "\a--zeros missing\a"));
  }
  parser_.finish();
  if (absent_ > 0) {
    input_.note(fmt::format("dropped {} whose weight means no edge", counted(absent_, "row")));
  }
  input_.traits.reading.weights = weighted_ && !options.unweighted ? std::move(weights) : "";
  table.tails = std::move(edges_.tails);
  table.heads = std::move(edges_.heads);
  return graph_of_edges(input_.traits.labels.size(), std::make_shared<EdgeTable>(std::move(table)),
                        std::move(edges_.weights), IntegerMaximum::kCloses, input_.traits,
                        options.control);
}

}  // namespace apsp::io
