// The distances behind a Python Result.
#pragma once

#include <apsp/result_file.h>
#include <apsp/solve.h>

#include <memory>

namespace apsp::python {

/// Held in memory or saved. Unlike a RowSource it has no Control, and threads may share it.
class Table {
 public:
  Table(Description description, DenseMatrix matrix)
      : description_(std::move(description)), matrix_(std::move(matrix)) {}

  /// Maps the file, which is read later on `threads` threads.
  Table(const std::filesystem::path& path, int threads);

  const Description& description() const { return description_; }
  const DenseMatrix& matrix() const { return matrix_; }

  /// matrix(), or a copy of a file's that has been checked.
  DenseMatrix checked_matrix(const Control& control) const;

  /// The rows for one call. Saved ones are checked against their checksums.
  std::unique_ptr<RowSource> rows(const Control& control) const;

 private:
  struct File;
  class FileRows;

  std::shared_ptr<File> file_;
  Description description_;
  DenseMatrix matrix_;
};

}  // namespace apsp::python
