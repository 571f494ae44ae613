#include <apsp/error.h>
#include <apsp/matrix.h>
#include <fmt/core.h>

#include "engine/runtime/option_names.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/buffer.h"

namespace apsp {

std::string_view name(ValueType type) { return kValueTypeNames.at(static_cast<std::size_t>(type)); }

std::size_t size_of(ValueType type) {
  return with_type(type, [](auto entry) { return sizeof entry; });
}

std::string to_string(const Number& number) {
  return std::visit([](auto x) { return fmt::format("{}", x); }, number);
}

DenseMatrix::DenseMatrix(ValueType type, std::size_t rows, std::size_t columns)
    : type_(type), rows_(rows), columns_(columns), pitch_(columns) {
  constexpr double kAddressable = 0x1p56;
  if (static_cast<double>(rows) * static_cast<double>(columns) > kAddressable) {
    throw ResourceError(fmt::format("a {} x {} matrix cannot fit in memory", rows, columns));
  }
  entries_.reset(cpu::allocate_bytes(rows * columns * size_of(type)), cpu::Free());
}

DenseMatrix::DenseMatrix(ValueType type, std::size_t rows, std::size_t columns, void* entries,
                         std::size_t pitch, std::shared_ptr<void> owner)
    : type_(type),
      rows_(rows),
      columns_(columns),
      pitch_(pitch),
      entries_(std::move(owner), entries) {
  if (pitch < columns) {
    throw InputError(fmt::format("a pitch of {} cannot hold {} columns", pitch, columns));
  }
}

std::optional<Number> DenseMatrix::at(std::size_t i, std::size_t j) const {
  if (i >= rows_ || j >= columns_) {
    throw InputError(fmt::format("[{}][{}] is outside a {} x {} matrix", i, j, rows_, columns_));
  }
  return with_type(type_, [&]<class T>(T) -> std::optional<Number> {
    const T entry = row<T>(i)[j];
    if (entry == kNoPath<T>) return std::nullopt;
    return Wide<T>{entry};
  });
}

DenseMatrix DenseMatrix::slice(std::size_t first, std::size_t count) const {
  if (first > rows_ || count > rows_ - first) {
    throw InputError(fmt::format("{} rows from row {} are outside {} rows", count, first, rows_));
  }
  void* start = static_cast<std::byte*>(data()) + first * pitch_ * size_of(type_);
  return {type_, count, columns_, start, pitch_, entries_};
}

void DenseMatrix::expect(ValueType type) const {
  if (type != type_) {
    throw InputError(fmt::format("the matrix holds {}, not {}", name(type_), name(type)));
  }
}

}  // namespace apsp
