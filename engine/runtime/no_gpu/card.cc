// A build without CUDA finds no GPU, so the planner never asks for more.
#include "engine/runtime/gpu.h"

namespace apsp::gpu {

std::vector<CardId> card_ids() { return {}; }

void take_turn(const std::vector<std::vector<CardId>>& /*shown*/, std::size_t /*own*/) {}

std::optional<Gpu> find(Devices& devices) {
  devices.why_no_gpu = "this build has no CUDA; install the CUDA Toolkit and build again";
  return std::nullopt;
}

std::string known_refusal() { return {}; }

bool started() { return false; }

}  // namespace apsp::gpu
