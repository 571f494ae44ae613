#include "engine/table/block_reducer.h"

#include "engine/graph/graph_data.h"
#include "engine/runtime/decimals.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "engine/table/tallier.h"

namespace apsp {
namespace {

/// Entries are folded as the length type T: decimals as the integers that they were solved in.
template <class Entry, class T>
class TypedReducer final : public BlockReducer {
 public:
  TypedReducer(const Description& description, const ReductionRequest& request,
               const Control& control)
      : description_(description),
        control_(control),
        folds_(description, request, control),
        incoming_(request.incoming),
        threads_(thread_count(control)),
        columns_(description.columns.size()),
        tallier_(folds_, incoming_ ? round_up(columns_, cpu::kFoldWidth) : description.rows.size(),
                 threads_),
        column_of_(description.graph.vertices(), kNoVertex),
        scratch_(threads_) {
    for (Vertex j = 0; j < columns_; ++j) column_of_[description.columns[j]] = j;
  }

  void add(std::size_t first, const DenseMatrix& block) override {
    const View<const Entry> entries = view_of<Entry>(block);
    if (incoming_) {
      // Each worker owns some columns, so their tallies grow in the same order on every run.
      constexpr std::size_t kStrip = 8 * cpu::kFoldWidth;
      cpu::parallel_ranges(
          columns_, kStrip, threads_, [&](std::size_t begin, std::size_t end, int worker) {
            for (std::size_t i = 0; i < entries.rows; i += kStrip) {
              const std::size_t height = std::min(kStrip, entries.rows - i);
              const View<const T> lengths = to_lengths(entries.block(i, begin, height, end - begin),
                                                       first + i, begin, worker);
              const double* amounts = folds_.amounts.empty() ? nullptr : &folds_.amounts[first + i];
              cpu::fold_columns(lengths, folds_.figures, &tallier_.tallies().rows[begin],
                                {folds_.terms, amounts, tallier_.term_sums(begin)});
              tallier_.count({lengths.data, lengths.rows * lengths.pitch}, worker);
            }
          });
      return;
    }
    cpu::parallel_ranges(entries.rows, rows_per_task(columns_), threads_,
                         [&](std::size_t begin, std::size_t end, int worker) {
                           for (std::size_t i = begin; i < end; ++i) {
                             const View<const T> lengths =
                                 to_lengths(entries.block(i, 0, 1, columns_), first + i, 0, worker);
                             tallier_.add_row(first + i, {lengths.data, columns_}, worker);
                             tallier_.pixels().add_row(first + i, {lengths.data, columns_}, worker);
                           }
                         });
  }

  Reduction finish() override {
    if (incoming_) tallier_.tallies().rows.resize(columns_);
    return std::move(tallier_).reduction(description_);
  }

 private:
  /// A copy of a part of the result, padded for the folds, without each vertex's own entry.
  View<T> to_lengths(View<const Entry> part, std::size_t first_row, std::size_t first_column,
                     int worker) {
    check_stop(control_);
    const std::size_t pitch = round_up(part.columns, cpu::kFoldWidth);
    std::vector<T>& scratch = scratch_[worker].value;
    scratch.resize(part.rows * pitch);
    const View<T> lengths{scratch.data(), pitch, part.rows, part.columns};
    const double scale = power_of_ten(description_.decimals.value_or(0));
    for (std::size_t i = 0; i < part.rows; ++i) {
      T* end = std::transform(
          part.row(i), part.row(i) + part.columns, lengths.row(i), [=](Entry entry) -> T {
            if constexpr (std::is_same_v<Entry, T>) {
              return entry;
            } else {
              return std::abs(entry) * scale < 2.0 * kDecimalLimit ? scaled(entry, scale)
                                                                   : kNoPath<T>;
            }
          });
      std::fill(end, lengths.row(i) + pitch, kNoPath<T>);
      const std::size_t own = column_of_[description_.rows[first_row + i]] - first_column;
      if (own < part.columns) lengths.row(i)[own] = kNoPath<T>;
    }
    return lengths;
  }

  const Description& description_;
  const Control& control_;
  Folds folds_;
  bool incoming_;
  int threads_;
  std::size_t columns_;
  Tallier<T> tallier_;
  std::vector<Vertex> column_of_;
  std::vector<cpu::Private<std::vector<T>>> scratch_;
};

}  // namespace

std::unique_ptr<BlockReducer> block_reducer(const Description& description,
                                            const ReductionRequest& request,
                                            const Control& control) {
  if (description.type == ValueType::kF64 && description.decimals) {
    return std::make_unique<TypedReducer<double, std::int64_t>>(description, request, control);
  }
  return with_type(description.type, [&]<class T>(T) -> std::unique_ptr<BlockReducer> {
    return std::make_unique<TypedReducer<T, T>>(description, request, control);
  });
}

}  // namespace apsp
