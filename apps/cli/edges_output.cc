#include "cli/edges_output.h"

#include "io/output/edges.h"

namespace apsp::cli {

void EdgesOutput::declare(Flags& flags) {
  flags.text("--edges-out", "FILE", "Save the input's rows with each edge's results, as x.csv",
             path_);
}

void EdgesOutput::open(InputFlags& input, Session& session) {
  if (!is_wanted()) return;
  io::separator_for(path_);  // A bad name is refused before the work.
  file_ = &session.create(path_);
  input.reading.keep_rows = true;
}

void EdgesOutput::write(const Input& input, std::span<const Column> results, Overview& overview) {
  io::write_edges(input.graph(), results, *file_, input.options().control);
  overview.add_output(*file_, "edges");
}

}  // namespace apsp::cli
