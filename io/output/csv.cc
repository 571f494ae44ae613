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

/// The entries of one row from `first` up to `last`.
struct Stretch {
  std::size_t row;
  std::size_t first;
  std::size_t last;
};

/// About the most text that a row makes.
struct RowSize {
  std::size_t entries;
  std::size_t entry_bytes;
  std::size_t label_bytes;
};

class RowFormatter {
 public:
  RowFormatter(const Description& table, const TableStyle& style, const Control& control)
      : table_(table), style_(style), separator_(style.format == TableFormat::kTsv ? '\t' : ',') {
    const Labels& labels = table.graph.labels();
    std::size_t bytes = 0;
    for (const Vertex v : table.columns) bytes += sizeof(std::string) + labels[v].size();
    // The header of a matrix holds them again.
    require_memory(control, static_cast<double>((style.long_form ? 1 : 2) * bytes),
                   "the columns' labels");
    for (const Vertex v : table.columns) {
      longest_column_ =
          std::max(longest_column_, columns_.emplace_back(csv_cell(labels[v])).size());
    }
  }

  /// Of so many entries of row `index`, in so many tables.
  RowSize size(std::size_t index, std::size_t entries, std::size_t tables) const {
    constexpr std::size_t kNumberBytes = 26;
    const std::size_t label = table_.graph.labels()[table_.rows[index]].size();
    return {entries, tables * kNumberBytes + (style_.long_form ? label + longest_column_ : 0),
            label};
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

  /// Of a row of the blocks, which is the table's row `index`.
  void append_row(std::string& text, std::size_t index, std::span<const DenseMatrix> blocks,
                  const Stretch& part) const {
    const std::size_t i = part.row;
    const std::string from = row_label(index);
    with_type(blocks[0].type(), [&]<class T>(T) {
      const T* distances = blocks[0].row<T>(i);
      if (!style_.long_form) {
        if (part.first == 0) text += from;
        for (std::size_t j = part.first; j < part.last; ++j) append_entry(text, distances[j]);
        if (part.last == columns_.size()) text += '\n';
        return;
      }
      for (std::size_t j = part.first; j < part.last; ++j) {
        if (style_.reachable_only && distances[j] == kNoPath<T>) continue;
        append_pair(text, from, j, distances[j]);
        for (const DenseMatrix& other : blocks.subspan(1)) {
          with_type(other.type(), [&]<class U>(U) { append_entry(text, other.row<U>(i)[j]); });
        }
        text += '\n';
      }
    });
  }

  void append_list(std::string& text, std::size_t index, std::span<const ListedEntry> list) const {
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
  std::size_t longest_column_ = 0;
};

/// Threads format a piece of a block each, so the text in memory stays small, however long the rows
/// and the labels are.
class PieceWriter {
 public:
  using Append = std::function<void(std::string&, const Stretch&)>;

  PieceWriter(BlockWriter& out, const Control& control)
      : out_(out), control_(control), texts_(thread_count(control)) {}

  void write(std::size_t rows, const std::function<RowSize(std::size_t)>& size,
             const Append& append) {
    constexpr std::size_t kTextBytes = 512 << 10;
    std::size_t filled = 0;
    for (std::size_t i = 0; i < rows; ++i) {
      const auto [entries, entry_bytes, label_bytes] = size(i);
      std::size_t done = 0;
      do {
        const std::size_t count =
            std::min(entries - done, ceil_div(kTextBytes - filled, entry_bytes));
        pieces_.all.push_back({i, done, done + count});
        done += count;
        filled += (count + 1) * entry_bytes + label_bytes;
        if (filled < kTextBytes) continue;
        filled = 0;
        pieces_.close();
        if (pieces_.size() == texts_.size()) flush(append);
      } while (done < entries);
    }
    pieces_.close();
    flush(append);
  }

 private:
  void flush(const Append& append) {
    cpu::parallel_for(pieces_.size(), static_cast<int>(texts_.size()), [&](std::size_t p, int) {
      texts_[p].value.clear();
      for (const Stretch& part : pieces_[p]) append(texts_[p].value, part);
    });
    for (std::size_t p = 0; p < pieces_.size(); ++p) out_.append(texts_[p].value);
    pieces_ = {};
    check_stop(control_);
  }

  BlockWriter& out_;
  const Control& control_;
  Lists<Stretch> pieces_;
  std::vector<cpu::Private<std::string>> texts_;
};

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
  return needs_quotes(label) ? in_double_quotes(cell) : cell;
}

std::size_t least_entry_bytes(const TableStyle& style) {
  if (style.reachable_only) return 0;
  return style.long_form ? std::string_view("a,b,\n").size() : 1;
}

void write_csv(const Tables& tables, OutputFile& file, const TableStyle& style) {
  file.require_space(static_cast<double>(tables.shape.rows.size() * tables.shape.columns.size()) *
                     static_cast<double>(least_entry_bytes(style)));
  const RowFormatter formatter(tables.shape, style, tables.control);
  BlockWriter out(file, tables.control);
  out.append(formatter.header(tables.list));
  PieceWriter pieces(out, tables.control);
  tables.visit([&](std::size_t first, std::span<const DenseMatrix> blocks) {
    pieces.write(
        blocks[0].rows(),
        [&](std::size_t i) {
          return formatter.size(first + i, blocks[0].columns(), blocks.size());
        },
        [&](std::string& text, const Stretch& part) {
          formatter.append_row(text, first + part.row, blocks, part);
        });
  });
  out.finish();
}

void write_reachable(RowSource& source, OutputFile& file, const TableStyle& style) {
  const RowFormatter formatter(source.description(), style, source.control());
  BlockWriter out(file, source.control());
  out.append(formatter.header(tables_of(source).list));
  PieceWriter pieces(out, source.control());
  visit_lists(source, [&](std::size_t first, std::span<const RowList> lists) {
    pieces.write(
        lists.size(), [&](std::size_t i) { return formatter.size(first + i, lists[i].size(), 1); },
        [&](std::string& text, const Stretch& part) {
          formatter.append_list(
              text, first + part.row,
              std::span(lists[part.row]).subspan(part.first, part.last - part.first));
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
