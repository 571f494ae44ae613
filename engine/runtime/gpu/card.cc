#include "engine/runtime/gpu.h"

#include "kernels/cuda/device.h"
#include "kernels/cuda/sharing.h"

namespace apsp::gpu {
namespace {

Gpu gpu_of(const cuda::Card& card) {
  return {card.name, card.compute_capability, card.multiprocessors, card.memory_bytes};
}

}  // namespace

std::vector<CardId> card_ids() { return cuda::card_ids(); }

void take_turn(const std::vector<std::vector<CardId>>& shown, std::size_t own) {
  cuda::take_turn(shown, own);
}

std::optional<Gpu> find(Devices& devices) {
  const cuda::Probe probe = cuda::probe();
  devices.why_no_gpu = probe.why_unusable;
  if (!probe.why_unusable.empty()) return std::nullopt;
  for (const cuda::Card& card : probe.cards) devices.gpus.push_back(gpu_of(card));
  return gpu_of(cuda::current_card());
}

std::string known_refusal() { return cuda::known_refusal(); }

std::size_t start(const Control& control) {
  cuda::start();
  if (control.device_memory_bytes > 0) cuda::free_kept_workspace();
  return room(control);
}

std::size_t room(const Control& control) {
  std::size_t limit = cuda::fair_share_bytes();
  if (control.device_memory_bytes > 0) limit = std::min(limit, control.device_memory_bytes);
  return std::min(cuda::free_bytes(), limit - std::min(limit, cuda::held_bytes()));
}

bool started() { return cuda::started(); }

}  // namespace apsp::gpu
