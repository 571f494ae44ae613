// What every RowSource needs to know about blocks of rows.
#pragma once

#include <apsp/row_source.h>

namespace apsp {

/// 0, 1, ..., count - 1.
std::vector<Vertex> first_rows(std::size_t count);

/// Throws InputError unless these are fit arguments for RowSource::read_rows.
void check_rows(const Description& description, std::span<const Vertex> rows,
                const DenseMatrix& out);

/// The options that solve a table's pairs again, with its cutoff, and exactly if it is exact.
Options same_question(const Description& table, const Control& control);

/// A multiple of `batch` if memory allows.
std::size_t rows_per_block(const Description& description, const Control& control,
                           std::size_t batch);

}  // namespace apsp
