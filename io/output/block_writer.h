// Double buffering: one block is written while the next is being made.
#pragma once

#include <apsp/options.h>

#include <functional>
#include <future>

#include "engine/api/runtime.h"
#include "io/output/output_file.h"

namespace apsp::io {

/// Hands its file whole, aligned pages, whatever the sizes that it is given, so that they can
/// bypass the page cache. A failed write is thrown from a later call.
class BlockWriter {
 public:
  /// Takes two buffers for claims of up to `block_bytes`. `file` and `control` must outlive it.
  BlockWriter(OutputFile& file, const Control& control, std::size_t block_bytes = 0);

  /// Before any bytes: hands them to `write` from now on, and not to the file's own write().
  void divert(std::function<void(std::string_view)> write) { write_ = std::move(write); }

  /// Room for the file's next `bytes`, to fill before the next call. It is aligned as its offset
  /// in the file is, up to a page.
  char* claim(std::size_t bytes);

  void append(std::string_view bytes);

  /// Appends zeros up to `offset` in the file.
  void pad_to(std::uint64_t offset);

  /// Goes on at `offset` in the file. Unless it is there already, it waits for what came before.
  void seek(std::uint64_t offset);

  /// Writes what is left, and waits. The file is then ready to commit.
  void finish();

 private:
  void start_writing();
  /// Bytes of a buffer, whose whole pages it writes apart from the rest.
  void write(std::string_view bytes);

  OutputFile& file_;
  std::function<void(std::string_view)> write_;
  const Control& control_;
  std::size_t capacity_;
  cpu::Buffer<char> memory_;
  char* filling_ = nullptr;
  char* spare_ = nullptr;
  std::size_t filled_ = 0;
  std::size_t skipped_ = 0;  ///< After a seek, the part of the first page that is not ours.
  std::uint64_t offset_ = 0;
  std::future<void> writing_;  // last, since its destructor waits for the thread that reads memory_
};

}  // namespace apsp::io
