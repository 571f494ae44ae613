// Changes to a graph's edges. Edges keep their numbers, and new ones follow the input's last row.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>

#include "engine/api/turns.h"
#include "io/formats/edge_columns.h"
#include "io/scenario/scenario.h"
#include "io/scenario/scenario_table.h"

namespace apsp::io {
namespace {

/// Integers become reals if they must.
void set_number(Column& column, std::size_t place, Number value) {
  const auto* integers = std::get_if<std::vector<std::int64_t>>(&column.values);
  if (integers != nullptr && std::holds_alternative<double>(value))
    column.values = std::vector<double>(integers->begin(), integers->end());
  std::visit(
      [&]<class T>(std::vector<T>& values) {
        if constexpr (std::is_arithmetic_v<T>) values[place] = number_as<T>(value);
      },
      column.values);
}

class ChangeReader {
 public:
  ChangeReader(const Graph& graph, ByteSource& bytes, const ReadOptions& options)
      : graph_(graph),
        options_(options),
        table_(graph, bytes, options),
        old_(edge_table(graph, options.control)),
        by_ends_(*old_, graph.vertices(), options.control),
        edges_(*old_),
        weights_(graph.edge_list(options.control).weights),
        weight_name_(weight_column_of(graph)),
        next_number_(input_edges(graph)) {
    edges_.numbers = graph.edge_numbers();
  }

  Graph read() {
    Records& records = table_.records;
    choose_columns();
    while (records.next(std::max(weight_.value_or(0), ends_.second + 1) + 1)) {
      if (!records.names_vertices({ends_.first, ends_.second}) && table_.leaves_out()) continue;
      const Vertex tail = records.vertex(ends_.first);
      change(tail, records.vertex(ends_.second));
    }
    return finish();
  }

 private:
  void choose_columns() {
    Records& records = table_.records;
    const std::vector<std::string>& names = records.find_header({"weight", weight_name_});
    weight_ = records.column({"weight", "new_weight"});
    if (!weight_ && !weight_name_.empty()) weight_ = records.column({weight_name_});
    ends_ = records.ends(weight_);
    const std::vector<std::size_t> others = records.other_columns({ends_.first, ends_.second});
    // A column of another name may hold what the weights are made from, or something else again.
    const std::string& source = graph_.traits().reading.weights;
    const bool takes_any_name = options_.weight.empty() && !source.starts_with("column '");
    if (names.empty()) {
      weight_ = ends_.second + 1;
    } else if (!weight_ && others.size() == 1 && takes_any_name) {
      weight_ = others[0];
    } else if (!weight_ && !options_.unweighted) {
      records.fail_header("it is not clear which column has the new weights; name it 'weight'");
    }
    if (weight_) records.expect_numbers(*weight_);
    for (const Column& column : edges_.columns) sources_.push_back(source_of(column.name));
    if (!old_->rows) return;
    rows_ = std::make_shared<InputRows>(*old_->rows);
    rows_->texts.resize(rows_->columns.size());
    edges_.rows = rows_;
    for (const std::string& name : rows_->names) row_sources_.push_back(source_of(name));
    if (const auto tails = rows_->ends[0]) row_sources_[*tails] = ends_.first;
    if (const auto heads = rows_->ends[1]) row_sources_[*heads] = ends_.second;
  }

  /// The table's column for one of the graph's.
  std::optional<std::size_t> source_of(const std::string& name) const {
    if (name.empty()) return std::nullopt;
    const std::optional<std::size_t> own = table_.records.column({name});
    return own || name != weight_name_ ? own : weight_;
  }

  Number read_weight() {
    Records& records = table_.records;
    const Number one = std::int64_t{1};
    if (!weight_ || (options_.unweighted && records.cell(*weight_).empty())) return one;
    if (table_.input.nan_is_no_edge() && table_.is_missing(*weight_)) return kNoPath<double>;
    if (records.cell(*weight_).empty())
      records.fail("the weight is missing; write one, or inf to close the edge");
    const Number weight = records.number(*weight_, "weight");
    if (weight == Number(-kNoPath<double>)) records.fail("no edge can weigh -inf; inf closes it");
    const bool closes = weight == Number(kNoPath<double>) ||
                        (options_.no_path && narrowed(*options_.no_path) == weight);
    return closes ? kNoPath<double> : options_.unweighted ? one : weight;
  }

  bool is_closed(EdgeNumber e) const {
    return std::visit([e]<class W>(const std::vector<W>& all) { return all[e] == kNoPath<W>; },
                      weights_);
  }

  void change(Vertex tail, Vertex head) {
    const Number weight = read_weight();
    const bool closes = weight == Number(kNoPath<double>);
    const bool swaps = !graph_.directed() && head < tail;
    const auto [earlier, is_new] = seen_.try_emplace(
        swaps ? std::pair(head, tail) : std::pair(tail, head), weight, table_.records.line());
    if (!is_new) {
      if (earlier->second.first == weight) return;
      table_.records.fail(
          fmt::format("line {} gives this edge another weight; keep one", earlier->second.second));
    }
    std::vector<EdgeNumber> places;
    std::ranges::copy(by_ends_.between(tail, head), std::back_inserter(places));
    if (!graph_.directed() && tail != head)
      std::ranges::copy(by_ends_.between(head, tail), std::back_inserter(places));
    if (places.empty()) {
      if (closes) table_.fail_no_edge(tail, head, "so none can be closed; correct the row");
      return add(tail, head, weight);
    }
    // Beside an open edge, a closed one stays so: it may be for other traffic.
    const EdgeNumber first = std::ranges::min(places);
    std::erase_if(places, [&](EdgeNumber e) { return is_closed(e); });
    if (places.empty() && !closes) places = {first};
    (closes ? closed_ : set_) += places.size();
    for (const EdgeNumber e : places) {
      set_weight(weights_, e, weight);
      if (!closes) set_columns(e, false);
    }
  }

  void add(Vertex tail, Vertex head, Number weight) {
    const std::size_t e = edges_.tails.size();
    check_edge_count(next_number_ + 1);
    edges_.tails.push_back(tail);
    edges_.heads.push_back(head);
    edges_.numbers.push_back(static_cast<EdgeNumber>(next_number_++));
    set_weight(weights_, e, weight);
    for (Column& column : edges_.columns)
      std::visit([](auto& values) { values.emplace_back(); }, column.values);
    set_columns(e, true);
    for (std::size_t c = 0; c < row_sources_.size(); ++c) {
      Lists<char>& cells = rows_->columns[c];
      if (const auto source = row_sources_[c]) {
        std::ranges::copy(table_.records.cell(*source), std::back_inserter(cells.all));
        rows_->texts[c].resize(cells.size());
        rows_->texts[c].push_back(table_.records.was_quoted(*source));
      }
      cells.close();
    }
  }

  void set_columns(std::size_t e, bool is_new) {
    for (std::size_t c = 0; c < sources_.size(); ++c) {
      Column& column = edges_.columns[c];
      const std::optional<std::size_t> source = sources_[c];
      if (auto* texts = std::get_if<std::vector<std::string>>(&column.values)) {
        if (source && !table_.records.cell(*source).empty())
          (*texts)[e] = table_.records.cell(*source);
      } else if (source && !table_.is_missing(*source)) {
        set_number(column, e, table_.records.number(*source, printable(column.name)));
      } else if (is_new) {
        set_number(column, e, std::nan(""));
        if (column.name != kLinkId && std::ranges::count(lacking_, column.name) == 0)
          lacking_.push_back(column.name);
      }
    }
  }

  Graph finish() {
    // The new edges go before the ways back.
    const std::size_t ways_back = first_way_back(graph_);
    const std::size_t added = edges_.tails.size() - old_->tails.size();
    const auto rotate = [&](auto& list) {
      std::rotate(list.data() + ways_back, list.data() + old_->tails.size(),
                  list.data() + list.size());
    };
    for (auto* list : {&edges_.tails, &edges_.heads, &edges_.numbers}) rotate(*list);
    for (Column& column : edges_.columns) std::visit(rotate, column.values);
    std::visit(rotate, weights_);
    edges_.input_edges = next_number_;
    std::vector<EdgeTurn> turns;
    for (EdgeTurn turn : turns_of(graph_)) {
      for (EdgeNumber* e : {&turn.in, &turn.out}) *e += *e >= ways_back ? added : 0;
      turns.push_back(turn);
    }

    if (!lacking_.empty()) {
      table_.input.warn(
          fmt::format("{}: some new edges have no {}; give each in a column of that name",
                      printable(table_.input.bytes.name()), quote_list(lacking_, "or")));
    }
    GraphTraits traits = table_.finish(
        fmt::format("changed {}, closed {} and added {}", counted(set_, "edge"), closed_, added));
    const Graph changed = graph_of_edges(
        graph_.vertices(), std::make_shared<EdgeTable>(std::move(edges_)), std::move(weights_),
        IntegerMaximum::kCloses, std::move(traits), options_.control);
    return turns.empty() ? changed : with_edge_turns(changed, std::move(turns), options_.control);
  }

  const Graph& graph_;
  const ReadOptions& options_;
  ScenarioTable table_;
  std::shared_ptr<const EdgeTable> old_;
  EdgesByEnds by_ends_;
  EdgeTable edges_;  ///< Until the end, with the new ones last.
  Weights weights_;
  std::shared_ptr<InputRows> rows_;
  std::string weight_name_;
  std::size_t next_number_;

  ColumnPair ends_;
  std::optional<std::size_t> weight_;
  /// The table's column for each of the graph's, and for each of its InputRows.
  std::vector<std::optional<std::size_t>> sources_;
  std::vector<std::optional<std::size_t>> row_sources_;

  /// Each pair's weight and line.
  std::map<std::pair<Vertex, Vertex>, std::pair<Number, std::size_t>> seen_;
  std::vector<std::string> lacking_;
  std::size_t set_ = 0;
  std::size_t closed_ = 0;
};

}  // namespace

Graph apply_changes(const Graph& graph, ByteSource& bytes, const ReadOptions& options) {
  return ChangeReader(graph, bytes, options).read();
}

}  // namespace apsp::io
