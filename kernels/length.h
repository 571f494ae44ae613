// The vocabulary that the kernels of both back ends share.
//
// A length type is one of int16_t, int32_t, int64_t, float and double. The min-plus kernels take
// values in [0, kNoPath]. They add integers as unsigned, where the sum of two such values cannot
// wrap, so they compute min(distance, kNoPath) exactly.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <type_traits>

/// Expands X once for each length type, for explicit instantiation.
#define APSP_FOR_EACH_LENGTH(X) X(std::int16_t) X(std::int32_t) X(std::int64_t) X(float) X(double)

namespace apsp {

template <class T>
inline constexpr T kNoPath =
    std::numeric_limits<T>::has_infinity ? std::numeric_limits<T>::infinity()
                                         : std::numeric_limits<T>::max();

/// The type that holds any value of T's kind.
template <class T>
using Wide = std::conditional_t<std::is_integral_v<T>, std::int64_t, double>;

/// The length of two legs in a row, capped at kNoPath. Both lie in [0, kNoPath].
template <class T>
constexpr T join(T first, T second) {
  if constexpr (std::is_integral_v<T>) {
    return second < kNoPath<T> - first ? static_cast<T>(first + second) : kNoPath<T>;
  } else {
    return first + second;
  }
}

constexpr std::size_t ceil_div(std::size_t a, std::size_t b) { return (a + b - 1) / b; }
constexpr std::size_t round_up(std::size_t a, std::size_t b) { return ceil_div(a, b) * b; }

/// A row-major rectangle of someone else's host or device memory. `pitch` counts elements.
template <class T>
struct View {
  T* data = nullptr;
  std::size_t pitch = 0;
  std::size_t rows = 0;
  std::size_t columns = 0;

  constexpr T* row(std::size_t i) const { return data + i * pitch; }
  constexpr View block(std::size_t i, std::size_t j, std::size_t height, std::size_t width) const {
    return {row(i) + j, pitch, height, width};
  }
  constexpr operator View<const T>() const { return {data, pitch, rows, columns}; }
};

/// A long kernel calls this on the calling thread, several times a second, with the fraction of its
/// work that is done. It may throw to cancel the kernel, and may be empty.
using Heartbeat = std::function<void(double done)>;

}  // namespace apsp
