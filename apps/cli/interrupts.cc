#include "cli/interrupts.h"

#include <pthread.h>

#include <csignal>
#include <cstdlib>

#include "cli/command.h"
#include "engine/api/runtime.h"

namespace apsp::cli {
namespace {

sigset_t watched_signals() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  return signals;
}

}  // namespace

Interrupts::Interrupts(std::function<int()> last_words) : last_words_(std::move(last_words)) {
  // A limit on file sizes should fail a write, as a full disk does, rather than dump core.
  std::signal(SIGXFSZ, SIG_IGN);
  const sigset_t signals = watched_signals();
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  watcher_ = spare_thread([this] { watch(); });
  if (!watcher_.joinable()) pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
}

Interrupts::~Interrupts() {
  if (!watcher_.joinable()) return;
  {
    const std::lock_guard lock(mutex_);
    closing_ = true;
  }
  closed_.notify_one();
  pthread_kill(watcher_.native_handle(), SIGINT);
  watcher_.join();
}

void Interrupts::disarm() {
  const std::lock_guard lock(mutex_);
  armed_ = false;
}

void Interrupts::watch() {
  constexpr std::chrono::milliseconds kGrace(500);
  const sigset_t signals = watched_signals();
  int signal = 0;
  sigwait(&signals, &signal);
  stop_.request_stop();
  std::unique_lock lock(mutex_);
  if (closed_.wait_for(lock, kGrace, [this] { return closing_; })) return;
  std::_Exit(armed_ ? last_words_() : kInterrupted);
}

}  // namespace apsp::cli
