// The network files of Transportation Networks for Research: metadata in angle brackets, then a
// link in each row. Vertices below FIRST THRU NODE start and end routes but are never crossed.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "engine/api/runtime.h"
#include "io/formats/edge_columns.h"
#include "io/formats/edge_sink.h"
#include "io/formats/kept_columns.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

constexpr std::size_t kFreeFlowTime = 4;

std::vector<std::string> standard_names() {
  return {"init_node", "term_node", "capacity", "length", "free_flow_time",
          "b",         "power",     "speed",    "toll",   "link_type"};
}

struct Metadata {
  bool has_nodes = false;
  std::size_t zones = 0;
  std::size_t first_through = 1;
  std::optional<std::size_t> links;
  std::string header;  ///< The last comment.
};

/// Without the blanks around it and the semicolon that ends it.
std::string_view content(std::string_view line) {
  line = trim(line);
  return line.ends_with(';') ? trim(line.substr(0, line.size() - 1)) : line;
}

bool is_tntp(Input& input) {
  if (input.has_extension({".tntp"})) return true;
  const LineSource::LookAhead look_ahead(input.lines);
  while (input.lines.next()) {
    const std::string line = lower(trim(input.lines.text()));
    if (line.starts_with("<number of ") || line.starts_with("<first thru node>")) return true;
    if (!line.empty() && line[0] != '~') break;
  }
  return false;
}

/// Stops at the first link, and says whether there is one.
bool read_metadata(Input& input, Metadata& metadata) {
  while (input.lines.next()) {
    const std::string_view line = content(input.lines.text());
    if (line.starts_with('~')) metadata.header = trim(line.substr(1));
    if (line.empty() || line[0] == '~') continue;
    if (line[0] != '<') return true;
    const std::size_t close = line.find('>');
    if (close == std::string_view::npos) input.lines.fail_short("the tag lacks its '>'");
    const std::string tag = column_key(line.substr(1, close - 1));
    const std::string_view value = Words(line.substr(close + 1)).next();
    if (tag == "numberofnodes") {
      input.declare_vertices(value);
      metadata.has_nodes = true;
    } else if (tag == "numberofzones") {
      metadata.zones = input.count(value, "zones", kMaxVertices);
    } else if (tag == "firstthrunode") {
      metadata.first_through = input.count(value, "zones", kMaxVertices);
    } else if (tag == "numberoflinks") {
      metadata.links = input.count(value, "links", kMaxEdges);
    }
  }
  return false;
}

void set_zones(Input& input, const Metadata& metadata) {
  const std::size_t n = input.traits.labels.size();
  const std::size_t closed = std::max<std::size_t>(metadata.first_through, 1) - 1;
  if (std::max(metadata.zones, closed) > n) {
    input.bytes.fail(fmt::format(
        "<NUMBER OF ZONES> or <FIRST THRU NODE> is past the {} nodes; correct the metadata", n));
  }
  require_memory(input.options.control, 3 * sizeof(Vertex) * (metadata.zones + closed),
                 "the zones");
  input.traits.zones.resize(metadata.zones);
  input.traits.no_through.resize(closed);
  for (auto* list : {&input.traits.zones, &input.traits.no_through}) {
    std::iota(list->begin(), list->end(), 0);
  }
}

/// The header's names without their units, if there is one for each column; else the standard ones.
std::vector<std::string> column_names(const std::string& header, std::size_t width) {
  for (const char separator : {'\t', kBlanks}) {
    CellSplitter splitter(separator);
    if (splitter.split(header) != CellSplitter::Fault::kNone) continue;
    std::vector<std::string> names;
    for (const std::string_view cell : splitter.cells()) {
      if (!cell.empty()) names.emplace_back(trim(cell.substr(0, cell.find('(', 1))));
    }
    // A comment may also be a remark, or a link that was taken out.
    const auto known = [&](const std::string& name) { return !columns_named(names, name).empty(); };
    if (names.size() == width && std::ranges::any_of(standard_names(), known)) return names;
  }
  std::vector<std::string> names = standard_names();
  names.resize(width);
  return names;
}

EdgeColumns choose_columns(const Input& input, const Columns& columns) {
  const ReadOptions& options = input.options;
  const auto named = end_columns(columns.names());
  const ColumnPair ends = named.empty() ? ColumnPair(0, 1) : named[0];
  EdgeColumns chosen = {columns.find("\a--source\a", options.source).value_or(ends.first),
                        columns.find("\a--target\a", options.target).value_or(ends.second),
                        columns.find("\a--weight\a", options.weight)};
  if (!chosen.weight && !options.unweighted) {
    const auto times = columns_named(columns.names(), "free_flow_time");
    chosen.weight = times.empty() ? kFreeFlowTime : times[0];
  }
  if (std::max(chosen.target, chosen.weight.value_or(0)) >= columns.count()) {
    columns.fail(
        "the link has too few columns for a free-flow time; pass \a--weight\a or \a--unweighted\a");
  }
  chosen.check(columns);
  return chosen;
}

Graph read_tntp(Input& input) {
  LineSource& lines = input.lines;
  input.describe("TNTP", true);
  Metadata metadata;
  const bool has_links = read_metadata(input, metadata);
  if (!metadata.has_nodes) {
    input.bytes.fail(
        "there is no <NUMBER OF NODES>; give the network file, whose name ends in _net");
  }
  set_zones(input, metadata);
  EdgeSink sink(input);
  std::string weights;
  KeptColumns kept;
  if (has_links) {
    CellSplitter splitter(kBlanks);
    const auto split = [&](std::string_view line) {
      if (splitter.split(line) != CellSplitter::Fault::kNone) lines.fail("this is not a link");
      return splitter.cells();
    };
    const std::size_t width = split(content(lines.text())).size();
    const Columns columns(input, column_names(metadata.header, width), width, lines.number());
    const EdgeColumns chosen = choose_columns(input, columns);
    if (chosen.weight) weights = columns.describe(*chosen.weight);
    std::vector<std::size_t> all(width);
    std::iota(all.begin(), all.end(), 0);
    kept = KeptColumns(input, columns, all);
    do {
      const std::string_view line = content(lines.text());
      if (line.empty() || line[0] == '~') continue;
      const auto cells = split(line);
      if (cells.size() != width) {
        lines.fail_short(fmt::format("the link has {}, but the first has {}; fill in every column",
                                     counted(cells.size(), "field"), width));
      }
      const Vertex tail = input.vertex(cells[chosen.source]);
      const Vertex head = input.vertex(cells[chosen.target]);
      kept.add(cells);
      chosen.weight ? sink.add(tail, head, sink.weight(cells[*chosen.weight]))
                    : sink.add(tail, head);
    } while (lines.next());
  }
  if (metadata.links) input.check_total(sink.size(), *metadata.links, "link");
  return sink.finish(weights, kept.finish());
}

}  // namespace

extern const FormatReader kTntpReader = {Format::kTntp, "tntp", true, is_tntp, read_tntp};

}  // namespace apsp::io
