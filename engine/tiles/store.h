// Where tiles lie while no device works on them: in host memory, or in a file.
#pragma once

#include <memory>

#include "engine/runtime/durable_file.h"
#include "engine/runtime/team.h"

namespace apsp::tiles {

/// A run of bytes. Threads may read and write different parts at once.
class TileStore {
 public:
  virtual ~TileStore() = default;

  /// The rows lie in the store with no gaps, from `offset` on.
  virtual void read(std::size_t offset, Bytes to) const = 0;
  virtual void write(std::size_t offset, Bytes from) = 0;

  /// The bytes themselves, if they are in memory.
  virtual std::byte* memory() const { return nullptr; }

  /// The bytes before `end` will not be used again.
  virtual void release(std::size_t /*end*/) {}
};

std::shared_ptr<TileStore> memory_store(Message memory);
std::shared_ptr<TileStore> file_store(DurableFile file);

template <class T>
View<T> typed(Bytes bytes) {
  return {reinterpret_cast<T*>(bytes.data), bytes.pitch / sizeof(T), bytes.rows,
          bytes.columns / sizeof(T)};
}

template <class T>
Bytes untyped(View<T> view) {
  return {reinterpret_cast<std::byte*>(view.data), view.pitch * sizeof(T), view.rows,
          view.columns * sizeof(T)};
}

}  // namespace apsp::tiles
