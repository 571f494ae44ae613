// What a program that links the library relies on: threads, fork and silence.
#include <apsp/devices.h>
#include <apsp/floyd_warshall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <future>

#include "back_end.h"
#include "engine/graph/graph_data.h"

namespace apsp::test {
namespace {

/// One graph that every caller shares, large enough for a team of threads.
class Embedding : public testing::Test {
 protected:
  Embedding() {
    Random random(1);
    sample_ = make_sample(Shape::kGrid, 400, true, random);
    weigh(sample_, [&] { return draw(random, 1, 100'000); });
    graph_ = sample_.graph();
    expected_ = expected_table(sample_, {});
  }

  testing::AssertionResult solves_every_way() const {
    const Control control{.threads = 2};
    for (const Method method : {Method::kDense, Method::kSparse, Method::kSearch}) {
      const Result result =
          solve(graph_, {.device = Device::kCpu, .method = method, .control = control});
      if (auto same = matches(result.matrix(), expected_); !same) return same << name(method);
    }
    const auto d = std::get<DenseMatrix>(data_of(as_matrix(sample_, ValueType::kF64)).form);
    floyd_warshall({d.row<double>(0), d.rows()}, control);
    return matches(d, expected_);
  }

  Sample sample_;
  Graph graph_;
  Table expected_;
};

TEST_F(Embedding, ThreadsSolveOneGraphAtOnce) {
  std::vector<std::future<testing::AssertionResult>> callers(4);
  for (auto& caller : callers) {
    caller = std::async(std::launch::async, [&] { return solves_every_way(); });
  }
  for (auto& caller : callers) EXPECT_TRUE(caller.get());
}

TEST_F(Embedding, ThreadsShareTheCudaDevice) {
  if (!devices().why_no_gpu.empty()) GTEST_SKIP() << "no GPU: " << devices().why_no_gpu;
  std::vector<std::future<Result>> callers(4);
  for (std::size_t i = 0; i < callers.size(); ++i) {
    const Options options{.device = Device::kCuda,
                          .method = i % 2 == 0 ? Method::kDense : Method::kSparse};
    callers[i] = std::async(std::launch::async, [this, options] { return solve(graph_, options); });
  }
  for (auto& caller : callers) EXPECT_TRUE(matches(caller.get().matrix(), expected_));
}

TEST_F(Embedding, StoppingOneCallerLeavesTheOthers) {
  auto other = std::async(std::launch::async, [&] { return solves_every_way(); });
  std::stop_source stop;
  const Control control{.threads = 2,
                        .progress = [&](std::string_view, double) { stop.request_stop(); },
                        .stop = stop.get_token()};
  EXPECT_THROW(
      solve(graph_, {.device = Device::kCpu, .method = Method::kDense, .control = control}),
      Interrupted);
  EXPECT_TRUE(other.get());
}

TEST_F(Embedding, SolvesBeforeAndAfterFork) {
  ASSERT_TRUE(solves_every_way());
  const pid_t child = fork();
  ASSERT_GE(child, 0);
  if (child == 0) {
    alarm(120);  // A child that hangs dies, and so fails the test.
    _exit(solves_every_way() ? 0 : 1);
  }
  EXPECT_TRUE(solves_every_way());
  int status = -1;
  ASSERT_EQ(waitpid(child, &status, 0), child);
  EXPECT_EQ(status, 0);
}

TEST_F(Embedding, PrintsNothingEvenWhenItFails) {
  testing::internal::CaptureStdout();
  testing::internal::CaptureStderr();
  const bool solved = solves_every_way();
  std::array<double, 4> cyclic = {0, 1, -2, 0};
  EXPECT_THROW(floyd_warshall({cyclic.data(), 2}), NegativeCycleError);
  EXPECT_THROW(solve(graph_, {.control = {.memory_bytes = 1}}), ResourceError);
  const std::string printed =
      testing::internal::GetCapturedStdout() + testing::internal::GetCapturedStderr();
  EXPECT_TRUE(solved);
  EXPECT_EQ(printed, "");
}

}  // namespace
}  // namespace apsp::test
