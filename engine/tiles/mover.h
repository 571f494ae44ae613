// The thread that moves tiles while another computes.
#pragma once

#include <condition_variable>
#include <functional>
#include <future>
#include <mutex>
#include <thread>

namespace apsp::tiles {

/// One thread serves every step, because a new one would have to join the GPU's context, which
/// can take as long as the step.
class Mover {
 public:
  /// Runs `move` on that thread and `compute` on this one, or both here if there is no such thread
  /// to be had. Returns or throws once both have ended.
  void overlap(const std::function<void()>& move, const std::function<void()>& compute);

 private:
  void serve(const std::stop_token& closing);

  std::mutex mutex_;
  std::condition_variable_any has_task_;
  std::packaged_task<void()> task_;
  std::jthread thread_;
};

}  // namespace apsp::tiles
