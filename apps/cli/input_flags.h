// The flags that say how to read a graph and how to solve it.
#pragma once

#include <apsp/read_graph.h>

#include "cli/session.h"

namespace apsp::cli {

struct InputFlags {
  /// Declares the reading and solving flags. The command declares its positional arguments.
  void declare(Flags& flags, Session& session);

  /// Declares a flag of the command's own that names a file to read.
  Flag& declare_file(Flags& flags, std::string name, std::string help, std::string& target);

  /// All the files that reading the input `path` with these flags takes.
  std::vector<std::string> files(const std::string& path) const;

  /// `solving`, with the lists of rows and columns read as vertices of `graph`.
  Options options_for(const Graph& graph, const Control& control) const;

  ReadOptions reading;
  Options solving;
  std::optional<Number> min_weight;    ///< For the commands that declare it.
  std::vector<std::string> own_files;  ///< Those that were given for declare_file().
  /// LIST arguments as they were typed, since their labels mean nothing until the graph is read.
  std::string zones;
  std::string from;
  std::string to;
  std::vector<std::string> reading_flags;  ///< Those that were given.

  /// The first of them, if there is one.
  std::string reading_flag() const { return reading_flags.empty() ? "" : reading_flags[0]; }
};

}  // namespace apsp::cli
