// The GPUs of this machine. Nothing touches CUDA until one of these functions is called.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace apsp::cuda {

struct Card {
  std::string name;
  int compute_capability = 0;  ///< Such as 90.
  int multiprocessors = 0;
  std::size_t memory_bytes = 0;
};

struct Probe {
  std::vector<Card> cards = {};
  std::string why_unusable;  ///< Empty if the current card can run the kernels.
};

/// A missing driver is an answer, not an error. It creates a context only for a card of a
/// generation that the kernels were not compiled for, to see whether the driver can translate them.
Probe probe();

/// The card that the calling thread uses: the first, unless the program has chosen another.
const Card& current_card();

/// Creates the current card's context if it has none. Throws ResourceError if it is unusable.
void start();

/// Whether start() has succeeded on the current card. It loads no driver.
bool started();

/// Why the current card cannot run the kernels, if probe() or start() has found that. Nor does this
/// load the driver.
std::string known_refusal();

/// The memory that is free on the current card.
std::size_t free_bytes();

}  // namespace apsp::cuda
