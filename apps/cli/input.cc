#include "cli/input.h"

#include <fmt/core.h>

#include "cli/failure.h"
#include "engine/api/solver.h"
#include "io/label_list.h"
#include "io/result/saved_result.h"

namespace apsp::cli {
namespace {

void protect_inputs(const std::string& path, const InputFlags& flags, const Session& session) {
  session.protect(path);
  int standard_inputs = path == "-" ? 1 : 0;
  for (const std::string& list : {flags.zones, flags.from, flags.to}) {
    if (list.starts_with('@')) session.protect(list.substr(1));
    if (list == "@-") ++standard_inputs;
  }
  if (standard_inputs > 1) throw InputError("standard input can be read only once; name a file");
  if (standard_inputs > 0 && session.team().size() > 1) {
    throw InputError("only one rank can read standard input; name a file that all can read");
  }
}

Graph read(const std::string& path, const InputFlags& flags, const Control& control) {
  ReadOptions options = flags.reading;
  options.control = control;
  if (!flags.zones.empty()) options.zones = io::read_label_list(flags.zones, control);
  return read_graph(path, options);
}

/// A saved result keeps the reading and the type that it was solved with.
void check_flags_for_saved(const std::string& path, const InputFlags& flags,
                           const Description& saved, Session& session) {
  if (!flags.reading_flag.empty()) {
    throw InputError(fmt::format(
        "{} is a saved result, so {} cannot change how its graph was read; give the graph instead",
        path, flags.reading_flag));
  }
  if (flags.solving.type.value_or(saved.type) != saved.type) {
    throw InputError(fmt::format("{} was saved as {}; for --type {}, give the graph instead", path,
                                 name(saved.type), name(*flags.solving.type)));
  }
  if (flags.solving.device != Device::kAuto || flags.solving.method != Method::kAuto) {
    session.warn(path + " is already solved, so --device and --method have no effect");
  }
}

std::optional<std::vector<Vertex>> listed_vertices(const Graph& graph, const std::string& list,
                                                   std::string_view flag, const Control& control) {
  if (list.empty()) return std::nullopt;
  if (list == "zones" && !graph.traits().zones.empty()) return graph.traits().zones;
  if (list == "zones" && !graph.labels().find(list)) {
    throw InputError(fmt::format("{} zones: the graph has no zones; name them with --zones", flag));
  }
  return io::find_vertices(graph.labels(), io::read_label_list(list, control), flag);
}

}  // namespace

Input::Input(const std::string& path, const InputFlags& flags, Session& session, WeightCheck check)
    : session_(session), path_(path), options_(flags.solving) {
  const Stopwatch clock;
  const Control& control = options_.control = session.control();
  protect_inputs(path, flags, session);
  if (path != "-" && is_result_file(path)) {
    if (!session.team().leads()) throw LeftToFirstRank();
    session.join(Team::solo(), {});
    saved_ = check == WeightCheck::kOnDemand ? open_unchecked(path, control)
                                             : SavedResult(path, control);
    const Description& saved = saved_->description();
    check_flags_for_saved(path, flags, saved, session);
    graph_ = saved.graph;
  } else {
    graph_ = read(path, flags, control);
    for (const auto& warning : graph_.traits().reading.warnings) session.warn(warning);
  }
  session.set_graph(graph_);
  options_.from = listed_vertices(graph_, flags.from, "--from", control);
  options_.to = listed_vertices(graph_, flags.to, "--to", control);
  read_seconds_ = clock.seconds();
}

void Input::solve_instead(Graph graph) {
  if (saved_) {
    const Description& table = rows().description();
    options_ = {.type = table.decimals ? std::nullopt : std::optional(table.type),
                .from = table.rows,
                .to = table.columns,
                .cutoff = table.cutoff,
                .control = options_.control};
  }
  part_.reset();
  saved_.reset();
  solver_.reset();
  graph_ = std::move(graph);
}

RowSource& Input::rows(Checkpoint* checkpoint) {
  if (solver_) return *solver_;
  if (!saved_) {
    const PlanRequest asked{.device = options_.device,
                            .method = options_.method,
                            .question = {.counted_rows = counted_rows_},
                            .team = &session_.team(),
                            .checkpoint = checkpoint};
    return solver_.emplace(make_solver(graph_, options_, asked));
  }
  if (!options_.from && !options_.to && !options_.cutoff) return *saved_;
  return part_ ? *part_ : part_.emplace(*saved_, options_);
}

}  // namespace apsp::cli
