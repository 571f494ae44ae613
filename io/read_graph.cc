// What is common to every format: the options that apply to the graph once it is read.
#include <apsp/read_graph.h>
#include <fmt/core.h>

#include <algorithm>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/turns.h"
#include "io/formats/formats.h"
#include "io/formats/kept_columns.h"
#include "io/formats/lookalikes.h"
#include "io/formats/plain_weights.h"
#include "io/label_list.h"
#include "io/scenario/scenario.h"

namespace apsp {
namespace io {
namespace {

void refuse_contradictions(const ReadOptions& options) {
  if (options.unweighted && !options.weight.empty()) {
    throw InputError("\a--weight\a and \a--unweighted\a contradict each other; pass one");
  }
  if (!options.reverse_weight.empty() && (options.unweighted || options.directed == false)) {
    throw InputError(fmt::format("\a--reverse-weight\a and {} contradict each other; pass one",
                                 options.unweighted ? "\a--unweighted\a" : "\a--undirected\a"));
  }
  if (options.largest_component && options.largest_weak_component) {
    throw InputError(
        "\a--largest-component\a and \a--largest-weak-component\a contradict each other; pass one");
  }
  if (options.zeros == Zeros::kEdges && options.no_path && narrowed(*options.no_path) == Number()) {
    throw InputError("\a--zeros edges\a and \a--no-path 0\a contradict each other; pass one");
  }
}

Graph read_format(Input& input) {
  const ReadOptions& options = input.options;
  try {
    if (options.format == Format::kAuto) refuse_lookalikes(input);
    const FormatReader& reader = choose_reader(input);
    if (!reader.has_columns && needs_columns(options)) {
      input.bytes.fail(
          fmt::format("the {} format has no columns to choose, and an expression can name only "
                      "'weight'; drop the flag that names one, or pass \a--format edges\a",
                      reader.name));
    }
    const auto named = [](const std::string& column) { return column != kAllColumns; };
    if (!reader.has_columns && std::ranges::any_of(options.keep_columns, named)) {
      input.bytes.fail(fmt::format("the {} format has no columns besides the weight", reader.name));
    }
    if (!reader.has_tables && !options.table.empty()) {
      input.bytes.fail(
          fmt::format("the {} format has no tables to choose; drop \a--table\a", reader.name));
    }
    return reader.read(input);
  } catch (const InputError&) {
    input.bytes.check_unchanged();
    // Damage to a compressed stream garbles lines before its checksum fails, and is the true cause.
    constexpr std::size_t kWorthUnpacking = 32 << 20;
    if (input.bytes.decoded() && input.bytes.fraction_read() > 0) input.bytes.skip(kWorthUnpacking);
    throw;
  }
}

void note_dropped(Input& input, const DroppedEdges& dropped) {
  if (dropped.parallel > 0) {
    input.note(
        fmt::format("merged {}, keeping the lightest", counted(dropped.parallel, "parallel edge")));
  }
  if (dropped.loops > 0) input.note(fmt::format("dropped {}", counted(dropped.loops, "self-loop")));
}

/// Without repeats, in the order given. The list "zones" is the file's own.
std::vector<Vertex> named_zones(const GraphTraits& traits, const std::vector<std::string>& names) {
  if (names == std::vector<std::string>{"zones"} && !traits.zones.empty()) return traits.zones;
  std::vector<Vertex> zones;
  std::vector<bool> seen(traits.labels.size());
  for (const Vertex zone : find_vertices(traits.labels, names, "\a--zones\a")) {
    if (!seen[zone]) zones.push_back(zone);
    seen[zone] = true;
  }
  return zones;
}

void apply_zones(Input& input) {
  GraphTraits& traits = input.traits;
  std::vector<Vertex>& closed = traits.no_through;
  if (input.options.zones) {
    traits.zones = named_zones(traits, *input.options.zones);
    closed.insert(closed.end(), traits.zones.begin(), traits.zones.end());
    std::ranges::sort(closed);
    closed.erase(std::unique(closed.begin(), closed.end()), closed.end());
  }
  if (closed.empty()) return;
  const std::string zones = counted(closed.size(), "zone");
  if (input.options.through_zones) {
    input.note(fmt::format("routes may pass through the {}", zones));
    closed.clear();
  } else {
    input.note(fmt::format("no route passes through the {}; \a--through-zones\a allows it", zones));
  }
}

Graph keep_largest_component(Graph graph, bool weak, const Control& control) {
  constexpr double kSearchBytesPerVertex = 40;
  const std::size_t before = graph.vertices();
  require_memory(control, kSearchBytesPerVertex * before, "the search for components");
  const std::vector<Vertex> kept =
      (weak ? weak_components(graph, control) : strong_components(graph, control)).largest();
  if (kept.size() < before) graph = induced_subgraph(std::move(graph), kept, control);
  GraphTraits traits = graph.traits();
  traits.reading.notes.push_back(fmt::format("kept the largest {} component: {} of {} vertices",
                                             weak ? "weak" : "strong", kept.size(), before));
  return with_traits(std::move(graph), std::move(traits));
}

Graph build_whole(ByteSource& bytes, const ReadOptions& options,
                  const std::function<Graph(Input&)>& build) {
  refuse_contradictions(options);
  Input input(bytes, options);
  Graph graph = build(input);
  if (!input.has_applied_expressions && !(options.weight + options.where).empty()) {
    graph = apply_expressions(input, graph);
  }
  check_stop(options.control);
  if (input.traits.reading.weights.empty()) input.traits.reading.weights = "1 for every edge";
  note_dropped(input, data_of(graph).dropped);
  apply_zones(input);
  graph = with_traits(std::move(graph), std::move(input.traits));
  if (!options.largest_component && !options.largest_weak_component) return graph;
  return keep_largest_component(std::move(graph), options.largest_weak_component, options.control);
}

Graph build_with_link_ids(ByteSource& bytes, ReadOptions options,
                          const std::function<Graph(Input&)>& build) {
  options.keep_columns.emplace_back(kLinkId);
  try {
    return build_whole(bytes, options, build);
  } catch (const InputError& error) {
    const std::string_view cause = error.what();
    if (cause.find(quote(kLinkId) + " is not a column") == cause.npos &&
        !cause.ends_with("no columns besides the weight")) {
      throw;
    }
    bytes.fail(kNoLinkIds);
  }
}

}  // namespace

Graph read_graph(ByteSource& bytes, const ReadOptions& options) {
  Graph graph = build_graph(bytes, options, read_format);
  bytes.check_unchanged();
  return graph;
}

Graph build_graph(ByteSource& bytes, const ReadOptions& options,
                  const std::function<Graph(Input&)>& build) {
  std::optional<ByteSource> change;
  std::optional<ByteSource> turns;
  if (!options.change.empty()) change.emplace(options.change, options.control, options.encoding);
  if (!options.turns.empty()) turns.emplace(options.turns, options.control, options.encoding);
  const bool by_link = turns && lists_movements(*turns);
  Graph graph =
      by_link ? build_with_link_ids(bytes, options, build) : build_whole(bytes, options, build);
  if (change) graph = apply_changes(graph, *change, options);
  if (turns) graph = apply_turns(graph, *turns, options);
  const std::vector<std::string>& wanted = options.keep_columns;
  const bool has_spare = by_link && std::ranges::count(wanted, kAllColumns) == 0 &&
                         graph.columns().size() > wanted.size();
  return has_spare ? without_last_column(graph) : graph;
}

}  // namespace io

Graph read_graph(const std::filesystem::path& path, const ReadOptions& options) {
  io::ByteSource bytes(path, options.control, options.encoding);
  return io::read_graph(bytes, options);
}

}  // namespace apsp
