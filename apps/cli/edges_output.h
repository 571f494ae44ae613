// --edges-out: the input's rows, with a command's results for each edge beside them.
#pragma once

#include "cli/overview.h"

namespace apsp::cli {

class EdgesOutput {
 public:
  void declare(Flags& flags);

  bool is_wanted() const { return !path_.empty(); }

  /// Creates the file if it is wanted, and has `input` keep its rows. Call it before reading.
  void open(InputFlags& input, Session& session);

  /// Each result has a value for each edge of the graph's edge_list(). The session commits the
  /// file.
  void write(const Input& input, std::span<const Column> results, Overview& overview);

 private:
  std::string path_;
  io::OutputFile* file_ = nullptr;
};

}  // namespace apsp::cli
