// The device memory of a solve in place. Taking and freeing it lasts as long as solving a thousand
// vertices, so a small one is kept for the next call.
#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "kernels/cuda/array.h"

namespace apsp::cuda {

/// Its arrays are of bytes, so that they serve every type. Freeing them waits for the card, so no
/// work is left queued after an exception.
struct Workspace {
  Stream stream{nullptr};
  Array<std::byte> lists;
  Array<std::byte> copies;

  /// Each transfer costs some microseconds, so these go in one. They are valid until the next call.
  template <class... Item>
  std::tuple<std::span<Item>...> upload(const std::vector<Item>&... items) {
    constexpr std::size_t kAlignment = 16;
    std::vector<std::byte> all;
    std::byte* const device =
        lists.reserve((round_up(items.size() * sizeof(Item), kAlignment) + ...));
    const auto append = [&]<class One>(const std::vector<One>& some) {
      const std::size_t first = all.size();
      all.resize(first + round_up(some.size() * sizeof(One), kAlignment));
      std::ranges::copy(std::as_bytes(std::span(some)), all.data() + first);
      return std::span(reinterpret_cast<One*>(device + first), some.size());
    };
    const std::tuple uploaded{append(items)...};  // Braces keep the order.
    lists.assign(all, stream);
    return uploaded;
  }

  /// Waits for the stream.
  template <class Item>
  void download(std::span<Item> device, std::vector<Item>& items) const {
    stream.copy_bytes(items.data(), device.data(), device.size_bytes());
    stream.wait();
  }

  /// The one that is kept for the current CUDA context, or else an empty one.
  static Workspace take();

  /// Its queued work must have ended.
  static void keep_if_small(Workspace used);
};

}  // namespace apsp::cuda
