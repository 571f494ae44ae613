#include "table.h"

#include <mutex>

#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/result/saved_result.h"

namespace apsp::python {

struct Table::File {
  File(const std::filesystem::path& path, int threads)
      : saved(open_unchecked(path, {.threads = threads})) {}

  std::mutex mutex;
  SavedResult saved;
  Vertex tails_checked = 0;
};

class Table::FileRows final : public RowSource {
 public:
  FileRows(File& file, Control control) : file_(file), control_(std::move(control)) {
    const std::lock_guard lock(file_.mutex);
    for (Vertex& tail = file_.tails_checked; tail < file_.saved.description().graph.vertices();
         ++tail) {
      check_stop(control_);
      check_weights(file_.saved, {&tail, 1});
    }
  }

  const Description& description() const override { return file_.saved.description(); }
  const Control& control() const override { return control_; }

  void read_rows(std::span<const Vertex> rows, const DenseMatrix& out) override {
    const std::size_t block = block_rows();
    for (std::size_t first = 0; first < rows.size(); first += block) {
      check_stop(control_);
      const std::size_t count = std::min(block, rows.size() - first);
      const std::lock_guard lock(file_.mutex);
      file_.saved.read_rows(rows.subspan(first, count), out.slice(first, count));
    }
  }

 private:
  File& file_;
  Control control_;
};

Table::Table(const std::filesystem::path& path, int threads)
    : file_(std::make_shared<File>(path, threads)),
      description_(file_->saved.description()),
      matrix_(file_->saved.map()) {}

DenseMatrix Table::checked_matrix(const Control& control) const {
  if (!file_) return matrix_;
  const std::size_t bytes = matrix_.rows() * matrix_.columns() * size_of(matrix_.type());
  require_memory(control, static_cast<double>(bytes), "the distances");
  DenseMatrix copy(matrix_.type(), matrix_.rows(), matrix_.columns());
  rows(control)->read_rows(first_rows(copy.rows()), copy);
  return copy;
}

std::unique_ptr<RowSource> Table::rows(const Control& control) const {
  if (file_) return std::make_unique<FileRows>(*file_, control);
  return std::make_unique<Result>(description_, matrix_, control);
}

}  // namespace apsp::python
