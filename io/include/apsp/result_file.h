// Saved results: NumPy .npy files with a trailer that holds the labels, the graph and checksums.
#pragma once

#include <apsp/error.h>
#include <apsp/row_source.h>

#include <filesystem>
#include <memory>

namespace apsp {

/// Saves the table, reading each row once and writing one block of rows while the next is
/// computed. The file appears whole and durable or not at all, and the same table always gives the
/// same bytes. Throws InputError for a path that cannot be written, ResourceError if the disk is
/// too small, and what `source` throws.
void save_result(RowSource& source, const std::filesystem::path& path);

/// The same in the format that the extension names: x.csv and x.tsv are labelled text, x.omx is
/// OMX, x.npz has the arrays `distance`, `rows` and `columns`, and any other is save_result()'s.
/// OMX holds floats, and an integer that it would round is an InputError.
void save_table(RowSource& source, const std::filesystem::path& path);

/// Whether `path` is a saved result, even a damaged one, rather than a graph or a plain matrix.
bool is_result_file(const std::filesystem::path& path);

/// A saved result. Rows are read, and checked against their checksums, as they are asked for.
/// Calls throw an InputError that says so if the file is cut short, altered or of a newer format.
class SavedResult final : public RowSource {
 public:
  /// Reads the labels and the graph, but no distances.
  explicit SavedResult(const std::filesystem::path& path, const Control& control = {});
  SavedResult(SavedResult&&) noexcept;
  SavedResult& operator=(SavedResult&&) noexcept;
  ~SavedResult() override;

  const Description& description() const override;
  const Control& control() const override;
  void read_rows(std::span<const Vertex> rows, const DenseMatrix& out) override;

  /// The distances, mapped into memory and not checked. Writing to them does not change the file.
  DenseMatrix map() const;

 private:
  struct State;

  explicit SavedResult(std::unique_ptr<State> state);

  friend SavedResult open_unchecked(const std::filesystem::path& path, const Control& control);
  friend void check_weights(const SavedResult& saved, std::span<const Vertex> tails);

  std::unique_ptr<State> state_;
};

}  // namespace apsp
