// The threads behind parallel loops.
//
// A loop belongs to its caller, who starts on it at once. Helpers join while it is open, and the
// caller waits only for those that did. So a helper that has no core, or could not be created,
// delays nobody, whereas a barrier would wait a time slice for it at the end of every loop.
#include "kernels/cpu/parallel.h"

#include <pthread.h>
#include <semaphore.h>

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <exception>
#include <thread>

#include "kernels/cpu/affinity.h"

namespace apsp::cpu {
namespace {

using WaitClock = std::chrono::steady_clock;

// bench/busy.py shows the effect of these times.

/// Waking a thread takes some 50 us, which is little after a wait this long.
constexpr std::chrono::microseconds kHelperSpin{2000};
constexpr std::chrono::microseconds kCallerSpin{1000};

/// How often a spinning helper offers its core to others. The caller never does, since it would
/// not have it back for a time slice.
constexpr std::chrono::microseconds kYieldPeriod{20};

/// A spinning helper that loses this much time shares its core. For a while it then naps between
/// loops, which costs the caller nothing: it misses the short ones, and is late for the long ones.
constexpr std::chrono::microseconds kLostSlice{500};
constexpr std::chrono::milliseconds kCrowdedSpell{20};
constexpr std::chrono::milliseconds kNap{1};

/// The time between attempts to create a thread that the system has refused.
constexpr std::chrono::milliseconds kHiringPause{100};

void spin_once() {
#if defined(__x86_64__)
  __builtin_ia32_pause();
#elif defined(__aarch64__)
  asm volatile("isb");
#endif
}

/// Where one thread sleeps. std::atomic::wait would yield first.
class alignas(128) Bell {
 public:
  Bell() { sem_init(&rung_, 0, 0); }
  Bell(const Bell&) = delete;
  Bell& operator=(const Bell&) = delete;
  ~Bell() { sem_destroy(&rung_); }

  /// Whoever makes `ready` true must ring afterwards. Both sides write and then read, in sequential
  /// consistency, so one of them sees the other.
  void sleep_until(const auto& ready) {
    while (!ready()) {
      asleep_ = true;
      if (ready() && asleep_.exchange(false)) return;
      while (sem_wait(&rung_) != 0) {  // a signal came
      }
    }
  }

  void ring() {
    if (asleep_ && asleep_.exchange(false)) sem_post(&rung_);
  }

 private:
  std::atomic<bool> asleep_ = false;
  sem_t rung_{};
};

thread_local bool is_in_loop = false;

class SharedLoop {
 public:
  SharedLoop(std::size_t count, int workers, LoopBody body, void* closure)
      : count_(count), workers_(workers), body_(body), closure_(closure) {}

  int workers() const { return workers_; }

  /// Returns when no index is left to take.
  void work(int worker) {
    is_in_loop = true;
    try {
      for (std::size_t i = next_.value++; i < count_; i = next_.value++) body_(closure_, i, worker);
    } catch (...) {
      next_.value = count_;
      if (!failed_.test_and_set()) failure_ = std::current_exception();
    }
    is_in_loop = false;
  }

  void rethrow() const {
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  Private<std::atomic<std::size_t>> next_{0};
  const std::size_t count_;
  const int workers_;
  const LoopBody body_;
  void* const closure_;
  std::atomic_flag failed_;
  std::exception_ptr failure_;
};

/// Helpers that serve one caller at a time. There are as many pools as there have been callers at
/// once. None is ever destroyed, so a program may end while another of its threads is in a loop.
class Pool {
 public:
  static void run(SharedLoop& loop) {
    Pool& pool = take();
    pool.open(loop);
    loop.work(0);
    pool.close();
    pool.is_taken_.store(false, std::memory_order_release);
  }

  /// For a forked child, which has none of its parent's threads.
  static void forget_all() { newest = nullptr; }

 private:
  /// The door holds this bit, and the number of helpers inside.
  static constexpr std::uint32_t kOpen = 1U << 31;

  static Pool& take() {
    for (Pool* pool = newest; pool != nullptr; pool = pool->older_) {
      if (!pool->is_taken_.exchange(true, std::memory_order_acquire)) return *pool;
    }
    auto* const pool = new Pool;
    while (!newest.compare_exchange_weak(pool->older_, pool)) {
    }
    return *pool;
  }

  void open(SharedLoop& loop) {
    loop_ = &loop;
    door_.value |= kOpen;
    call_.value = ++loops_ << 32 | static_cast<std::uint32_t>(loop.workers());
    const auto wanted = static_cast<std::size_t>(loop.workers() - 1);
    for (std::size_t i = 0; i < std::min(wanted, helpers_.size()); ++i) helpers_[i].ring();
    if (helpers_.size() < wanted && WaitClock::now() >= next_hiring_) hire(wanted);
  }

  void close() {
    if (door_.value.fetch_and(~kOpen) == kOpen) return;
    const auto all_left = [this] { return door_.value == 0; };
    const auto end = WaitClock::now() + kCallerSpin;
    while (!all_left() && WaitClock::now() < end) spin_once();
    caller_.sleep_until(all_left);
  }

  void hire(std::size_t wanted) {
    std::size_t hired = helpers_.size();
    try {
      for (; hired < wanted; ++hired) {
        Bell& bell = helpers_.emplace_back();
        std::thread helper([this, &bell, hired] { serve(static_cast<int>(hired) + 1, bell); });
        run_anywhere(helper.native_handle());
        helper.detach();
      }
    } catch (const std::exception&) {
      if (helpers_.size() > hired) helpers_.pop_back();
      next_hiring_ = WaitClock::now() + kHiringPause;
    }
  }

  [[noreturn]] void serve(int worker, Bell& bell) {
    pthread_setname_np(pthread_self(), "apsp");
    std::uint64_t answered = 0;
    const auto is_called = [&] {
      const std::uint64_t call = call_.value;
      return call != answered && worker < static_cast<std::int32_t>(call);
    };
    for (WaitClock::time_point crowded_until;;) {
      answered = call_.value;
      join(worker);
      if (WaitClock::now() < crowded_until) {
        std::this_thread::sleep_for(kNap);
      } else if (!spin_until(is_called)) {
        crowded_until = WaitClock::now() + kCrowdedSpell;
      }
      bell.sleep_until(is_called);
    }
  }

  /// Works on the loop that is open, if any. That may be a later one than the helper was called to.
  void join(int worker) {
    if (door_.value < kOpen) return;
    if (door_.value++ >= kOpen && worker < loop_->workers()) loop_->work(worker);
    if (--door_.value == 0) caller_.ring();
  }

  /// Gives up after kHelperSpin. Returns whether the thread kept its core meanwhile.
  static bool spin_until(const auto& ready) {
    const auto start = WaitClock::now();
    for (auto now = start, yielded = start; !ready() && now < start + kHelperSpin;) {
      spin_once();
      if (now >= yielded + kYieldPeriod) {
        std::this_thread::yield();
        yielded = now;
      }
      const auto before = now;
      now = WaitClock::now();
      if (now >= before + kLostSlice) return false;
    }
    return true;
  }

  static inline std::atomic<Pool*> newest = nullptr;

  /// The loop's number in the high half, and its workers in the low half.
  Private<std::atomic<std::uint64_t>> call_{0};
  Private<std::atomic<std::uint32_t>> door_{0};
  Bell caller_;
  SharedLoop* loop_ = nullptr;  ///< Valid for those who found the door open, until they leave.
  Pool* older_ = nullptr;

  // Only the thread that has taken the pool uses what follows this flag.
  alignas(128) std::atomic<bool> is_taken_ = true;
  std::uint64_t loops_ = 0;
  std::deque<Bell> helpers_;
  WaitClock::time_point next_hiring_;
};

[[maybe_unused]] const int kForkHandler = pthread_atfork(nullptr, nullptr, Pool::forget_all);

}  // namespace

void run_loop(std::size_t count, int workers, LoopBody body, void* closure) {
  // Within a parallel loop, ours or the program's, the cores are taken.
  if (is_in_loop || is_in_openmp_region()) {
    for (std::size_t i = 0; i < count; ++i) body(closure, i, 0);
    return;
  }
  SharedLoop loop(count, workers, body, closure);
  Pool::run(loop);
  loop.rethrow();
}

}  // namespace apsp::cpu
