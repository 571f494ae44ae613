#include "io/formats/directions.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/input/heading.h"
#include "io/input/missing_value.h"

namespace apsp::io {
namespace {

constexpr OpenWays kOnlyForward = {true, false};
constexpr OpenWays kOnlyBack = {false, true};
constexpr OpenWays kBothWays = {true, true};

std::optional<std::int64_t> whole_cell(std::string_view cell) {
  if (cell == "0" || cell == "1" || cell == "-1") return cell[0] == '-' ? -1 : cell[0] - '0';
  std::string text(cell);
  std::ranges::replace(text, ',', '.');
  return parse_whole(text);
}

/// As programs, databases and spreadsheets write it.
std::optional<bool> truth_cell(std::string_view cell) {
  if (const auto whole = whole_cell(cell); whole == 0 || whole == 1) return whole == 1;
  const std::string word = lower(cell);
  if (word == "t" || word == "y" || word == "yes") return true;
  if (word == "f" || word == "n" || word == "no") return false;
  return truth_word(cell);
}

/// Elsewhere, 0 and 1 may as well be outbound and inbound.
bool is_link_table(const Columns& columns) {
  const auto has = [&](std::string_view name) {
    return !columns_named(columns.names(), name).empty();
  };
  return (has("a_node") && has("b_node")) || columns.has_sided_pair();
}

}  // namespace

bool Directions::may_be(std::string_view name) {
  const std::string key = column_key(name);
  return key == "directed" || key == "isbidirectional" || key == "direction" || key == "dir" ||
         key == "type";
}

Directions::Directions(Input& input, const Columns& columns, std::span<const Table::Row> sample)
    : input_(&input), columns_(&columns) {
  const ReadOptions& options = input.options;
  const auto first_named = [&](std::string_view name) {
    return first_column_named(columns.names(), {name});
  };
  const Kind sign = is_link_table(columns) ? Kind::kSign : Kind::kUnclearSign;
  const std::pair<std::string_view, Kind> candidates[] = {
      {"directed", Kind::kDirected},
      {"is_bidirectional", Kind::kBidirectional},
      {"direction", sign},
      {"dir", sign},
      {"type", Kind::kType}};
  for (const auto& [name, kind] : candidates) {
    column_ = first_named(name);
    kind_ = kind;
    if (!column_) continue;
    const auto is_filled = [&](const Table::Row& row) { return !row.cell(*column_).empty(); };
    const auto is_numeric = [&](const Table::Row& row) { return is_number(row.cell(*column_)); };
    if (kind == Kind::kSign && std::ranges::any_of(sample, is_filled) &&
        std::ranges::none_of(sample, is_numeric)) {
      input.warn(
          fmt::format("{} went unused, as it holds no numbers; if it says which ways rows lead, "
                      "write 1 for forward, -1 for back and 0 for both",
                      columns.describe(*column_)));
      column_.reset();
      continue;
    }
    if (kind != Kind::kType && kind != Kind::kUnclearSign) break;
    const auto is_clear = [&](const Table::Row& row) {
      return meaning(row.cell(*column_)).has_value();
    };
    // Gephi's column is the format's direction, which the flags overrule.
    const bool overruled =
        kind == Kind::kType ? options.directed.has_value() : options.directed == false;
    if (!overruled &&
        (std::ranges::none_of(sample, is_filled) || std::ranges::any_of(sample, is_clear))) {
      break;
    }
    column_.reset();
  }

  // osm2pgrouting also writes cost_s and reverse_cost_s.
  std::string cost_name = "cost";
  const auto other = std::ranges::find_if(columns.names(), [](const std::string& name) {
    return column_key(name).starts_with("reversecost");
  });
  if (other != columns.names().end() && !first_named("reverse_cost"))
    cost_name = column_key(*other).substr(std::string_view("reverse").size());
  const auto cost = first_named(cost_name);
  const auto reverse = first_named("reverse_" + cost_name);
  if (!reverse) return;
  const auto mentions_it = [&](const std::string& text) {
    const std::vector<std::size_t> used = columns.mentioned(text);
    return std::ranges::count(used, *reverse) > 0;
  };
  if (mentions_it(options.weight)) return;
  if (cost) {
    costs_ = {*cost, *reverse};
  } else if (mentions_it(options.reverse_weight)) {
    costs_ = {*reverse, *reverse};  // which leaves the way forward open
  } else if (options.reverse_weight.empty() && options.directed != false) {
    input.warn(
        fmt::format("{} went unused, since no column is 'cost'; name it in "
                    "\a--reverse-weight\a if it weighs the way back",
                    columns.describe(*reverse)));
  }
}

bool Directions::reads(std::size_t column) const {
  return column == column_ || (costs_ && std::ranges::count(*costs_, column) > 0);
}

std::optional<OpenWays> Directions::meaning(std::string_view cell) const {
  if (kind_ == Kind::kType || kind_ == Kind::kDirected) {
    const std::string word = lower(cell);
    if (word == "directed") return kOnlyForward;
    if (word == "undirected" || word == "mutual") return kBothWays;
    if (kind_ == Kind::kType) return std::nullopt;
  }
  if (kind_ == Kind::kSign || kind_ == Kind::kUnclearSign) {
    const auto sign = whole_cell(cell);
    if (!sign || *sign < -1 || *sign > 1) return std::nullopt;
    return *sign == 0 ? kBothWays : *sign == 1 ? kOnlyForward : kOnlyBack;
  }
  if (cell.empty() || is_missing_value(cell)) return kOnlyForward;
  const auto truth = truth_cell(cell);
  if (!truth) return std::nullopt;
  return *truth == (kind_ == Kind::kDirected) ? kOnlyForward : kBothWays;
}

bool Directions::cost_closes(RowCells row, std::size_t column) const {
  const std::string_view cell = cell_of(row, column);
  const ParsedNumber plain = parse_number(cell);
  const double cost = number_as<double>(plain.value);
  if (plain.fault == ParsedNumber::Fault::kNone && !std::isnan(cost)) return cost < 0;
  if (cell.empty() || is_missing_value(cell) || std::isnan(cost)) {
    if (input_->nan_is_no_edge()) return true;
  } else if (is_number(cell)) {
    return (cell.starts_with('-') || cell.starts_with("\u2212")) && whole_cell(cell) != 0;
  }
  input_->fail_short(
      fmt::format("{} is {}, but its sign says whether the way is open; write a number, or pass "
                  "\a--no-path nan\a if an empty cell closes it",
                  columns_->describe(column), cell.empty() ? "empty" : quote(cell)));
}

OpenWays Directions::read(RowCells row, bool two_way) {
  OpenWays open = {true, two_way || costs_};
  if (column_) {
    const std::string_view cell = cell_of(row, *column_);
    const std::optional<OpenWays> said = meaning(cell);
    any_understood_ |= said.has_value();
    if (!said && other_.empty()) other_ = cell;
    any_back_ |= said && (*said)[kBack];
    if (said && kind_ != Kind::kUnclearSign) open = *said;
    if (!said && kind_ != Kind::kUnclearSign && kind_ != Kind::kType) {
      input_->fail(fmt::format(
          "{} is {}, which is no direction; write {}, or rename the column if it means something "
          "else",
          columns_->describe(*column_), cell.empty() ? "empty" : quote(cell),
          kind_ == Kind::kSign ? "1 for forward, -1 for back and 0 for both" : "1 or 0"));
    }
  }
  if (!costs_) return open;
  const auto [forward, back] = *costs_;
  if (forward != back && cost_closes(row, forward)) open[kForward] = false;
  if (cost_closes(row, back)) open[kBack] = false;
  return open;
}

std::string Directions::finish() {
  std::vector<std::size_t> used;
  if (column_ && kind_ == Kind::kUnclearSign) {
    if (any_back_ && other_.empty()) {
      input_->warn(fmt::format(
          "{} went unused; if 0 means both ways and -1 the way back, call the ends 'a_node' and "
          "'b_node'",
          columns_->describe(*column_)));
    }
  } else if (column_ && any_understood_) {
    used.push_back(*column_);
    if (!other_.empty()) {
      input_->warn(fmt::format(
          "{} in {} is no direction, so its rows lead one way; write Directed or Undirected",
          quote(other_), columns_->describe(*column_)));
    }
  }
  if (costs_) used.insert(used.end(), costs_->begin(), costs_->end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  return used.empty() ? "" : columns_->describe(used);
}

}  // namespace apsp::io
