#include "io/formats/end_labels.h"

#include <fmt/core.h>

#include "io/formats/label_doubts.h"
#include "io/input/number.h"

namespace apsp::io {

std::optional<std::int64_t> RealIds::read(std::string_view cell) {
  const std::optional<std::int64_t> id = real_id(cell);
  if (!id) {
    has_fractions_ = has_fractions_ || (cell.find('.') != cell.npos && is_number(cell));
    return std::nullopt;
  }
  if (rewritten_.empty()) rewritten_ = cell;
  // Excel shows six digits of a number from here on, and saves what it shows.
  constexpr std::int64_t kLongInExcel = 100'000'000'000;
  const bool rounded = std::abs(*id) > std::int64_t{1} << 53 ||
                       (std::abs(*id) >= kLongInExcel && cell.find("E+") != std::string_view::npos);
  if (rounded && !doubted_digits_) {
    doubted_digits_ = true;
    input_.warn(fmt::format(
        "the id {} may have lost digits, so that several vertices became one; save ids as text",
        quote(cell)));
  }
  return id;
}

void RealIds::finish() {
  if (has_fractions_ && !rewritten_.empty()) {
    input_.warn(fmt::format(
        "the id {} is the same vertex as its whole number, though other ids have fractions; put a "
        "letter before them all if they are codes",
        quote(rewritten_)));
  }
}

LabelTable::Ticket EndLabels::add_number(std::string_view cell) {
  const std::optional<std::int64_t> id = real_ids_.read(cell);
  if (!id) return table_.add(cell);
  return *id >= 0 ? table_.add(static_cast<std::uint64_t>(*id)) : table_.add(std::to_string(*id));
}

void EndLabels::fail_empty(std::size_t column) const {
  input_.fail_short(fmt::format(
      "column {} is empty, but an edge needs two ends; fill it in, or remove the row", column + 1));
}

void EndLabels::resolve(EdgeSink& sink) {
  sink.resolve(table_);
  real_ids_.finish();
  if (!table_.all_integers()) warn_of_doubtful_labels(input_);
}

}  // namespace apsp::io
