#include "cli/demand_flags.h"

namespace apsp::cli {

void DemandFlags::declare(Flags& flags, InputFlags& input) {
  flags.text("--demand", "FILE", "Trips: TNTP, OMX, a labelled matrix, or from,to,trips rows",
             input.amounts);
  flags.text("--demand-table", "NAME", "Which of its matrices or columns", table_);
}

std::optional<Demand> DemandFlags::read(const InputFlags& flags, const Graph& graph,
                                        Session& session) const {
  if (flags.amounts.empty()) {
    if (!table_.empty()) throw InputError("--demand-table needs --demand FILE");
    return std::nullopt;
  }
  return read_demand(flags.amounts, graph,
                     {.table = table_,
                      .encoding = flags.reading.encoding,
                      .warn = [&](const std::string& warning) { session.warn(warning); },
                      .control = session.control()});
}

}  // namespace apsp::cli
