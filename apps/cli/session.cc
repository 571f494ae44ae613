#include "cli/session.h"

#include <fmt/core.h>

#include <unistd.h>
#include <algorithm>

#include "cli/heap/heap_limit.h"
#include "engine/api/runtime.h"
#include "io/text.h"

namespace apsp::cli {

Session::Session(Console& console, std::stop_token stop) : console_(console) {
  control_.stop = std::move(stop);
  control_.progress = [this](std::string_view stage, double done) {
    if (!quiet_) console_.progress(stage, done);
  };
}

void Session::declare(Flags& flags) {
  flags.group("Output");
  flags.toggle("--json", "Print one JSON object, and nothing else, on standard output", [] {});
  flags.toggle("-q,--quiet", "Print no summary, progress or warnings", quiet_);
  flags.toggle("-v,--verbose", "Explain the choice of method and device",
               [this] { control_.log = [this](std::string_view line) { console_.note(line); }; });
}

void Session::declare_limits(Flags& flags) {
  flags.integer("--threads", "N", "CPU threads (default: every core)", control_.threads, 0, 1024);
  flags.value("--memory", "SIZE", "A limit on the whole process, such as 512M or 16G",
              [this](const std::string& text) {
                control_.memory_bytes = parse_size(text);
                keep_heap_within(control_.memory_bytes);
                limit_heap(control_.memory_bytes);
              });
}

void Session::declare_solving_limits(Flags& flags) {
  flags.value("--device-memory", "SIZE", "A limit on the GPU memory that it takes",
              [this](const std::string& text) { control_.device_memory_bytes = parse_size(text); });
  flags.value("--scratch", "DIR", "Where tiles go that exceed memory (default: $TMPDIR or /tmp)",
              [this](const std::string& folder) {
                if (std::error_code absent; !std::filesystem::is_directory(folder, absent) ||
                                            ::access(folder.c_str(), W_OK | X_OK) != 0) {
                  throw InputError(io::quote(folder) + " is not a folder that can be written to");
                }
                control_.scratch = folder;
              });
}

Team& Session::team() const { return team_ != nullptr ? *team_ : Team::solo(); }

void Session::join(Team& team, const Control& usual) {
  team_ = &team;
  if (control_.threads == 0) control_.threads = usual.threads;
  if (control_.memory_bytes == 0) control_.memory_bytes = usual.memory_bytes;
  if (team.leads()) return;
  quiet_ = true;
  control_.log = {};
}

void Session::note(std::string_view message) {
  if (!quiet_) console_.note(message);
}

void Session::warn(const std::string& message) {
  warnings_.push_back(message);
  note("warning: " + message);
}

io::OutputFile& Session::create(const std::string& path) {
  const std::string extension = extension_of(path);
  if (extension == ".gz" || extension == ".bz2" || extension == ".zst") {
    throw InputError(fmt::format(
        "cannot write {}: apsp does not compress; pipe `--out -` into a program that does", path));
  }
  io::OutputFile& file = outputs_.emplace_back(
      path, team().leads() ? io::OutputFile::Role::kOwner : io::OutputFile::Role::kFollower);
  for (const io::OutputFile& other : outputs_) {
    if (&other == &file) continue;
    if (other.overwrites(path) || (other.is_standard_output() && file.is_standard_output())) {
      throw InputError(
          fmt::format("two outputs would both go to {}; give each its own file", path));
    }
  }
  if (file.is_standard_output()) {
    if (console_.json()) {
      throw InputError("--json and a file cannot both go to standard output; name a file to write");
    }
    console_.yield_standard_output();
  }
  return file;
}

void Session::check_inputs(const std::vector<std::string>& paths) const {
  for (const io::OutputFile& file : outputs_) {
    for (const std::string& path : paths) {
      if (!file.overwrites(path == "-" ? "/dev/stdin" : path)) continue;
      throw InputError(fmt::format("writing {} would destroy an input; choose another name",
                                   file.path().string()));
    }
  }
  const auto piped = std::ranges::count(paths, "-");
  if (piped > 1) throw InputError("standard input can be read only once; name a file");
  if (piped > 0 && team().size() > 1) {
    throw InputError("only one rank can read standard input; name a file that all can read");
  }
}

void Session::commit() {
  check_stop(control_);
  refuse_change(changed_mapping());
  // A file that cannot have its name is no reason to lose the others.
  std::string failures;
  for (io::OutputFile& file : outputs_) {
    try {
      file.commit();
    } catch (const Error& error) {
      failures += fmt::format("{}{}", failures.empty() ? "" : "; ", error.marked());
    }
  }
  if (!failures.empty()) throw ResourceError(failures);
}

}  // namespace apsp::cli
