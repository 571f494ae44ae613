// A result file's checkpoint: the folder beside it, and the rows that an earlier run finished.
#pragma once

#include "engine/api/solver.h"
#include "io/output/output_file.h"
#include "io/result/layout.h"

namespace apsp::io {

/// Where the checkpoint of `file` lies, and what identifies its run. The folder is empty if the
/// file is a pipe or a device. Collective; the settings refer to all arguments but the last.
CheckpointSettings checkpoint_settings(OutputFile& file, const Graph& graph, const Options& options,
                                       Team& team);

/// Those of the share's rows that the checkpoint's unfinished file lacks. The others match their
/// checksums, and go into the share's summary.
std::vector<Vertex> unfinished_rows(RankRows& rank_rows, const Checkpoint& checkpoint,
                                    const ResultLayout& layout, std::uint64_t description_checksum);

}  // namespace apsp::io
