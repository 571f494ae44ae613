#include "kernels/cuda/sharing.h"

#include <algorithm>
#include <map>

#include "kernels/cuda/check.h"
#include "kernels/cuda/context.h"

namespace apsp::cuda {

std::vector<CardId> card_ids() {
  std::vector<CardId> ids;
  for (const Context& context : machine().contexts) ids.push_back(context.id);
  return ids;
}

void take_turn(const std::vector<std::vector<CardId>>& shown, std::size_t own) {
  if (shown[own].empty()) return;
  std::map<CardId, int> takers;
  for (std::size_t process = 0; process < shown.size(); ++process) {
    const std::vector<CardId>& ids = shown[process];
    if (ids.empty()) continue;
    const auto taken =
        std::ranges::min_element(ids, {}, [&](const CardId& id) { return takers[id]; });
    ++takers[*taken];
    if (process == own) machine().turn = static_cast<int>(taken - ids.begin());
  }
  for (Context& context : machine().contexts) context.sharers = std::max(1, takers[context.id]);
}

int current_index() {
  int index = 0;
  check(cudaGetDevice(&index));
  return index;
}

void use_card(int index) { check(cudaSetDevice(index)); }

std::size_t fair_share_bytes() {
  // What the driver takes for each process.
  constexpr std::size_t kDriverBytes = std::size_t{600} << 20;
  const Context& context = current_context();
  const std::size_t share = context.card.memory_bytes / context.sharers;
  return context.sharers == 1 ? share : share - std::min(share, kDriverBytes);
}

}  // namespace apsp::cuda
