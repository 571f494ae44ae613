#include "cli/input.h"

#include "cli/failure.h"
#include "io/label_list.h"

namespace apsp::cli {
namespace {

void protect_inputs(const std::string& path, const InputFlags& flags, const Session& session) {
  session.protect(path);
  int standard_inputs = path == "-" ? 1 : 0;
  for (const std::string& list : {flags.zones, flags.from, flags.to}) {
    if (list.starts_with('@')) session.protect(list.substr(1));
    if (list == "@-") ++standard_inputs;
  }
  for (const std::string& file :
       {flags.amounts, flags.reading.change.string(), flags.reading.turns.string()}) {
    if (!file.empty()) session.protect(file);
    if (file == "-") ++standard_inputs;
  }
  if (standard_inputs > 1) throw InputError("standard input can be read only once; name a file");
  if (standard_inputs > 0 && session.team().size() > 1) {
    throw InputError("only one rank can read standard input; name a file that all can read");
  }
}

std::optional<std::vector<Vertex>> listed_vertices(const Graph& graph, const std::string& list,
                                                   std::string_view flag, const Control& control) {
  if (list.empty()) return std::nullopt;
  if (list == "zones") {
    if (auto zones = job::zones_meant(graph, flag)) return zones;
  }
  return io::find_vertices(graph.labels(), io::read_label_list(list, control), flag);
}

job::Job open_job(const std::string& path, const InputFlags& flags, Session& session,
                  WeightCheck check) {
  protect_inputs(path, flags, session);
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
  job::Settings settings{flags.solving, flags.min_weight, &session.team()};
  settings.options.control = control;
  settings.options.from = listed_vertices(source.graph, flags.from, "--from", control);
  settings.options.to = listed_vertices(source.graph, flags.to, "--to", control);
  return {std::move(source), std::move(settings)};
}

}  // namespace

void work_alone(Session& session) {
  if (!session.team().leads()) throw LeftToFirstRank();
  session.join(Team::solo(), {});
}

Input::Input(const std::string& path, const InputFlags& flags, Session& session, WeightCheck check,
             const Stopwatch& clock)
    : Job(open_job(path, flags, session, check)), path_(path), read_seconds_(clock.seconds()) {
  for (const std::string& warning : warnings()) session.warn(Error::unmarked(warning));
}

}  // namespace apsp::cli
