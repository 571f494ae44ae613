// What every command shares during one run: limits, messages, the clock and the files in use.
#pragma once

#include <apsp/graph.h>

#include <list>

#include "cli/console.h"
#include "cli/flags.h"
#include "io/output/output_file.h"

namespace apsp {
class Team;
}

namespace apsp::cli {

class Session {
 public:
  Session(Console& console, std::stop_token stop);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  /// Declares --json, --quiet and --verbose, which every command takes.
  void declare(Flags& flags);

  /// Declares --threads and --memory.
  void declare_limits(Flags& flags);

  /// Declares --device-memory and --scratch.
  void declare_solving_limits(Flags& flags);

  /// For every library call: the limits, the progress bar, the log and Ctrl-C.
  const Control& control() const { return control_; }

  /// The ranks that run this command together. By default, this process alone.
  Team& team() const;

  /// The limits in `usual` hold where no flag has set one. Only the first rank's output counts.
  void join(Team& team, const Control& usual);

  bool json() const { return console_.json(); }
  bool quiet() const { return quiet_; }
  double seconds() const { return clock_.seconds(); }
  /// Advice, which is no part of the answer.
  void note(std::string_view message);
  void warn(const std::string& message);
  const std::vector<std::string>& warnings() const { return warnings_; }

  /// The graph whose labels a negative cycle is shown in.
  const Graph& graph() const { return graph_; }
  void set_graph(Graph graph) { graph_ = std::move(graph); }

  /// Opens an output file, which no other output may share. Do so before any long work, so that a
  /// bad path is found at once.
  io::OutputFile& create(const std::string& path);

  /// Refuses to go on if a file from create() would replace one of these, or if standard input
  /// ("-") would be read twice.
  void check_inputs(const std::vector<std::string>& paths) const;

  /// Gives every output its name. Until then, a failure leaves all older files as they were.
  void commit();

 private:
  Console& console_;
  Control control_;
  Stopwatch clock_;
  bool quiet_ = false;
  Team* team_ = nullptr;
  Graph graph_;
  std::vector<std::string> warnings_;
  std::list<io::OutputFile> outputs_;
};

}  // namespace apsp::cli
