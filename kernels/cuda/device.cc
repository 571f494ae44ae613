#include "kernels/cuda/device.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>

#include "kernels/cuda/check.h"
#include "kernels/cuda/context.h"
#include "kernels/cuda/machine_code.h"

namespace apsp::cuda {
namespace {

constexpr int kOldestCapability = 75;

/// Machine code runs on the later cards of its generation.
bool has_code_of_generation(const Card& card) {
  return std::ranges::any_of(built_capabilities(), [&](int built) {
    return built / 10 == card.compute_capability / 10 && built <= card.compute_capability;
  });
}

/// Creates the current card's context, and says why no kernel loads there, if none does.
std::string try_code(const Card& card) {
  use_card(current_index());
  const cudaError_t status = load_a_kernel();
  if (status == cudaSuccess) return {};
  if (status == cudaErrorMemoryAllocation) check(status);  // which may pass
  cudaGetLastError();
  return fmt::format(
      "this build has no code that the {} can run ({}); build again with "
      "-DCMAKE_CUDA_ARCHITECTURES={}",
      card.name, cudaGetErrorString(status), card.compute_capability);
}

/// Of the current card. Only a trial is sure, so without `must_try` it is made only in doubt.
std::string find_refusal(Context& context, bool must_try) {
  const Card& card = context.card;
  const std::lock_guard lock(context.mutex);
  if (!context.refusal && card.compute_capability < kOldestCapability) {
    context.refusal =
        fmt::format("the {} has compute capability {:.1f}, and apsp needs {:.1f} or later",
                    card.name, card.compute_capability / 10.0, kOldestCapability / 10.0);
  }
  if (!context.refusal && (must_try || !has_code_of_generation(card))) {
    context.refusal = try_code(card);
  }
  return context.refusal.value_or("");
}

}  // namespace

Probe probe() {
  Machine& all = machine();
  Probe found{.why_unusable = all.why_no_cards};
  for (const Context& context : all.contexts) found.cards.push_back(context.card);
  if (found.cards.empty()) return found;
  try {
    if (all.turn != 0) use_card(all.turn);
    found.why_unusable = find_refusal(current_context(), false);
  } catch (const ResourceError& error) {  // the card is taken, or this is a forked child
    found.why_unusable = error.what();
  }
  return found;
}

const Card& current_card() { return current_context().card; }

void start() {
  std::string why = probe().why_unusable;
  if (why.empty()) why = find_refusal(current_context(), true);
  if (!why.empty()) throw ResourceError("no GPU is usable: " + why);
  use_card(current_index());
  current_context().started = true;
}

bool started() {
  const Context* context = known_context();
  return context != nullptr && context->started;
}

std::string known_refusal() {
  Context* context = known_context();
  if (context == nullptr) return {};
  const std::lock_guard lock(context->mutex);
  return context->refusal.value_or("");
}

std::size_t free_bytes() {
  std::size_t free = 0;
  std::size_t total = 0;
  check(cudaMemGetInfo(&free, &total));
  return free;
}

}  // namespace apsp::cuda
