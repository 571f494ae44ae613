// Matrices of weights or distances.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>
#include <type_traits>
#include <variant>

namespace apsp {

/// The type of a matrix's entries. "No path" is infinity, or the integer type's maximum.
enum class ValueType { kI32, kI64, kF32, kF64 };

/// "i32", "i64", "f32" or "f64".
std::string_view name(ValueType type);

/// The bytes of one entry.
std::size_t size_of(ValueType type);

template <class T>
constexpr ValueType value_type_of() {
  if constexpr (std::is_same_v<T, std::int32_t>) {
    return ValueType::kI32;
  } else if constexpr (std::is_same_v<T, std::int64_t> || std::is_same_v<T, long long>) {
    return ValueType::kI64;
  } else if constexpr (std::is_same_v<T, float>) {
    return ValueType::kF32;
  } else {
    static_assert(std::is_same_v<T, double>, "entries are int32_t, int64_t, float or double");
    return ValueType::kF64;
  }
}

/// A weight or a distance. Integers stay integers, since a double would drop their last digits.
using Number = std::variant<std::int64_t, double>;

/// A row-major matrix in host memory. It is a handle: copies share the entries.
class DenseMatrix {
 public:
  DenseMatrix() = default;

  /// Allocates uninitialised entries, with no gap between rows. Throws ResourceError.
  DenseMatrix(ValueType type, std::size_t rows, std::size_t columns);

  /// Refers to the caller's entries, with rows `pitch` entries apart. They must outlive every copy
  /// of the handle, unless `owner` keeps them alive.
  DenseMatrix(ValueType type, std::size_t rows, std::size_t columns, void* entries,
              std::size_t pitch, std::shared_ptr<void> owner = {});

  template <class T>
  DenseMatrix(T* entries, std::size_t rows, std::size_t columns, std::size_t pitch)
      : DenseMatrix(value_type_of<T>(), rows, columns, entries, pitch) {}

  ValueType type() const { return type_; }
  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  std::size_t pitch() const { return pitch_; }
  void* data() const { return entries_.get(); }

  /// The entries of row i. Throws InputError unless T is the matrix's type.
  template <class T>
  T* row(std::size_t i) const {
    expect(value_type_of<T>());
    return static_cast<T*>(data()) + i * pitch_;
  }

  /// An entry, or nothing for "no path". Throws InputError outside the matrix.
  std::optional<Number> at(std::size_t i, std::size_t j) const;

  /// `count` rows from `first` on, sharing this matrix's entries.
  DenseMatrix slice(std::size_t first, std::size_t count) const;

 private:
  void expect(ValueType type) const;

  ValueType type_ = ValueType::kI32;
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::size_t pitch_ = 0;
  std::shared_ptr<void> entries_;
};

}  // namespace apsp
