// The min-plus matrix product on the CPU.
#pragma once

#include "kernels/length.h"

namespace apsp::cpu {

/// c[i][j] = min(c[i][j], a[i][k] + b[k][j]) over all k, on up to `threads` threads. Any sizes,
/// pitches and alignment. `c` overlaps neither operand. With one thread it may be called from
/// inside a parallel region.
template <class T>
void min_plus(View<T> c, View<const T> a, View<const T> b, int threads);

}  // namespace apsp::cpu
