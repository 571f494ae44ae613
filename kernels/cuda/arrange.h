// Kernels that fill device matrices, and turn rows into lines and back.
#pragma once

#include <cstdint>

#include "kernels/cuda/panel.h"
#include "kernels/cuda/stream.h"

namespace apsp::cuda {

template <class T>
void fill_no_path(View<T> matrix, const Stream& stream);

/// lines[j][l] = matrix[rows[l]][j]. `rows` is in device memory.
template <class T>
void gather_lines(View<T> lines, View<const T> matrix, const std::uint32_t* rows,
                  const Stream& stream);

/// Row l of `rows` receives the true distances of the panel's lane l.
template <class T>
void write_rows(View<T> rows, const Panel<T>& panel, const Stream& stream);

/// The row of `table` that a lane's Source names receives that lane's entries. See to_entry().
template <class T, class Out>
void write_entries(View<Out> table, const Panel<T>& panel, double scale, const Stream& stream);

}  // namespace apsp::cuda
