// What diff says of two scenarios, whose distances are meant to differ.
#pragma once

#include <apsp/compare.h>

#include "cli/json.h"
#include "cli/text_table.h"
#include "engine/api/runtime.h"

namespace apsp::cli {

/// Whether routes have the same choices at the same costs in both.
bool is_same_network(const Graph& a, const Graph& b, const Control& control);

/// Sums up the pairs that differ. `table` is B's, and must outlive it.
class Effects {
 public:
  explicit Effects(const Description& table) : table_(table) {}

  void add(const Mismatch& pair);

  /// For Comparison::patterns.
  std::vector<std::string> sentences(const Comparison& comparison) const;

  void add_to(TextTable& table, const Comparison& comparison) const;
  Json json(const Comparison& comparison) const;

 private:
  /// A pair that keeps a path, and B's distance less A's.
  struct Change {
    DoubleDouble size = 0;
    Mismatch pair = {};
  };

  std::string label(Vertex vertex) const { return table_.graph.labels()[vertex]; }

  const Description& table_;
  DoubleDouble total_ = 0;
  Change rise_;
  Change fall_;
};

}  // namespace apsp::cli
