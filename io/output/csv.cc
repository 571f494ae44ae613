#include "io/output/csv.h"

#include <algorithm>
#include <array>

#include "engine/api/runtime.h"
#include "engine/api/solver.h"
#include "io/output/block_writer.h"
#include "io/output/number_text.h"
#include "io/text.h"

namespace apsp::io {
namespace {

class RowFormatter {
 public:
  RowFormatter(const Description& table, const TableStyle& style)
      : table_(table), style_(style), separator_(style.format == TableFormat::kTsv ? '\t' : ',') {
    for (const Vertex v : table.columns) columns_.push_back(csv_cell(table.graph.labels()[v]));
  }

  std::string header(std::span<const NamedTable> tables) const {
    std::string line;
    if (style_.long_form) {
      ((line += "from") += separator_) += "to";
      for (const NamedTable& table : tables) (line += separator_) += csv_cell(table.name);
    } else {
      for (const auto& column : columns_) (line += separator_) += column;
    }
    return line + '\n';
  }

  /// Row i of the blocks, which is the table's row `index`.
  void append_row(std::string& text, std::size_t index, std::span<const DenseMatrix> blocks,
                  std::size_t i) const {
    const std::string from = row_label(index);
    with_type(blocks[0].type(), [&]<class T>(T) {
      const T* distances = blocks[0].row<T>(i);
      if (!style_.long_form) {
        text += from;
        for (std::size_t j = 0; j < columns_.size(); ++j) append_entry(text, distances[j]);
        text += '\n';
        return;
      }
      for (std::size_t j = 0; j < columns_.size(); ++j) {
        if (style_.reachable_only && distances[j] == kNoPath<T>) continue;
        append_pair(text, from, j, distances[j]);
        for (const DenseMatrix& other : blocks.subspan(1)) {
          with_type(other.type(), [&]<class U>(U) { append_entry(text, other.row<U>(i)[j]); });
        }
        text += '\n';
      }
    });
  }

  void append_list(std::string& text, std::size_t index, const RowList& list) const {
    const std::string from = row_label(index);
    with_type(table_.type, [&]<class T>(T) {
      for (const auto& [j, distance] : list) {
        append_pair(text, from, j, number_as<T>(distance));
        text += '\n';
      }
    });
  }

 private:
  std::string row_label(std::size_t index) const {
    return csv_cell(table_.graph.labels()[table_.rows[index]]);
  }

  template <class T>
  void append_entry(std::string& text, T entry) const {
    text += separator_;
    if (entry != kNoPath<T>) append_number(text, entry);
  }

  template <class T>
  void append_pair(std::string& text, const std::string& from, std::size_t j, T distance) const {
    ((text += from) += separator_) += columns_[j];
    append_entry(text, distance);
  }

  const Description& table_;
  TableStyle style_;
  char separator_;
  std::vector<std::string> columns_;
};

/// Threads format a piece of a block each, so the text in memory stays small whatever its size.
class PieceWriter {
 public:
  PieceWriter(BlockWriter& out, const Control& control)
      : out_(out), control_(control), pieces_(thread_count(control)) {}

  /// Row i has cells(i) entries, which append(text, i) formats.
  void write(std::size_t rows, const std::function<std::size_t(std::size_t)>& cells,
             const std::function<void(std::string&, std::size_t)>& append) {
    constexpr std::size_t kPieceCells = 1 << 15;
    for (std::size_t next = 0; next < rows;) {
      std::vector<std::size_t> starts = {next};
      while (next < rows && starts.size() <= pieces_.size()) {
        for (std::size_t size = 0; next < rows && size < kPieceCells;) size += 1 + cells(next++);
        starts.push_back(next);
      }
      const std::size_t count = starts.size() - 1;
      cpu::parallel_for(count, static_cast<int>(pieces_.size()), [&](std::size_t p, int) {
        pieces_[p].value.clear();
        for (std::size_t i = starts[p]; i < starts[p + 1]; ++i) append(pieces_[p].value, i);
      });
      for (std::size_t p = 0; p < count; ++p) out_.append(pieces_[p].value);
      check_stop(control_);
    }
  }

 private:
  BlockWriter& out_;
  const Control& control_;
  std::vector<cpu::Private<std::string>> pieces_;
};

/// The size with one-letter labels and no paths, since the true one depends on the distances.
double least_bytes(const Description& table, const TableStyle& style) {
  if (style.reachable_only) return 0;
  const auto cells = static_cast<double>(table.rows.size() * table.columns.size());
  return cells * static_cast<double>(style.long_form ? std::string_view("a,b,\n").size() : 1);
}

/// Whether a reader could split the bare label, trim it, or take it for a comment or a file's mark.
bool needs_quotes(std::string_view label) {
  const auto starts = [&](std::string_view start) { return label.starts_with(start); };
  return label.empty() || label.find_first_of(",;\"") != label.npos || trim(label) != label ||
         printable(label) != label || label.ends_with("\u00a0") ||
         std::ranges::any_of(std::array{"#", "%", "sep=", "BZh", "\u00a0", "\ufeff"}, starts);
}

}  // namespace

std::string csv_cell(std::string_view label) {
  std::string cell = needs_formula_guard(label) ? "'" : "";
  cell += label;
  if (!needs_quotes(label)) return cell;
  std::string quoted = "\"";
  for (const char c : cell) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

void write_csv(const Tables& tables, OutputFile& file, const TableStyle& style) {
  file.require_space(least_bytes(tables.shape, style));
  const RowFormatter formatter(tables.shape, style);
  BlockWriter out(file, tables.control);
  out.append(formatter.header(tables.list));
  PieceWriter pieces(out, tables.control);
  tables.visit([&](std::size_t first, std::span<const DenseMatrix> blocks) {
    pieces.write(
        blocks[0].rows(), [&](std::size_t) { return blocks.size() * blocks[0].columns(); },
        [&](std::string& text, std::size_t i) {
          formatter.append_row(text, first + i, blocks, i);
        });
  });
  out.finish();
}

void write_reachable(RowSource& source, OutputFile& file, const TableStyle& style) {
  const RowFormatter formatter(source.description(), style);
  BlockWriter out(file, source.control());
  out.append(formatter.header(tables_of(source).list));
  PieceWriter pieces(out, source.control());
  visit_lists(source, [&](std::size_t first, std::span<const RowList> lists) {
    pieces.write(
        lists.size(), [&](std::size_t i) { return lists[i].size(); },
        [&](std::string& text, std::size_t i) {
          formatter.append_list(text, first + i, lists[i]);
        });
  });
  out.finish();
}

void write_labels(const Labels& labels, std::span<const Vertex> vertices, OutputFile& file) {
  const Control unlimited;
  BlockWriter out(file, unlimited);
  for (const Vertex v : vertices) out.append(csv_cell(labels[v]) + '\n');
  out.finish();
}

}  // namespace apsp::io
