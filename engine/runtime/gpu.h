// Finding and starting the GPU. gpu/ implements it, or no_gpu/ in a build without CUDA.
#pragma once

#include <apsp/devices.h>

#include <memory>

#include <apsp/options.h>

namespace apsp::gpu {

/// Without CUDA only find(), started() and take_turn() are defined.
#ifdef APSP_HAS_CUDA
inline constexpr bool kBuilt = true;
#else
inline constexpr bool kBuilt = false;
#endif

/// Says, before any other call, that this is process `index` of `count` on its machine. They take
/// the cards in turn, and share the memory of a card that several take.
void take_turn(int index, int count);

/// Fills in `gpus` and `why_no_gpu`. It loads the driver, which takes a while, but creates no
/// context.
void find(Devices& devices);

/// Creates the context on the current GPU, if there is none yet, and returns room().
std::size_t start(const Control& control);

/// How much more of the GPU's memory this process may take: what is free, and at most what is left
/// under control.device_memory_bytes.
std::size_t room(const Control& control);

/// Whether this process has a context.
bool started();

/// The least memory that a method needs, on the GPU and on the host.
struct Needs {
  double device_bytes = 0;
  double host_bytes = 0;
};

}  // namespace apsp::gpu
