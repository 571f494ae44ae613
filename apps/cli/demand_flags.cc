#include "cli/demand_flags.h"

namespace apsp::cli {

void DemandFlags::declare(Flags& flags, InputFlags& input) {
  input.declare_file(flags, "--demand",
                     "Trips: TNTP, OMX, a labelled matrix, or from,to,trips rows", path_);
  flags.text("--demand-table", "NAME", "Which matrix or column of --demand", table_);
}

std::optional<Demand> DemandFlags::read(const InputFlags& flags, const Graph& graph,
                                        Session& session) const {
  if (!is_given()) {
    if (!table_.empty()) throw InputError("--demand-table needs --demand FILE");
    return std::nullopt;
  }
  return read_demand(path_, graph,
                     {.table = table_,
                      .encoding = flags.reading.encoding,
                      .warn = [&](const std::string& warning) { session.warn(warning); },
                      .control = session.control()});
}

}  // namespace apsp::cli
