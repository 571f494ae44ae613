#include "engine/sparse/gpu/upward_levels.h"

#include <algorithm>
#include <numeric>

namespace apsp::gpu {

template <class T>
UpwardLevels<T>::UpwardLevels(const Ascent<T>& ascent,
                              std::optional<std::size_t> first_entry_line) {
  const std::span<const Vertex> seeds = ascent.seeds();
  // Shortcuts lead to earlier seeds, so a seed's level is known when its turn comes.
  std::vector<Vertex> level_of(seeds.size(), 0);
  Vertex top = 0;
  for (std::size_t seed = seeds.size(); seed-- > 0;) {
    top = std::max(top, level_of[seed]);
    for (const Shortcut<T>& shortcut : ascent.shortcuts()[seed]) {
      level_of[shortcut.other] = std::max(level_of[shortcut.other], level_of[seed] + 1);
    }
  }
  const Groups by_level = members_of(level_of, top + 1);
  levels.assign(by_level.first.begin(), by_level.first.end());

  std::vector<Vertex> place_of(seeds.size());
  for (Vertex place = 0; place < seeds.size(); ++place) place_of[by_level.all[place]] = place;
  auto pulled = counting_sort<Shortcut<T>, std::uint32_t>(seeds.size(), [&](auto emit) {
    for (std::size_t seed = 0; seed < seeds.size(); ++seed) {
      for (const Shortcut<T>& shortcut : ascent.shortcuts()[seed]) {
        emit(place_of[shortcut.other], Shortcut<T>{seeds[seed], shortcut.weight});
      }
    }
  });
  for (const Vertex seed : by_level.all) {
    const std::size_t line =
        first_entry_line && seed < ascent.entries().size() ? *first_entry_line + seed : seeds[seed];
    nodes.push_back({seeds[seed], static_cast<std::uint32_t>(line), pulled.first[nodes.size()]});
  }
  nodes.push_back({0, 0, pulled.first.back()});
  shortcuts = std::move(pulled.all);
}

template <class T>
std::size_t UpwardLevels<T>::most_shortcuts(std::size_t level) const {
  std::size_t most = 0;
  for (std::size_t i = levels[level]; i < levels[level + 1]; ++i)
    most = std::max(most, nodes[i + 1].first_shortcut - nodes[i].first_shortcut);
  return most;
}

#define APSP_INSTANTIATE(T) template struct UpwardLevels<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
