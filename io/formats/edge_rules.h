// The rules by which rows become edges, for every source that has columns: which ways each leads,
// whether it is kept, what it weighs, and which of its cells the graph keeps.
#pragma once

#include "io/formats/directions.h"
#include "io/formats/edge_sink.h"
#include "io/formats/kept_columns.h"

namespace apsp::io {

class EdgeRules {
 public:
  /// What an empty cell in a column of weights is.
  enum class EmptyWeight { kError, kClosed, kOne };

  struct Layout {
    EdgeColumns chosen = {};
    std::vector<std::size_t> usable = {};  ///< What kAllColumns stands for.
    char separator = 0;                    ///< As for CellNumbers.
    std::span<const Table::Row> sample = {};
    bool has_direction_columns = true;  ///< Whether to look for any.
    EmptyWeight empty_weight = EmptyWeight::kError;
  };

  /// Call input.describe() first. `columns` must outlive the rules. Throws InputError for options
  /// that the columns cannot serve.
  EdgeRules(Input& input, const Columns& columns, const Layout& layout);

  /// Whether a column of this name might be read, for a source that learns its columns as it goes.
  static bool may_read(const ReadOptions& options, std::string_view name);

  /// Whether add() looks at this column.
  bool reads(std::size_t column) const;

  /// Whether each row is one edge that weighs its cell in weight_column(), or else 1. Rows of plain
  /// numbers may then go straight to the sink.
  bool is_plain() const { return is_direct_ && kept_.empty(); }
  std::optional<std::size_t> weight_column() const { return weight_column_; }
  EdgeSink& sink() { return sink_; }

  /// `two_way` is for a row that leads both ways in a directed graph, whatever its cells.
  void add(Vertex tail, Vertex head, RowCells row, bool two_way = false) {
    if (!kept_.empty()) kept_.add(row);
    if (!is_direct_) return add_ways(tail, head, row, two_way);
    if (two_way) add_way_back();
    if (!weight_column_) return sink_.add(tail, head);
    sink_.add(tail, head, cell_weight(cell_of(row, *weight_column_)));
  }

  /// The graph on the input's labels, with `more` columns, which have a value for each row.
  Graph finish(std::vector<Column> more = {});

  /// Whether the rows said which ways they lead. Known after finish().
  bool has_directions() const { return has_directions_; }

 private:
  Number cell_weight(std::string_view cell) {
    return cell.empty() ? empty_cell_weight() : sink_.weight(cell);
  }
  Number empty_cell_weight();
  bool passes(RowCells row, Way way);
  Number weigh(RowCells row, Way way);
  void add_ways(Vertex tail, Vertex head, RowCells row, bool two_way);
  void add_way_back();
  void warn_of_one_side(const Columns& columns);
  void settle_directions();
  void remark_on_rows();

  Input& input_;
  EdgeSink sink_;
  KeptColumns kept_;
  Directions directions_;
  std::optional<Formula> weight_;
  std::optional<Formula> reverse_weight_;
  std::optional<Formula> where_;
  std::optional<std::size_t> weight_column_;
  EmptyWeight empty_weight_;
  bool is_direct_ = false;
  bool is_sided_ = false;     ///< Whether the two ways of a row can differ.
  bool all_two_way_ = false;  ///< Unless a column says otherwise.
  bool has_directions_ = false;
  std::vector<EdgeNumber> ways_back_;  ///< The rows that have one.
  std::vector<Number> back_weights_;   ///< Theirs, if is_sided_.
  std::size_t only_back_ = 0;
  std::size_t empty_weights_ = 0;
  std::size_t filtered_ = 0;
  std::size_t filtered_with_missing_ = 0;
  bool doubted_no_path_ = false;
};

/// Suggests --undirected for a table whose edges are all listed both ways, or none. `called_so`
/// says that the file calls them undirected.
void hint_at_direction(Input& input, const Graph& graph, bool called_so = false);

}  // namespace apsp::io
