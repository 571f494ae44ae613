// A build without CUDA finds no GPU, so the planner never asks for more.
#include "engine/runtime/gpu.h"

namespace apsp::gpu {

void take_turn(int /*index*/, int /*count*/) {}

void find(Devices& devices) {
  devices.why_no_gpu = "this build has no CUDA; install the CUDA Toolkit and build again";
}

bool started() { return false; }

}  // namespace apsp::gpu
