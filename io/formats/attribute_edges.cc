// The weight can be chosen only once all columns are known, so edges wait in a log, and go through
// the rules at the end.
#include "io/formats/attribute_edges.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "io/formats/cell_log.h"
#include "io/formats/edge_rules.h"
#include "io/formats/label_doubts.h"
#include "io/growth.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

/// The ends are the first two columns of the rows that the rules see.
constexpr std::size_t kEndColumns = 2;

/// Without the blanks and line ends around it.
std::string_view without_layout(std::string_view cell) {
  const auto is_layout = [](char c) { return is_blank(c) || c == '\n' || c == '\r'; };
  while (!cell.empty() && is_layout(cell.front())) cell.remove_prefix(1);
  while (!cell.empty() && is_layout(cell.back())) cell.remove_suffix(1);
  return cell;
}

}  // namespace

struct EdgeAttribute {
  std::string name;
  bool is_wanted = false;
  std::string default_cell = {};
  std::size_t numbers = 0;  ///< Among its first cells.
  std::size_t texts = 0;

  void sample(std::string_view cell) {
    constexpr std::size_t kEnough = 100;
    if (numbers + texts == kEnough || cell.empty()) return;
    ++(is_number(cell) ? numbers : texts);
  }

  /// A few slips among numbers must be errors, and no reason to drop the weights.
  bool is_numeric() const { return numbers > 0 && numbers >= texts; }
};

class AttributeEdges::State {
 public:
  State(Input& source, Style own_style)
      : input(source),
        style(own_style),
        labels(source.lines, source.options.control),
        log(source.options.control),
        names(source.options.control) {}

  LabelTable::Ticket ticket(std::string_view id, std::size_t line) {
    if (id.empty()) input.lines.fail_at(line, "a vertex has an empty id; give it one");
    has_ids = true;
    return labels.add(id);
  }

  void append(std::vector<Vertex>& list, Vertex vertex) const {
    grow_for(list, 1, input.options.control, "the list of edges");
    list.push_back(vertex);
  }

  Graph finish() {
    if (has_ids) label_vertices();
    const ReadOptions& options = input.options;
    const bool graph_is_two_way = !input.traits.directed;
    if (graph_is_two_way) two_way_edges += edges_as_graph;
    const bool is_mixed = two_way_edges > 0 && two_way_edges < tails.size() && !options.directed;
    if (!tails.empty())
      input.traits.directed = options.directed.value_or(two_way_edges < tails.size());
    const Columns columns(input, column_names());
    EdgeRules::Layout layout = {
        .chosen = {.weight = choose_weight(columns)},
        .has_direction_columns = style.has_direction_columns && two_way_edges == 0,
        .empty_weight = EdgeRules::EmptyWeight::kOne};
    for (std::size_t c = kEndColumns; c < columns.count(); ++c) layout.usable.push_back(c);
    EdgeRules rules(input, columns, layout);
    replay(rules, {false, is_mixed, is_mixed && graph_is_two_way});
    return rules.finish(std::move(more_columns));
  }

  Input& input;
  Style style;
  LabelTable labels;
  bool has_ids = false;
  std::vector<EdgeAttribute> attributes;
  std::map<std::string, std::size_t, std::less<>> places;
  /// For each edge: a column from 1 and its text for each cell; 0; its step in lines; its ways.
  CellLog log;
  std::size_t last_line = 0;
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  std::size_t two_way_edges = 0;
  std::size_t edges_as_graph = 0;
  std::vector<Vertex> declared;
  CellLog names;  ///< For each declaration with a name: its place and that name.
  std::size_t named = 0;
  std::vector<Column> more_columns;

 private:
  void label_vertices() {
    input.traits.labels = labels.finish(tails, heads, declared);
    if (declared.empty() || style.edges_declare_ends) return warn_of_doubtful_labels(input);
    doubt_undeclared();
    if (named > 0) apply_names();
    declared = {};
    const Labels& found = input.traits.labels;
    if (found.first_number()) return;
    for_each_index(found.size(), input.options.control, [&](std::size_t v) {
      input.expect_utf8("label", found[static_cast<Vertex>(v)]);
    });
  }

  void doubt_undeclared() {
    const Labels& ids = input.traits.labels;
    std::vector<bool> is_declared(ids.size());
    for (const Vertex v : declared) is_declared[v] = true;
    const auto first = std::ranges::find(is_declared, false);
    if (first == is_declared.end()) return;
    input.warn(fmt::format(
        "{} is an end but not among the file's vertices, so it was added; check its spelling",
        quote(ids[static_cast<Vertex>(first - is_declared.begin())])));
  }

  /// By vertex; empty where it has none.
  std::vector<std::string_view> take_names() {
    const Labels& ids = input.traits.labels;
    require_memory(input.options.control, static_cast<double>(ids.size() * sizeof(std::string)),
                   "the table of labels");
    std::vector<std::string_view> name_of(ids.size());
    bool doubted = false;
    for (std::size_t i = 0; i < named; ++i) {
      const Vertex v = declared[names.take_number()];
      const std::string_view before = std::exchange(name_of[v], names.take_text());
      if (before.empty() || before == name_of[v] || std::exchange(doubted, true)) continue;
      input.warn(fmt::format("{} and {} have the same id, {}, so are one vertex; give each its own",
                             quote(before), quote(name_of[v]), quote(ids[v])));
    }
    return name_of;
  }

  void apply_names() {
    const Control& control = input.options.control;
    const Labels& ids = input.traits.labels;
    const std::vector<std::string_view> name_of = take_names();
    bool differ = false;
    for (Vertex v = 0; v < ids.size() && !differ; ++v)
      differ = !name_of[v].empty() && name_of[v] != ids[v];
    if (!differ) return;
    if (const auto bare = std::ranges::find(name_of, ""); bare != name_of.end()) {
      return input.note(fmt::format("the labels are the ids, since {} has no name",
                                    quote(ids[static_cast<Vertex>(bare - name_of.begin())])));
    }
    LabelTable table(input.lines, control);
    std::vector<Vertex> moved(ids.size());
    for_each_index(moved.size(), control, [&](std::size_t v) { moved[v] = table.add(name_of[v]); });
    const Labels renamed = table.finish(moved, {});
    std::vector<bool> seen(renamed.size());
    for (const Vertex v : moved) {
      if (seen[v]) {
        return input.note(fmt::format("the labels are the ids, since two vertices are named {}",
                                      quote(renamed[v])));
      }
      seen[v] = true;
    }
    for_each_index(tails.size(), control, [&](std::size_t e) {
      tails[e] = moved[tails[e]];
      heads[e] = moved[heads[e]];
    });
    input.traits.labels = renamed;
    input.note("the labels are the vertices' names, not their ids");
  }

  std::vector<std::string> column_names() const {
    std::vector<std::string> all = {"source", "target"};
    for (const EdgeAttribute& attribute : attributes) all.push_back(attribute.name);
    for (std::string& end : std::span(all).first(kEndColumns)) {
      while (!columns_named(std::span(all).subspan(kEndColumns), end).empty()) end += "_vertex";
    }
    return all;
  }

  std::optional<std::size_t> choose_weight(const Columns& columns) {
    const ReadOptions& options = input.options;
    if (const auto asked = weight_asked_for(options, columns)) return asked;
    if (!needs_usual_weight(options, columns)) return std::nullopt;
    std::vector<std::size_t> usual;
    for (const char* name : {"weight", "length", "distance", "cost", "value"}) {
      for (const std::size_t c : columns_named(columns.names(), name)) {
        const bool is_value = name == std::string_view("value");
        if (!is_value || (style.value_is_weight && attributes[c - kEndColumns].is_numeric())) {
          usual.push_back(c);
        }
      }
      if (!style.has_usual_weights) break;
    }
    if (!options.unweighted && options.weight.empty()) remark_on_weight(columns, usual);
    return usual.empty() ? std::nullopt : std::optional(usual[0]);
  }

  void remark_on_weight(const Columns& columns, std::span<const std::size_t> usual) {
    std::vector<std::size_t> others(usual.begin() + !usual.empty(), usual.end());
    for (std::size_t a = 0; usual.empty() && a < attributes.size(); ++a) {
      const std::string key = column_key(attributes[a].name);
      if (attributes[a].is_numeric() && key != "id" && key != "key") {
        others.push_back(a + kEndColumns);
      }
    }
    if (others.empty()) return;
    const std::string text = fmt::format("{} could hold the weights{}; choose with \a--weight\a",
                                         columns.describe(others), usual.empty() ? "" : " too");
    usual.empty() || means_the_weight(columns.name(usual[0])) ? input.note(text) : input.warn(text);
  }

  /// `adds_way_back` is by Ways.
  void replay(EdgeRules& rules, std::array<bool, 3> adds_way_back) {
    std::vector<std::string_view> cells(kEndColumns);
    for (const EdgeAttribute& attribute : attributes) cells.push_back(attribute.default_cell);
    const bool reads_ends = rules.reads(0) || rules.reads(1);
    std::array<std::string, kEndColumns> ends;
    std::vector<std::size_t> changed;
    std::size_t line = 0;
    rules.sink().expect(tails.size());
    for_each_index(tails.size(), input.options.control, [&](std::size_t e) {
      while (const std::size_t a = log.take_number()) {
        cells[a - 1 + kEndColumns] = log.take_text();
        changed.push_back(a - 1);
      }
      line += log.take_number();
      const bool two_way = adds_way_back[log.take_number()];
      input.place = line == 0 ? Input::Place{"edge", e} : Input::Place{Input::kLine, line};
      if (reads_ends) {
        cells[0] = ends[0] = input.traits.labels[tails[e]];
        cells[1] = ends[1] = input.traits.labels[heads[e]];
      }
      rules.add(tails[e], heads[e], cells, two_way);
      for (const std::size_t a : changed) cells[a + kEndColumns] = attributes[a].default_cell;
      changed.clear();
      log.release();
    });
    tails = std::vector<Vertex>();
    heads = std::vector<Vertex>();
  }
};

AttributeEdges::AttributeEdges(Input& input, Style style)
    : state_(std::make_unique<State>(input, style)) {
  if (!input.options.source.empty() || !input.options.target.empty()) {
    input.bytes.fail(
        "this format says what an edge's ends are; drop \a--source\a and \a--target\a");
  }
}

AttributeEdges::~AttributeEdges() = default;

void AttributeEdges::add_vertex(std::string_view id, std::string_view name) {
  State& state = *state_;
  if (!name.empty()) {
    state.names.put(state.declared.size());
    state.names.put(name);
    ++state.named;
  }
  state.append(state.declared, state.ticket(id, 0));
}

std::size_t AttributeEdges::column(std::string_view name) {
  State& state = *state_;
  if (const auto found = state.places.find(name); found != state.places.end()) return found->second;
  if (state.attributes.size() == kMaxColumns) {
    state.input.bytes.fail(
        fmt::format("the edges are past the limit of {} attributes", kMaxColumns));
  }
  state.places.emplace(name, state.attributes.size());
  state.attributes.push_back({std::string(name), EdgeRules::may_read(state.input.options, name)});
  return state.attributes.size() - 1;
}

void AttributeEdges::set_default(std::size_t column, std::string_view cell) {
  state_->attributes[column].default_cell = without_layout(cell);
  state_->attributes[column].sample(without_layout(cell));
}

void AttributeEdges::set(std::size_t column, std::string_view cell) {
  EdgeAttribute& attribute = state_->attributes[column];
  cell = without_layout(cell);
  attribute.sample(cell);
  if (!attribute.is_wanted) return;
  state_->log.put(column + 1);
  state_->log.put(cell);
}

void AttributeEdges::add_edge(std::string_view tail, std::string_view head, Ways ways,
                              std::size_t line) {
  const LabelTable::Ticket first = state_->ticket(tail, line);
  add_edge(first, state_->ticket(head, line), ways, line);
}

void AttributeEdges::add_edge(Vertex tail, Vertex head, Ways ways, std::size_t line) {
  State& state = *state_;
  if (size() == kMaxEdges) {
    state.input.lines.fail_at(line,
                              fmt::format("the graph is past the limit of {} edges", kMaxEdges));
  }
  state.append(state.tails, tail);
  state.append(state.heads, head);
  state.two_way_edges += ways == Ways::kBoth;
  state.edges_as_graph += ways == Ways::kAsGraph;
  state.log.put(std::uint64_t{0});
  state.log.put(line - std::exchange(state.last_line, line));  // A step back wraps round.
  state.log.put(static_cast<std::uint64_t>(ways));
}

void AttributeEdges::prefetch(std::string_view id) const { state_->labels.prefetch(id); }

std::size_t AttributeEdges::size() const { return state_->tails.size(); }

Graph AttributeEdges::finish(std::vector<Column> more) {
  state_->more_columns = std::move(more);
  return state_->finish();
}

}  // namespace apsp::io
