// How a run that fails is reported.
#pragma once

#include <functional>

#include "cli/command.h"

namespace apsp::cli {

struct Failure {
  ExitStatus status;
  std::string message;
  Json details = Json::object();
};

/// Ends a command on every rank but the first, which needs no help with a saved result.
struct LeftToFirstRank : std::exception {};

Failure interruption();

/// For the exception that is being handled.
Failure current_failure(const Session& session);

/// Prints it, and returns its exit status.
int report(Failure failure, Console& console);

/// Gives fail_at_once() its way to tell a failure, which returns the exit status. From now on it
/// also serves the SIGBUS that comes of reading a mapped file that was cut short.
void report_sudden_ends(std::function<int(const Failure&)> tell);

/// Tells it and ends the program, from any thread, where nothing can be thrown.
[[noreturn]] void fail_at_once(const Failure& failure);

/// A usage error must be JSON too, so this cannot wait for the parser.
bool asks_for_json(const std::vector<std::string>& arguments);

}  // namespace apsp::cli
