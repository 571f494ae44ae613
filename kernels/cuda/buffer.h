// Owners of uninitialised device memory.
#pragma once

#include <cstddef>
#include <memory>

#include "kernels/length.h"

namespace apsp::cuda {

struct Free {
  void operator()(void* memory) const;
};

template <class T>
using Buffer = std::unique_ptr<T, Free>;

/// Memory on the current card, to release with Free. Throws ResourceError with the numbers.
void* allocate_bytes(std::size_t bytes);

template <class T>
Buffer<T> allocate(std::size_t count) {
  return Buffer<T>(static_cast<T*>(allocate_bytes(count * sizeof(T))));
}

/// The pitch at which the kernels are fastest: each row starts a cache line.
constexpr std::size_t fast_pitch(std::size_t columns, std::size_t length_bytes) {
  return round_up(columns, 128 / length_bytes);
}

}  // namespace apsp::cuda
