#include "cli/input.h"

#include "cli/failure.h"
#include "io/label_list.h"

namespace apsp::cli {
namespace {

job::Job open_job(const std::string& path, const InputFlags& flags, Session& session,
                  WeightCheck check) {
  session.check_inputs(flags.files(path));
  const Control& control = session.control();
  ReadOptions reading = flags.reading;
  reading.control = control;
  if (job::is_saved(path)) {
    work_alone(session);
  } else if (!flags.zones.empty()) {
    reading.zones = io::read_label_list(flags.zones, control);
  }
  job::Source source = job::open(path, reading, flags.reading_flag(), check);
  if (!source.solved) {
    for (const auto& warning : source.graph.traits().reading.warnings) session.warn(warning);
  }
  session.set_graph(source.graph);
  job::Settings settings{
      flags.options_for(source.graph, control), flags.min_weight, &session.team(),
      [&session](const std::string& warning) { session.warn(Error::unmarked(warning)); }};
  return {std::move(source), std::move(settings)};
}

}  // namespace

void work_alone(Session& session) {
  if (!session.team().leads()) throw LeftToFirstRank();
  session.join(Team::solo(), {});
}

Input::Input(const std::string& path, const InputFlags& flags, Session& session, WeightCheck check,
             const Stopwatch& clock)
    : Job(open_job(path, flags, session, check)), path_(path), read_seconds_(clock.seconds()) {}

}  // namespace apsp::cli
