#include "io/formats/edge_columns.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/expression/expression_words.h"
#include "io/formats/directions.h"
#include "io/input/heading.h"

namespace apsp::io {
namespace {

std::string spaced(std::string_view flag) { return flag.empty() ? "" : std::string(flag) + ' '; }

using Choice = std::optional<std::size_t>;

void remove(std::vector<std::size_t>& columns, Choice taken) {
  if (taken) std::erase(columns, *taken);
}

/// Removes the ends from `free`, and says whether their position alone chose them.
bool choose_ends(Input& input, const Columns& columns, std::vector<std::size_t>& free,
                 EdgeColumns& chosen) {
  Choice source = columns.find("\a--source\a", input.options.source);
  Choice target = columns.find("\a--target\a", input.options.target);
  const auto named = end_columns(columns.names());
  if (!named.empty()) {
    if (named.size() > 1 && !source && !target) {
      const std::size_t others[] = {named[1].first, named[1].second};
      input.warn(fmt::format("{} could also be the ends; choose with \a--source\a and \a--target\a",
                             columns.describe(others)));
    }
    if (!source) source = target == named[0].first ? named[0].second : named[0].first;
    if (!target) target = source == named[0].second ? named[0].first : named[0].second;
  }
  const bool by_position = !source || !target;
  remove(free, source);
  remove(free, target);
  if (by_position && (source || target) && free.size() > 2) {
    columns.fail("the other end is not clear; pass both \a--source\a and \a--target\a");
  }
  std::vector<std::size_t> candidates = free;
  const std::vector<std::size_t> weighing = columns.mentioned(input.options.weight);
  for (const std::size_t column : weighing) remove(candidates, column);
  if (free.size() > 2) {
    for (const std::size_t weight : weight_columns(columns.names())) remove(candidates, weight);
  }
  if (candidates.size() < std::size_t{!source} + std::size_t{!target}) {
    columns.fail(
        "an edge needs two columns for its ends, separated by spaces, tabs, commas or semicolons");
  }
  chosen.source = source ? *source : candidates[0];
  chosen.target = target ? *target : candidates[source ? 0 : 1];
  remove(free, chosen.source);
  remove(free, chosen.target);
  const auto named_as_end = [names = columns.names()](std::size_t column) {
    return column < names.size() && names_an_end(names[column]);
  };
  if (!source && !target && (named_as_end(chosen.source) || named_as_end(chosen.target))) {
    input.warn(fmt::format(
        "edges were taken to lead from {} to {}; if not, pass \a--source\a and \a--target\a",
        columns.describe(chosen.source), columns.describe(chosen.target)));
  }
  for (const std::size_t column : free) {
    if (by_position && std::ranges::count(weighing, column) == 0 && named_as_end(column)) {
      columns.fail(fmt::format(
          "{} looks like an end, but its partner is not clear; pass \a--source\a and \a--target\a",
          columns.describe(column)));
    }
  }
  return by_position;
}

Choice default_weight(const Input& input, const Columns& columns, std::vector<std::size_t> free,
                      const EdgeColumns& ends) {
  std::erase_if(free, [&](std::size_t c) { return Directions::may_be(columns.name(c)); });
  for (const std::size_t back : columns.mentioned(input.options.reverse_weight)) {
    if (!names_a_weight(columns.name(back)) && free.size() > 1) remove(free, back);
  }
  if (free.empty()) return std::nullopt;
  std::vector<std::size_t> candidates = weight_columns(columns.names());
  std::erase_if(candidates, [&](std::size_t c) { return std::ranges::count(free, c) == 0; });
  if (columns.names().empty() && free[0] > std::max(ends.source, ends.target)) return free[0];
  if (candidates.size() == 1) return candidates[0];
  // pgRouting's tables also have lengths.
  const auto costs = columns_named(columns.names(), "cost");
  if (costs.size() == 1 && !columns_named(columns.names(), "reverse_cost").empty()) return costs[0];
  if (input.options.unweighted || !input.options.weight.empty()) return std::nullopt;
  columns.fail(
      fmt::format("{} could hold the weights; pass \a--weight COLUMN\a or \a--unweighted\a",
                  columns.describe(candidates.empty() ? free : candidates)));
}

}  // namespace

Columns::Columns(Input& input, std::vector<std::string> names, std::size_t count, std::size_t line,
                 std::vector<std::string> aliases)
    : input_(input),
      names_(std::move(names)),
      count_(count),
      line_(line),
      aliases_(std::move(aliases)) {
  for (const std::string& name : names_) input.expect_utf8("column", name);
}

std::optional<std::size_t> Columns::named(std::string_view flag, std::string_view wanted) const {
  auto found = columns_named(names_, wanted);
  if (found.empty()) found = columns_named(aliases_, wanted);
  if (found.size() == 1) return found[0];
  if (found.size() > 1) {
    fail(fmt::format("columns {} and {} are both named {}; give {}the number", found[0] + 1,
                     found[1] + 1, quote(wanted), spaced(flag)));
  }
  std::uint64_t number = 0;
  if (parse_digits(wanted, number) && number - 1 < count_) return number - 1;
  return std::nullopt;
}

std::optional<std::size_t> Columns::find(std::string_view flag, std::string_view wanted) const {
  const auto column = named(flag, wanted);
  if (!column && !wanted.empty()) fail_unknown(flag, wanted);
  return column;
}

void Columns::fail_unknown(std::string_view flag, std::string_view wanted) const {
  if (names_.empty()) {
    fail(
        fmt::format("{}{} is not a column; there is no header, so give a number from 1 to {}, "
                    "which in an expression is ${}",
                    spaced(flag), quote(wanted), count_, count_));
  }
  constexpr std::size_t kShown = 100;
  const bool is_legible = std::ranges::all_of(names_, is_utf8);
  fail(fmt::format("{}{} is not a column; the header has {}{}{}", spaced(flag), quote(wanted),
                   quote_list(names_, "and", kShown), is_legible ? "" : "; that is not UTF-8, so ",
                   is_legible ? "" : kEncodingRemedy));
}

std::optional<Sides> Columns::sides(std::string_view flag, std::string_view wanted) const {
  if (wanted.empty()) return std::nullopt;
  if (const auto column = named(flag, wanted)) return Sides{*column, *column};
  const std::string stem(wanted);
  for (const auto& pair : {std::array{stem + "_ab", stem + "_ba"}, {"ab_" + stem, "ba_" + stem}}) {
    const auto forward = named(flag, pair[kForward]);
    const auto back = named(flag, pair[kBack]);
    if (forward && back) return Sides{*forward, *back};
  }
  return std::nullopt;
}

std::optional<std::string> Columns::stem_of_side(std::size_t column) const {
  const std::string key = lower(name(column));
  const bool after = key.ends_with("ab") || key.ends_with("ba");
  if (!after && !key.starts_with("ab") && !key.starts_with("ba")) return std::nullopt;
  std::string stem = names_[column].substr(after ? 0 : 2, key.size() - 2);
  if (after ? stem.ends_with('_') : stem.starts_with('_'))
    stem.erase(after ? stem.size() - 1 : 0, 1);
  const auto pair = sides(kWeightFlag, stem);
  if (!pair || (*pair)[kForward] == (*pair)[kBack]) return std::nullopt;
  return stem;
}

bool Columns::has_sided_pair() const {
  // Each look is a search through the header.
  constexpr std::size_t kMostColumns = 1000;
  for (std::size_t c = 0; c < std::min(names_.size(), kMostColumns); ++c) {
    if (stem_of_side(c)) return true;
  }
  return false;
}

bool Columns::is_expression(std::string_view flag, std::string_view text) const {
  if (text.empty() || std::ranges::count(names_, text) > 0) return false;
  const auto is_known = [&](std::string_view name) {
    return sides(flag, name) || means_the_weight(name);
  };
  // A hyphen does not count in a name, but -cost is not the column cost.
  const std::vector<std::string> terms = names_in(text);
  return !is_known(text) || (text.find('-') != text.npos && std::ranges::all_of(terms, is_known));
}

std::vector<std::size_t> Columns::mentioned(std::string_view text) const {
  constexpr std::string_view kFlag = "the option";
  std::vector<std::size_t> columns;
  for (const std::string& name :
       is_expression(kFlag, text) ? names_in(text) : std::vector{std::string(text)}) {
    if (const auto pair = sides(kFlag, name))
      columns.insert(columns.end(), pair->begin(), pair->end());
  }
  return columns;
}

std::string Columns::describe(std::span<const std::size_t> columns) const {
  constexpr std::size_t kShown = 12;
  std::string text = columns.size() == 1 ? "column " : "columns ";
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (i == kShown) return text + fmt::format(" and {} more", columns.size() - i);
    if (i > 0) text += i + 1 == columns.size() ? " and " : ", ";
    const std::size_t c = columns[i];
    text += c < names_.size() && !names_[c].empty() ? quote(names_[c]) : std::to_string(c + 1);
  }
  return text;
}

void EdgeColumns::check(const Columns& columns) const {
  if (source == target || weight == source || weight == target) {
    columns.fail(fmt::format(
        "{} cannot serve twice; pass different \a--source\a, \a--target\a and \a--weight\a",
        columns.describe(weight == target ? target : source)));
  }
}

std::string weight_column_of(const Graph& graph) {
  constexpr std::string_view kStart = "column '";
  const std::string& weights = graph.traits().reading.weights;
  if (!weights.starts_with(kStart) || !weights.ends_with('\'') || weights.size() <= kStart.size())
    return {};
  return weights.substr(kStart.size(), weights.size() - kStart.size() - 1);
}

bool means_the_weight(std::string_view name) { return lower(name) == "weight"; }

bool is_bare_name(std::string_view text) {
  const auto is_name = [](const ExpressionWord& word) {
    return word.kind == ExpressionWord::Kind::kName && word.text == word.written;
  };
  std::uint64_t number = 0;
  return parse_digits(text, number) || std::ranges::all_of(expression_words(text), is_name);
}

std::optional<std::size_t> weight_asked_for(const ReadOptions& options, const Columns& columns) {
  if (columns.is_expression(kWeightFlag, options.weight)) return std::nullopt;
  return columns.named(kWeightFlag, options.weight);
}

bool needs_usual_weight(const ReadOptions& options, const Columns& columns) {
  const auto mentions_it = [](const std::string& text) {
    return std::ranges::any_of(names_in(text), means_the_weight);
  };
  return options.weight.empty() ||
         (!columns.sides(kWeightFlag, "weight") &&
          (mentions_it(options.weight) || mentions_it(options.reverse_weight) ||
           mentions_it(options.where)));
}

EdgeColumns choose_edge_columns(Input& input, const Columns& columns,
                                std::vector<std::size_t> usable,
                                std::optional<std::size_t> usual_weight) {
  const ReadOptions& options = input.options;
  EdgeColumns chosen = {.weight = weight_asked_for(options, columns)};
  if (is_bare_name(options.weight) && columns.is_expression(kWeightFlag, options.weight) &&
      !Expression::constant(options.weight)) {
    columns.fail_unknown(kWeightFlag, options.weight);
  }
  const bool by_position = choose_ends(input, columns, usable, chosen);
  if (!chosen.weight && needs_usual_weight(options, columns)) {
    chosen.weight = usual_weight ? usual_weight : default_weight(input, columns, usable, chosen);
  }
  chosen.check(columns);
  if (!columns.is_expression(kReverseWeightFlag, options.reverse_weight)) {
    const auto back = columns.named(kReverseWeightFlag, options.reverse_weight);
    if (back == chosen.source || back == chosen.target) {
      columns.fail(
          fmt::format("{} is an end, so cannot be {}; write a constant as 2.0",
                      columns.describe(back == chosen.source ? chosen.source : chosen.target),
                      kReverseWeightFlag));
    }
  }
  remove(usable, chosen.weight);
  for (const std::string* text : {&options.weight, &options.reverse_weight, &options.where}) {
    for (const std::size_t column : columns.mentioned(*text)) remove(usable, column);
  }
  const bool weight_by_position =
      columns.names().empty() && input.options.weight.empty() && !input.options.unweighted;
  if (!usable.empty() && (by_position || weight_by_position)) {
    input.warn(fmt::format(
        "{} went unused, and {}; if the columns read are the wrong ones, pass \a--source\a, "
        "\a--target\a "
        "and \a--weight\a",
        columns.describe(usable),
        columns.names().empty() ? "the file has no header" : "the header does not name the ends"));
  }
  return chosen;
}

}  // namespace apsp::io
