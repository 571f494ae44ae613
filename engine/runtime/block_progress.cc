#include "engine/runtime/block_progress.h"

#include <utility>

#include "engine/runtime/monitor.h"

namespace apsp {
namespace {

thread_local const BlockProgress* innermost_block = nullptr;

}  // namespace

BlockProgress::BlockProgress(std::string_view stage, std::size_t before, std::size_t count,
                             std::size_t total)
    : stage_(stage),
      start_(fraction(before, total)),
      length_(fraction(count, total)),
      outer_(std::exchange(innermost_block, this)) {}

BlockProgress::~BlockProgress() { innermost_block = outer_; }

Heartbeat BlockProgress::heartbeat(const Control& control) {
  return [&control, block = innermost_block](double done) {
    if (block == nullptr) return check_stop(control);
    report(control, block->stage_, block->start_ + done * block->length_);
  };
}

}  // namespace apsp
