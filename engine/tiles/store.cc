#include "engine/tiles/store.h"

#include <algorithm>

#include "engine/runtime/memory.h"

namespace apsp::tiles {
namespace {

class MemoryStore final : public TileStore {
 public:
  explicit MemoryStore(Message memory) : memory_(std::move(memory)) {}

  void read(std::size_t offset, Bytes to) const override {
    for (std::size_t i = 0; i < to.rows; ++i) {
      std::copy_n(memory() + offset + i * to.columns, to.columns, to.row(i));
    }
  }

  void write(std::size_t offset, Bytes from) override {
    for (std::size_t i = 0; i < from.rows; ++i) {
      std::copy_n(from.row(i), from.columns, memory() + offset + i * from.columns);
    }
  }

  std::byte* memory() const override { return memory_.data.get(); }

  void release(std::size_t end) override { release_pages(memory(), end); }

 private:
  Message memory_;
};

class FileStore final : public TileStore {
 public:
  explicit FileStore(DurableFile file) : file_(std::move(file)) {}

  void read(std::size_t offset, Bytes to) const override { file_.read(offset, to); }
  void write(std::size_t offset, Bytes from) override { file_.write(offset, from); }

 private:
  mutable DurableFile file_;
};

}  // namespace

std::shared_ptr<TileStore> memory_store(Message memory) {
  return std::make_shared<MemoryStore>(std::move(memory));
}

std::shared_ptr<TileStore> file_store(DurableFile file) {
  return std::make_shared<FileStore>(std::move(file));
}

}  // namespace apsp::tiles
