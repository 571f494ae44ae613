// Tables with an edge in each row: CSV and TSV, SNAP's files, and KONECT's, whose first comment
// gives the direction.
#include <fmt/core.h>

#include <algorithm>

#include "io/expression/expression_words.h"
#include "io/formats/edge_rules.h"
#include "io/formats/end_labels.h"
#include "io/formats/first_row_doubts.h"
#include "io/formats/integer_edges.h"
#include "io/formats/preamble.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

std::vector<std::string> columns_asked_for(const ReadOptions& options) {
  std::vector<std::string> names = {options.source, options.target, options.weight};
  for (const std::string* text : {&options.weight, &options.reverse_weight, &options.where}) {
    if (!is_bare_name(*text) || text != &options.weight)
      std::ranges::move(names_in(*text), std::back_inserter(names));
  }
  std::ranges::remove_copy(options.keep_columns, std::back_inserter(names), kAllColumns);
  return names;
}

class EdgeListReader {
 public:
  explicit EdgeListReader(Input& input)
      : input_(input),
        lines_(input.lines),
        table_(input.table()),
        preamble_(read_preamble(input)),
        heading_(find_heading(table_, columns_asked_for(input.options))),
        data_(std::span(table_.rows).subspan(heading_.first_data)),
        ends_(input) {}

  Graph read() {
    if (data_.empty()) input_.bytes.fail("the file has no edges; put one in each row");
    describe_format();
    const Columns columns = survey_columns();
    EdgeRules rules(input_, columns, choose(columns));
    read_rows(rules);
    ends_.resolve(rules.sink());
    add_declared_vertices(input_, preamble_, rules.sink());
    if (heading_.names.empty())
      warn_of_doubtful_first_row(input_, data_, chosen_, rules.sink().edges());
    Graph graph = rules.finish();
    if (preamble_.konect.empty() && !rules.has_directions()) {
      hint_at_direction(input_, graph, preamble_.undirected);
    }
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
      if (named && names_an_index(heading_.names[c])) continue;
      const bool index = c == 0 && !named && !heading_.names.empty() && width_ > 2;
      const auto filled = [&](const Table::Row& row) { return !row.cell(c).empty(); };
      if (named || (!index && std::ranges::any_of(data_, filled))) usable.push_back(c);
    }
    return usable;
  }

  EdgeRules::Layout choose(const Columns& columns) {
    const ReadOptions& options = input_.options;
    std::vector<std::size_t> usable = usable_columns();
    chosen_ = choose_edge_columns(input_, columns, usable);
    if (preamble_.counts_edges && chosen_.weight && options.weight.empty()) {
      input_.note(
          "column 3 counts parallel edges, so is no length; \a--weight 3\a would read it as one");
      chosen_.weight.reset();
    }
    if (heading_.names.empty() && usable.size() == 2 && !options.unweighted) {
      filled_limit_ = usable.back() + 1;
    }
    if (filled_limit_ < width_) {
      input_.warn(fmt::format(
          "column {} is empty, so every edge weighs 1; if that is meant, pass \a--unweighted\a",
          usable.back() + 2));
    }
    const std::size_t ends[] = {chosen_.source, chosen_.target};
    input_.note(fmt::format("the ends are {}, separated by {}", columns.describe(ends),
                            separator_name(table_.separator)));
    needed_ = std::max({chosen_.source, chosen_.target, chosen_.weight.value_or(0)}) + 1;
    if (heading_.first_data > heading_.titles) header_source_ = heading_.names[chosen_.source];
    // The pieces of a NetworkX dictionary are no column.
    if (attributes_ && usable.back() == 2) usable.pop_back();
    using Empty = EdgeRules::EmptyWeight;
    return {.chosen = chosen_,
            .usable = std::move(usable),
            .separator = table_.separator,
            .sample = data_,
            .empty_weight = lists_distances(heading_.names) ? Empty::kClosed : Empty::kError};
  }

  void read_rows(EdgeRules& rules) {
    while (lines_.number() + 1 < data_[0].line && lines_.next()) {
      if (lines_.number() > width_line_) doubt_comment();
    }
    RowReader rows(lines_, table_.separator);
    const bool may_be_plain = filled_limit_ >= width_ && !bipartite_ && rules.is_plain();
    IntegerEdges plain(input_, rules.sink(), &ends_.table(),
                       {.separator = table_.separator,
                        .width = width_,
                        .columns = {chosen_.source, chosen_.target, rules.weight_column()}});
    input_.is_text = [&](std::size_t column) { return rows.was_quoted(column); };
    while (lines_.next()) {
      rows.take_line() ? read_row(rows.cells(), rules) : doubt_comment();
      if (may_be_plain) plain.take();
    }
    input_.is_text = {};
    const std::size_t edges = rules.sink().size();
    const std::size_t comments = rows.comments();
    if (comments > 0) {
      input_.note(
          fmt::format("skipped {} starting with # or % among the rows", counted(comments, "line")));
    }
    if (edges < preamble_.rows) {
      input_.warn(fmt::format("the comments declare {} but the file has {}; it may be cut short",
                              counted(preamble_.rows, "edge"), edges));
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

  void read_row(RowCells cells, EdgeRules& rules) {
    if (cells.size() != width_ || filled_limit_ < width_) check_width(cells, rules.sink().size());
    // Files joined by cat repeat their header.
    if (!header_source_.empty() && cells[chosen_.source] == header_source_ &&
        std::ranges::equal(cells, heading_.names)) {
      return;
    }
    const Vertex tail = read_end(cells, chosen_.source, 'L');
    const Vertex head = read_end(cells, chosen_.target, 'R');
    rules.add(tail, head, cells);
  }

  Vertex read_end(RowCells cells, std::size_t column, char side) {
    const std::string_view cell = cells[column];
    if (bipartite_ && !cell.empty()) return ends_.add(std::string(1, side).append(cell), column);
    return ends_.add(without_formula_guard(cell), column);
  }

  void check_width(RowCells cells, std::size_t rows_before) const {
    const bool blanks = table_.separator == kBlanks;
    if (attributes_ && cells.size() >= needed_) return;
    // Spreadsheets add and drop empty cells at the end of a row, but blanks cannot mark those.
    const bool too_few =
        cells.size() < needed_ || (cells.size() < width_ && (blanks || !lines_.terminated()));
    const std::size_t most = std::min(width_, filled_limit_);
    if (!too_few && filled_width(cells) <= most) return;
    const std::size_t found = too_few ? cells.size() : filled_width(cells);
    std::string_view remedy = "complete the row, or remove it";
    if (rows_before == 1 && blanks && is_number(data_[0].cell(0))) {
      remedy = "remove a first line of counts, or pass \a--format metis\a if it is that";
    } else if (rows_before == 0 && found == most + 1 && table_.separator != ',') {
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

  Input& input_;
  LineSource& lines_;
  const Table& table_;
  Preamble preamble_;
  Heading heading_;
  std::span<const Table::Row> data_;
  EndLabels ends_;
  EdgeColumns chosen_;
  std::size_t width_ = 0;  ///< The cells in the header, or else in the first row.
  std::size_t width_line_ = 0;
  std::size_t needed_ = 0;
  /// With no header, columns that start empty must stay so, or weights could go unseen.
  std::size_t filled_limit_ = kMaxColumns;
  std::string_view header_source_;
  bool doubted_comment_ = false;
  bool attributes_ = false;
  bool bipartite_ = false;
};

/// Any text that no other format claims.
bool is_edge_list(Input&) { return true; }

Graph read_edge_list(Input& input) { return EdgeListReader(input).read(); }

}  // namespace

extern const FormatReader kEdgeListReader = {Format::kEdges, "edges", true, is_edge_list,
                                             read_edge_list};

}  // namespace apsp::io
