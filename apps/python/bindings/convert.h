// Values between the library and Python.
#pragma once

#include <apsp/graph.h>
#include <apsp/labels.h>
#include <apsp/solve_cuda.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <memory>
#include <span>

#include "bindings.h"

namespace apsp::python {

/// Contiguous host memory that is only read: of any type, or of type T in one dimension.
using HostArray = nb::ndarray<nb::ro, nb::c_contig, nb::device::cpu>;
template <class T>
using HostVector = nb::ndarray<const T, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

/// Files hold bytes. Those that are not UTF-8 make the round trip as they do in file names.
nb::str to_str(std::string_view text);
std::string from_str(nb::handle text);
nb::list to_strs(std::span<const std::string> texts);
std::vector<std::string> from_strs(nb::handle texts);

/// The notes or the warnings, with their options marked.
nb::list to_remarks(const Reading& reading, std::vector<std::string> Reading::* kind);

/// Throws InputError for a type that the library does not have.
ValueType value_type(nb::dlpack::dtype dtype);

/// A NumPy array that shares the matrix's entries and keeps them alive.
nb::object to_numpy(const DenseMatrix& matrix);

/// A NumPy array that owns the values; a list for texts.
template <class T>
nb::object to_python(std::vector<T> values) {
  if constexpr (std::is_same_v<T, std::string>) {
    return to_strs(values);
  } else {
    auto held = std::make_unique<std::vector<T>>(std::move(values));
    const nb::capsule owner(held.get(),
                            [](void* list) noexcept { delete static_cast<std::vector<T>*>(list); });
    std::vector<T>& list = *held.release();
    return nb::cast(nb::ndarray<nb::numpy, T>(list.data(), {list.size()}, owner));
  }
}

template <class... Lists>
nb::object to_python(std::variant<Lists...> values) {
  return std::visit([](auto& list) { return to_python(std::move(list)); }, values);
}

/// A DLPack capsule that does the same.
nb::object to_capsule(const CudaResult& result);

}  // namespace apsp::python
