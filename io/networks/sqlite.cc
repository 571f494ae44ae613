// A table of edges in an SQLite database, such as a GeoPackage or an AequilibraE project.
#include <fmt/format.h>

#include <algorithm>

#include "io/formats/table_edges.h"
#include "io/input/heading.h"
#include "io/networks/database.h"

namespace apsp::io {
namespace {

/// Those that SQLite, GeoPackage and their spatial indexes keep for themselves.
bool is_bookkeeping(std::string_view table) {
  return table.starts_with("sqlite_") || table.starts_with("gpkg") || table.starts_with("rtree_");
}

bool is_geometry_type(const std::string& type) {
  constexpr std::string_view kStarts[] = {"blob",          "geometry",      "point", "linestring",
                                          "polygon",       "multi",         "curve", "surface",
                                          "compoundcurve", "circularstring"};
  return std::ranges::any_of(kStarts, [&](auto start) { return type.starts_with(start); });
}

/// The columns that hold text or numbers, and are stored rather than computed as they are read.
std::vector<std::string> stored_columns(Database& database, std::string_view table) {
  constexpr int kName = 1, kType = 2, kHidden = 6;
  std::vector<std::string> names;
  Database::Rows rows(database, fmt::format("PRAGMA table_xinfo({})", in_double_quotes(table)));
  while (rows.next()) {
    const bool stored = rows.cell(kHidden) == "0" || rows.cell(kHidden) == "3";
    if (stored && !is_geometry_type(lower(rows.cell(kType)))) names.emplace_back(rows.cell(kName));
  }
  return names;
}

struct Schema {
  std::vector<std::string> tables;
  std::vector<std::string> computed;  ///< Views and virtual tables.
};

Schema schema_of(Database& database) {
  Schema schema;
  Database::Rows rows(database,
                      "SELECT name, rootpage > 0 FROM sqlite_master "
                      "WHERE type IN ('table', 'view') ORDER BY name");
  while (rows.next()) {
    if (is_bookkeeping(rows.cell(0))) continue;
    (rows.cell(1) == "1" ? schema.tables : schema.computed).emplace_back(rows.cell(0));
  }
  return schema;
}

/// As in SQL, the case of a table's name does not count.
std::string table_asked_for(Input& input, const Schema& schema) {
  const std::string& wanted = input.options.table;
  const auto named = [&](const std::string& name) { return lower(name) == lower(wanted); };
  if (const auto found = std::ranges::find_if(schema.tables, named); found != schema.tables.end()) {
    return *found;
  }
  if (std::ranges::any_of(schema.computed, named)) {
    input.bytes.fail(
        fmt::format("{} is a view or a virtual table, which is never run; save its rows as a table",
                    quote(wanted)));
  }
  input.bytes.fail(fmt::format("there is no table {}; pass \a--table\a with {}", quote(wanted),
                               quote_list(schema.tables, "or")));
}

/// The only table; or the only one with columns for ends; or of those, the one named for edges.
std::string choose_table(Input& input, Database& database) {
  const Schema schema = schema_of(database);
  if (schema.tables.empty()) input.bytes.fail("the database has no table; views are never run");
  if (!input.options.table.empty()) return table_asked_for(input, schema);
  std::vector<std::string> left = schema.tables;
  const auto narrow = [&](const auto& fits) {
    std::vector<std::string> fitting;
    std::ranges::copy_if(left, std::back_inserter(fitting), fits);
    if (!fitting.empty()) left = std::move(fitting);
  };
  narrow([&](const std::string& table) {
    const std::vector<std::string> names = stored_columns(database, table);
    const std::string& source = input.options.source;
    return source.empty() ? !end_columns(names).empty() : !columns_named(names, source).empty();
  });
  narrow([](const std::string& table) {
    const std::string name = lower(table);
    return name == "links" || name == "link" || name == "edges" || name == "edge";
  });
  if (left.size() > 1) {
    input.bytes.fail(fmt::format("several tables could hold the edges; pass \a--table\a with {}",
                                 quote_list(left, "or")));
  }
  return left[0];
}

Graph read_sqlite(Input& input) {
  constexpr std::size_t kApplicationAt = 68;
  const bool geopackage = input.bytes.peek(kApplicationAt + 4).ends_with("GPKG");
  input.describe(geopackage ? "GeoPackage" : "SQLite", true);
  Database database(input);
  const std::string table = choose_table(input, database);
  input.note(fmt::format("the edges are the rows of table {}", quote(table)));
  const std::vector<std::string> names = stored_columns(database, table);
  TableEdges edges(input, names);

  std::vector<std::size_t> places;
  std::string list;
  for (std::size_t c = 0; c < names.size(); ++c) {
    if (!edges.reads(c)) continue;
    places.push_back(c);
    list += (list.empty() ? "" : ", ") + in_double_quotes(names[c]);
  }
  // An index that covers the columns would give the rows in another order.
  Database::Rows rows(database,
                      fmt::format("SELECT {} FROM {} NOT INDEXED", list, in_double_quotes(table)));
  std::vector<std::string_view> cells(names.size());
  std::vector<bool> is_text(names.size());
  input.is_text = [&](std::size_t column) -> bool { return is_text[column]; };
  while (rows.next()) {
    for (std::size_t i = 0; i < places.size(); ++i) {
      is_text[places[i]] = input.options.keep_rows && rows.is_text(i);
      cells[places[i]] = rows.cell(i);
    }
    edges.add(cells);
  }
  input.is_text = {};
  return edges.finish();
}

bool is_sqlite(Input& input) {
  using namespace std::string_view_literals;
  constexpr std::string_view kMagic = "SQLite format 3\0"sv;
  return input.bytes.peek(kMagic.size()) == kMagic ||
         input.has_extension({".gpkg", ".sqlite", ".sqlite3"});
}

}  // namespace

extern const FormatReader kSqliteReader = {Format::kSqlite, "sqlite",    true,
                                           is_sqlite,       read_sqlite, true};

}  // namespace apsp::io
