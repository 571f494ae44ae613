// The program's last guard of --memory. Large steps estimate their memory and adapt to the limit,
// but how much users' text takes, on its way in or out, only the heap can tell.
#pragma once

#include <cstddef>

namespace apsp::cli {

/// From now on, operator new ends the program with a message rather than take the process past
/// `bytes`. Call it before there are other threads that allocate.
void limit_heap(std::size_t bytes);

}  // namespace apsp::cli
