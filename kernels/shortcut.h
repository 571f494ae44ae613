// What the sweep kernels of both back ends read.
#pragma once

#include <cstdint>

namespace apsp {

/// An arc between the row that owns it and row `other`.
template <class T>
struct alignas(sizeof(T) > 4 ? 16 : 8) Shortcut {
  std::uint32_t other;
  T weight;
};

}  // namespace apsp
