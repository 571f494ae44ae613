// From a ValueType at run time to its C++ type.
#pragma once

#include <apsp/matrix.h>

#include <string>

#include "engine/runtime/double_double.h"
#include "kernels/length.h"

namespace apsp {

/// Returns body(T{}) for the C++ type T of `type`.
template <class Body>
decltype(auto) with_type(ValueType type, Body&& body) {
  switch (type) {
    case ValueType::kI32:
      return body(std::int32_t{});
    case ValueType::kI64:
      return body(std::int64_t{});
    case ValueType::kF32:
      return body(float{});
    default:
      return body(double{});
  }
}

template <class T>
View<T> view_of(const DenseMatrix& matrix) {
  return {matrix.row<T>(0), matrix.pitch(), matrix.rows(), matrix.columns()};
}

/// `number` as the nearest T.
template <class T>
T number_as(const Number& number) {
  return std::visit([](auto x) { return static_cast<T>(x); }, number);
}

/// An integer as it is; a real as the shortest decimal that reads back the same.
std::string to_string(const Number& number);

}  // namespace apsp
