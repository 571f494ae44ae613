#include "io/input/row_reader.h"

#include <fmt/core.h>

#include <algorithm>

namespace apsp::io {
namespace {

/// Also without the no-break spaces that come with text copied from a web page.
std::string_view trim_cell(std::string_view cell) {
  // Nearly every cell starts and ends with a visible ASCII character.
  const auto visible = [](char c) { return static_cast<signed char>(c) > ' '; };
  if (cell.empty() || (visible(cell.front()) && visible(cell.back()))) return cell;
  constexpr std::string_view kNoBreakSpace = "\u00a0";
  for (;;) {
    cell = trim(cell);
    if (cell.starts_with(kNoBreakSpace)) {
      cell.remove_prefix(kNoBreakSpace.size());
    } else if (cell.ends_with(kNoBreakSpace)) {
      cell.remove_suffix(kNoBreakSpace.size());
    } else {
      return cell;
    }
  }
}

/// Whether a quoted cell is open after `line`, which starts inside one.
bool stays_open(std::string_view line, char separator) {
  CellSplitter splitter(separator);
  return splitter.split(std::string(1, '"').append(line)) == CellSplitter::Fault::kOpenQuote;
}

}  // namespace

CellSplitter::Fault CellSplitter::split(std::string_view row) {
  cells_.clear();
  unquoted_.clear();
  const char separator = separator_;
  const bool blanks = separator == kBlanks;
  const char also = blanks ? '\t' : separator;
  const char* at = row.data();
  const char* const end = at + row.size();
  const auto skip_padding = [&] {
    while (at != end && is_blank(*at) && (blanks || *at != separator)) ++at;
  };
  for (;; ++at) {
    skip_padding();
    if (blanks && (at == end || (*at == '#' && cells_.size() >= 2))) return Fault::kNone;
    if (cells_.size() == kMaxColumns) return Fault::kTooWide;
    if (at != end && *at == '"') {
      std::string_view rest(at, end);
      if (const Fault fault = take_quoted(rest, row.size()); fault != Fault::kNone) return fault;
      at = rest.data();
      if (!blanks) skip_padding();
      if (at != end && *at != separator && *at != also) return Fault::kTextAfterQuote;
    } else {
      const char* first = at;
      while (at != end && *at != separator && *at != also) ++at;
      const std::string_view cell = trim_cell({first, at});
      cells_.emplace_back(cell.data(), cell.size());
    }
    if (at == end) return Fault::kNone;
  }
}

CellSplitter::Fault CellSplitter::take_quoted(std::string_view& rest, std::size_t row_bytes) {
  // With room for the whole row, earlier cells never move.
  if (unquoted_.capacity() < row_bytes) unquoted_.reserve(row_bytes);
  const std::size_t first = unquoted_.size();
  for (;;) {
    const std::size_t close = rest.find('"', 1);
    if (close == std::string_view::npos) return Fault::kOpenQuote;
    unquoted_ += rest.substr(1, close - 1);
    rest.remove_prefix(close + 1);
    if (!rest.starts_with('"')) break;
    unquoted_ += '"';
  }
  cells_.push_back(std::string_view(unquoted_).substr(first));
  return Fault::kNone;
}

bool RowReader::next(bool keep_empty) {
  last_comment_.clear();
  while (lines_.next()) {
    if (take_line(keep_empty)) return true;
  }
  return false;
}

bool RowReader::take_line(bool keep_empty) {
  std::string_view start = lines_.text();
  while (!start.empty() && is_blank(start[0]) && (start[0] == ' ' || separator_ != '\t')) {
    start.remove_prefix(1);
  }
  if (start.empty()) return false;
  if (start[0] == '#' || start[0] == '%') {
    ++comments_;
    last_comment_ = start;
    return false;
  }
  line_ = lines_.number();
  const CellSplitter::Fault fault = splitter_.split(start);
  if (fault != CellSplitter::Fault::kNone) split_hard_row(fault);
  return keep_empty || filled_width(cells()) > 0;
}

void RowReader::split_hard_row(CellSplitter::Fault fault) {
  using Fault = CellSplitter::Fault;
  const auto fail = [&](std::string_view cause) { throw BadRow(lines_.message(line_, cause)); };
  if (fault == Fault::kOpenQuote) {
    joined_ = lines_.text();
    do {
      joined_.append(lines_.line_end());
      if (joined_.size() > kMaxLineBytes || !lines_.next()) {
        fail("a quote opens here and never closes; close it or remove it");
      }
      joined_.append(lines_.text());
    } while (lines_.text().find('"') == std::string_view::npos ||
             stays_open(lines_.text(), separator_));
    fault = splitter_.split(joined_);
  }
  if (fault == Fault::kTooWide) {
    // Not a BadRow, since trying another separator would only hide the cause.
    lines_.fail_at(line_, fmt::format("the row is past the limit of {} columns", kMaxColumns));
  }
  if (fault != Fault::kNone) {
    fail(
        "text follows a closing quote; put the whole cell in quotes, and double each "
        "quote inside it");
  }
}

}  // namespace apsp::io
