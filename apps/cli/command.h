// The commands. To add one, write its file in commands/ and list it in command.cc.
#pragma once

#include <memory>
#include <span>

#include "cli/session.h"

namespace apsp::cli {

enum ExitStatus {
  kDone = 0,
  kDifferent = 1,  ///< A comparison found a difference.
  kBadInput = 2,   ///< Bad usage too.
  kNegativeCycle = 3,
  kNoResource = 4,  ///< Out of memory, disk or device.
  kInterrupted = 130,
};

/// What a command found, for programs and for people.
struct Answer {
  Json json = Json::object();
  std::string text = {};
  ExitStatus status = kDone;
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Flags& flags, Session& session) = 0;
  virtual Answer run(Session& session) = 0;
};

struct CommandEntry {
  std::string_view name;
  std::string_view purpose;   ///< One line.
  std::string_view examples;  ///< Indented lines, for --help.
  std::unique_ptr<Command> (*make)();
};

template <class C>
std::unique_ptr<Command> make_command() {
  return std::make_unique<C>();
}

/// In the order of --help. The first runs when none is named.
using Commands = std::span<const CommandEntry* const>;

Commands all_commands();

/// The whole program, from its arguments, without its name, to its exit status. Call it once,
/// before any thread has been started.
int run(const std::vector<std::string>& arguments, Commands commands);

}  // namespace apsp::cli
