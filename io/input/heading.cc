#include "io/input/heading.h"

#include <algorithm>
#include <array>
#include <map>

#include "io/input/number.h"

namespace apsp::io {
namespace {

using Rows = std::span<const Table::Row>;

constexpr std::array<std::array<std::string_view, 2>, 12> kEndKeys = {{{"source", "target"},
                                                                       {"from", "to"},
                                                                       {"u", "v"},
                                                                       {"node1", "node2"},
                                                                       {"src", "dst"},
                                                                       {"source", "destination"},
                                                                       {"origin", "destination"},
                                                                       {"sourceid", "targetid"},
                                                                       {"fromid", "toid"},
                                                                       {"fromnode", "tonode"},
                                                                       {"fromnodeid", "tonodeid"},
                                                                       {"initnode", "termnode"}}};
constexpr std::array<std::string_view, 4> kWeightKeys = {"weight", "length", "distance", "cost"};

/// Before or after a noun, these make it an end: from_stop_id, a_node, node_b.
constexpr std::array<std::array<std::string_view, 2>, 14> kEndMarks = {{{"from", "to"},
                                                                        {"source", "target"},
                                                                        {"origin", "destination"},
                                                                        {"orig", "dest"},
                                                                        {"origin", "dest"},
                                                                        {"source", "destination"},
                                                                        {"source", "dest"},
                                                                        {"src", "dest"},
                                                                        {"src", "dst"},
                                                                        {"start", "end"},
                                                                        {"tail", "head"},
                                                                        {"a", "b"},
                                                                        {"f", "t"},
                                                                        {"i", "j"}}};
/// Those from kFirstArea on may also be where the ends lie.
constexpr std::array<std::string_view, 11> kVertexNouns = {
    "node", "vertex", "stop", "station", "junction", "airport",
    "zone", "taz",    "city", "place",   "location"};
constexpr std::ptrdiff_t kFirstArea = 6;

/// The noun in a key with this mark. What follows may be cut short, as in a shapefile's from_node_.
std::optional<std::string_view> marked_noun(std::string_view key, std::string_view mark) {
  for (const std::string_view noun : kVertexNouns) {
    const std::size_t at = key.find(noun);
    if (at == std::string_view::npos) continue;
    std::string_view rest = key.substr(at + noun.size());
    if (at == 0 && rest.ends_with(mark)) {
      rest.remove_suffix(mark.size());
    } else if (key.substr(0, at) != mark) {
      continue;
    }
    for (const std::string_view ending : {"id", "number", "no", "code"}) {
      if (ending.starts_with(rest)) return noun;
    }
  }
  return std::nullopt;
}

std::vector<ColumnPair> marked_ends(std::span<const std::string> names) {
  // A matrix's header may be long, and its labels may be such names.
  constexpr std::size_t kMostPairs = 2;
  std::vector<ColumnPair> pairs;
  std::vector<ColumnPair> areas;
  std::vector<std::pair<std::size_t, std::string>> keys;
  for (std::size_t c = 0; c < names.size(); ++c) {
    std::string key = column_key(names[c]);
    if (std::ranges::any_of(kVertexNouns, [&](auto noun) { return key.find(noun) != key.npos; })) {
      keys.emplace_back(c, std::move(key));
    }
  }
  for (const auto& marks : kEndMarks) {
    std::map<std::string_view, std::size_t> heads;
    for (const auto& [column, key] : keys) {
      if (const auto noun = marked_noun(key, marks[1])) heads.emplace(*noun, column);
    }
    for (const auto& [column, key] : keys) {
      const auto head = heads.find(marked_noun(key, marks[0]).value_or(""));
      if (head == heads.end() || head->second == column) continue;
      const bool is_area =
          std::ranges::find(kVertexNouns, head->first) - kVertexNouns.begin() >= kFirstArea;
      // After two other columns, areas are more likely to describe those.
      if (is_area && std::min(column, head->second) >= 2) continue;
      std::vector<ColumnPair>& found = is_area ? areas : pairs;
      if (found.size() < kMostPairs) found.emplace_back(column, head->second);
    }
  }
  pairs.insert(pairs.end(), areas.begin(), areas.end());
  return pairs;
}

bool any_number(std::span<const std::string> cells) {
  return std::ranges::any_of(cells, [](const std::string& cell) { return is_number(cell); });
}

/// Whether most of a column's filled cells are numbers. A few bad ones get their own errors.
bool is_numeric_column(Rows rows, std::size_t column) {
  std::ptrdiff_t lead = 0;
  for (const Table::Row& row : rows) {
    if (!row.cell(column).empty()) lead += is_number(row.cell(column)) ? 1 : -1;
  }
  return lead > 0;
}

bool has_known_names(Rows rows, const Table::Row& row, std::span<const std::string> wanted) {
  const auto is_here = [&](const std::string& name) {
    return !is_number(name) && !columns_named(row.cells, name).empty();
  };
  if (row.filled() < 2) return false;
  if (std::ranges::any_of(wanted, is_here)) return true;
  const auto ends = end_columns(row.cells);
  if (ends.empty()) {
    return row.filled() > 2 && !weight_columns(row.cells).empty() && !any_number(row.cells);
  }
  // u and v are also usual names for vertices, as in "u v 3", and so are StationA and StationB.
  const std::string& tail = row.cells[ends[0].first];
  if (tail.size() > 1 && names_an_end(tail)) return true;
  const auto is_a_label = [&](const Table::Row& other) {
    return other.cells != row.cells &&
           (std::ranges::count(other.cells, tail) > 0 ||
            std::ranges::count(other.cells, row.cells[ends[0].second]) > 0);
  };
  if (names_an_end(tail)) return !any_number(row.cells);
  const bool is_noun_first = std::ranges::any_of(
      kVertexNouns, [&](auto noun) { return column_key(tail).starts_with(noun); });
  return !any_number(row.cells) && std::ranges::none_of(rows, is_a_label) &&
         (!is_noun_first || row.filled() > 2 || is_numeric_column(rows, ends[0].first));
}

/// Whether rows[0] is a remark above the rest, and not an edge.
bool is_title(Rows rows, char separator) {
  const Table::Row& row = rows[0];
  if (rows.size() < 2 || is_number(row.cells[0])) return false;
  if (row.filled() < 2) return true;
  if (row.cells.size() == rows.back().cells.size()) return false;
  const bool set_apart = rows[1].line > row.line + 1 && !any_number(row.cells);
  return set_apart || (separator == kBlanks && !is_number(row.cells[1]) &&
                       is_numeric_column(rows.subspan(1), 0));
}

/// The row with known names, if the rows above it cannot be edges.
std::optional<std::size_t> named_header(const Table& table, std::span<const std::string> wanted) {
  const Rows rows = table.rows;
  for (std::size_t r = 0; r < std::min(rows.size(), kMaxTitleRows + 1); ++r) {
    if (!has_known_names(rows, rows[r], wanted)) continue;
    // Below other edges, a row such as "u v" or "from to" is one more edge.
    const bool like_those_above = r > 0 && rows[r - 1].line + 1 == rows[r].line &&
                                  rows[r - 1].filled() >= rows[r].filled() &&
                                  rows[r - 1].cells.size() == rows[r].cells.size();
    const bool surely_names = column_key(rows[r].cells[0]) == "source" ||
                              (rows[r].filled() > 2 && !any_number(rows[r].cells));
    if (!like_those_above || surely_names) return r;
  }
  return std::nullopt;
}

/// Whether rows[0] has text above a column of numbers.
bool is_text_above_numbers(Rows rows) {
  const Table::Row& row = rows[0];
  const Rows below = rows.subspan(1);
  // Numbered ends show an edge whose weight is mistyped; so do ends that other edges share.
  if (is_number(row.cell(0)) && is_number(row.cell(1))) return false;
  for (const std::string_view end : {row.cell(0), row.cell(1)}) {
    const auto shares = [&](const Table::Row& other) {
      return other.cells != row.cells && (other.cell(0) == end || other.cell(1) == end);
    };
    if (!end.empty() && !is_number(end) && std::ranges::any_of(below, shares)) return false;
  }
  for (std::size_t c = 0; c < row.cells.size(); ++c) {
    if (!row.cells[c].empty() && !is_number(row.cells[c]) && is_numeric_column(below, c)) {
      return true;
    }
  }
  return false;
}

/// R's write.table starts each row with its number in quotes, and gives that column no name.
bool lacks_name_for_row_numbers(Rows rows) {
  const Table::Row& header = rows[0];
  const auto numbered = [&](const Table::Row& row) {
    return row.quoted && row.cells.size() == header.cells.size() + 1 && is_number(row.cells[0]);
  };
  return rows.size() > 1 && header.quoted && header.cells.size() > 1 && !any_number(header.cells) &&
         std::ranges::all_of(rows.subspan(1), numbered);
}

/// What pandas writes above an index and columns with no names.
bool is_numbers_beside_corner(const Table::Row& row, const Table::Row& below) {
  return row.cells.size() > 2 && row.cells[0].empty() && !below.cells[0].empty() &&
         numbers_its_columns(std::span(row.cells).subspan(1));
}

/// The names in the # line above `row`, if there is one for each column.
std::vector<std::string> names_in_comment(const Table::Row& row, char separator) {
  if (!row.comment.starts_with('#')) return {};
  std::string_view text = row.comment;
  text.remove_prefix(std::min(text.find_first_not_of("# "), text.size()));
  for (const char between : {'\t', separator, separator == '\t' ? kBlanks : separator}) {
    CellSplitter splitter(between);
    if (splitter.split(trim(text)) != CellSplitter::Fault::kNone) continue;
    std::vector<std::string> names(splitter.cells().begin(), splitter.cells().end());
    names.resize(filled_width(names));
    if (names.size() >= filled_width(row.cells) && names.size() <= row.cells.size() &&
        !any_number(names)) {
      return names;
    }
  }
  return {};
}

}  // namespace

Heading find_heading(const Table& table, std::span<const std::string> wanted) {
  const Rows rows = table.rows;
  if (rows.empty()) return {};
  if (lacks_name_for_row_numbers(rows)) {
    Heading heading = {rows[0].cells, 0, 1};
    heading.names.emplace(heading.names.begin());
    return heading;
  }
  if (rows.size() > 1 && is_numbers_beside_corner(rows[0], rows[1])) return {rows[0].cells, 0, 1};
  if (const auto r = named_header(table, wanted)) return {rows[*r].cells, *r, *r + 1};
  std::size_t r = 0;
  while (r < kMaxTitleRows && is_title(rows.subspan(r), table.separator)) ++r;
  if (is_text_above_numbers(rows.subspan(r))) return {rows[r].cells, r, r + 1};
  return {names_in_comment(rows[r], table.separator), r, r};
}

bool numbers_its_columns(std::span<const std::string> cells) {
  for (std::size_t c = 0; c < cells.size(); ++c) {
    if (cells[c] != std::to_string(c)) return false;
  }
  return true;
}

std::string column_key(std::string_view name) {
  std::string key = lower(name);
  std::erase_if(key, [](char c) { return is_blank(c) || c == '_' || c == '-'; });
  return key;
}

std::vector<std::size_t> columns_named(std::span<const std::string> names, std::string_view name) {
  const std::string key = column_key(name);
  std::vector<std::size_t> exact;
  std::vector<std::size_t> alike;
  for (std::size_t c = 0; c < names.size() && !key.empty(); ++c) {
    if (column_key(names[c]) == key) (names[c] == name ? exact : alike).push_back(c);
  }
  return exact.empty() ? alike : exact;
}

std::optional<std::size_t> first_column_named(std::span<const std::string> names,
                                              std::initializer_list<std::string_view> wanted) {
  for (const std::string_view name : wanted) {
    if (const auto found = columns_named(names, name); !found.empty()) return found.front();
  }
  return std::nullopt;
}

std::vector<ColumnPair> end_columns(std::span<const std::string> names) {
  std::vector<ColumnPair> pairs;
  for (const auto& [tail, head] : kEndKeys) {
    const auto tails = columns_named(names, tail);
    if (tails.empty()) continue;
    const auto heads = columns_named(names, head);
    if (heads.empty()) continue;
    pairs.emplace_back(tails.front(), heads.front());
    if (tails.size() + heads.size() > 2) pairs.emplace_back(tails.back(), heads.back());
  }
  return pairs.empty() ? marked_ends(names) : pairs;
}

bool names_a_weight(std::string_view name) {
  return std::ranges::count(kWeightKeys, column_key(name)) > 0;
}

bool lists_distances(std::span<const std::string> names) {
  return std::ranges::equal(names, std::array{"from", "to", "distance"});
}

bool names_an_end(std::string_view name) {
  const std::string key = column_key(name);
  return std::ranges::any_of(kEndKeys,
                             [&](auto& keys) { return key == keys[0] || key == keys[1]; });
}

std::vector<std::size_t> weight_columns(std::span<const std::string> names) {
  std::vector<std::size_t> columns;
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (names_a_weight(names[c])) columns.push_back(c);
  }
  return columns;
}

}  // namespace apsp::io
