// Open Matrix (OMX) files: HDF5, with matrices of one shape in /data and their zones in /lookup.
#pragma once

#include "io/arrays/tables.h"
#include "io/input/byte_source.h"

namespace apsp::io {

/// Whether a file that begins with `start` is HDF5.
inline bool is_hdf5(std::string_view start) { return start.starts_with("\x89HDF\r\n\x1a\n"); }

/// Whether `path` is a regular file that is HDF5, once it is unpacked.
bool is_omx_file(const std::filesystem::path& path);

/// One matrix of a file. Calls throw an InputError that names the file.
class OmxMatrix {
 public:
  /// A pipe or a compressed file is first copied to the control's scratch folder.
  OmxMatrix(ByteSource& bytes, const MatrixChoice& choice, const Control& control);
  ~OmxMatrix();

  std::string name;
  std::size_t rows = 0;
  std::size_t columns = 0;
  ValueType type = ValueType::kF64;  ///< The narrowest that holds its entries.
  /// The lookups that name its rows and columns, with no repeats. Both are empty if either is.
  std::vector<std::string> row_labels;
  std::vector<std::string> column_labels;
  std::optional<Number> missing;  ///< The entry that the file says stands for none.

  /// Fills `out`, which has no gaps between its rows and may be of a wider type, from row `first`
  /// on. An integer type's maximum stays "no path".
  void read_rows(std::size_t first, const DenseMatrix& out) const;

 private:
  struct File;

  std::unique_ptr<File> file_;
};

/// Integers become float64, and "no path" infinity. Throws InputError for one that would be
/// rounded, and for a name that HDF5 cannot hold. `shown` is the file in messages.
void write_omx(const Tables& tables, DurableFile& file, std::string_view shown);

}  // namespace apsp::io
