// Moves matrices between pageable host memory and the device.
//
// The bus is several times faster from pinned memory, but pinning a whole matrix costs more than it
// saves. So each of a few threads owns one small pinned buffer, and fills or empties it while the
// others' buffers are on the bus.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "kernels/cuda/stream.h"
#include "kernels/length.h"

namespace apsp::cuda {

/// Each call first waits for `stream`, and returns when the data has arrived.
class Transfer {
 public:
  explicit Transfer(int threads);

  /// The most host memory that it pins for rows of this length.
  static std::size_t pinned_bytes(int threads, std::size_t row_bytes);

  /// Calls fill(first, rows) to write each run of `device`'s rows. Calls run on several threads at
  /// once, and may throw.
  template <class T, class Fill>
  void upload_with(View<T> device, const Stream& stream, Fill&& fill) {
    move(Direction::kUp, as_bytes<T>(device), stream,
         [&](std::size_t first, View<std::byte> rows) { fill(first, as_lanes<T>(rows)); });
  }

  /// Calls take(first, rows) to read each run of `device`'s rows, in the same way.
  template <class T, class Take>
  void download_with(View<const T> device, const Stream& stream, Take&& take) {
    move(Direction::kDown, as_bytes<T>(device), stream,
         [&](std::size_t first, View<std::byte> rows) { take(first, as_lanes<const T>(rows)); });
  }

  template <class T>
  void upload(View<T> device, View<const T> host, const Stream& stream) {
    upload_with(device, stream, [&](std::size_t first, View<T> rows) {
      for (std::size_t i = 0; i < rows.rows; ++i) {
        std::copy_n(host.row(first + i), rows.columns, rows.row(i));
      }
    });
  }

 private:
  enum class Direction { kUp, kDown };
  using Visit = std::function<void(std::size_t first, View<std::byte> rows)>;

  struct Unpin {
    void operator()(std::byte* memory) const;
  };

  template <class T>
  static View<std::byte> as_bytes(View<const T> view) {
    return {reinterpret_cast<std::byte*>(const_cast<T*>(view.data)), view.pitch * sizeof(T),
            view.rows, view.columns * sizeof(T)};
  }

  template <class T>
  static View<T> as_lanes(View<std::byte> view) {
    return {reinterpret_cast<T*>(view.data), view.pitch / sizeof(T), view.rows,
            view.columns / sizeof(T)};
  }

  void move(Direction direction, View<std::byte> device, const Stream& stream, const Visit& visit);
  void reserve(std::size_t workers, std::size_t bytes_each);

  int threads_;
  std::vector<Stream> streams_;
  std::unique_ptr<std::byte, Unpin> pinned_;
  std::size_t capacity_ = 0;
};

}  // namespace apsp::cuda
