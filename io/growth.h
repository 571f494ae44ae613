// Lists that grow as a file is read, within the memory there is.
#pragma once

#include <algorithm>

#include "engine/api/runtime.h"

namespace apsp::io {

/// Makes room in a vector or a string for `more` items. Throws ResourceError, which names
/// `purpose`.
template <class List>
void grow_for(List& list, std::size_t more, const Control& control, std::string_view purpose) {
  if (list.size() + more <= list.capacity()) return;
  const std::size_t capacity = list.size() + std::max(list.size(), more);
  require_memory(control, static_cast<double>(capacity * sizeof(list[0])), purpose);
  list.reserve(capacity);
}

}  // namespace apsp::io
