#include "cli/overview.h"

#include <fmt/core.h>

#include "analytics/figures.h"
#include "engine/api/runtime.h"
#include "engine/api/solver.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

std::string describe_table(const Description& table) {
  std::string text = fmt::format("{} x {}, {}, {}", table.rows.size(), table.columns.size(),
                                 name(table.type), table.decimals ? "exact" : "solved in floats");
  if (table.cutoff) text += ", up to " + to_string(*table.cutoff);
  return text;
}

}  // namespace

Overview::Overview(Input& input) {
  const Graph& graph = input.graph();
  const Reading& reading = graph.traits().reading;
  json.add("vertices", graph.vertices())
      .add("edges", graph.edges())
      .add("directed", graph.directed())
      .add("reading", Json::object({{"file", reading.file},
                                    {"format", reading.format},
                                    {"weights", reading.weights},
                                    {"notes", reading.notes}}));
  if (input.is_solved()) table.add({"result", input.path()});
  if (!reading.format.empty()) table.add({"file", reading.file + ", read as " + reading.format});
  table.add({"graph", fmt::format("{} {}, {}, {}", graph.vertices(),
                                  graph.vertices() == 1 ? "vertex" : "vertices",
                                  io::counted(graph.edges(), "edge"),
                                  graph.directed() ? "directed" : "undirected")});
  if (!reading.weights.empty()) table.add({"weights", reading.weights});
  for (const auto& note : reading.notes) table.add({"note", note});
}

void Overview::add_solve(Input& input) {
  const Description& distances = input.table();
  json.add("rows", distances.rows.size())
      .add("columns", distances.columns.size())
      .add("cutoff", distances.cutoff)
      .add("type", name(distances.type))
      .add("exact", distances.decimals.has_value())
      .add("device", name(distances.device))
      .add("method", name(distances.method));
  table.add({"solved", fmt::format("by the {} method on the {}", name(distances.method),
                                   distances.device == Device::kCuda ? "GPU" : "CPU")});
  table.add({"distances", describe_table(distances)});
  on_gpu = distances.device == Device::kCuda && !input.is_solved();
}

void Overview::add_distances(Input& input, const Summary& summary) {
  add_solve(input);
  const Description& distances = input.table();
  json.add("reachable_pairs", summary.reachable_pairs).add("diameter", summary.diameter);
  table.add({"reachable", fmt::format("{} of {}", summary.reachable_pairs,
                                      io::counted(count_pairs(distances), "pair"))});
  table.add({"diameter", summary.diameter ? to_string(*summary.diameter) : "none"});
}

void Overview::add_output(const io::OutputFile& file, std::string_view contents) {
  table.add(
      {"wrote", fmt::format("{} ({}, {})",
                            file.is_standard_output() ? "standard output" : file.path().string(),
                            contents, format_bytes(static_cast<double>(file.size())))});
}

Answer Overview::finish(const Input& input, const Session& session, double write_seconds) {
  const Timings timings = input.timings();
  const double total = session.seconds();
  Json seconds = Json::object({{"read", input.read_seconds()},
                               {"solve", timings.solve},
                               {"write", write_seconds},
                               {"total", total}});
  std::string parts = "read " + format_seconds(input.read_seconds());
  if (on_gpu) {
    seconds.add("start", timings.start)
        .add("transfer", timings.transfer)
        .add("kernels", timings.kernels);
    parts += ", start the GPU " + format_seconds(timings.start);
  }
  if (timings.solve > 0) parts += ", solve " + format_seconds(timings.solve);
  if (write_seconds > 0) parts += ", write " + format_seconds(write_seconds);
  table.add({"time", fmt::format("{} ({})", format_seconds(total), parts)});
  std::vector<std::string> warnings = session.warnings();
  if (const std::string why = gpu::known_refusal(); !why.empty()) {
    table.add({"note", warnings.emplace_back("the GPU was not used: " + why)});
  }
  json.add("warnings", warnings).add("seconds", seconds);
  if (session.quiet()) return {json, findings};
  return {json, table.text() + (findings.empty() ? "" : "\n") + findings};
}

}  // namespace apsp::cli
