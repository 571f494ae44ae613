#include "io/output/block_writer.h"

#include <algorithm>
#include <cassert>
#include <cstring>

#include "engine/api/runtime.h"

namespace apsp::io {
namespace {

constexpr std::size_t kPage = OutputFile::kPageBytes;
constexpr std::size_t kLeastBlockBytes = 1 << 20;
// Large enough for a disk's full speed, and small enough to stop within a second on a slow one.
constexpr std::size_t kPieceBytes = 16 << 20;

}  // namespace

BlockWriter::BlockWriter(OutputFile& file, const Control& control, std::size_t block_bytes)
    : file_(file),
      write_([&file](std::string_view bytes) { file.write(bytes); }),
      control_(control),
      // The extra page holds what the block before left over.
      capacity_(round_up(std::max(block_bytes, kLeastBlockBytes), kPage) + kPage) {
  require_memory(control, 2.0 * static_cast<double>(capacity_), "writing the output");
  memory_ = cpu::allocate<char>(2 * capacity_ + kPage);
  // Memory counts against a limit only once it is touched.
  if (control.memory_bytes > 0) std::memset(memory_.get(), 0, 2 * capacity_);
  const auto address = reinterpret_cast<std::uintptr_t>(memory_.get());
  filling_ = memory_.get() + (round_up(address, kPage) - address);
  spare_ = filling_ + capacity_;
}

char* BlockWriter::claim(std::size_t bytes) {
  assert(bytes <= capacity_ - kPage);
  if (bytes > capacity_ - filled_) start_writing();
  offset_ += bytes;
  return filling_ + std::exchange(filled_, filled_ + bytes);
}

void BlockWriter::append(std::string_view bytes) {
  while (!bytes.empty()) {
    if (filled_ == capacity_) start_writing();
    const std::size_t count = std::min({bytes.size(), capacity_ - filled_, capacity_ - kPage});
    std::memcpy(claim(count), bytes.data(), count);
    bytes.remove_prefix(count);
  }
}

void BlockWriter::pad_to(std::uint64_t offset) { append(std::string(offset - offset_, '\0')); }

void BlockWriter::seek(std::uint64_t offset) {
  if (offset == offset_) return;
  finish();
  file_.seek(offset);
  offset_ = offset;
  filled_ = skipped_ = offset % kPage;
}

void BlockWriter::finish() {
  if (writing_.valid()) writing_.get();
  write({filling_ + skipped_, filled_ - skipped_});
  filled_ = skipped_ = offset_ % kPage;
}

void BlockWriter::start_writing() {
  if (writing_.valid()) writing_.get();
  const std::size_t whole = filled_ / kPage * kPage;
  const std::string_view pages(filling_ + skipped_, whole - skipped_);
  filled_ -= whole;
  skipped_ = 0;
  std::memcpy(spare_, filling_ + whole, filled_);
  std::swap(filling_, spare_);
  // Deferred only if there is no thread to be had.
  writing_ =
      std::async(std::launch::async | std::launch::deferred, [this, pages] { write(pages); });
}

void BlockWriter::write(std::string_view bytes) {
  while (!bytes.empty()) {
    check_stop(control_);
    const std::size_t into_page = reinterpret_cast<std::uintptr_t>(bytes.data()) % kPage;
    const std::size_t pages = std::min(bytes.size(), kPieceBytes) / kPage * kPage;
    const std::string_view piece =
        bytes.substr(0, into_page > 0 || pages == 0 ? kPage - into_page : pages);
    write_(piece);
    bytes.remove_prefix(piece.size());
  }
}

}  // namespace apsp::io
