// Ctrl-C and SIGTERM.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace apsp::cli {

/// Turns a signal into a stop request. If the program does not heed it in time, as when it waits
/// for a pipe, this ends the process; output files have no name yet, so nothing is left behind.
class Interrupts {
 public:
  /// Must come before any other thread, since threads inherit which signals they block.
  /// `last_words` runs on another thread just before a forced end, and gives the exit status.
  explicit Interrupts(std::function<int()> last_words);
  Interrupts(const Interrupts&) = delete;
  Interrupts& operator=(const Interrupts&) = delete;
  ~Interrupts();

  std::stop_token token() const { return stop_.get_token(); }

  /// The program is about to give its own last words, so a forced end will add none.
  void disarm();

 private:
  void watch();

  std::function<int()> last_words_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable closed_;
  bool closing_ = false;
  bool armed_ = true;
  std::jthread watcher_;
};

}  // namespace apsp::cli
