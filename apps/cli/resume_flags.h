// --resume and --checkpoint-every, for a solve that saves a result file.
#pragma once

#include "cli/overview.h"
#include "engine/api/solver.h"

namespace apsp::cli {

class ResumeFlags {
 public:
  void declare(Flags& flags);

  /// Throws InputError if either flag was given.
  void refuse(std::string_view because) const;

  /// The checkpoint of solving `input` into `file`; null if there can be none.
  Checkpoint* open(io::OutputFile& file, Input& input, Session& session);

  /// Once the result has its name: deletes the checkpoint, and says what was taken over from it.
  void close(Overview& overview);

 private:
  bool resume_ = false;
  std::optional<double> period_;
  std::optional<Checkpoint> checkpoint_;
};

}  // namespace apsp::cli
