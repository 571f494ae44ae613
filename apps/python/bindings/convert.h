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

/// A DLPack capsule that does the same.
nb::object to_capsule(const CudaResult& result);

}  // namespace apsp::python
