// apsp assign: each pair's trips on one shortest path.
#include <fmt/core.h>

#include "cli/demand_flags.h"
#include "cli/edges_output.h"
#include "cli/figures_file.h"
#include "io/input/number.h"

namespace apsp::cli {
namespace {

class AssignCommand final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    edges_out_.declare(flags);
    flags.group("Trips");
    demand_.declare(flags, input_);
    flags["--demand"].required = true;
  }

  Answer run(Session& session) override {
    work_alone(session);
    edges_out_.open(input_, session);
    Input input(path_, input_, session);
    Assignment found = input.assign(demand_.read(input_, input.graph(), session).value());
    const auto text = [](double figure) { return number_cell(io::narrowed(figure)); };
    if (found.unassigned_trips > 0) {
      session.warn(fmt::format("{} of {} trips have no path, and are on no edge",
                               text(found.unassigned_trips), text(found.trips)));
    }

    Overview overview(input);
    overview.add_solve(input);
    overview.json.add("trips", found.trips)
        .add("unassigned_trips", found.unassigned_trips)
        .add("total_cost", found.total_cost);
    overview.table.add({"trips", text(found.trips)});
    overview.table.add({"with no path", text(found.unassigned_trips)});
    overview.table.add({"total cost", text(found.total_cost)});
    const Stopwatch writing;
    if (edges_out_.is_wanted()) {
      const Column flows{"flow", std::move(found.flows)};
      edges_out_.write(input, {&flows, 1}, overview);
    }
    session.commit();
    return overview.finish(input, session, edges_out_.is_wanted() ? writing.seconds() : 0);
  }

 private:
  DemandFlags demand_;
  EdgesOutput edges_out_;
};

}  // namespace

extern const CommandEntry kAssign = {
    "assign", "Put each pair's trips on one shortest path, and give the edges' flows",
    "  apsp assign city_net.tntp --demand city_trips.csv --edges-out flows.csv\n"
    "  apsp assign city_net.tntp --demand city_trips.csv --weight \"free_flow_time + toll\"\n",
    make_command<AssignCommand>};

}  // namespace apsp::cli
