// Folds true distances in host memory into the tallies of a reduction.
#pragma once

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
      : folds_(folds), tallies_(folds, rows), pixels_(*folds.pixels, workers), scratch_(workers) {}

  Tallies<Wide<T>>& tallies() { return tallies_; }
  PixelSummer<T>& pixels() { return pixels_; }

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
    if (folds_.bins.count == 0) return;
    std::vector<std::uint64_t>& counts = scratch_[worker].value.counts;
    counts.resize(folds_.bins.count + 1);
    cpu::count_bins(entries, folds_.bins, counts.data());
  }

  Reduction reduction(const Description& description) && {
    for (const auto& [scratch] : scratch_) {
      for (std::size_t bin = 0; bin + 1 < scratch.counts.size(); ++bin) {
        tallies_.histogram[bin] += scratch.counts[bin];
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
    std::vector<std::uint64_t> counts;
  };

  template <class ColumnOf>
  void add_entries(std::size_t index, std::span<const T> entries, ColumnOf column_of, int worker) {
    cpu::fold_row(entries, folds_.figures, tallies_.rows[index]);
    count(entries, worker);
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
};

}  // namespace apsp
