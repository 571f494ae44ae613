// The header of a NumPy .npy file, as numpy.lib.format describes it.
#pragma once

#include <apsp/matrix.h>

#include <string>
#include <string_view>
#include <vector>

namespace apsp::io {

/// A header must end within this many bytes of the start of its file.
inline constexpr std::size_t kMaxNpyHeaderBytes = 1 << 17;

struct NpyHeader {
  std::string descr;  ///< The entries' type, such as "<i4".
  bool fortran_order = false;
  std::vector<std::size_t> shape;
  std::size_t data_offset = 0;

  /// The entries' type, if it is one of ours and little-endian.
  std::optional<ValueType> value_type() const;
};

/// Whether a file that begins with `start` is a .npy file.
bool is_npy(std::string_view start);

/// Parses versions 1 to 3. `start` is the file's first kMaxNpyHeaderBytes, or all of a shorter
/// file. Throws an InputError that names `file`.
NpyHeader parse_npy_header(std::string_view start, std::string_view file);

/// The `data_offset` bytes that come before a row-major matrix. The offset is a multiple of 64,
/// from 128 to 65,536.
std::string npy_header(ValueType type, std::size_t rows, std::size_t columns,
                       std::size_t data_offset = 128);

/// The same for any array, such as "<U8" and "20,".
std::string npy_header(std::string_view descr, std::string_view shape,
                       std::size_t data_offset = 128);

}  // namespace apsp::io
