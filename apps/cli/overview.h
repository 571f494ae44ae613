// The figures that open most commands' answers: what was read, and how it was solved.
#pragma once

#include "cli/command.h"
#include "cli/input.h"
#include "cli/text_table.h"

namespace apsp::cli {

/// An answer in the making: a JSON object, and a table of names and values.
struct Overview {
  /// Starts with the graph's size and direction, and with how its file was read.
  explicit Overview(Input& input);

  /// The table's size, type, device and method.
  void add_solve(Input& input);

  /// Those, and its reachable pairs and diameter.
  void add_distances(Input& input, const Summary& summary);

  void add_output(const io::OutputFile& file, std::string_view contents);

  /// Ends with the warnings and the times. With --quiet the text is only the `findings`.
  Answer finish(const Input& input, const Session& session, double write_seconds = 0);

  Json json = Json::object();
  TextTable table;
  std::string findings;  ///< Text that follows the table.
  bool on_gpu = false;
};

}  // namespace apsp::cli
