#include <apsp/devices.h>

#include "engine/runtime/gpu.h"
#include "engine/runtime/monitor.h"
#include "kernels/cpu/simd.h"

namespace apsp {

Devices devices() {
  Devices found;
  found.instruction_set = cpu::simd_name();
  found.cores = thread_count({});
  gpu::find(found);
  return found;
}

}  // namespace apsp
