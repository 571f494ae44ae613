// --demand: the trips that a command puts on the graph.
#pragma once

#include <apsp/read_demand.h>

#include "cli/input.h"

namespace apsp::cli {

class DemandFlags {
 public:
  /// The file goes to `input`, which keeps outputs from replacing it.
  void declare(Flags& flags, InputFlags& input);

  /// Nothing if no file was given.
  std::optional<Demand> read(const InputFlags& flags, const Graph& graph, Session& session) const;

 private:
  std::string table_;
};

}  // namespace apsp::cli
