// The columns that say which ways each row leads.
#pragma once

#include "io/formats/formula.h"

namespace apsp::io {

/// By Way.
using OpenWays = std::array<bool, 2>;

/// GMNS's `directed`, GTFS's `is_bidirectional`, AequilibraE's `direction`, Gephi's `Type`, and the
/// signs of pgRouting's `cost` and `reverse_cost`.
class Directions {
 public:
  /// The table has none of them.
  Directions() = default;

  /// The `sample` rows may show that a column of such a name holds something else.
  Directions(Input& input, const Columns& columns, std::span<const Table::Row> sample);

  /// Whether a column of this name can be one, and so is no weight.
  static bool may_be(std::string_view name);

  bool empty() const { return !column_ && !costs_; }
  bool reads(std::size_t column) const;
  bool has_reverse_costs() const { return costs_.has_value(); }

  /// Whether a row may lead only back.
  bool is_sided() const { return costs_ || (column_ && kind_ == Kind::kSign); }

  /// `two_way` holds unless a column says more. Throws InputError for a cell that is no direction.
  OpenWays read(RowCells row, bool two_way);

  /// Such as "column 'directed'"; empty if no cell gave a direction. Warns of one that might have.
  std::string finish();

 private:
  enum class Kind { kDirected, kBidirectional, kSign, kUnclearSign, kType };

  std::optional<OpenWays> meaning(std::string_view cell) const;
  bool cost_closes(RowCells row, std::size_t column) const;

  Input* input_ = nullptr;
  const Columns* columns_ = nullptr;
  std::optional<std::size_t> column_;
  Kind kind_ = Kind::kType;
  std::optional<Sides> costs_;
  bool any_understood_ = false;
  std::string other_;  ///< The first cell that is filled, but is no direction.
  bool any_back_ = false;
};

}  // namespace apsp::io
