// The network files of Transportation Networks for Research: metadata in angle brackets, then a
// link in each row. Vertices below FIRST THRU NODE start and end routes but are never crossed.
#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <ranges>
#include <tuple>

#include "engine/api/runtime.h"
#include "io/formats/edge_rules.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

constexpr std::size_t kFreeFlowTime = 4;
constexpr std::size_t kLargestId = kNoPath<std::int64_t>;

std::vector<std::string> standard_names() {
  return {"init_node", "term_node", "capacity", "length", "free_flow_time",
          "b",         "power",     "speed",    "toll",   "link_type"};
}

struct Metadata {
  std::optional<std::size_t> nodes;
  std::size_t zones = 0;
  std::size_t first_through = 1;
  std::optional<std::size_t> links;
  std::string toll_factor;  ///< Empty if it is 0.
  std::string distance_factor;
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
  constexpr std::size_t kMostTags = 32;
  for (std::size_t tags = 0; tags < kMostTags && input.lines.next();) {
    const std::string line = lower(trim(input.lines.text()));
    if (line.starts_with("<number of ") || line.starts_with("<first thru node>")) return true;
    if (line.empty() || line[0] == '~') continue;
    if (line[0] != '<') break;
    ++tags;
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
      metadata.nodes = input.count(value, "vertices", kMaxVertices);
    } else if (tag == "numberofzones") {
      metadata.zones = input.count(value, "zones", kMaxVertices);
    } else if (tag == "firstthrunode") {
      metadata.first_through = input.count(value, "zones", kLargestId);
    } else if (tag == "numberoflinks") {
      metadata.links = input.count(value, "links", kMaxEdges);
    } else if (tag == "tollfactor" && parse_number(value).value != Number()) {
      metadata.toll_factor = value;
    } else if (tag == "distancefactor" && parse_number(value).value != Number()) {
      metadata.distance_factor = value;
    }
  }
  return false;
}

/// The zones are the nodes with the lowest ids.
void set_zones(Input& input, const Metadata& metadata, std::size_t nodes) {
  const Labels& labels = input.traits.labels;
  const auto all = std::views::iota(Vertex{0}, static_cast<Vertex>(labels.size()));
  const auto is_closed = [&](Vertex v) { return std::stoull(labels[v]) < metadata.first_through; };
  const std::size_t closed = std::ranges::partition_point(all, is_closed) - all.begin();
  const bool is_past = labels.first_number() == 1 && metadata.first_through > nodes + 1;
  if (metadata.zones > nodes || is_past) {
    input.bytes.fail(fmt::format(
        "<NUMBER OF ZONES> or <FIRST THRU NODE> is past the {} nodes; correct the metadata",
        nodes));
  }
  require_memory(input.options.control, 3 * sizeof(Vertex) * (metadata.zones + closed),
                 "the zones");
  input.traits.zones.resize(std::min(metadata.zones, labels.size()));
  input.traits.no_through.resize(closed);
  for (auto* list : {&input.traits.zones, &input.traits.no_through}) {
    std::iota(list->begin(), list->end(), 0);
  }
}

/// Nodes count from 1, or else have ids with gaps, of which there are as many.
class NodeIds {
 public:
  NodeIds(Input& input, std::size_t nodes)
      : input_(input), nodes_(nodes), table_(input.lines, input.options.control) {}

  Vertex add(std::string_view word) {
    std::uint64_t id = 0;
    if (!parse_digits(word, id)) id = real_id(word).value_or(0);
    if (id == 0 || id > kLargestId) {
      input_.fail(fmt::format("{} is not a vertex; this format numbers them from 1", quote(word)));
    }
    if (id > nodes_ && outside_++ == 0) first_outside_ = {id, input_.lines.number()};
    return table_.add(id);
  }

  void resolve(EdgeSink& sink) {
    sink.resolve(table_);
    if (outside_ == 0 && sink.widen(Labels::numbered(nodes_, 1))) return;
    const std::size_t found = input_.traits.labels.size();
    // A few such ids are slips.
    if (found > nodes_ || (found < nodes_ && outside_ <= sink.size())) {
      input_.lines.fail_at(
          first_outside_.second,
          fmt::format("vertex {} is outside the declared range 1 to {}, and the links have {} "
                      "nodes; correct it, or the number of nodes",
                      first_outside_.first, nodes_, found));
    }
    input_.note("the nodes' ids have gaps, and the zones are those with the lowest");
    if (found < nodes_) {
      input_.warn(
          fmt::format("the file declares {} nodes, but the others than its links' {} have no known "
                      "ids, and were left out",
                      nodes_, found));
    }
  }

 private:
  Input& input_;
  std::size_t nodes_;
  LabelTable table_;
  std::size_t outside_ = 0;                              ///< The ends whose id is past the count.
  std::pair<std::uint64_t, std::size_t> first_outside_;  ///< Its id and line.
};

void warn_of_factors(Input& input, const Metadata& metadata) {
  if (input.options.unweighted || !input.options.weight.empty()) return;
  std::string terms;
  std::string tags;
  for (const auto& [tag, factor, column] :
       {std::tuple("<TOLL FACTOR>", metadata.toll_factor, "toll"),
        {"<DISTANCE FACTOR>", metadata.distance_factor, "length"}}) {
    if (factor.empty()) continue;
    terms += fmt::format(" + {} * {}", printable(factor), column);
    tags += fmt::format("{}{}", tags.empty() ? "" : " and ", tag);
  }
  if (tags.empty()) return;
  input.warn(fmt::format(
      "{} went unused; for the generalised cost, pass \a--weight \"free_flow_time{}\"\a", tags,
      terms));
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
                        weight_asked_for(options, columns)};
  if (!chosen.weight && !options.unweighted && needs_usual_weight(options, columns)) {
    chosen.weight = first_column_named(columns.names(), {"free_flow_time"}).value_or(kFreeFlowTime);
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
  if (!metadata.nodes) {
    input.bytes.fail(
        "there is no <NUMBER OF NODES>; give the network file, whose name ends in _net");
  }
  CellSplitter splitter(kBlanks);
  const auto split = [&](std::string_view line) {
    if (splitter.split(line) != CellSplitter::Fault::kNone) lines.fail("this is not a link");
    return splitter.cells();
  };
  std::vector<std::string> standard = standard_names();
  const std::size_t width = has_links ? split(content(lines.text())).size() : standard.size();
  standard.resize(width);
  const Columns columns(input, column_names(metadata.header, width), width, lines.number(),
                        standard);
  EdgeRules::Layout layout = {.chosen = choose_columns(input, columns),
                              .usable = std::vector<std::size_t>(width),
                              .has_direction_columns = false};
  std::iota(layout.usable.begin(), layout.usable.end(), 0);
  EdgeRules rules(input, columns, layout);
  NodeIds ids(input, *metadata.nodes);
  for (bool more = has_links; more; more = lines.next()) {
    const std::string_view line = content(lines.text());
    if (line.empty() || line[0] == '~') continue;
    const auto cells = split(line);
    if (cells.size() != width) {
      lines.fail_short(fmt::format("the link has {}, but the first has {}; fill in every column",
                                   counted(cells.size(), "field"), width));
    }
    const Vertex tail = ids.add(cells[layout.chosen.source]);
    const Vertex head = ids.add(cells[layout.chosen.target]);
    rules.add(tail, head, cells);
  }
  ids.resolve(rules.sink());
  if (metadata.links) input.check_total(rules.sink().size(), *metadata.links, "link");
  set_zones(input, metadata, *metadata.nodes);
  warn_of_factors(input, metadata);
  return rules.finish();
}

}  // namespace

extern const FormatReader kTntpReader = {Format::kTntp, "tntp", true, is_tntp, read_tntp};

}  // namespace apsp::io
