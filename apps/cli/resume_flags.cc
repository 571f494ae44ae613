#include "cli/resume_flags.h"

#include <fmt/core.h>

#include "engine/api/runtime.h"
#include "io/result/resume.h"
#include "io/text.h"

namespace apsp::cli {

void ResumeFlags::declare(Flags& flags) {
  flags.toggle("--resume", "Go on from a killed run's checkpoint, if there is one, and keep one",
               resume_);
  flags.value("--checkpoint-every", "SECONDS",
              "Keep a checkpoint, and renew it this often (default: 60)",
              [this](const std::string& text) {
                period_ = number_as<double>(parse_number(text));
                if (*period_ < 0) throw InputError(io::quote(text) + " is less than 0");
              });
}

void ResumeFlags::refuse(std::string_view because) const {
  if (resume_ || period_) {
    throw InputError(fmt::format("{} {}", resume_ ? "--resume" : "--checkpoint-every", because));
  }
}

Checkpoint* ResumeFlags::open(io::OutputFile& file, Input& input, Session& session) {
  if (input.is_solved()) {
    refuse("is for solving a graph, and " + input.path() + " is already solved");
    return nullptr;
  }
  CheckpointSettings settings =
      io::checkpoint_settings(file, input.graph(), input.options(), session.team());
  if (settings.folder.empty()) {
    refuse("needs --out to name a file, not a pipe or a device");
    return nullptr;
  }
  settings.resume = resume_;
  settings.period = period_;
  Checkpoint& checkpoint =
      checkpoint_.emplace(std::move(settings), session.team(), session.control());
  if (checkpoint.is_blocked()) {
    session.warn(checkpoint.folder().string() +
                 " holds an unfinished run, which --resume would go on with; this run starts again "
                 "and keeps no checkpoint");
  }
  return &checkpoint;
}

void ResumeFlags::close(Overview& overview) {
  if (!checkpoint_) return;
  checkpoint_->remove();
  if (!resume_) return;
  const auto [rounds, rows] = checkpoint_->resumed();
  overview.json.add("resumed", Json::object({{"rounds", rounds}, {"rows", rows}}));
  overview.table.add(
      {"resumed", checkpoint_->is_resumed()
                      ? fmt::format("with {} of tiles and {} done", io::counted(rounds, "round"),
                                    io::counted(rows, "row"))
                      : "from the start, as there was no checkpoint"});
}

}  // namespace apsp::cli
