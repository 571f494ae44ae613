// Tables with an edge in each row: CSV and TSV, SNAP's files, and KONECT's, whose first comment
// gives the direction.
#include <fmt/core.h>

#include <algorithm>

#include "engine/api/graph.h"
#include "io/formats/edge_columns.h"
#include "io/formats/edge_sink.h"
#include "io/formats/first_row_doubts.h"
#include "io/formats/integer_edges.h"
#include "io/formats/kept_columns.h"
#include "io/formats/label_doubts.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

/// What the comments at the top of a KONECT or SNAP file declare.
struct Preamble {
  std::string konect;  ///< "sym", "asym" or "bip".
  bool dynamic = false;
  bool undirected = false;  ///< SNAP's remark, which some files follow with each edge both ways.
  std::uint64_t rows = 0;
};

Preamble read_preamble(LineSource& lines) {
  const LineSource::LookAhead look_ahead(lines);
  Preamble preamble;
  constexpr std::size_t kMostLines = 10;
  while (lines.number() < kMostLines && lines.next()) {
    const std::string_view line = trim(lines.text());
    if (!line.starts_with('%') && !line.starts_with('#')) break;
    Words words(line.substr(1));
    const std::string_view first = words.next();
    const std::string_view second = words.next();
    if (line[0] == '%' && lines.number() == 1 &&
        (first == "sym" || first == "asym" || first == "bip")) {
      preamble.konect = first;
      preamble.dynamic = second == "dynamic";
    } else if (!preamble.konect.empty() && lines.number() == 2) {
      parse_digits(first, preamble.rows);
    } else if (first == "Undirected") {
      preamble.undirected = true;
    } else if (first == "Nodes:" && words.next() == "Edges:") {
      parse_digits(words.next(), preamble.rows);
    }
  }
  return preamble;
}

std::vector<std::string> columns_asked_for(const ReadOptions& options) {
  std::vector<std::string> names = {options.source, options.target, options.weight};
  std::ranges::remove_copy(options.keep_columns, std::back_inserter(names), kAllColumns);
  return names;
}

class EdgeListReader {
 public:
  explicit EdgeListReader(Input& input)
      : input_(input),
        lines_(input.lines),
        table_(input.table()),
        preamble_(read_preamble(lines_)),
        heading_(find_heading(table_, columns_asked_for(input.options))),
        data_(std::span(table_.rows).subspan(heading_.first_data)),
        sink_(input),
        labels_(lines_, input.options.control) {}

  Graph read() {
    if (data_.empty()) input_.bytes.fail("the file has no edges; put one in each row");
    describe_format();
    const Columns columns = survey_columns();
    choose(columns);
    read_rows();
    sink_.resolve(labels_);
    if (!labels_.all_integers()) warn_of_doubtful_labels(input_);
    if (heading_.names.empty()) warn_of_doubtful_first_row(input_, data_, chosen_, sink_.edges());
    Graph graph =
        sink_.finish(chosen_.weight ? columns.describe(*chosen_.weight) : "", kept_.finish());
    hint_at_direction(graph);
    return graph;
  }

 private:
  void describe_format() {
    const bool konect = !preamble_.konect.empty();
    input_.describe(konect ? "KONECT " + preamble_.konect : "edge list",
                    !konect || preamble_.konect == "asym");
    bipartite_ = preamble_.konect == "bip";
    if (bipartite_) input_.note("the two sides are numbered apart, so labels start with L or R");
    if (preamble_.dynamic && !input_.options.unweighted) {
      lines_.fail_at(
          1, "the rows add and remove edges; pass \a--unweighted\a to take each as an edge");
    }
    if (heading_.titles > 0) {
      input_.note(fmt::format(
          "skipped {} above the table, from {}", counted(heading_.titles, "row"),
          quote(*std::ranges::max_element(table_.rows[0].cells, {}, &std::string::size))));
    }
  }

  Columns survey_columns() {
    const bool has_header_row = heading_.first_data > heading_.titles;
    const Table::Row& top = table_.rows[heading_.titles];
    attributes_ = table_.separator == kBlanks && is_attribute_dictionary(data_[0].cell(2));
    width_ = attributes_ ? 3 : std::max(top.cells.size(), heading_.names.size());
    width_line_ = top.line;
    if (has_header_row && !heading_.names[0].empty() && end_columns(heading_.names).empty() &&
        std::ranges::any_of(heading_.names, [](auto& name) { return is_number(name); })) {
      input_.warn(
          fmt::format("line {} was taken as the header; if it is an edge, add a header", top.line));
    }
    return {input_, heading_.names, width_, top.line};
  }

  /// Not the empty columns that spreadsheets leave, nor the unnamed index that pandas writes.
  std::vector<std::size_t> usable_columns() const {
    std::vector<std::size_t> usable;
    for (std::size_t c = 0; c < width_; ++c) {
      const bool named = c < heading_.names.size() && !heading_.names[c].empty();
      // An index that was read back as a column is saved with this name.
      if (named && heading_.names[c].starts_with("Unnamed: 0")) continue;
      const bool index = c == 0 && !named && !heading_.names.empty() && width_ > 2;
      const auto filled = [&](const Table::Row& row) { return !row.cell(c).empty(); };
      if (named || (!index && std::ranges::any_of(data_, filled))) usable.push_back(c);
    }
    return usable;
  }

  void choose(const Columns& columns) {
    const std::vector<std::size_t> usable = usable_columns();
    chosen_ = choose_edge_columns(input_, columns, usable);
    // The pieces of a NetworkX dictionary are no column.
    kept_ =
        KeptColumns(input_, columns,
                    std::span(usable).first(usable.size() - (attributes_ && usable.back() == 2)),
                    table_.separator);
    if (heading_.names.empty() && usable.size() == 2 && !input_.options.unweighted)
      filled_limit_ = usable.back() + 1;
    const std::size_t ends[] = {chosen_.source, chosen_.target};
    input_.note(fmt::format("the ends are {}, separated by {}", columns.describe(ends),
                            separator_name(table_.separator)));
    needed_ = std::max({chosen_.source, chosen_.target, chosen_.weight.value_or(0)}) + 1;
    if (heading_.first_data > heading_.titles) header_source_ = heading_.names[chosen_.source];
    if (const auto types = columns_named(heading_.names, "Type"); !types.empty()) {
      type_column_ = types[0];
    }
    if (!chosen_.weight) return;
    std::vector<std::string_view> sample;
    for (const Table::Row& row : data_) sample.push_back(row.cell(*chosen_.weight));
    sink_.parser().allow_spreadsheet_numbers(table_.separator, sample);
    lists_pairs_ = heading_.names == std::vector<std::string>{"from", "to", "distance"};
  }

  void read_rows() {
    while (lines_.number() + 1 < data_[0].line && lines_.next()) {
      if (lines_.number() > width_line_) doubt_comment();
    }
    RowReader rows(lines_, table_.separator);
    const bool may_be_plain = filled_limit_ >= width_ && !bipartite_ && kept_.empty();
    IntegerEdges plain(input_, sink_, &labels_,
                       {.separator = table_.separator, .width = width_, .columns = chosen_});
    while (lines_.next()) {
      rows.take_line() ? read_row(rows.cells()) : doubt_comment();
      if (may_be_plain) plain.take();
    }
    const std::size_t comments = rows.comments();
    if (comments > 0) {
      input_.note(
          fmt::format("skipped {} starting with # or % among the rows", counted(comments, "line")));
    }
    if (sink_.size() < preamble_.rows) {
      input_.warn(fmt::format("the comments declare {} but the file has {}; it may be cut short",
                              counted(preamble_.rows, "edge"), sink_.size()));
    }
  }

  /// Warns of the first comment that could be a row whose label is a hashtag, or #N/A.
  void doubt_comment() {
    const std::string_view line = lines_.text();
    // A blank starts a remark, and a digit an edge that was taken out.
    if (doubted_comment_ || !line.starts_with('#') ||
        line.find_first_of("# \t0123456789", 1) == 1) {
      return;
    }
    CellSplitter splitter(table_.separator);
    if (splitter.split(line) != CellSplitter::Fault::kNone || splitter.cells().size() != width_ ||
        (chosen_.weight && !is_number(splitter.cells()[*chosen_.weight]))) {
      return;
    }
    doubted_comment_ = true;
    input_.warn(fmt::format("line {} was skipped as a comment; if it is an edge, put {} in quotes",
                            lines_.number(), quote(splitter.cells()[0])));
  }

  void read_row(std::span<const std::string_view> cells) {
    if (cells.size() != width_ || filled_limit_ < width_) check_width(cells);
    // Files joined by cat repeat their header.
    if (!header_source_.empty() && cells[chosen_.source] == header_source_ &&
        std::ranges::equal(cells, heading_.names)) {
      return;
    }
    says_undirected_ |= type_column_ < cells.size() && cells[type_column_] == "Undirected";
    const Vertex tail = read_end(cells, chosen_.source, 'L');
    const Vertex head = read_end(cells, chosen_.target, 'R');
    if (!kept_.empty()) kept_.add(cells);
    if (!chosen_.weight) return sink_.add(tail, head);
    const std::string_view weight = cells[*chosen_.weight];
    // A saved table of distances leaves the cell empty where there is no path.
    sink_.add(tail, head, weight.empty() && lists_pairs_ ? Number(kNoEdge) : sink_.weight(weight));
  }

  Vertex read_end(std::span<const std::string_view> cells, std::size_t column, char side) {
    const std::string_view cell = cells[column];
    if (cell.empty()) {
      lines_.fail_short(fmt::format(
          "column {} is empty, but an edge needs two ends; fill it in, or remove the row",
          column + 1));
    }
    if (bipartite_) return labels_.add(std::string(1, side).append(cell));
    return labels_.add(without_formula_guard(cell));
  }

  void check_width(std::span<const std::string_view> cells) const {
    const bool blanks = table_.separator == kBlanks;
    if (attributes_ && cells.size() >= needed_) return;
    // Spreadsheets add and drop empty cells at the end of a row, but blanks cannot mark those.
    const bool too_few =
        cells.size() < needed_ || (cells.size() < width_ && (blanks || !lines_.terminated()));
    const std::size_t most = std::min(width_, filled_limit_);
    if (!too_few && filled_width(cells) <= most) return;
    const std::size_t found = too_few ? cells.size() : filled_width(cells);
    std::string_view remedy = "complete the row, or remove it";
    if (sink_.size() == 1 && blanks && is_number(data_[0].cell(0))) {
      remedy = "remove a first line of counts, or pass \a--format metis\a if it is that";
    } else if (sink_.size() == 0 && found == most + 1 && table_.separator != ',') {
      remedy = "give each column a name, or have R save with row.names = FALSE";
    } else if (!too_few) {
      remedy = "put quotes around a cell that has the separator in it";
    }
    const std::string cause = fmt::format("the row has {} separated by {}, but line {} has {}; {}",
                                          counted(found, "cell"), separator_name(table_.separator),
                                          width_line_, most, remedy);
    if (too_few) lines_.fail_short(cause);
    lines_.fail(cause);
  }

  void hint_at_direction(const Graph& graph) {
    if (input_.options.directed || !preamble_.konect.empty() || graph.edges() == 0) return;
    const Reciprocity reverse = reciprocity(graph, input_.options.control);
    if (!reverse.all && (preamble_.undirected || says_undirected_)) {
      input_.warn(
          "the file calls edges undirected, but each was read one way; pass \a--undirected\a, or "
          "\a--directed\a to keep that");
    } else if (!reverse.all && !columns_named(heading_.names, "reverse_cost").empty()) {
      input_.warn("column 'reverse_cost' went unused; give each direction a row of its own");
    } else if (reverse.all || !reverse.any) {
      input_.note(fmt::format(
          "{} edge is listed both ways; if the graph is undirected, pass \a--undirected\a",
          reverse.all ? "every" : "no"));
    }
  }

  Input& input_;
  LineSource& lines_;
  const Table& table_;
  Preamble preamble_;
  Heading heading_;
  std::span<const Table::Row> data_;
  EdgeSink sink_;
  LabelTable labels_;
  EdgeColumns chosen_;
  KeptColumns kept_;
  std::size_t width_ = 0;  ///< The cells in the header, or else in the first row.
  std::size_t width_line_ = 0;
  std::size_t needed_ = 0;
  /// With no header, columns that start empty must stay so, or weights could go unseen.
  std::size_t filled_limit_ = kMaxColumns;
  std::string_view header_source_;
  std::size_t type_column_ = kMaxColumns;  ///< Where Gephi gives each edge's direction.
  bool says_undirected_ = false;
  bool doubted_comment_ = false;
  bool attributes_ = false;
  bool bipartite_ = false;
  bool lists_pairs_ = false;
};

/// Any text that no other format claims.
bool is_edge_list(Input&) { return true; }

Graph read_edge_list(Input& input) { return EdgeListReader(input).read(); }

}  // namespace

extern const FormatReader kEdgeListReader = {Format::kEdges, "edges", true, is_edge_list,
                                             read_edge_list};

}  // namespace apsp::io
