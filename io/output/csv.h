// Tables for spreadsheets and data frames.
#pragma once

#include <apsp/row_source.h>

#include <span>
#include <string>

#include "io/output/table_file.h"

namespace apsp::io {

/// A label as a cell that reads back as that label, and that no spreadsheet runs as a formula.
std::string csv_cell(std::string_view label);

/// With one-letter labels and no path, since the true size depends on the distances.
std::size_t least_entry_bytes(const TableStyle& style);

/// Numbers are the shortest that read back the same, and "no path" is an empty cell. Only the long
/// form holds several tables. The caller commits the file.
void write_csv(const Tables& tables, OutputFile& file, const TableStyle& style);

/// The same for one table's pairs that have a path, in the time that those alone take.
void write_reachable(RowSource& source, OutputFile& file, const TableStyle& style);

/// A line for each of `vertices`, which read_label_list() reads back.
void write_labels(const Labels& labels, std::span<const Vertex> vertices, OutputFile& file);

}  // namespace apsp::io
