// Distances and the sums along their paths, as tables in one file.
#pragma once

#include "engine/api/along.h"
#include "io/output/table_file.h"

namespace apsp::io {

/// Returns the summary of the distances. The caller commits the file.
Summary write_skims(Skimmer& skimmer, OutputFile& file, const TableStyle& style);

}  // namespace apsp::io
