#include "engine/graph/balls.h"

#include <algorithm>
#include <numeric>

#include "engine/runtime/monitor.h"

namespace apsp {

std::vector<Vertex> in_balls(const Lists<Vertex>& heads, const std::vector<bool>& wanted,
                             std::size_t size, NextBall next, const Control& control) {
  std::vector<Vertex> found;
  std::vector<bool> taken(heads.size());
  std::vector<Vertex> centres(heads.size());
  std::iota(centres.rbegin(), centres.rend(), 0);
  std::vector<Vertex> ball;
  while (!centres.empty()) {
    const Vertex centre = centres.back();
    centres.pop_back();
    if (taken[centre]) continue;
    check_stop(control);
    const std::size_t full = round_up(found.size() + 1, size);
    const auto take = [&](Vertex node) {
      if (taken[node]) return;
      if (found.size() < full) {
        taken[node] = true;
        ball.push_back(node);
        if (wanted[node]) found.push_back(node);
      } else if (next == NextBall::kOnRim) {
        centres.push_back(node);
      }
    };
    ball.clear();
    take(centre);
    for (std::size_t done = 0; done < ball.size();)
      std::ranges::for_each(heads[ball[done++]], take);
  }
  return found;
}

}  // namespace apsp
