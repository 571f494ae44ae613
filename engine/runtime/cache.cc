// The values of all caches lie in one register, where a shortage of memory can reach them. A value
// may hold a cache itself, so none is destroyed under the register's lock.
#include "engine/runtime/cache.h"

#include <map>
#include <mutex>
#include <vector>

#include "engine/runtime/memory.h"
#include "engine/runtime/tuning.h"

namespace apsp {
namespace {

struct Kept {
  std::shared_ptr<const void> held;
  std::weak_ptr<const void> value;
  double bytes = 0;
};

struct Register {
  std::mutex mutex;
  std::map<const Cache*, std::map<std::pair<std::type_index, int>, Kept>> caches;
  double held_bytes = 0;

  [[nodiscard]] std::shared_ptr<const void> release(Kept& kept) {
    if (kept.held) held_bytes -= kept.bytes;
    return std::move(kept.held);
  }
};

/// Never destroyed, as a graph may outlive this file's statics.
Register& the_register() {
  static auto* const all = new Register;
  return *all;
}

}  // namespace

std::shared_ptr<const void> Cache::find(std::type_index type, int variant) const {
  Register& all = the_register();
  const std::lock_guard lock(all.mutex);
  return all.caches[this][{type, variant}].value.lock();
}

void Cache::keep(std::type_index type, int variant, const std::shared_ptr<const void>& value,
                 double bytes, const Control& control) {
  const double budget = kKeptMemoryFraction * memory_ceiling(control);
  std::vector<std::shared_ptr<const void>> released;
  Register& all = the_register();
  const std::lock_guard lock(all.mutex);
  Kept& kept = all.caches[this][{type, variant}];
  released.push_back(all.release(kept));
  // The graph in use comes before the others.
  for (auto other = all.caches.begin();
       bytes <= budget && all.held_bytes + bytes > budget && other != all.caches.end(); ++other) {
    if (other->first == this) continue;
    for (auto& [key, theirs] : other->second) released.push_back(all.release(theirs));
  }
  kept = {all.held_bytes + bytes <= budget ? value : nullptr, value, bytes};
  if (kept.held) all.held_bytes += bytes;
}

void Cache::clear() {
  std::vector<std::shared_ptr<const void>> released;
  Register& all = the_register();
  const std::lock_guard lock(all.mutex);
  if (const auto own = all.caches.extract(this)) {
    for (auto& [key, kept] : own.mapped()) released.push_back(all.release(kept));
  }
}

double Cache::idle_bytes() {
  Register& all = the_register();
  const std::lock_guard lock(all.mutex);
  double bytes = 0;
  for (const auto& [cache, values] : all.caches) {
    for (const auto& [key, kept] : values) bytes += kept.held.use_count() == 1 ? kept.bytes : 0;
  }
  return bytes;
}

void Cache::release_all() {
  std::vector<std::shared_ptr<const void>> released;
  Register& all = the_register();
  const std::lock_guard lock(all.mutex);
  for (auto& [cache, values] : all.caches) {
    for (auto& [key, kept] : values) released.push_back(all.release(kept));
  }
}

}  // namespace apsp
