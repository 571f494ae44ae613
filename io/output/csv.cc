#include "io/output/csv.h"

#include <algorithm>
#include <array>

#include "engine/api/runtime.h"
#include "io/output/block_writer.h"
#include "io/output/number_text.h"
#include "io/text.h"

namespace apsp::io {
namespace {

class RowFormatter {
 public:
  RowFormatter(const Description& table, const CsvStyle& style) : table_(table), style_(style) {
    for (const Vertex v : table.columns) columns_.push_back(csv_cell(table.graph.labels()[v]));
  }

  std::string header() const {
    const char separator = style_.separator;
    if (style_.long_form) return std::string("from") + separator + "to" + separator + "distance\n";
    std::string line;
    for (const auto& column : columns_) (line += separator) += column;
    return line + '\n';
  }

  template <class T>
  void append_row(std::string& text, std::size_t index, const T* row) const {
    const std::string from = csv_cell(table_.graph.labels()[table_.rows[index]]);
    if (!style_.long_form) text += from;
    for (std::size_t j = 0; j < columns_.size(); ++j) {
      const bool reached = row[j] != kNoPath<T>;
      if (style_.long_form) {
        if (!reached && style_.reachable_only) continue;
        ((text += from) += style_.separator) += columns_[j];
      }
      text += style_.separator;
      if (reached) append_number(text, row[j]);
      if (style_.long_form) text += '\n';
    }
    if (!style_.long_form) text += '\n';
  }

 private:
  const Description& table_;
  CsvStyle style_;
  std::vector<std::string> columns_;
};

/// The size with one-letter labels and no paths, since the true one depends on the distances.
double least_bytes(const Description& table, const CsvStyle& style) {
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

void write_csv(RowSource& source, OutputFile& file, const CsvStyle& style) {
  const Description& table = source.description();
  const Control& control = source.control();
  file.require_space(least_bytes(table, style));
  const RowFormatter formatter(table, style);
  BlockWriter out(file, control);
  out.append(formatter.header());

  // Threads format a piece each, so the text in memory stays small whatever the block's size.
  constexpr std::size_t kPieceCells = 1 << 15;
  const std::size_t piece_rows = ceil_div(kPieceCells, table.columns.size() + 1);
  const int threads = thread_count(control);
  std::vector<std::string> pieces(threads);
  source.visit_rows([&](std::size_t first, const DenseMatrix& block) {
    for (std::size_t done = 0; done < block.rows();) {
      const std::size_t count = std::min(piece_rows * threads, block.rows() - done);
      cpu::parallel_ranges(
          count, piece_rows, threads, [&](std::size_t begin, std::size_t end, int) {
            std::string text = std::move(pieces[begin / piece_rows]);  // off the shared cache line
            with_type(table.type, [&]<class T>(T) {
              for (std::size_t i = done + begin; i < done + end; ++i) {
                formatter.append_row(text, first + i, block.row<T>(i));
              }
            });
            pieces[begin / piece_rows] = std::move(text);
          });
      for (std::string& piece : pieces) {
        out.append(piece);
        piece.clear();
      }
      done += count;
      check_stop(control);
    }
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
