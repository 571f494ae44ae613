#include "io/output/table_file.h"

#include <apsp/result_file.h>
#include <fmt/core.h>

#include <algorithm>

#include "io/arrays/npz.h"
#include "io/arrays/omx.h"
#include "io/output/csv.h"
#include "io/result/write.h"
#include "io/text.h"

namespace apsp {
namespace io {
namespace {

/// These formats are not written in order, so a pipe gets a copy of a scratch file.
void write_arrays(const Tables& tables, OutputFile& file, TableFormat format) {
  if (file.is_follower()) return tables.visit([](std::size_t, std::span<const DenseMatrix>) {});
  const auto write = [&](DurableFile& to) {
    format == TableFormat::kOmx ? write_omx(tables, to, printable(file.path().string()))
                                : write_npz(tables, to);
    return static_cast<std::size_t>(::lseek(to.descriptor(), 0, SEEK_END));
  };
  if (!file.target().empty()) return file.seek(write(file));  // so that it knows its size
  DurableFile scratch = DurableFile::scratch(0, tables.control);
  const std::size_t size = write(scratch);
  std::vector<char> piece(1 << 20);
  for (std::size_t at = 0; at < size; at += piece.size()) {
    const std::size_t count = std::min(piece.size(), size - at);
    scratch.read(at, one_row(piece.data(), count));
    file.write({piece.data(), count});
  }
}

}  // namespace

TableFormat table_format_of(const std::filesystem::path& path, bool long_form) {
  const std::string extension = lower(path.extension().string());
  if (extension == ".omx") return TableFormat::kOmx;
  if (extension == ".npz") return TableFormat::kNpz;
  if (extension == ".tsv") return TableFormat::kTsv;
  const bool text = extension == ".csv" || (extension.empty() && long_form);
  return text ? TableFormat::kCsv : TableFormat::kResult;
}

void write_tables(const Tables& tables, OutputFile& file, const TableStyle& style) {
  if (style.format == TableFormat::kResult ||
      (tables.list.size() > 1 && style.is_text() && !style.long_form)) {
    throw InputError(
        "several tables need an output named x.omx or x.npz, or x.csv with \a--long\a");
  }
  for (const NamedTable& table : tables.list) {
    if (std::ranges::count(tables.list, table.name, &NamedTable::name) > 1) {
      throw InputError(fmt::format("two tables would be named {}", quote(table.name)));
    }
  }
  style.is_text() ? write_csv(tables, file, style) : write_arrays(tables, file, style.format);
}

void write_table(RowSource& source, OutputFile& file, const TableStyle& style,
                 Checkpoint* checkpoint) {
  if (style.format == TableFormat::kResult) return write_result(source, file, checkpoint);
  if (style.reachable_only) return write_reachable(source, file, style);
  write_tables(tables_of(source), file, style);
}

}  // namespace io

void save_table(RowSource& source, const std::filesystem::path& path) {
  io::OutputFile file(path);
  io::write_table(source, file, {io::table_format_of(path)});
  file.commit();
}

}  // namespace apsp
