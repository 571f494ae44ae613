#include "io/formats/edge_rules.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/api/graph.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

bool is_lighter(const Number& a, const Number& b) {
  return a != Number(kNoEdge) &&
         (b == Number(kNoEdge) || number_as<DoubleDouble>(a) < number_as<DoubleDouble>(b));
}

}  // namespace

EdgeRules::EdgeRules(Input& input, const Columns& columns, const Layout& layout)
    : input_(input),
      sink_(input),
      kept_(input, columns, layout.chosen, layout.usable, layout.separator),
      empty_weight_(layout.empty_weight) {
  const ReadOptions& options = input.options;
  input.has_applied_expressions = true;
  if (layout.has_direction_columns) directions_ = Directions(input, columns, layout.sample);
  if (directions_.has_reverse_costs()) kept_.use_reverse_columns(columns);
  Formula::Context context = {layout.chosen.weight, directions_.has_reverse_costs(),
                              layout.separator, layout.sample};
  if (layout.chosen.weight || !options.weight.empty()) {
    weight_.emplace(input, columns, kWeightFlag, options.weight, context);
    weight_column_ = weight_->is_sided() ? std::nullopt : weight_->column(kForward);
  }
  if (!options.where.empty()) where_.emplace(input, columns, kWhereFlag, options.where, context);
  if (!options.reverse_weight.empty()) {
    context.has_reverse_columns = false;
    reverse_weight_.emplace(input, columns, kReverseWeightFlag, options.reverse_weight, context);
  }
  const bool weighs_ways_apart = reverse_weight_ || (weight_ && weight_->is_sided());
  is_sided_ = weighs_ways_apart || directions_.is_sided() || (where_ && where_->is_sided());
  all_two_way_ = weighs_ways_apart || (is_sided_ && !input.traits.directed);
  if (is_sided_ && !options.directed) input.traits.directed = true;
  is_direct_ = !is_sided_ && directions_.empty() && !where_ && (weight_column_ || !weight_);
  warn_of_one_side(columns);

  std::vector<std::string_view> sample;
  for (const Way way : {kForward, kBack}) {
    const auto& formula = way == kBack && reverse_weight_ ? reverse_weight_ : weight_;
    const auto column = formula ? formula->column(way) : std::nullopt;
    if (!column) continue;
    for (const Table::Row& row : layout.sample) sample.push_back(row.cell(*column));
  }
  if (layout.separator != 0) sink_.parser().allow_spreadsheet_numbers(layout.separator, sample);
}

void EdgeRules::warn_of_one_side(const Columns& columns) {
  if (!weight_column_ || reverse_weight_ || !directions_.is_sided()) return;
  if (const auto stem = columns.stem_of_side(*weight_column_)) {
    input_.warn(fmt::format("{} weighs both ways; for each way's own, pass \a--weight {}\a",
                            columns.describe(*weight_column_), printable(*stem)));
  }
}

bool EdgeRules::may_read(const ReadOptions& options, std::string_view name) {
  const std::string key = column_key(name);
  if (options.keep_rows || Directions::may_be(name) || names_a_weight(name) || key == "value" ||
      key.starts_with("reverse") || key.starts_with("ab") || key.starts_with("ba") ||
      key.ends_with("ab") || key.ends_with("ba")) {
    return true;
  }
  const auto may_mention = [&](const std::string& text) {
    std::uint64_t number = 0;
    return text == kAllColumns || parse_digits(text, number) ||
           text.find_first_of("$`") != std::string::npos ||
           (!text.empty() && column_key(text).find(key) != std::string::npos);
  };
  return may_mention(options.weight) || may_mention(options.reverse_weight) ||
         may_mention(options.where) || std::ranges::any_of(options.keep_columns, may_mention);
}

bool EdgeRules::reads(std::size_t column) const {
  const auto is_in = [&](const std::optional<Formula>& formula) {
    return formula && formula->reads(column);
  };
  return kept_.reads(column) || directions_.reads(column) || is_in(weight_) ||
         is_in(reverse_weight_) || is_in(where_);
}

Number EdgeRules::empty_cell_weight() {
  if (input_.nan_is_no_edge()) return kNoEdge;
  if (empty_weight_ == EmptyWeight::kError) return sink_.weight(std::string_view());
  ++empty_weights_;
  return empty_weight_ == EmptyWeight::kOne ? std::int64_t{1} : kNoEdge;
}

bool EdgeRules::passes(RowCells row, Way way) {
  if (!where_) return true;
  const Value value = where_->evaluate(row, way);
  if (!value.is_usable()) {
    where_->fail(way, "is neither true nor false", "compare text with == or contains()");
  }
  return value.is_true();
}

Number EdgeRules::weigh(RowCells row, Way way) {
  std::optional<Formula>& formula = way == kBack && reverse_weight_ ? reverse_weight_ : weight_;
  if (!formula) return std::int64_t{1};
  if (const auto column = formula->column(way)) return cell_weight(cell_of(row, *column));
  const Value value = formula->evaluate(row, way);
  if (!value.is_usable()) {
    formula->fail(way, "is no number", "correct the cell, or leave the row out with \a--where\a");
  }
  const std::optional<Number> weight =
      sink_.weight(value.is_number() ? value.number : Number(std::nan("")));
  if (!weight) {
    formula->fail(way, value.is_number() ? "cannot be a length" : "is no number",
                  value.is_number() ? "correct the cell, or leave the row out with \a--where\a"
                                    : "correct the cell, or pass \a--no-path nan\a for no edge");
  }
  const auto& no_path = input_.options.no_path;
  if (no_path && !doubted_no_path_ && *weight != Number(kNoEdge) &&
      formula->met(narrowed(*no_path))) {
    doubted_no_path_ = true;
    input_.warn(fmt::format(
        "{} {} is an edge although a cell is {}, since \a--no-path\a looks at the expression's "
        "result; leave such rows out with \a--where\a",
        input_.row_noun(), input_.row_number(), to_string(*no_path)));
  }
  return *weight;
}

void EdgeRules::add_way_back() {
  if (ways_back_.size() == ways_back_.capacity()) {
    const std::size_t bytes_each = sizeof(EdgeNumber) + (is_sided_ ? sizeof(Number) : 0);
    require_memory(input_.options.control, 2.0 * ways_back_.size() * bytes_each, "the ways back");
  }
  ways_back_.push_back(static_cast<EdgeNumber>(sink_.size()));
}

void EdgeRules::add_ways(Vertex tail, Vertex head, RowCells row, bool two_way) {
  const OpenWays open = directions_.read(row, two_way || all_two_way_);
  std::array<std::optional<Number>, 2> weights;
  bool is_filtered = false;
  for (const Way way : {kForward, kBack}) {
    if (!open[way] || (way == kBack && !is_sided_)) continue;
    if (passes(row, way)) {
      weights[way] = weigh(row, way);
    } else {
      is_filtered = true;
    }
  }
  if (is_filtered && !weights[kForward] && !weights[kBack]) {
    ++filtered_;
    filtered_with_missing_ += where_ && where_->met_missing();
  }
  if (!input_.traits.directed) {
    if (weights[kBack] && is_lighter(*weights[kBack], weights[kForward].value_or(kNoEdge))) {
      weights[kForward] = weights[kBack];
    }
  } else if (open[kBack]) {
    add_way_back();
    if (is_sided_) back_weights_.push_back(weights[kBack].value_or(kNoEdge));
    only_back_ += !open[kForward];
  }
  weights[kForward] ? sink_.add(tail, head, *weights[kForward]) : sink_.add_closed(tail, head);
}

void EdgeRules::settle_directions() {
  const std::string columns = directions_.finish();
  const std::size_t rows = sink_.size();
  has_directions_ = !columns.empty() || !ways_back_.empty();
  if (!input_.traits.directed) {
    if (!columns.empty()) {
      input_.note(fmt::format("every row leads both ways{}, despite {}",
                              is_sided_ ? " with the weight of its lighter open way" : "",
                              columns));
    }
    return;
  }
  if (!has_directions_) return;
  input_.note(fmt::format("{}{} of {} lead both ways{}",
                          columns.empty() ? "" : fmt::format("directions are from {}: ", columns),
                          ways_back_.size() - only_back_, counted(rows, "row"),
                          only_back_ == 0 ? "" : fmt::format(", and {} only back", only_back_)));
  if (ways_back_.size() == rows && !is_sided_ && !input_.options.directed) {
    input_.traits.directed = false;
    ways_back_ = {};
  }
}

void EdgeRules::remark_on_rows() {
  const std::size_t rows = sink_.size();
  if (where_) {
    const std::string kept =
        fmt::format("\a--where\a kept {} of {}", rows - filtered_, counted(rows, "edge"));
    if (filtered_ == rows && rows > 0) {
      input_.warn(kept + "; check its values, whose case counts");
    } else if (filtered_with_missing_ > 0) {
      input_.note(
          fmt::format("{}; {} of the others had an empty cell", kept, filtered_with_missing_));
    } else {
      input_.note(kept);
    }
  }
  if (empty_weights_ == 0 || input_.options.unweighted || !weight_) return;
  const bool weigh_one = empty_weight_ == EmptyWeight::kOne;
  if (weigh_one && empty_weights_ >= rows && !input_.options.weight.empty()) {
    input_.bytes.fail(
        fmt::format("no edge has a value in {}; pass another \a--weight\a", weight_->describe()));
  }
  if (weigh_one) {
    input_.warn(fmt::format(
        "{} of the {} have nothing in {}, so weigh 1; \a--no-path nan\a would close them",
        empty_weights_, counted(rows, "edge"), weight_->describe()));
  } else if (empty_weights_ == rows) {
    input_.warn(
        fmt::format("{} is empty, so no row is an edge; fill it in, or rename it and pass "
                    "\a--unweighted\a",
                    weight_->describe()));
  }
}

Graph EdgeRules::finish(std::vector<Column> more) {
  settle_directions();
  remark_on_rows();
  for (std::optional<Formula>* formula : {&weight_, &reverse_weight_, &where_}) {
    if (*formula) (*formula)->finish();
  }
  std::string weights = weight_ ? weight_->describe() : "";
  if (reverse_weight_) {
    weights = fmt::format("{}, and back {}", weight_ ? weights : "1", reverse_weight_->describe());
  }
  EdgeTable table = {.columns = kept_.finish(ways_back_), .rows = kept_.take_rows()};
  std::ranges::move(more, std::back_inserter(table.columns));
  sink_.add_ways_back(ways_back_, back_weights_, table);
  return sink_.finish(std::move(weights), std::move(table));
}

void hint_at_direction(Input& input, const Graph& graph, bool called_so) {
  if (input.options.directed || !graph.directed() || graph.edges() == 0) return;
  const Reciprocity reverse = reciprocity(graph, input.options.control);
  if (!reverse.all && called_so) {
    input.warn(
        "the file calls edges undirected, but each was read one way; pass \a--undirected\a, or "
        "\a--directed\a to keep that");
  } else if (reverse.all || !reverse.any) {
    input.note(fmt::format(
        "{} edge is listed both ways; if the graph is undirected, pass \a--undirected\a",
        reverse.all ? "every" : "no"));
  }
}

}  // namespace apsp::io
