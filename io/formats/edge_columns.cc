#include "io/formats/edge_columns.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/input/heading.h"

namespace apsp::io {
namespace {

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
  remove(candidates, chosen.weight);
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
    if (by_position && column != chosen.weight && named_as_end(column)) {
      columns.fail(fmt::format(
          "{} looks like an end, but its partner is not clear; pass \a--source\a and \a--target\a",
          columns.describe(column)));
    }
  }
  return by_position;
}

Choice default_weight(const Input& input, const Columns& columns,
                      const std::vector<std::size_t>& free, const EdgeColumns& ends) {
  if (free.empty()) return std::nullopt;
  std::vector<std::size_t> candidates = weight_columns(columns.names());
  std::erase_if(candidates, [&](std::size_t c) { return std::ranges::count(free, c) == 0; });
  if (columns.names().empty() && free[0] > std::max(ends.source, ends.target)) return free[0];
  if (candidates.size() == 1) return candidates[0];
  if (input.options.unweighted) return std::nullopt;
  columns.fail(
      fmt::format("{} could hold the weights; pass \a--weight COLUMN\a or \a--unweighted\a",
                  columns.describe(candidates.empty() ? free : candidates)));
}

}  // namespace

std::optional<std::size_t> Columns::find(std::string_view flag, std::string_view wanted) const {
  if (wanted.empty()) return std::nullopt;
  const auto named = columns_named(names_, wanted);
  if (named.size() == 1) return named[0];
  if (named.size() > 1) {
    fail(fmt::format("columns {} and {} are both named {}; give {} the number", named[0] + 1,
                     named[1] + 1, quote(wanted), flag));
  }
  std::uint64_t number = 0;
  if (parse_digits(wanted, number) && number - 1 < count_) return number - 1;
  fail(fmt::format("{} {} is not a column; {}", flag, quote(wanted),
                   names_.empty()
                       ? fmt::format("there is no header, so give a number from 1 to {}", count_)
                       : "the header has " + quote_list(names_)));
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

EdgeColumns choose_edge_columns(Input& input, const Columns& columns,
                                std::vector<std::size_t> usable) {
  EdgeColumns chosen;
  chosen.weight = columns.find("\a--weight\a", input.options.weight);
  const bool by_position = choose_ends(input, columns, usable, chosen);
  if (!chosen.weight) chosen.weight = default_weight(input, columns, usable, chosen);
  chosen.check(columns);
  remove(usable, chosen.weight);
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
