// What the tests of the CUDA kernels share.
#pragma once

#include <gtest/gtest.h>

#include <cstdint>
#include <optional>
#include <random>
#include <vector>

#include "kernels/cuda/array.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/stream.h"

namespace apsp::cuda {

class GpuTest : public testing::Test {
 protected:
  void SetUp() override {
    if (!probe().why_unusable.empty()) GTEST_SKIP() << "no GPU: " << probe().why_unusable;
    stream_.emplace();
  }

  Stream& stream() { return *stream_; }

 private:
  std::optional<Stream> stream_;
};

using LengthTypes = testing::Types<std::int16_t, std::int32_t, std::int64_t, float, double>;

/// A matrix on the host and on the device, inside a margin that no kernel may touch.
template <class T>
class Mirrored {
 public:
  /// With `aligned` rows start cache lines; without, they start anywhere.
  Mirrored(std::size_t rows, std::size_t columns, bool aligned)
      : pitch_(aligned ? fast_pitch(columns + 1, sizeof(T)) : (columns + 1) | 1),
        rows_(rows),
        columns_(columns),
        // Zero is the shortest length, so reading the margin shows in the result too.
        host_((rows + 2) * pitch_, 0) {}

  View<T> host() { return inside(host_.data()); }

  View<T> upload(const Stream& stream) { return inside(device_.assign(host_, stream)); }

  std::vector<T> download(const Stream& stream) const {
    std::vector<T> found(host_.size());
    device_.read(found, stream);
    return found;
  }

  testing::AssertionResult sides_agree(const Stream& stream) const {
    const std::vector<T> found = download(stream);
    for (std::size_t at = 0; at < found.size(); ++at) {
      if (found[at] != host_[at]) {
        return testing::AssertionFailure()
               << "entry [" << static_cast<int>(at / pitch_) - 1 << "][" << at % pitch_ << "] is "
               << found[at] << ", not " << host_[at];
      }
    }
    return testing::AssertionSuccess();
  }

 private:
  View<T> inside(T* all) const { return {all + pitch_, pitch_, rows_, columns_}; }

  std::size_t pitch_;
  std::size_t rows_;
  std::size_t columns_;
  std::vector<T> host_;
  Array<T> device_;
};

/// Fills `matrix` with whole numbers up to `heaviest`, leaving all but `density` of it "no path".
template <class T>
void fill_random(View<T> matrix, double density, std::int64_t heaviest, std::mt19937_64& random) {
  std::bernoulli_distribution present(density);
  std::uniform_int_distribution<std::int64_t> weight(0, heaviest);
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    for (std::size_t j = 0; j < matrix.columns; ++j) {
      matrix.row(i)[j] = present(random) ? static_cast<T>(weight(random)) : kNoPath<T>;
    }
  }
}

/// Weights that test a lane hardest: integer sums pass the cap, and float sums stay exact.
template <class T>
constexpr std::int64_t heavy_weight() {
  if constexpr (std::is_integral_v<T>) {
    return kNoPath<T>;
  } else {
    return 10'000;
  }
}

/// c[i][j] = min(c[i][j], a[i][k] + b[k][j]), with k outermost. On one matrix it is Floyd-Warshall.
template <class T>
void textbook_relax(View<T> c, View<T> a, View<T> b) {
  for (std::size_t k = 0; k < a.columns; ++k) {
    for (std::size_t i = 0; i < c.rows; ++i) {
      for (std::size_t j = 0; j < c.columns; ++j) {
        c.row(i)[j] = std::min(c.row(i)[j], join(a.row(i)[k], b.row(k)[j]));
      }
    }
  }
}

}  // namespace apsp::cuda
