// Collects the columns of a table of edges that the options ask to keep.
#pragma once

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "io/formats/edge_columns.h"

namespace apsp::io {

inline constexpr std::string_view kAllColumns = "*";

/// A column holds integers if all its cells do, reals if each is a number or missing, and else
/// text. So does one with a cell that would lose a digit as a number, such as 007.
class KeptColumns {
 public:
  /// `usable` are those that kAllColumns stands for. With a `separator`, numbers may be written as
  /// CellNumbers allows. Throws InputError for a column that is not there.
  KeptColumns(Input& input, const Columns& columns, const EdgeColumns& chosen,
              std::span<const std::size_t> usable, char separator);

  bool empty() const { return kept_.empty() && rows_.empty(); }
  bool reads(std::size_t column) const;

  /// An edge's row. Cells that it lacks are empty. Throws ResourceError.
  void add(std::span<const std::string_view> cells);

  /// Has the ways back take reverse_x for each x that was asked for by name.
  void use_reverse_columns(const Columns& columns);

  /// In the order asked for, each under its name in the header, or else its number from 1. A pair
  /// such as time_ab and time_ba has the values of the rows and then those of their `ways_back`.
  std::vector<Column> finish(std::span<const EdgeNumber> ways_back);

  /// Null unless the options ask to keep the rows.
  std::shared_ptr<const InputRows> take_rows();

 private:
  struct Kept {
    std::size_t place = 0;
    std::string name;
    std::optional<std::size_t> back = {};  ///< Where the way back has its own. Its cells alternate.
    Lists<char> cells = {};
    std::vector<bool> is_text = {};  ///< Only for rows_.
  };

  Input* input_ = nullptr;
  char separator_ = 0;
  Sides ends_ = {};
  std::vector<Kept> kept_;
  std::vector<Kept> rows_;  ///< Every column with a name or a use.
};

}  // namespace apsp::io
