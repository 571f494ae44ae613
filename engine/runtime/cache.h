// What was built for a graph, kept for its next question while memory allows.
#pragma once

#include <apsp/options.h>

#include <memory>
#include <typeindex>

namespace apsp {

/// Holds one value of each type and variant, for any thread. All caches together keep at most
/// kKeptMemoryFraction of the memory, and let go when it is short. A value that is let go is still
/// found for as long as someone uses it. A copy of a cache is empty.
class Cache {
 public:
  Cache() = default;
  Cache(const Cache& /*other*/) {}
  Cache& operator=(const Cache&) = delete;
  ~Cache() { clear(); }

  /// Null if there is none.
  template <class T>
  std::shared_ptr<const T> find(int variant = 0) const {
    return std::static_pointer_cast<const T>(find(typeid(T), variant));
  }

  /// Takes the place of any earlier value. T::bytes() gives its memory.
  template <class T>
  std::shared_ptr<const T> keep(T value, const Control& control, int variant = 0) {
    auto kept = std::make_shared<const T>(std::move(value));
    keep(typeid(T), variant, kept, kept->bytes(), control);
    return kept;
  }

  /// The value that is there, or else make(). No lock is held meanwhile, so that a thread never
  /// waits for one that cannot be stopped; two may then make the same value.
  template <class Make, class T = std::invoke_result_t<Make>>
  std::shared_ptr<const T> get(const Control& control, const Make& make, int variant = 0) {
    std::shared_ptr<const T> found = find<T>(variant);
    return found ? found : keep(make(), control, variant);
  }

  void clear();

  /// What all caches keep that nobody uses, and letting go of all that they keep.
  static double idle_bytes();
  static void release_all();

 private:
  std::shared_ptr<const void> find(std::type_index type, int variant) const;
  void keep(std::type_index type, int variant, const std::shared_ptr<const void>& value,
            double bytes, const Control& control);
};

}  // namespace apsp
