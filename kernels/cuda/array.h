// A device array that keeps its memory from one use to the next.
#pragma once

#include <span>

#include "kernels/cuda/buffer.h"
#include "kernels/cuda/stream.h"

namespace apsp::cuda {

/// All its uses must be on one stream.
template <class T>
class Array {
 public:
  /// Null until it has had room for an item.
  T* data() const { return data_.get(); }
  std::size_t capacity() const { return capacity_; }

  /// Makes room for `count` items. The contents may be lost.
  T* reserve(std::size_t count) {
    if (count > capacity_) {
      // The old memory goes first, so that both are never held. Freeing waits for the device.
      *this = {};
      data_ = allocate<T>(count);
      capacity_ = count;
    }
    return data();
  }

  /// `values` is free for reuse on return.
  T* assign(std::span<const T> values, const Stream& stream) {
    // Some slack, so that lists of about one length soon stop allocating.
    if (values.size() > capacity_) reserve(values.size() + (data_ ? values.size() / 2 : 0));
    stream.copy_bytes(data(), values.data(), values.size_bytes());
    return data();
  }

  T* assign_zeros(std::size_t count, const Stream& stream) {
    stream.zero_bytes(reserve(count), count * sizeof(T));
    return data();
  }

  /// Waits for the stream, and fills `values` with the first items.
  void read(std::span<T> values, const Stream& stream) const {
    stream.copy_bytes(values.data(), data(), values.size_bytes());
    stream.wait();
  }

  View<T> as_matrix(std::size_t rows, std::size_t columns) {
    const std::size_t pitch = fast_pitch(columns, sizeof(T));
    return {reserve(rows * pitch), pitch, rows, columns};
  }

 private:
  Buffer<T> data_;
  std::size_t capacity_ = 0;
};

}  // namespace apsp::cuda
