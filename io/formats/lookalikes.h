// Formats that cannot be read, but whose text would pass for a table.
#pragma once

#include "io/formats/input.h"

namespace apsp::io {

/// Throws InputError, with a way out, for LGL, TGF, GDF and TSPLIB. It consumes nothing.
void refuse_lookalikes(Input& input);

}  // namespace apsp::io
