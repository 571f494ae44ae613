// Work that ranks divide only if it turns out that they all have the same to do.
#pragma once

#include <exception>

#include "engine/runtime/checksum.h"
#include "engine/runtime/team.h"

namespace apsp {

/// A key for `items`, which have no padding, and for what gave the `earlier` key.
template <class Item>
std::uint64_t key_of(std::span<const Item> items, std::uint64_t earlier) {
  return checksum({reinterpret_cast<const char*>(items.data()), items.size_bytes()}, earlier);
}

/// Collective. Whether every rank gives the same `key`, and that is not 0.
bool have_same_key(Team& team, std::uint64_t key);

/// Ranks plan on their own, so one may skip a step that the others take, or give it up. Each
/// exchange therefore opens with a key for the work, and part() answers with none. At the first
/// keys that differ all ranks part for good, so none ever waits in a call that another does not
/// make.
class Partners {
 public:
  explicit Partners(Team& team) : team_(&team) {}

  /// Of those that have not parted, or of this rank alone.
  int rank() const { return team_->rank(); }
  int size() const { return team_->size(); }

  /// Shows `take` the others' messages, if all give the same key and have `room` for the bytes of
  /// all. Else they part.
  void exchange(std::uint64_t key, const Message& own, double room,
                const std::function<void(int rank, const Message&)>& take);

  /// Every rank calls it before it next uses the team, unless it has failed.
  void part();

 private:
  void meet(const std::function<bool()>& stays);

  Team* team_;
  std::exception_ptr failure_;
};

}  // namespace apsp
