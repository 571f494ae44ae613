// The flags that say how to read a graph and how to solve it.
#pragma once

#include <apsp/read_graph.h>

#include "cli/session.h"

namespace apsp::cli {

struct InputFlags {
  /// Declares the reading and solving flags. The command declares its positional arguments.
  void declare(Flags& flags, Session& session);

  ReadOptions reading;
  Options solving;
  std::optional<Number> min_weight;  ///< For the commands that declare it.
  std::string amounts;               ///< A file of amounts or of trips, likewise.
  /// LIST arguments as they were typed, since their labels mean nothing until the graph is read.
  std::string zones;
  std::string from;
  std::string to;
  std::vector<std::string> reading_flags;  ///< Those that were given.

  /// The first of them, if there is one.
  std::string reading_flag() const { return reading_flags.empty() ? "" : reading_flags[0]; }
};

}  // namespace apsp::cli
