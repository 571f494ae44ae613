// A command's INPUT: the job that its flags describe.
#pragma once

#include "cli/command.h"
#include "cli/figures_file.h"
#include "cli/input_flags.h"
#include "job/job.h"

namespace apsp::cli {

using job::WeightCheck;

class Input : public job::Job {
 public:
  /// Reads the file and shows its warnings, but solves nothing. Create the command's outputs first,
  /// so that none of them can replace an input.
  Input(const std::string& path, const InputFlags& flags, Session& session,
        WeightCheck check = WeightCheck::kOnOpening, const Stopwatch& clock = {});

  const std::string& path() const { return path_; }
  double read_seconds() const { return read_seconds_; }

 private:
  std::string path_;
  double read_seconds_;
};

/// For work that ranks cannot share. Throws LeftToFirstRank on the others.
void work_alone(Session& session);

/// A command that asks about one input, and can save its answer.
class InputCommand : public Command {
 protected:
  /// Declares INPUT and its flags, and starts the group of those about the output.
  void declare_input(Flags& flags, Session& session) {
    flags.positional("INPUT", "A graph file, - for standard input, or a saved result", path_);
    input_.declare(flags, session);
    flags.group("Output");
  }

  /// The file that --out names, if it is given.
  std::optional<FiguresFile> open_figures(Session& session) const {
    if (out_.empty()) return std::nullopt;
    return std::optional<FiguresFile>(std::in_place, out_, session);
  }

  std::string path_;
  InputFlags input_;
  std::string out_;
};

}  // namespace apsp::cli
