#include "convert.h"

#include <apsp/error.h>

#include <algorithm>

#include "engine/api/runtime.h"

namespace apsp::python {
namespace {

nb::dlpack::dtype dtype_of(ValueType type) {
  return with_type(type, []<class T>(T) { return nb::dtype<T>(); });
}

/// Holds a copy of `handle` for an array.
template <class Handle>
nb::capsule keeper(const Handle& handle) {
  return {new Handle(handle), [](void* kept) noexcept { delete static_cast<Handle*>(kept); }};
}

}  // namespace

nb::str to_str(std::string_view text) {
  PyObject* decoded = PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "surrogateescape");
  if (decoded == nullptr) throw nb::python_error();
  return nb::steal<nb::str>(decoded);
}

std::string from_str(nb::handle text) {
  PyObject* encoded = PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape");
  if (encoded == nullptr) throw nb::python_error();
  const auto bytes = nb::steal<nb::bytes>(encoded);
  return {bytes.c_str(), bytes.size()};
}

nb::list to_strs(std::span<const std::string> texts) {
  nb::list list;
  for (const std::string& text : texts) list.append(to_str(text));
  return list;
}

nb::list to_remarks(const Reading& reading, std::vector<std::string> Reading::* kind) {
  std::vector<std::string> texts = reading.*kind;
  for (const std::string& marked : reading.marked) {
    std::ranges::replace(texts, Error::unmarked(marked), marked);
  }
  return to_strs(texts);
}

std::vector<std::string> from_strs(nb::handle texts) {
  std::vector<std::string> list;
  for (const nb::handle text : texts) list.push_back(from_str(text));
  return list;
}

ValueType value_type(nb::dlpack::dtype dtype) {
  using enum ValueType;
  for (const ValueType type : {kI32, kI64, kF32, kF64}) {
    if (dtype_of(type) == dtype) return type;
  }
  throw InputError("the entries must be int32, int64, float32 or float64");
}

nb::object to_numpy(const DenseMatrix& matrix) {
  const auto pitch = static_cast<std::int64_t>(matrix.pitch());
  return nb::ndarray<nb::numpy>(matrix.data(), {matrix.rows(), matrix.columns()}, keeper(matrix),
                                {pitch, 1}, dtype_of(matrix.type()))
      .cast();
}

nb::object to_capsule(const CudaResult& result) {
  const Description& table = result.description;
  return nb::ndarray<>(result.entries.get(), {table.rows.size(), table.columns.size()},
                       keeper(result.entries), {}, dtype_of(table.type), nb::device::cuda::value,
                       result.card)
      .cast();
}

}  // namespace apsp::python
