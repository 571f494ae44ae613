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
  std::string amounts;               ///< A file, likewise.
  /// LIST arguments as they were typed, since their labels mean nothing until the graph is read.
  std::string zones;
  std::string from;
  std::string to;
  /// A reading flag that was given, if any was.
  std::string reading_flag;
};

}  // namespace apsp::cli
