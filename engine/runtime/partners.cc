#include "engine/runtime/partners.h"

#include <numeric>
#include <vector>

namespace apsp {

bool have_same_key(Team& team, std::uint64_t key) {
  const auto own = static_cast<std::int64_t>(key);
  const std::int64_t least = team.least(own);
  const std::int64_t greatest = ~team.least(~own);
  return least == greatest && key != 0;
}

void Partners::meet(const std::function<bool()>& stays) {
  // The others are still in a meeting that this rank broke off, so it can only fail.
  if (failure_) std::rethrow_exception(failure_);
  try {
    if (!stays()) team_ = &Team::solo();
  } catch (...) {
    failure_ = std::current_exception();
    throw;
  }
}

void Partners::exchange(std::uint64_t key, const Message& own, double room,
                        const std::function<void(int, const Message&)>& take) {
  meet([&] {
    if (!have_same_key(*team_, key)) return false;
    std::vector<std::size_t> sizes;
    team_->visit_each<std::size_t>(
        {&own.size, 1}, [&](int, std::span<const std::size_t> one) { sizes.push_back(one[0]); });
    const auto bytes = static_cast<double>(std::reduce(sizes.begin(), sizes.end()));
    if (team_->least(bytes <= room ? 1 : 0) == 0) return false;
    for (int root = 0; root < size(); ++root) {
      const Message message = root == rank() ? own : Message(sizes[root]);
      team_->broadcast(root, message)();
      if (root != rank()) take(root, message);
    }
    return true;
  });
}

void Partners::part() {
  meet([&] { return have_same_key(*team_, 0); });
}

}  // namespace apsp
