// The two triangles of a symmetric matrix: comparing them, and copying one to the other.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstring>
#include <utility>

#include "kernels/cpu/dense_policy.h"
#include "kernels/cpu/parallel.h"
#include "kernels/length.h"

namespace apsp::cpu {

/// The transpose of a square of at most kSide entries a side. It is read and used by whole rows,
/// so that no pitch makes the matrix collide with itself in the cache.
template <class T>
class MirrorImage {
 public:
  static constexpr std::size_t kSide = policy::kMirrorSide;

  void take(View<const T> square) {
    for (std::size_t i = 0; i < square.rows; ++i) {
      if (square.columns == kSide) {
        std::memcpy(rows_[i], square.row(i), sizeof(rows_[i]));
      } else {
        std::copy_n(square.row(i), square.columns, rows_[i]);
      }
    }
    for (std::size_t i = 0; i < kSide; i += kLanes) {
      for (std::size_t j = 0; j < kSide; j += kLanes) turn(i, j);
    }
  }

  const T* row(std::size_t i) const { return image_[i]; }

 private:
  // Every x86-64 and aarch64 has these vectors, so they need no dispatch.
  using Vector [[gnu::vector_size(16)]] = T;
  static constexpr std::size_t kLanes = 16 / sizeof(T);

  /// The lanes of `a` and `b` in turn, from lane kFirst on.
  template <std::size_t kFirst, std::size_t... kLane>
  static Vector zip(Vector a, Vector b, std::index_sequence<kLane...> /*lanes*/) {
    return __builtin_shufflevector(a, b, (kFirst + kLane / 2 + kLane % 2 * kLanes)...);
  }

  /// Zipping the upper half of the rows with the lower, log2(kLanes) times, transposes them.
  void turn(std::size_t i, std::size_t j) {
    constexpr auto kAll = std::make_index_sequence<kLanes>();
    Vector lines[kLanes];
    for (std::size_t y = 0; y < kLanes; ++y) std::memcpy(&lines[y], &rows_[i + y][j], 16);
    for (std::size_t done = 1; done < kLanes; done *= 2) {
      Vector zipped[kLanes];
      for (std::size_t y = 0; y < kLanes / 2; ++y) {
        zipped[2 * y] = zip<0>(lines[y], lines[y + kLanes / 2], kAll);
        zipped[2 * y + 1] = zip<kLanes / 2>(lines[y], lines[y + kLanes / 2], kAll);
      }
      for (std::size_t y = 0; y < kLanes; ++y) lines[y] = zipped[y];
    }
    for (std::size_t y = 0; y < kLanes; ++y) std::memcpy(&image_[j + y][i], &lines[y], 16);
  }

  T rows_[kSide][kSide] = {};
  T image_[kSide][kSide] = {};
};

/// Calls visit(entries of `to`, their mirror images in `from`, count) for runs that cover `to`.
template <class T>
void with_images(View<const T> from, View<T> to, auto&& visit) {
  constexpr std::size_t kSide = policy::kMirrorSide;
  MirrorImage<T> image;
  for (std::size_t i = 0; i < to.rows; i += kSide) {
    const std::size_t rows = std::min(kSide, to.rows - i);
    for (std::size_t j = 0; j < to.columns; j += kSide) {
      const std::size_t columns = std::min(kSide, to.columns - j);
      // The hardware does not foresee a walk down columns.
      for (std::size_t y = j + kSide; y < std::min(j + 2 * kSide, from.rows); ++y) {
        for (std::size_t x = 0; x < rows; x += policy::kCacheLineBytes / sizeof(T))
          __builtin_prefetch(from.row(y) + i + x);
      }
      image.take(from.block(j, i, columns, rows));
      for (std::size_t y = 0; y < rows; ++y) {
        // A constant count lets the compiler use whole vectors.
        if (columns == kSide) {
          visit(to.row(i + y) + j, image.row(y), kSide);
        } else {
          visit(to.row(i + y) + j, image.row(y), columns);
        }
      }
    }
  }
}

/// The two do not overlap.
template <class T>
void transpose(View<T> from, View<T> to) {
  with_images<T>(from, to, [](T* entries, const T* images, std::size_t count) {
    std::memcpy(entries, images, count * sizeof(T));
  });
}

/// Copies the part of a square below its diagonal to that above.
template <class T>
void mirror(View<T> d) {
  for (std::size_t top = 0; top < d.rows; top += policy::kMirrorSide) {
    const std::size_t end = std::min(top + policy::kMirrorSide, d.rows);
    for (std::size_t i = top; i < end; ++i) {
      for (std::size_t j = i + 1; j < end; ++j) d.row(i)[j] = d.row(j)[i];
    }
    if (end == d.rows) break;
    transpose(d.block(end, top, d.rows - end, end - top),
              d.block(top, end, end - top, d.rows - end));
  }
}

template <class T>
bool is_symmetric(View<T> d, int threads) {
  std::atomic_flag differs;
  const auto compare = [&](const T* entries, const T* images, std::size_t count) {
    if (std::memcmp(entries, images, count * sizeof(T)) != 0) differs.test_and_set();
  };
  parallel_ranges(d.rows, policy::kFullDepth, threads, [&](std::size_t top, std::size_t end, int) {
    for (std::size_t left = top; left < d.rows && !differs.test(); left += policy::kFullDepth) {
      const std::size_t width = std::min(policy::kFullDepth, d.rows - left);
      with_images<T>(d.block(left, top, width, end - top), d.block(top, left, end - top, width),
                     compare);
    }
  });
  return !differs.test();
}

}  // namespace apsp::cpu
