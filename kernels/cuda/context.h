// What this process keeps for each card. For this folder alone.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "kernels/cuda/device.h"
#include "kernels/cuda/sharing.h"

namespace apsp::cuda {

struct Context {
  Card card;
  CardId id{};
  int sharers = 1;  ///< The processes that divide its memory.
  std::atomic<bool> started = false;

  std::mutex mutex;  ///< For what follows.
  /// Why the card cannot run the kernels, or empty if it can. Nothing until that is known.
  std::optional<std::string> refusal;
  std::map<void*, std::size_t> buffer_bytes;
};

struct Machine {
  std::deque<Context> contexts;  ///< As cudaSetDevice() counts.
  std::string why_no_cards;
  int turn = 0;  ///< The card that take_turn() chose. Making it current is left to probe().
};

/// The first call loads the driver. A missing driver is an answer, not an error.
Machine& machine();

/// Of the calling thread's card.
Context& current_context();

/// The same, or null if the driver is not loaded or does not answer.
Context* known_context();

}  // namespace apsp::cuda
