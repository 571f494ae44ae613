// Tables of distances, in the format that the user chooses.
#pragma once

#include "io/arrays/tables.h"
#include "io/output/output_file.h"

namespace apsp {
class Checkpoint;
}

namespace apsp::io {

enum class TableFormat { kResult, kCsv, kTsv, kOmx, kNpz };

struct TableStyle {
  TableFormat format = TableFormat::kResult;
  bool long_form = false;       ///< In text, a row for each pair, rather than a matrix.
  bool reachable_only = false;  ///< In the long form, leave out the pairs with no path.

  bool is_text() const { return format == TableFormat::kCsv || format == TableFormat::kTsv; }
};

/// By the extension. With none, the long form is CSV.
TableFormat table_format_of(const std::filesystem::path& path, bool long_form = false);

/// As OMX, .npz or text, each block being made once. Throws InputError for a style that cannot hold
/// them or two tables of one name, and ResourceError. The caller commits the file.
void write_tables(const Tables& tables, OutputFile& file, const TableStyle& style);

/// The same for one table, which can also be a result file. Only that uses the checkpoint.
void write_table(RowSource& source, OutputFile& file, const TableStyle& style,
                 Checkpoint* checkpoint = nullptr);

}  // namespace apsp::io
