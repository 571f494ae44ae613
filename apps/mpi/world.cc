#include "world.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>

namespace apsp::mpi {
namespace {

using namespace std::chrono_literals;

/// MPI counts in an int.
constexpr std::size_t kPieceBytes = 1 << 30;

/// The time that the first rank has to clean up after another's failure.
constexpr double kGraceSeconds = 2;

void check_status(int status) {
  if (status == MPI_SUCCESS) return;
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  MPI_Error_string(status, text.data(), &length);
  throw ResourceError(fmt::format("MPI failed: {}", text.data()));
}

/// The longer a wait has lasted, the less of a core it takes.
void pause_after(double seconds) {
  if (seconds < 1e-3) return std::this_thread::yield();
  std::this_thread::sleep_for(seconds < 0.1 ? 100us : 2000us);
}

}  // namespace

World::World(cli::Console& console, std::stop_source stop)
    : console_(console), stop_(std::move(stop)) {
  // Open MPI would add a page of its own to our one message.
  ::setenv("OMPI_MCA_orte_execute_quiet", "1", 0);
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank_);
  MPI_Comm_size(MPI_COMM_WORLD, &size_);
  MPI_Comm_dup(MPI_COMM_WORLD, &alarms_);
  MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
  if (level < MPI_THREAD_SERIALIZED) {
    fail({cli::kNoResource,
          "this MPI library allows no threads; use one with MPI_THREAD_SERIALIZED"});
  }
  watcher_ = spare_thread([this](const std::stop_token& closing) { watch(closing); });
  if (!watcher_.joinable()) {
    fail({cli::kNoResource, "cannot create a thread; raise the limit on processes or on memory"});
  }
}

void World::call(const std::function<int()>& call) {
  const std::lock_guard lock(mutex_);
  check_status(call());
}

Team::Wait World::start(const Message& message,
                        const std::function<int(void*, int, MPI_Request*)>& start) {
  const std::lock_guard lock(mutex_);
  const auto request = unfinished_.emplace_back(std::make_shared<Request>(Request{message}));
  std::size_t at = 0;
  do {  // even an empty message is a meeting
    const std::size_t count = std::min(kPieceBytes, message.size - at);
    check_status(start(message.data.get() + at, static_cast<int>(count),
                       &request->requests.emplace_back(MPI_REQUEST_NULL)));
    at += count;
  } while (at < message.size);
  return [this, request] {
    for (const Stopwatch waited; !has_ended(*request); pause_after(waited.seconds())) {
      if (stop_.stop_requested()) throw Interrupted();
    }
  };
}

bool World::has_ended(Request& request) {
  const std::lock_guard lock(mutex_);
  if (request.done) return true;
  int ended = 0;
  check_status(MPI_Testall(static_cast<int>(request.requests.size()), request.requests.data(),
                           &ended, MPI_STATUSES_IGNORE));
  request.done = ended != 0;
  if (request.done) unfinished_.remove_if([](const auto& other) { return other->done; });
  return request.done;
}

/// Unlike has_ended(), it leaves the requests and any error to those who wait for them.
bool World::is_moving() const {
  for (const auto& request : unfinished_) {
    for (MPI_Request piece : request->requests) {
      int ended = 0;
      MPI_Request_get_status(piece, &ended, MPI_STATUS_IGNORE);
      if (ended == 0) return true;
    }
  }
  return false;
}

void World::watch(const std::stop_token& closing) {
  std::optional<Stopwatch> since_hearing;
  while (!closing.stop_requested()) {
    std::unique_lock lock(mutex_);
    listen();
    if (heard_ && !since_hearing) {
      since_hearing.emplace();
      stop_.request_stop();
    }
    if (since_hearing && since_hearing->seconds() > kGraceSeconds) abort(*heard_);
    const bool busy = is_moving();
    lock.unlock();
    std::this_thread::sleep_for(busy ? 1ms : 10ms);
  }
}

/// Probing also lets the library move other messages on.
void World::listen() {
  int found = 0;
  MPI_Status status;
  MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, alarms_, &found, &status);
  if (found == 0 || heard_) return;
  int length = 0;
  MPI_Get_count(&status, MPI_CHAR, &length);
  std::string text(length, '\0');
  MPI_Recv(text.data(), length, MPI_CHAR, status.MPI_SOURCE, status.MPI_TAG, alarms_,
           MPI_STATUS_IGNORE);
  const std::size_t end = text.find('\n');  // JSON has none
  heard_ = {static_cast<cli::ExitStatus>(status.MPI_TAG),
            fmt::format("rank {}: {}", status.MPI_SOURCE, text.substr(end + 1)),
            cli::Json::verbatim(text.substr(0, end))};
}

void World::finish() {
  watcher_ = {};
  MPI_Finalize();
}

void World::send_to_first(const cli::Failure& failure) {
  // A fault that all ranks meet is best reported by the first.
  std::this_thread::sleep_for(200ms);
  const std::string text = failure.details.text() + '\n' + failure.message;
  MPI_Request request = MPI_REQUEST_NULL;
  {
    const std::lock_guard lock(mutex_);
    MPI_Isend(text.data(), static_cast<int>(text.size()), MPI_CHAR, 0, failure.status, alarms_,
              &request);
    MPI_Request_free(&request);
  }
  // Unless the first rank is out of reach, it ends this process meanwhile.
  std::this_thread::sleep_for(30s);
}

void World::fail(const cli::Failure& failure) {
  if (rank_ != 0) send_to_first(failure);
  const std::lock_guard lock(mutex_);
  abort(heard_ && failure.status == cli::kInterrupted ? *heard_ : failure);
}

/// The caller holds the mutex, so only one thread gets here.
void World::abort(const cli::Failure& failure) {
  const int status = cli::report(failure, console_);
  MPI_Abort(MPI_COMM_WORLD, status);
  std::_Exit(status);
}

}  // namespace apsp::mpi
