// A system that has no more threads to give.
#pragma once

#include <pthread.h>

#include <cstddef>

namespace apsp::test {

/// From now on every new thread asks for a stack that no address space has room for. For the child
/// of a death test.
inline void refuse_threads() {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, std::size_t{1} << 60);
  pthread_setattr_default_np(&attributes);
  pthread_attr_destroy(&attributes);
}

}  // namespace apsp::test
