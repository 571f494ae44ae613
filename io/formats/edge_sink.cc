#include "io/formats/edge_sink.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/api/graph.h"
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
    input_.lines.fail(fmt::format("the graph is past the limit of {} edges", kMaxEdges));
  }
  // The fraction of the file that is read foretells the total better than a header, which may lie.
  constexpr double kFirst = 1 << 10;
  constexpr double kEnoughToForetell = 1 << 16;
  const double edge_bytes = 2 * sizeof(Vertex) + (weighted_ ? sizeof(double) : 0);
  const double count = static_cast<double>(needed);
  const double read = input_.bytes.fraction_read();
  const double least = std::max(kFirst, 1.25 * count);
  double wanted = count >= kEnoughToForetell && read > 0 ? 1.15 * count / read : 2 * count;
  if (wanted < least || !fits_in_memory(control, wanted * edge_bytes)) {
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

Graph EdgeSink::finish(std::string weights, std::vector<Column> columns) {
  const ReadOptions& options = input_.options;
  if (!weighted_ && size() > 0 && (options.no_path || options.zeros == Zeros::kMissing)) {
    input_.bytes.fail(fmt::format("{} needs weights to look at, and none were read; drop the flag",
                                  options.no_path ? "\a--no-path\a" : "\a--zeros missing\a"));
  }
  parser_.finish();
  if (absent_ > 0) {
    input_.note(fmt::format("dropped {} whose weight means no edge", counted(absent_, "row")));
  }
  input_.traits.reading.weights = weighted_ && !options.unweighted ? std::move(weights) : "";
  auto table = std::make_shared<EdgeTable>(
      EdgeTable{std::move(edges_.tails), std::move(edges_.heads), std::move(columns)});
  return graph_of_edges(input_.traits.labels.size(), std::move(table), std::move(edges_.weights),
                        IntegerMaximum::kCloses, input_.traits, options.control);
}

}  // namespace apsp::io
