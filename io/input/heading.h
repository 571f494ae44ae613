// Tells a table's titles and header from its data, and finds columns by name.
#pragma once

#include "io/input/table.h"

namespace apsp::io {

struct Heading {
  std::vector<std::string> names;  ///< Empty if there is no header.
  std::size_t titles = 0;          ///< The number of rows above the header or the data.
  std::size_t first_data = 0;      ///< An index in Table::rows, or their count.
};

/// For a list of edges or pairs. `wanted` are names of columns that the user has asked for.
Heading find_heading(const Table& table, std::span<const std::string> wanted = {});

/// Whether these are 0, 1, 2 and so on, as pandas calls columns that have no names.
bool numbers_its_columns(std::span<const std::string> cells);

/// A column's name without regard to case, blanks, hyphens and underscores.
std::string column_key(std::string_view name);

/// The columns with this name: those spelt just so or, if there are none, with the same key.
std::vector<std::size_t> columns_named(std::span<const std::string> names, std::string_view name);

/// The first column with the first of the `wanted` names that any has.
std::optional<std::size_t> first_column_named(std::span<const std::string> names,
                                              std::initializer_list<std::string_view> wanted);

using ColumnPair = std::pair<std::size_t, std::size_t>;

/// The pairs of columns with the usual names for an edge's ends, the most usual first.
std::vector<ColumnPair> end_columns(std::span<const std::string> names);

/// Whether this is one of the most usual of those names.
bool names_an_end(std::string_view name);

/// An index that was read back as a column is saved with such a name.
inline bool names_an_index(std::string_view name) { return name.starts_with("Unnamed: 0"); }

/// Whether this is the header of a saved table of distances, which are empty where there is no
/// path.
bool lists_distances(std::span<const std::string> names);

bool names_a_weight(std::string_view name);

/// The columns with the usual names for a weight.
std::vector<std::size_t> weight_columns(std::span<const std::string> names);

}  // namespace apsp::io
