// Where the parts of a result file lie. docs/result-file.md specifies the format.
#pragma once

#include <apsp/row_source.h>

#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <string_view>

#include "engine/api/runtime.h"

namespace apsp::io {

static_assert(std::endian::native == std::endian::little, "numbers are saved as they lie");

inline constexpr std::uint64_t kResultFormat =
    2;  ///< What is written, and the newest that is read.
inline constexpr std::size_t kResultDataOffset = 4096;
inline constexpr std::array<char, 8> kResultMagic = {'A', 'P', 'S', 'P', 'D', 'I', 'S', 'T'};

/// The end of the file. Every format ends with these last three fields.
struct Footer {
  std::uint64_t description_offset = 0;
  std::uint64_t description_checksum = 0;
  /// Of `format` alone, which tells a newer file from a damaged one.
  std::uint64_t format_checksum = 0;
  std::uint64_t format = kResultFormat;
  std::array<char, 8> magic = kResultMagic;
};

/// The word before a list that may hold items of several types.
template <class T>
constexpr std::uint64_t list_type_of() {
  if (std::is_same_v<T, std::int64_t>) return 0;
  if (std::is_same_v<T, double>) return 1;
  return std::is_same_v<T, std::int32_t> ? 2 : 3;  // or text
}

/// Every offset is known before the first row is, so rows can be written in any order.
struct ResultLayout {
  explicit ResultLayout(const Description& table);

  std::uint64_t row(std::uint64_t i) const { return kResultDataOffset + i * row_bytes; }
  std::uint64_t checksum(std::uint64_t i) const { return checksums + i * sizeof(std::uint64_t); }

  std::uint64_t row_bytes;
  std::uint64_t checksums;
  std::uint64_t weights;
  std::uint64_t description;
};

/// The matrix of a graph that is held as one. It lies outside the description, to be mapped.
const DenseMatrix* weight_matrix(const Graph& graph);

/// Fewer rows than this are not worth waking another thread for.
inline std::size_t rows_per_task(std::size_t row_bytes) { return ceil_div(1 << 20, row_bytes + 1); }

/// The seed ties a row to its place and to its file's description, so a row that was moved, never
/// written or left by another solve does not pass.
inline std::uint64_t row_checksum(std::string_view row, std::uint64_t index,
                                  std::uint64_t description_checksum) {
  return checksum(row, description_checksum + index);
}

template <class T>
std::string_view bytes_of(std::span<const T> values) {
  return {reinterpret_cast<const char*>(values.data()), values.size_bytes()};
}

template <class T>
std::string_view bytes_of_value(const T& value) {
  return bytes_of(std::span(&value, 1));
}

inline char* row_start(const DenseMatrix& matrix, std::size_t i) {
  return static_cast<char*>(matrix.data()) + i * matrix.pitch() * size_of(matrix.type());
}

inline std::string_view row_bytes(const DenseMatrix& matrix, std::size_t i) {
  return {row_start(matrix, i), matrix.columns() * size_of(matrix.type())};
}

}  // namespace apsp::io
