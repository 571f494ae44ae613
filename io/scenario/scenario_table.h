// What the readers of changes and of turns share.
#pragma once

#include "io/formats/input.h"
#include "io/records.h"

namespace apsp::io {

class ScenarioTable {
 public:
  /// The arguments must outlive it. Throws InputError for a file that is no table in text.
  ScenarioTable(const Graph& graph, ByteSource& bytes, const ReadOptions& options);

  Input input;  ///< With the graph's traits, to which remarks are added.
  Records records;

  /// Whether to pass over a row that names what the graph lacks: only if it is a part of its input.
  bool leaves_out();

  /// Whether the current row's cell is empty, or says so, as NA does.
  bool is_missing(std::size_t column) const;

  /// Fails on the current row.
  [[noreturn]] void fail_no_edge(Vertex tail, Vertex head, std::string_view remedy) const;

  /// Notes what the table did, and returns the traits.
  GraphTraits finish(std::string_view effect);

 private:
  bool is_part_;
  std::size_t left_out_ = 0;
};

}  // namespace apsp::io
