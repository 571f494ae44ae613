// Floyd-Warshall on the caller's own arrays, which come through DLPack from the host or a GPU.
#include <apsp/floyd_warshall.h>
#include <fmt/core.h>

#include <algorithm>

#include "call.h"
#include "convert.h"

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

void solve_in_place(const nb::list& sources, bool batch, const Limits& limits) {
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
  if (matrices.empty()) return;
  // The producer has ordered its own work before the default stream's, as DLPack has it.
  call(limits, [&, gpu = is_on_gpu(arrays[0])](const Control& control) {
    if (!batch) {
      return gpu ? floyd_warshall_cuda(matrices[0], nullptr, control)
                 : floyd_warshall(matrices[0], control);
    }
    refuse_overlaps(matrices);
    return gpu ? floyd_warshall_batch_cuda(matrices, nullptr, control)
               : floyd_warshall_batch(matrices, control);
  });
}

}  // namespace

void bind_in_place(nb::module_& module) { module.def("solve_in_place", solve_in_place); }

}  // namespace apsp::python
