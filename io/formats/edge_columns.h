// Which columns of a table hold an edge's ends and weight.
#pragma once

#include <array>

#include "io/formats/input.h"

namespace apsp::io {

inline constexpr std::string_view kWeightFlag = "\a--weight\a";
inline constexpr std::string_view kReverseWeightFlag = "\a--reverse-weight\a";
inline constexpr std::string_view kWhereFlag = "\a--where\a";

/// Along a row, from its tail to its head or back.
enum Way : std::uint8_t { kForward, kBack };

/// A column for each Way, which may be the same.
using Sides = std::array<std::size_t, 2>;

class Columns {
 public:
  /// `names` is the header, or empty. `line` is where errors point. A column also answers to its
  /// name among the `aliases`.
  Columns(Input& input, std::vector<std::string> names, std::size_t count, std::size_t line,
          std::vector<std::string> aliases = {});
  Columns(Input& input, const std::vector<std::string>& names)
      : Columns(input, names, names.size(), 0) {}

  std::span<const std::string> names() const { return names_; }
  std::size_t count() const { return count_; }

  /// Empty if it has none.
  std::string name(std::size_t column) const {
    return column < names_.size() ? names_[column] : "";
  }

  /// The column with this name, or this number from 1, if any. Throws if there are two.
  std::optional<std::size_t> named(std::string_view flag, std::string_view wanted) const;

  /// That column for both ways; or else a pair such as time_ab and time_ba, or AB_time and BA_time.
  std::optional<Sides> sides(std::string_view flag, std::string_view wanted) const;

  /// Such as "time" for the column time_ab, if it is one of a pair.
  std::optional<std::string> stem_of_side(std::size_t column) const;
  bool has_sided_pair() const;

  /// Whether an option's text is more than the name of a column or a pair.
  bool is_expression(std::string_view flag, std::string_view text) const;

  /// The columns that an option's text names.
  std::vector<std::size_t> mentioned(std::string_view text) const;

  /// The column that `flag` asks for by name or by number from 1; nothing if `wanted` is empty.
  std::optional<std::size_t> find(std::string_view flag, std::string_view wanted) const;

  /// Such as "column 'cost'" and "columns 4 and 5".
  std::string describe(std::span<const std::size_t> columns) const;
  std::string describe(std::size_t column) const { return describe({&column, 1}); }

  [[noreturn]] void fail(std::string_view cause) const { input_.lines.fail_at(line_, cause); }
  [[noreturn]] void fail_unknown(std::string_view flag, std::string_view wanted) const;

 private:
  Input& input_;
  std::vector<std::string> names_;
  std::size_t count_;
  std::size_t line_;
  std::vector<std::string> aliases_;
};

struct EdgeColumns {
  std::size_t source = 0;
  std::size_t target = 1;
  /// The weight, or what `weight` stands for in an expression.
  std::optional<std::size_t> weight = {};

  /// Throws unless the columns differ.
  void check(const Columns& columns) const;
};

/// The name of the one column that the weights were read from, or else nothing.
std::string weight_column_of(const Graph& graph);

/// Whether this is `weight`, which stands for the usual weight where no column has that name.
bool means_the_weight(std::string_view name);

/// Whether an option's text has only names, or is a whole number, and so was meant as a column.
bool is_bare_name(std::string_view text);

/// The column that --weight names, if it names just one.
std::optional<std::size_t> weight_asked_for(const ReadOptions& options, const Columns& columns);

/// Whether there is no --weight, or an expression mentions the usual weight.
bool needs_usual_weight(const ReadOptions& options, const Columns& columns);

/// From the options, the names and the positions, among the `usable` columns. Throws where the
/// choice is open, and warns where it may be wrong. A format may have a `usual_weight`.
EdgeColumns choose_edge_columns(Input& input, const Columns& columns,
                                std::vector<std::size_t> usable,
                                std::optional<std::size_t> usual_weight = {});

}  // namespace apsp::io
