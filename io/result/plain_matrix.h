// Distances that another program wrote: a plain .npy file, OMX, or a raw row-major dump.
#pragma once

#include <apsp/row_source.h>

#include "io/arrays/omx.h"
#include "io/dtype.h"
#include "io/result/stored_file.h"

namespace apsp::io {

struct PlainFormat {
  const Dtype* raw = nullptr;  ///< The little-endian entries of a dump. Null for any other.
  std::size_t pitch = 0;       ///< The entries from one row of a dump to the next, if it is padded.
  /// Besides infinity and the integer type's maximum. A 0 on the diagonal is always a distance.
  std::optional<Number> no_path = {};
  std::string table = {};        ///< An OMX file's matrix: by default the only one, or "distance".
  bool keeps_own_graph = false;  ///< A file with labels has only those vertices.
};

/// Whether `path` is a regular file that starts as a .npy or OMX file does. A saved result does
/// too.
bool is_array_file(const std::filesystem::path& path);

/// A file with no labels takes those of a table of the same shape.
class PlainMatrix final : public RowSource {
 public:
  /// Takes the graph, rows and columns of the first of `tables` that fits. With none, vertices are
  /// numbered from 0, or from 1 in OMX, and a dump must be square. A file with labels takes only
  /// the first table's graph, if that has them all. Throws an InputError that names the file.
  PlainMatrix(const std::filesystem::path& path, const PlainFormat& format,
              std::span<const Description> tables, Control control);

  /// Such as "NumPy float32".
  std::string format() const;
  bool has_labels() const { return omx_ && !omx_->row_labels.empty(); }

  const Description& description() const override { return description_; }
  const Control& control() const override { return control_; }
  void read_rows(std::span<const Vertex> rows, const DenseMatrix& out) override;

 private:
  [[noreturn]] void fail(std::string_view cause) const;
  void read_header();
  void open_omx(const std::filesystem::path& path);
  Description labelled_table(std::span<const Description> tables) const;
  Description unlabelled_table(std::span<const Description> tables) const;
  bool fits(const Description& table) const;
  Description own_table() const;
  std::string shape() const;
  void read_row(Vertex row, std::span<char> bytes) const;
  void mark_no_paths(Vertex row, const DenseMatrix& entries) const;

  StoredFile file_;
  PlainFormat format_;
  Control control_;
  const Dtype* type_;
  std::optional<OmxMatrix> omx_;
  std::size_t offset_ = 0;
  std::size_t entries_ = 0;
  std::optional<std::pair<std::size_t, std::size_t>> shape_;  ///< If the file gives one.
  bool big_endian_ = false;
  std::shared_ptr<void> by_columns_;  ///< The mapped entries, if they are in Fortran's order.
  Description description_;
};

}  // namespace apsp::io
