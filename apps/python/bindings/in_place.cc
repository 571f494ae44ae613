// Floyd-Warshall on the caller's own arrays, which come through DLPack from the host or a GPU.
#include <apsp/floyd_warshall.h>
#include <apsp/paths.h>
#include <fmt/core.h>

#include <algorithm>

#include "call.h"
#include "convert.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"

namespace apsp::python {
namespace {

using Array = nb::ndarray<>;

bool is_on_gpu(const Array& array) {
  const int device = array.device_type();
  if (device == nb::device::cuda::value || device == nb::device::cuda_managed::value) return true;
  if (device == nb::device::cpu::value || device == nb::device::cuda_host::value) return false;
  throw InputError("the array is on a device that is neither the host nor a CUDA GPU");
}

/// Adds a matrix, or each one of a stack.
void add_matrices(const Array& array, std::vector<SquareMatrix>& matrices) {
  const std::size_t axes = array.ndim();
  if ((axes != 2 && axes != 3) || array.shape(axes - 2) != array.shape(axes - 1)) {
    throw InputError("the shape must be (n, n) for a matrix, or (count, n, n) for a stack");
  }
  const std::size_t n = array.shape(axes - 1);
  const bool has_rows = n > 1 && array.size() > 0;
  const std::int64_t pitch = has_rows ? array.stride(axes - 2) : std::int64_t(n);
  if (has_rows && (array.stride(axes - 1) != 1 || pitch < std::int64_t(n))) {
    throw InputError("each row must be contiguous and follow the last; make a copy in C order");
  }
  const ValueType type = value_type(array.dtype());
  const std::int64_t step = axes == 3 ? array.stride(0) * std::int64_t(array.itemsize()) : 0;
  const std::int64_t count = axes == 3 ? std::int64_t(array.shape(0)) : 1;
  for (std::int64_t i = 0; i < count; ++i) {
    matrices.emplace_back(type, static_cast<char*>(array.data()) + i * step, n, pitch);
  }
}

/// Python makes this easy to get wrong, as in [matrix] * 10.
void refuse_overlaps(std::span<const SquareMatrix> matrices) {
  std::vector<std::pair<std::uintptr_t, std::uintptr_t>> extents;
  extents.reserve(matrices.size());
  for (const auto& [type, entries, n, pitch] : matrices) {
    const auto start = reinterpret_cast<std::uintptr_t>(entries);
    if (n > 0) extents.emplace_back(start, start + ((n - 1) * pitch + n) * size_of(type));
  }
  if (!std::ranges::is_sorted(extents)) std::ranges::sort(extents);
  for (std::size_t i = 1; i < extents.size(); ++i) {
    if (extents[i].first < extents[i - 1].second) {
      throw InputError("two of the matrices share memory; give each its own");
    }
  }
}

template <class T>
std::span<T> row_of(const SquareMatrix& matrix, std::size_t i) {
  return {static_cast<T*>(matrix.entries) + i * matrix.pitch, matrix.vertices};
}

/// Whether, off its diagonal, it has a 0 and no entry for "no edge", as an adjacency matrix does.
bool zeros_may_be_missing(const SquareMatrix& matrix) {
  return with_type(matrix.type, [&]<class T>(T) {
    bool has_zero = false;
    for (std::size_t i = 0; i < matrix.vertices; ++i) {
      const std::span<T> row = row_of<T>(matrix, i);
      for (std::size_t j = 0; j < row.size(); ++j) {
        if (row[j] == kNoPath<T> && i != j) return false;
        has_zero |= row[j] == 0 && i != j;
      }
    }
    return has_zero;
  });
}

void remove_zeros(const SquareMatrix& matrix) {
  with_type(matrix.type, [&]<class T>(T) {
    for (std::size_t i = 0; i < matrix.vertices; ++i) {
      std::ranges::replace(row_of<T>(matrix, i), T{0}, kNoPath<T>);
    }
  });
}

std::vector<DenseMatrix> copies_of(std::span<const SquareMatrix> matrices, const Control& control) {
  double bytes = 0;
  for (const auto& [type, entries, n, pitch] : matrices) {
    bytes += static_cast<double>(n * n * (size_of(type) + sizeof(std::int32_t)));
  }
  require_memory(control, bytes, "the predecessors");
  std::vector<DenseMatrix> copies;
  for (const SquareMatrix& matrix : matrices) {
    const DenseMatrix& copy = copies.emplace_back(matrix.type, matrix.vertices, matrix.vertices);
    with_type(matrix.type, [&]<class T>(T) {
      for (std::size_t i = 0; i < matrix.vertices; ++i) {
        std::ranges::copy(row_of<T>(matrix, i), copy.row<T>(i));
      }
    });
  }
  return copies;
}

DenseMatrix traced(const DenseMatrix& weights, const SquareMatrix& solved, const Control& control) {
  const auto& [type, entries, n, pitch] = solved;
  const bool whole = type == ValueType::kI32 || type == ValueType::kI64;
  Result result({.graph = Graph::from_matrix(weights, {}, control),
                 .rows = first_rows(n),
                 .columns = first_rows(n),
                 .type = type,
                 .decimals = whole ? std::optional(0) : std::nullopt},
                {type, n, n, entries, pitch}, control);
  return predecessors(result);
}

/// Replaces each of `weights` by its predecessors. The threads share out matrices, or else rows.
void trace_all(std::vector<DenseMatrix>& weights, std::span<const SquareMatrix> solved,
               const Control& control) {
  Control each = control;
  const bool many = std::ssize(solved) >= thread_count(control) && solved.size() > 1;
  if (many) each = {.threads = 1, .memory_bytes = control.memory_bytes, .stop = control.stop};
  cpu::parallel_for(solved.size(), many ? thread_count(control) : 1,
                    [&](std::size_t i, int) { weights[i] = traced(weights[i], solved[i], each); });
}

/// `doubt` is None, or is called first with the place of a matrix whose zeros may not be meant as
/// edges. It, `zeros_missing` and `trace` are for the host. Gives the predecessors if `trace`.
nb::list solve_in_place(const nb::list& sources, bool batch, bool zeros_missing, nb::handle doubt,
                        bool trace, const Limits& limits) {
  std::vector<Array> arrays(sources.size());
  std::vector<SquareMatrix> matrices;
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    try {
      if (!nb::try_cast(sources[i], arrays[i], false)) {
        throw InputError("it must be a writable array of numbers, in the machine's byte order");
      }
      if (is_on_gpu(arrays[i]) != is_on_gpu(arrays[0]) ||
          arrays[i].device_id() != arrays[0].device_id()) {
        throw InputError("it is on another device than the first");
      }
      add_matrices(arrays[i], matrices);
    } catch (const InputError& error) {
      const std::string which = arrays.size() > 1 ? fmt::format("array {}", i) : "the array";
      throw InputError(fmt::format("{} cannot be solved in place: {}", which, error.marked()));
    }
  }
  nb::list before;
  if (matrices.empty()) return before;
  const bool gpu = is_on_gpu(arrays[0]);
  if (!gpu && !doubt.is_none()) {
    const auto found = std::ranges::find_if(matrices, zeros_may_be_missing);
    if (found != matrices.end()) doubt(found - matrices.begin());
  }
  std::vector<DenseMatrix> kept;
  call(limits, [&](const Control& control) {
    if (batch) refuse_overlaps(matrices);
    if (gpu) {
      // The producer has ordered its own work before the default stream's, as DLPack has it.
      return batch ? floyd_warshall_batch_cuda(matrices, nullptr, control)
                   : floyd_warshall_cuda(matrices[0], nullptr, control);
    }
    if (zeros_missing) std::ranges::for_each(matrices, remove_zeros);
    if (trace) kept = copies_of(matrices, control);
    batch ? floyd_warshall_batch(matrices, control) : floyd_warshall(matrices[0], control);
    if (trace) trace_all(kept, matrices, control);
  });
  for (const DenseMatrix& matrix : kept) before.append(to_numpy(matrix));
  return before;
}

}  // namespace

void bind_in_place(nb::module_& module) {
  module.def("solve_in_place", solve_in_place, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(),
             nb::arg(), nb::arg());
}

}  // namespace apsp::python
