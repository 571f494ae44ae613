// Folds true distances in host memory into the tallies of a reduction.
#pragma once

#include <mutex>

#include "engine/table/nearest.h"
#include "engine/table/pixel_summer.h"
#include "engine/table/reduction.h"
#include "kernels/cpu/fold.h"
#include "kernels/cpu/parallel.h"

namespace apsp {

/// Workers may call it at once, for different rows. Pairs that do not count must be kNoPath.
template <class T>
class Tallier {
 public:
  Tallier(const Folds& folds, std::size_t rows, int workers)
      : folds_(folds),
        tallies_(folds, rows),
        pixels_(*folds.pixels, workers),
        scratch_(workers),
        histograms_(folds.histograms) {}

  Tallies<Wide<T>>& tallies() { return tallies_; }
  PixelSummer<T>& pixels() { return pixels_; }
  CompensatedSum* term_sums(std::size_t index) {
    return tallies_.term_sums.data() + index * folds_.terms.size();
  }

  /// Takes `pairs` of a row's pairs, all at one distance, of which `marked` are within the marks.
  /// The folds must be by_levels().
  void add_level(std::size_t index, Wide<T> distance, std::uint64_t pairs, std::uint64_t marked,
                 int worker) {
    if (pairs == 0) return;
    const auto real = static_cast<double>(distance);
    tallies_.rows[index].add(distance, pairs);
    if (marked > 0 && !folds_.within.empty()) tallies_.within[index].add(distance, marked);
    with_counts(worker, [&](std::uint64_t* counts) { counts[folds_.bins.of(real)] += pairs; });
    for (CompensatedSum* sum = term_sums(index); const Term& term : folds_.terms) {
      *sum++ +=
          CompensatedSum::repeated(std::visit([=](auto own) { return own(real, 1); }, term), pairs);
    }
  }

  /// Takes a whole row, into the histogram too.
  void add_row(std::size_t index, std::span<const T> row, int worker) {
    add_entries(index, row, std::identity(), worker);
  }

  /// The same for a row that is kNoPath except at `columns`, which may list some past its end.
  void add_scant_row(std::size_t index, std::span<const T> row, std::span<const Vertex> columns,
                     int worker) {
    Scratch& own = scratch_[worker].value;
    own.columns.clear();
    own.entries.clear();
    for (const Vertex column : columns) {
      if (column >= row.size()) continue;
      own.columns.push_back(column);
      own.entries.push_back(row[column]);
    }
    add_entries(index, own.entries, [&](std::size_t i) { return own.columns[i]; }, worker);
  }

  /// Takes entries into the histogram alone.
  void count(std::span<const T> entries, int worker) {
    with_counts(worker,
                [&](std::uint64_t* counts) { cpu::count_bins(entries, folds_.bins, counts); });
  }

  Reduction reduction(const Description& description) && {
    for (const auto& [histogram] : histograms_) {
      for (std::size_t bin = 0; bin + 1 < histogram.counts.size(); ++bin) {
        tallies_.histogram[bin] += histogram.counts[bin];
      }
    }
    tallies_.pixels = std::move(pixels_).pixels();
    return std::move(tallies_).reduction(description, folds_);
  }

 private:
  struct Scratch {
    std::vector<Vertex> columns;
    std::vector<T> entries;
    std::vector<T> marked;
    std::vector<double> amounts;
  };

  /// Each worker has its own, if memory allows.
  struct Histogram {
    std::mutex in_use;
    std::vector<std::uint64_t> counts;
  };

  void with_counts(int worker, const auto& add) {
    if (folds_.bins.count == 0) return;
    Histogram& histogram = histograms_[worker % histograms_.size()].value;
    std::unique_lock lock(histogram.in_use, std::defer_lock);
    if (histograms_.size() < scratch_.size()) lock.lock();
    histogram.counts.resize(folds_.bins.count + 1);
    add(histogram.counts.data());
  }

  template <class ColumnOf>
  void add_entries(std::size_t index, std::span<const T> entries, ColumnOf column_of, int worker) {
    cpu::fold_row(entries, folds_.figures, tallies_.rows[index],
                  folds_.term_sums(term_sums(index), entries.size(), column_of,
                                   scratch_[worker].value.amounts));
    count(entries, worker);
    if (folds_.nearest > 0) keep_nearest(tallies_.heap(index), entries, column_of);
    if (folds_.within.empty()) return;
    std::vector<T>& marked = scratch_[worker].value.marked;
    marked.resize(entries.size());
    for (std::size_t i = 0; i < entries.size(); ++i) {
      marked[i] = folds_.within[column_of(i)] != 0 ? entries[i] : kNoPath<T>;
    }
    cpu::fold_row<T>(marked, {}, tallies_.within[index]);
  }

  Folds folds_;
  Tallies<Wide<T>> tallies_;
  PixelSummer<T> pixels_;
  std::vector<cpu::Private<Scratch>> scratch_;
  std::vector<cpu::Private<Histogram>> histograms_;
};

}  // namespace apsp
