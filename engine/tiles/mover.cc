#include "engine/tiles/mover.h"

#include <utility>

#include "engine/runtime/spare_thread.h"

namespace apsp::tiles {

void Mover::overlap(const std::function<void()>& move, const std::function<void()>& compute) {
  if (!thread_.joinable()) {
    thread_ = spare_thread([this](const std::stop_token& closing) { serve(closing); });
  }
  if (!thread_.joinable()) {
    move();
    return compute();
  }
  std::packaged_task<void()> task(move);
  std::future<void> moved = task.get_future();
  {
    const std::lock_guard lock(mutex_);
    task_ = std::move(task);
  }
  has_task_.notify_one();
  try {
    compute();
  } catch (...) {
    moved.wait();
    throw;
  }
  moved.get();
}

void Mover::serve(const std::stop_token& closing) {
  std::unique_lock lock(mutex_);
  while (has_task_.wait(lock, closing, [this] { return task_.valid(); })) {
    std::exchange(task_, {})();
  }
}

}  // namespace apsp::tiles
