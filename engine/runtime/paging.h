// Mapped files that are larger than the limit on memory. A page that has been read counts against
// the process until it is dropped, so whatever scans a graph's matrix says what it has read.
#pragma once

#include <apsp/options.h>

#include <memory>

namespace apsp {

/// The same mapping, of which a few MiB at a time stay in the process. Its pages must be
/// unchanged, or shared with their file. With no limit on memory the system decides alone.
std::shared_ptr<void> paged(std::shared_ptr<void> mapping, std::size_t bytes,
                            const Control& control);

/// Uninitialised memory in a scratch file, paged. Throws ResourceError.
std::shared_ptr<void> paged_scratch(std::size_t bytes, const Control& control);

bool is_paged(const void* address);

/// Any thread may call it, for any memory. It costs next to nothing unless a mapping is paged.
void note_touched(const void* start, std::size_t bytes);

}  // namespace apsp
