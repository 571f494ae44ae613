#include "cli/failure.h"

#include <apsp/solve.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <mutex>
#include <new>
#include <utility>

namespace apsp::cli {
namespace {

Json describe_cycle(const Graph& graph, const std::vector<Vertex>& cycle) {
  return Json::object(
      {{"vertices", graph.vertices()}, {"cycle", labels_json(graph.labels(), cycle)}});
}

std::function<int(const Failure&)> tell_sudden_end;

/// The thread was reading a matrix, so it holds no lock, not even the heap's.
void on_bus_error(int signal) {
  if (const auto change = changed_mapping()) fail_at_once({kBadInput, change->what()});
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void report_sudden_ends(std::function<int(const Failure&)> tell) {
  tell_sudden_end = std::move(tell);
  std::signal(SIGBUS, on_bus_error);
}

void fail_at_once(const Failure& failure) {
  static std::recursive_mutex reporting;
  reporting.lock();  // for good, so that only one thread reports
  std::_Exit(tell_sudden_end(failure));
}

Failure interruption() { return {kInterrupted, Interrupted().what()}; }

Failure current_failure(const Session& session) {
  // Ctrl-C also ends the programs that feed us, so other faults may follow from it.
  if (session.control().stop.stop_requested()) return interruption();
  // So may they from an input that has changed.
  if (const auto change = changed_mapping()) return {kBadInput, change->what()};
  try {
    throw;
  } catch (const NegativeCycleError& error) {
    return {kNegativeCycle, error.what(), describe_cycle(session.graph(), error.cycle())};
  } catch (const InputError& error) {
    return {kBadInput, error.what()};
  } catch (const std::bad_alloc&) {
    return {kNoResource, "out of memory; pass a --memory that the system can really give"};
  } catch (const std::exception& error) {
    return {kNoResource, error.what()};
  }
}

int report(Failure failure, Console& console) {
  console.fail(failure.message, failure.details.add("error", failure.message));
  return failure.status;
}

bool asks_for_json(const std::vector<std::string>& arguments) {
  const auto flags_end = std::ranges::find(arguments, "--");
  return std::find(arguments.begin(), flags_end, "--json") != flags_end;
}

}  // namespace apsp::cli
