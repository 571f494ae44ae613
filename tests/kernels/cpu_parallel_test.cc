// Parallel loops. The plain variables here are for ThreadSanitizer, which checks their ordering.
#include <gtest/gtest.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <future>
#include <latch>
#include <random>
#include <stdexcept>
#include <thread>
#include <vector>

#include "kernels/cpu/parallel.h"
#include "support/no_threads.h"

namespace apsp::cpu {
namespace {

/// Loops of random sizes, each of which reads what the last one wrote.
bool loops_are_exact(unsigned seed, int loops) {
  std::mt19937 random(seed);
  std::vector<int> visits(40);
  std::vector<int> expected(visits.size());
  std::atomic<bool> is_exact = true;
  for (int loop = 0; loop < loops; ++loop) {
    const std::size_t count = random() % visits.size();
    const bool is_slow = random() % 16 == 0;
    std::vector<std::size_t> next_of(1 + random() % 6);
    const auto caller = std::this_thread::get_id();
    parallel_for(count, static_cast<int>(next_of.size()), [&](std::size_t i, int worker) {
      if (is_slow) std::this_thread::sleep_for(std::chrono::microseconds(20));
      const bool rises = std::exchange(next_of.at(worker), i + 1) <= i;
      const bool is_caller = std::this_thread::get_id() == caller;
      if (visits[i]++ != expected[i] || !rises || is_caller != (worker == 0)) is_exact = false;
    });
    for (std::size_t i = 0; i < count; ++i) ++expected[i];
  }
  return is_exact && visits == expected;
}

/// Returns only if that many threads take part. Gives the handle of each.
std::vector<pthread_t> meet(int threads) {
  std::vector<pthread_t> met(threads);
  std::latch all(threads);
  parallel_for(threads, threads, [&](std::size_t, int worker) {
    met[worker] = pthread_self();
    all.arrive_and_wait();
  });
  return met;
}

TEST(Parallel, VisitsEachIndexOnceAndInOrder) { EXPECT_TRUE(loops_are_exact(1, 2000)); }

TEST(Parallel, ServesManyCallersAtOnce) {
  std::vector<std::future<bool>> callers(5);
  for (unsigned i = 0; i < callers.size(); ++i) {
    callers[i] = std::async(std::launch::async, loops_are_exact, i, 500);
  }
  for (auto& caller : callers) EXPECT_TRUE(caller.get());
}

TEST(Parallel, KeepsItsHelpersAndWakesThem) {
  const auto first = meet(5);
  for (const int microseconds : {0, 100, 1000, 2000, 3000, 30'000}) {
    std::this_thread::sleep_for(std::chrono::microseconds(microseconds));
    meet(2);
    EXPECT_EQ(meet(5), first);
  }
}

TEST(Parallel, ThrowsAHelpersExceptionAndGoesOnWorking) {
  std::atomic<std::size_t> calls = 0;
  const auto fail_in_helper = [&](std::size_t, int worker) {
    ++calls;
    if (worker == 2) throw std::range_error("a helper's");
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  };
  EXPECT_THROW(parallel_for(100'000, 3, fail_in_helper), std::range_error);
  EXPECT_LT(calls, 100'000U);
  EXPECT_TRUE(loops_are_exact(2, 100));
}

TEST(Parallel, RunsAnInnerLoopOnItsCallersThread) {
  std::vector<int> sums(8);
  parallel_for(sums.size(), 3, [&](std::size_t outer, int) {
    parallel_for(100, 3, [&](std::size_t, int worker) { sums[outer] += 1 + worker; });
  });
  EXPECT_EQ(sums, std::vector(8, 100));
}

/// What a busy machine does for a time slice, a signal's handler does here until it is let go.
TEST(Parallel, DoesNotWaitForAHelperThatHasNoCore) {
  static std::atomic<bool> is_held;
  const pthread_t helper = meet(3)[1];
  std::this_thread::sleep_for(std::chrono::milliseconds(50));
  const auto before = std::signal(SIGUSR1, [](int) {
    for (is_held = true; is_held;) usleep(1000);
  });
  pthread_kill(helper, SIGUSR1);
  while (!is_held) std::this_thread::yield();
  EXPECT_TRUE(loops_are_exact(3, 200));
  is_held = false;
  EXPECT_EQ(meet(3)[1], helper);
  std::signal(SIGUSR1, before);
}

TEST(Parallel, MakesDoWithTheThreadsThatItCanGet) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  for (const int hired : {1, 3}) {
    const auto run = [&] {
      meet(hired);
      test::refuse_threads();
      _exit(loops_are_exact(4, 200) ? 0 : 1);
    };
    EXPECT_EXIT(run(), testing::ExitedWithCode(0), "^$");
  }
}

}  // namespace
}  // namespace apsp::cpu
