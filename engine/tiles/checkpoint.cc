// The plan is a text file: a heading, a line that identifies the run, lines of a name and a number,
// and a checksum. It is written before anything else and deleted first, so a folder without it
// holds nothing of use.
#include "engine/tiles/checkpoint.h"

#include <fmt/core.h>

#include <fstream>
#include <sstream>

#include "engine/runtime/checksum.h"
#include "engine/runtime/durable_file.h"

namespace apsp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kHeading = "apsp checkpoint 3";

std::string with_checksum(const std::string& plan) {
  return fmt::format("{}#{:016x}\n", plan, checksum(plan));
}

constexpr double kUsualPeriod = 60;
/// By default, saving takes at most a tenth of the time on a disk that writes 500 MB a second.
constexpr double kPeriodPerByte = 10 / 500e6;

InputError refusal(const fs::path& folder, std::string_view cause, std::string_view remedy) {
  return InputError(fmt::format("cannot resume: {} {}; {}delete that folder to start again",
                                folder.string(), cause,
                                remedy.empty() ? "" : std::string(remedy) + ", or "));
}

InputError unfinished_run(const fs::path& folder) {
  return InputError(fmt::format("{} holds an unfinished run; add --resume, or delete that folder",
                                folder.string()));
}

}  // namespace

Checkpoint::Checkpoint(CheckpointSettings settings, Team& team, const Control& control)
    : settings_(std::move(settings)), team_(team), control_(control) {
  const std::string text = team.tell(0, team.leads() ? read_plan() : "");
  if (text.empty()) return;
  if (settings_.resume) {
    adopt(text);
  } else if (is_insisted()) {
    throw unfinished_run(folder());
  } else {
    blocked_ = true;
  }
}

std::string Checkpoint::read_plan() {
  if (is_insisted()) lock_.emplace(folder());
  std::ifstream file(folder() / "plan");
  if (!file) {
    clear_remains();
    return {};
  }
  std::ostringstream text;
  text << file.rdbuf() << ' ';  // so that an empty file is not taken for none
  return text.str();
}

/// Of a run that was killed while its folder had no plan.
void Checkpoint::clear_remains() {
  std::error_code absent;
  if (!fs::is_directory(folder(), absent)) return;
  try {
    std::optional<FolderLock> brief;
    if (!lock_) brief.emplace(folder());
    if (!fs::exists(folder() / "plan", absent)) clear();
  } catch (const Error& error) {
    if (control_.log) control_.log(fmt::format("left as it is: {}", error.what()));
  }
}

void Checkpoint::adopt(const std::string& text) {
  std::istringstream lines(text);
  std::string heading;
  RunIdentity earlier;
  std::getline(lines, heading) >> std::hex >> earlier.graph >> earlier.options;
  if (!lines || heading != kHeading ||
      text != with_checksum(text.substr(0, text.find('#'))) + ' ') {
    throw refusal(folder(), "is damaged, or from another version of apsp", {});
  }
  if (team_.leads()) {
    const RunIdentity now = settings_.identify();
    if (now.graph != earlier.graph) {
      throw refusal(folder(), "is of a different graph",
                    "give the same file by the same name, with the same reading options");
    }
    if (now.options != earlier.options) {
      throw refusal(folder(), "was made with different options",
                    "give the same --from, --to, --cutoff, --type, --device and --method");
    }
  }
  team_.least(0);  // no rank goes on before the first has checked
  std::string name;
  for (double figure = 0; lines >> name >> figure;) plan_[name] = figure;
  resumed_ = begun_ = true;
}

void Checkpoint::write_plan() {
  const RunIdentity identity = settings_.identify();
  std::string text =
      fmt::format("{}\n{:016x} {:016x}\n", kHeading, identity.graph, identity.options);
  for (const auto& [name, figure] : plan_) text += fmt::format("{} {}\n", name, figure);
  text = with_checksum(text);
  DurableFile file =
      DurableFile::create(folder() / "plan.partial", folder() / "plan", text.size(), control_);
  file.write(text);
  file.commit();
}

double Checkpoint::period() const { return settings_.period.value_or(kUsualPeriod); }

double Checkpoint::recall(const std::string& name, double fresh) {
  // Infinity would not be read back.
  return plan_.try_emplace(name, std::min(fresh, 1e300)).first->second;
}

std::optional<double> Checkpoint::recalled(const std::string& name) const {
  const auto found = plan_.find(name);
  return resumed_ && found != plan_.end() ? std::optional(found->second) : std::nullopt;
}

void Checkpoint::require_same(const std::string& name, double figure, std::string_view remedy) {
  if (const double earlier = recall(name, figure); earlier != figure) {
    throw refusal(folder(), fmt::format("has {} {}, and this run {}", name, earlier, figure),
                  remedy);
  }
}

bool Checkpoint::is_due(const Stopwatch& since_saving, std::size_t bytes) const {
  const double slow = settings_.period ? 0 : kPeriodPerByte * static_cast<double>(bytes);
  return !blocked_ && since_saving.seconds() >= std::max(period(), slow);
}

bool Checkpoint::try_to_keep(const std::function<void()>& add) {
  try {
    if (!begun_) {
      make_folder(folder());
      if (team_.leads()) {
        if (!lock_) lock_.emplace(folder());
        // Its snapshots would pass for this run's.
        if (std::error_code absent; fs::exists(folder() / "plan", absent)) {
          lock_.reset();
          throw unfinished_run(folder());
        }
        write_plan();
      }
      begun_ = true;
    }
    add();
    return true;
  } catch (const Interrupted&) {
    throw;
  } catch (const Error& error) {
    if (is_insisted()) throw;
    if (control_.log) control_.log(fmt::format("no checkpoint: {}", error.what()));
    return false;
  }
}

std::string Checkpoint::prefix_for_tiles(std::size_t side) const {
  return fmt::format("tiles-{}-side{}-rank{}of{}-round", matrix_, side, team_.rank(), team_.size());
}

void Checkpoint::reserve_for_rows(std::uint64_t bytes) const {
  std::error_code absent;
  if (settings_.reserve && !(resumed_ && fs::exists(rows_file(), absent))) settings_.reserve(bytes);
}

/// Deletes only what a checkpoint can have made.
void Checkpoint::clear() const {
  std::error_code absent;
  fs::remove(folder() / "plan", absent);
  for (const fs::directory_entry& entry : fs::directory_iterator(folder(), absent)) {
    const std::string name = entry.path().filename();
    if (name == "rows" || name == "plan.partial" || name.starts_with("tiles-")) {
      fs::remove(entry.path(), absent);
    }
  }
}

void Checkpoint::remove() {
  if (lock_) clear();
  lock_.reset();
}

}  // namespace apsp
