// Collects a file's edges, within the limits and the memory there is, and makes them a graph.
#pragma once

#include "engine/api/graph.h"
#include "io/formats/weight_parser.h"
#include "io/input/label_table.h"

namespace apsp::io {

/// Either every edge comes with a weight, or none does.
class EdgeSink {
 public:
  explicit EdgeSink(Input& input);

  WeightParser& parser() { return parser_; }
  std::size_t size() const { return edges_.tails.size(); }

  /// The weight in a cell. Unweighted, any cell will do, but one may still mean no edge.
  Number weight(std::string_view cell) {
    return as_written_ ? parser_.parse(cell) : weight_under_options(cell);
  }

  /// The same for the result of an expression; nothing if it can be no weight.
  std::optional<Number> weight(const Number& result) const;

  /// Whether no option changes a weight, so that an integer may be added as it is.
  bool takes_integers() const { return as_written_ && !input_.options.no_path; }

  void add(Vertex tail, Vertex head) {
    if (size() == capacity_) grow(size() + 1);
    edges_.tails.push_back(tail);
    edges_.heads.push_back(head);
  }

  void add(Vertex tail, Vertex head, const Number& weight) {
    auto* integers = std::get_if<std::vector<std::int64_t>>(&edges_.weights);
    const auto* integer = std::get_if<std::int64_t>(&weight);
    weighted_ = true;
    add(tail, head);
    if (integers != nullptr && integer != nullptr && *integer != kNoEdge) {
      integers->push_back(*integer);
    } else {
      add_weight(weight);
    }
  }

  /// An edge that is closed by something other than its weight.
  void add_closed(Vertex tail, Vertex head) {
    add(tail, head, kNoEdge);
    --absent_;
  }

  /// Says how many edges will come, so that no room is wasted.
  void expect(std::size_t count) { expected_ = count; }

  /// Many edges at once: make_room for them, then add their ends and their weights, which two
  /// threads may do side by side.
  void make_room(std::size_t count, bool weighted);
  void add_ends(std::span<const Vertex> tails, std::span<const Vertex> heads);
  void add_weights(std::span<const std::int64_t> weights);

  /// Where the edges' ends are tickets of `labels`: makes them vertices and labels the input.
  void resolve(LabelTable& labels);

  /// After that, moves the edges to `wider`, if it has all the input's labels, and says whether so.
  bool widen(const Labels& wider);

  /// Adds these rows again, turned round, with `weights` or else their own; and so to `table`.
  void add_ways_back(std::span<const EdgeNumber> rows, std::span<const Number> weights,
                     EdgeTable& table);

  const Edges& edges() const { return edges_; }

  /// The graph on the input's labels. `weights` says where the weights came from, if any did.
  /// `table` has all but the ends.
  Graph finish(std::string weights, EdgeTable table = {});

 private:
  Number weight_under_options(std::string_view cell);
  void add_weight(const Number& weight);
  void grow(std::size_t needed);

  Input& input_;
  WeightParser parser_;
  bool as_written_;
  bool weighted_ = false;
  Edges edges_;
  std::size_t capacity_ = 0;
  std::size_t expected_ = 0;
  std::size_t absent_ = 0;  ///< Rows whose weight means no edge. They stay, as closed edges.
};

}  // namespace apsp::io
