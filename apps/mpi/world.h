// This process's use of MPI. No call blocks in the library, so a rank can always hear of a failure.
#pragma once

#include <mpi.h>

#include <list>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>
#include <vector>

#include "cli/failure.h"
#include "engine/api/runtime.h"

namespace apsp::mpi {

/// A thread keeps messages moving while the rank computes. On the first rank it also listens for
/// the others' failures. That rank alone reports a failure, and then ends them all.
class World {
 public:
  /// Starts MPI. `stop` is triggered by another rank's failure, and ends every wait.
  World(cli::Console& console, std::stop_source stop);
  World(const World&) = delete;
  World& operator=(const World&) = delete;

  int rank() const { return rank_; }
  int size() const { return size_; }

  /// Runs `call`, which must return at once, while no other thread uses MPI. Throws ResourceError
  /// unless it returns MPI_SUCCESS.
  void call(const std::function<int()>& call);

  /// Starts to move `message`, by calling start(bytes, count, request) for each piece of it.
  Team::Wait start(const Message& message,
                   const std::function<int(void*, int, MPI_Request*)>& start);

  /// Ends MPI, once every rank has done its work.
  void finish();

  /// Ends every rank, with one message.
  [[noreturn]] void fail(const cli::Failure& failure);

 private:
  struct Request {
    Message message;
    std::vector<MPI_Request> requests = {};
    bool done = false;
  };

  bool has_ended(Request& request);
  bool is_moving() const;
  void watch(const std::stop_token& closing);
  void listen();
  void send_to_first(const cli::Failure& failure);
  [[noreturn]] void abort(const cli::Failure& failure);

  cli::Console& console_;
  std::stop_source stop_;
  int rank_ = 0;
  int size_ = 1;
  MPI_Comm alarms_ = MPI_COMM_NULL;
  std::recursive_mutex mutex_;  ///< The heap may run out, and so call fail(), within any call.
  /// MPI may use a request's memory even after the code that waited for it has given up.
  std::list<std::shared_ptr<Request>> unfinished_;
  std::optional<cli::Failure> heard_;
  std::jthread watcher_;
};

}  // namespace apsp::mpi
