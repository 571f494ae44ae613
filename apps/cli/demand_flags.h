// --demand: the trips that a command puts on the graph.
#pragma once

#include <apsp/read_demand.h>

#include "cli/input.h"

namespace apsp::cli {

class DemandFlags {
 public:
  void declare(Flags& flags, InputFlags& input);

  bool is_given() const { return !path_.empty(); }

  /// Nothing if no file was given.
  std::optional<Demand> read(const InputFlags& flags, const Graph& graph, Session& session) const;

 private:
  std::string path_;
  std::string table_;
};

}  // namespace apsp::cli
