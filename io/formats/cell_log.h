// The cells of edges whose columns are not all known yet, packed until they can be weighed.
#pragma once

#include <deque>
#include <string>

#include "engine/api/runtime.h"

namespace apsp::io {

/// Numbers and texts, taken out in the order in which they were put in. Memory is taken and given
/// back a block at a time.
class CellLog {
 public:
  explicit CellLog(const Control& control) : control_(control) {}

  /// Seven bits to a byte. Throws ResourceError.
  void put(std::uint64_t number) {
    std::string& block = room(kNumberBytes);
    for (; number >= 0x80; number >>= 7) block.push_back(static_cast<char>(number | 0x80));
    block.push_back(static_cast<char>(number));
  }

  void put(std::string_view text) {
    room(kNumberBytes + text.size());
    put(text.size());
    blocks_.back().append(text);
  }

  std::uint64_t take_number() {
    for (; taken_ == blocks_[block_].size(); taken_ = 0) ++block_;
    std::uint64_t number = 0;
    for (int shift = 0;; shift += 7) {
      const auto byte = static_cast<unsigned char>(blocks_[block_][taken_++]);
      number |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
  }

  /// Valid until release().
  std::string_view take_text() {
    const std::size_t size = take_number();
    taken_ += size;
    return std::string_view(blocks_[block_]).substr(taken_ - size, size);
  }

  /// Frees the blocks that have been taken out.
  void release() {
    for (; block_ > 0; --block_) blocks_.pop_front();
  }

 private:
  static constexpr std::size_t kNumberBytes = 10;
  static constexpr std::size_t kBlockBytes = 1 << 20;

  std::string& room(std::size_t bytes) {
    if (blocks_.empty() || blocks_.back().size() + bytes > blocks_.back().capacity()) {
      const std::size_t size = std::max(bytes, kBlockBytes);
      require_memory(control_, static_cast<double>(size), "the edges' attributes");
      blocks_.emplace_back().reserve(size);
    }
    return blocks_.back();
  }

  const Control& control_;
  std::deque<std::string> blocks_;
  std::size_t block_ = 0;
  std::size_t taken_ = 0;
};

}  // namespace apsp::io
