// Finding and starting the GPU. gpu/ implements it, or no_gpu/ in a build without CUDA.
#pragma once

#include <apsp/devices.h>
#include <apsp/options.h>

#include <array>
#include <memory>
#include <optional>

namespace apsp::gpu {

/// Without CUDA start() and room() are not defined.
#ifdef APSP_HAS_CUDA
inline constexpr bool kBuilt = true;
#else
inline constexpr bool kBuilt = false;
#endif

/// A card's UUID.
using CardId = std::array<char, 16>;

/// The cards that this process is shown. It loads the driver.
std::vector<CardId> card_ids();

/// Says, before find(), which cards each process of this machine is shown, and that this one is
/// number `own`. They take the cards in turn, and share the memory of a card that several take.
void take_turn(const std::vector<std::vector<CardId>>& shown, std::size_t own);

/// Fills in `gpus` and `why_no_gpu`, and returns the calling thread's card if that is usable. It
/// loads the driver, which takes a while, but seldom creates a context.
std::optional<Gpu> find(Devices& devices);

/// Why a card that find() or start() came upon cannot run this build; else empty.
std::string known_refusal();

/// Creates the context on the current GPU, if there is none yet, and returns room().
std::size_t start(const Control& control);

/// How much more of the GPU's memory this process may take: what is free, and at most what is left
/// under control.device_memory_bytes.
std::size_t room(const Control& control);

/// Whether start() has succeeded on the current GPU.
bool started();

/// The least memory that a method needs, on the GPU and on the host.
struct Needs {
  double device_bytes = 0;
  double host_bytes = 0;
};

}  // namespace apsp::gpu
