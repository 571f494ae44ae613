#include "engine/runtime/gpu.h"

#include "kernels/cuda/device.h"
#include "kernels/cuda/sharing.h"

namespace apsp::gpu {
void take_turn(int index, int count) { cuda::take_turn(index, count); }

void find(Devices& devices) {
  const cuda::Probe& probe = cuda::probe();
  devices.why_no_gpu = probe.why_unusable;
  if (!probe.why_unusable.empty()) return;
  for (const cuda::Card& card : probe.cards) {
    devices.gpus.push_back(
        {card.name, card.compute_capability, card.multiprocessors, card.memory_bytes});
  }
}

std::size_t start(const Control& control) {
  cuda::start();
  return room(control);
}

std::size_t room(const Control& control) {
  std::size_t limit = cuda::fair_share_bytes();
  if (control.device_memory_bytes > 0) limit = std::min(limit, control.device_memory_bytes);
  return std::min(cuda::free_bytes(), limit - std::min(limit, cuda::held_bytes()));
}

bool started() { return cuda::started(); }

}  // namespace apsp::gpu
