// Threads that a job can do without.
#pragma once

#include <system_error>
#include <thread>
#include <utility>

namespace apsp {

/// A thread that runs `task`, or one that is not joinable if the system has none to give.
template <class Task>
std::jthread spare_thread(Task task) {
  try {
    return std::jthread(std::move(task));
  } catch (const std::system_error&) {
    return {};
  }
}

}  // namespace apsp
