// Seeded matrices and textbook answers for the tests of the dense CPU kernels.
#pragma once

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <vector>

#include "kernels/cpu/simd.h"
#include "kernels/length.h"

namespace apsp::cpu {

using LengthTypes = testing::Types<std::int16_t, std::int32_t, std::int64_t, float, double>;

/// A matrix with a row of guards above and below it, and `padding` more after each row. It starts
/// one element off the allocation's alignment.
template <class T>
class GuardedMatrix {
 public:
  GuardedMatrix(std::size_t rows, std::size_t columns, std::size_t padding)
      : rows_(rows), columns_(columns), pitch_(columns + padding) {
    // Low guards spoil the answer if they are read; high ones fall if they are relaxed.
    cells_.resize((rows + 2) * pitch_ + 1);
    for (std::size_t x = 0; x < cells_.size(); x += 2) cells_[x] = kNoPath<T>;
  }

  View<T> view() { return {cells_.data() + pitch_ + 1, pitch_, rows_, columns_}; }

  /// Sets each entry to value(i, j).
  template <class Value>
  GuardedMatrix& fill(Value value) {
    const View<T> matrix = view();
    for (std::size_t i = 0; i < rows_; ++i) {
      for (std::size_t j = 0; j < columns_; ++j) matrix.row(i)[j] = value(i, j);
    }
    return *this;
  }

  /// Compares every entry and guard, to within a relative `tolerance` if one is given.
  testing::AssertionResult matches(const GuardedMatrix& expected, double tolerance = 0) const {
    for (std::size_t x = 0; x < cells_.size(); ++x) {
      const T got = cells_[x];
      const T want = expected.cells_[x];
      if (got == want || std::abs(1.0 * got / want - 1) < tolerance) continue;
      const auto row = static_cast<std::ptrdiff_t>((x + pitch_ - 1) / pitch_) - 2;
      return testing::AssertionFailure() << "(" << row << ", " << (x + pitch_ - 1) % pitch_
                                         << ") is " << got << ", not " << want;
    }
    return testing::AssertionSuccess();
  }

 private:
  std::size_t rows_;
  std::size_t columns_;
  std::size_t pitch_;
  std::vector<T> cells_;
};

/// Draws the entries of matrices.
template <class T>
class Weights {
 public:
  explicit Weights(std::uint64_t seed) : random_(seed) {}

  /// A whole number up to 1,000, so float sums are exact, or no path with chance 1 - `density`.
  T whole(double density = 1) { return chance(density) ? T(random_() % 1001) : kNoPath<T>; }

  /// For floats, a value whose sums are rounded.
  T real() { return T(std::uniform_real_distribution(0.0, 1000.0)(random_)); }

  /// A value such that sums of two or three land just below, on and above the lane's cap. Floats
  /// have none, and get multiples of a power of two whose sums are exact until they overflow.
  T near_cap(double density = 1) {
    if (!chance(density)) return kNoPath<T>;
    if constexpr (std::is_integral_v<T>) {
      constexpr T kCentres[] = {2, kNoPath<T> / 3, kNoPath<T> / 2, kNoPath<T> - 2};
      const T centre = kCentres[random_() % 4];
      return T(centre - 2 + T(random_() % 5));
    } else {
      return std::ldexp(T(random_() % 8), std::numeric_limits<T>::max_exponent - 3);
    }
  }

 private:
  bool chance(double probability) { return std::bernoulli_distribution(probability)(random_); }

  std::mt19937_64 random_;
};

/// The textbook triple loop. With one matrix as all three operands it is Floyd-Warshall.
template <class T>
void textbook_relax(View<T> c, View<T> a, View<T> b) {
  using Sum = std::conditional_t<std::is_integral_v<T>, std::uint64_t, T>;
  for (std::size_t k = 0; k < b.rows; ++k) {
    for (std::size_t i = 0; i < c.rows; ++i) {
      const Sum first = a.row(i)[k];
      for (std::size_t j = 0; j < c.columns; ++j) {
        c.row(i)[j] = T(std::min(Sum(c.row(i)[j]), first + Sum(b.row(k)[j])));
      }
    }
  }
}

/// Expects kernel(view, threads) to turn `input` into `expected` under every instruction set and
/// thread count. Small inputs run on one thread whatever the count.
template <class T, class Kernel>
void expect_everywhere(const GuardedMatrix<T>& input, const GuardedMatrix<T>& expected,
                       Kernel kernel, const std::vector<int>& thread_counts = {3}) {
  for_each_simd_target([&] {
    for (const int threads : thread_counts) {
      GuardedMatrix<T> result = input;
      kernel(result.view(), threads);
      ASSERT_TRUE(result.matches(expected)) << simd_name() << ", " << threads << " threads";
    }
  });
}

}  // namespace apsp::cpu
