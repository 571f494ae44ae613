// The cells of a table that name the ends of its edges.
#pragma once

#include "io/formats/edge_sink.h"

namespace apsp::io {

/// Finds the ids that are whole numbers written as reals, and warns where that may merge vertices.
class RealIds {
 public:
  explicit RealIds(Input& input) : input_(input) {}

  /// As real_id().
  std::optional<std::int64_t> read(std::string_view cell);

  /// After the last cell.
  void finish();

 private:
  Input& input_;
  bool doubted_digits_ = false;
  std::string rewritten_;  ///< The first such id.
  bool has_fractions_ = false;
};

class EndLabels {
 public:
  explicit EndLabels(Input& input) : input_(input), table_(input.lines, input.options.control) {}

  LabelTable& table() { return table_; }

  /// The ticket for a cell of `column`. A whole number is one label however a program wrote it.
  LabelTable::Ticket add(std::string_view cell, std::size_t column) {
    if (cell.empty()) fail_empty(column);
    if (std::uint64_t id = 0; cell[0] != '0' && parse_digits(cell, id, 18)) return table_.add(id);
    return may_be_real_id(cell) ? add_number(cell) : table_.add(cell);
  }

  /// Makes the sink's tickets vertices, labels the input, and warns of doubtful labels.
  void resolve(EdgeSink& sink);

 private:
  LabelTable::Ticket add_number(std::string_view cell);
  [[noreturn]] void fail_empty(std::size_t column) const;

  Input& input_;
  LabelTable table_;
  RealIds real_ids_{input_};
};

}  // namespace apsp::io
