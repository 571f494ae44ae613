// Min-plus arithmetic on one register, which holds one lane, or two of 16 bits.
#pragma once

#include <cstdint>
#include <type_traits>

#include "kernels/cuda/tuning.h"
#include "kernels/length.h"

namespace apsp::cuda {

template <class T>
using Word = std::conditional_t<std::is_floating_point_v<T>, T,
                                std::conditional_t<sizeof(T) == 8, std::uint64_t, std::uint32_t>>;

template <class T>
inline constexpr int kLanesPerWord = sizeof(Word<T>) / sizeof(T);

/// Values that move in one load or store.
template <class T, int kCount>
struct alignas(sizeof(T) * kCount) Vector {
  T at[kCount];
};

/// The word with `value` in each lane.
template <class T>
__device__ Word<T> spread(T value) {
  return kLanesPerWord<T> == 2 ? Word<T>(value) * 0x10001 : Word<T>(value);
}

/// A 1 that the compiler cannot fold. Multiplying by it moves an addition or a copy from the
/// integer pipe, which takes the minima, to the multiply pipe.
static __constant__ std::uint32_t opaque_one = 1;

/// min(best, other), with the two conditional copies on the multiply pipe.
__device__ inline std::uint64_t least(std::uint64_t best, std::uint64_t other) {
  asm("{ .reg .pred lower; .reg .b32 low, high, new_low, new_high;"
      "  setp.lt.u64 lower, %1, %0;"
      "  mov.b64 {low, high}, %0;"
      "  mov.b64 {new_low, new_high}, %1;"
      "  @lower mul.lo.u32 low, new_low, %2;"
      "  @lower mul.lo.u32 high, new_high, %2;"
      "  mov.b64 %0, {low, high}; }"
      : "+l"(best)
      : "l"(other), "r"(opaque_one));
  return best;
}

/// min(best, first + second) in each lane. Both terms lie in [0, kNoPath], so the unsigned sum
/// cannot wrap. The intrinsics are one DPX instruction from sm_90 on.
template <class T>
__device__ Word<T> relax(Word<T> best, Word<T> first, Word<T> second) {
  if constexpr (std::is_same_v<T, std::int16_t>) {
    return __viaddmin_u16x2(first, second, best);
  } else if constexpr (std::is_same_v<T, std::int32_t>) {
    return __viaddmin_u32(first, second, best);
  } else if constexpr (std::is_same_v<T, std::int64_t>) {
    return least(best, first + second);
  } else if constexpr (std::is_same_v<T, float>) {
    return fminf(best, first + second);
  } else {
    const double sum = first + second;
    return sum < best ? sum : best;  // fmin would spend instructions on NaN.
  }
}

/// min(best, a0 + b0, a1 + b1) in each lane, for the thread's accumulator number `index`.
template <class T>
__device__ Word<T> relax_twice(Word<T> best, Word<T> a0, Word<T> b0, Word<T> a1, Word<T> b1,
                               int index) {
  if constexpr (std::is_same_v<T, float>) {
    // Floats that are not negative order as their bits do, and integers have a three-way minimum.
    return __int_as_float(
        __vimin3_s32(__float_as_int(best), __float_as_int(a0 + b0), __float_as_int(a1 + b1)));
  } else {
    if constexpr (sizeof(T) <= 4) {
      if (index % 8 >= kFusedOfEight) {
        const std::uint32_t sum0 = a0 * opaque_one + b0;  // No lane carries into the next.
        const std::uint32_t sum1 = a1 * opaque_one + b1;
        return sizeof(T) == 2 ? __vimin3_u16x2(best, sum0, sum1) : __vimin3_u32(best, sum0, sum1);
      }
    }
    return relax<T>(relax<T>(best, a0, b0), a1, b1);
  }
}

}  // namespace apsp::cuda
