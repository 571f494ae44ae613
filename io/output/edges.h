// The input's edges, with results beside them.
#pragma once

#include <apsp/save_edges.h>

#include "io/output/output_file.h"

namespace apsp::io {

/// A tab for x.tsv, and else a comma. Throws InputError for a name that promises another format,
/// with `more_remedy` at its end.
char separator_for(const std::filesystem::path& path, std::string_view more_remedy = {});

/// save_edges(), to a file that the caller commits.
void write_edges(const Graph& graph, std::span<const Column> results, OutputFile& file,
                 const Control& control);

}  // namespace apsp::io
