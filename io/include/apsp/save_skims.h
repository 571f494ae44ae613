// Writes the tables of skims() without holding them.
#pragma once

#include <apsp/along.h>

#include <filesystem>

namespace apsp {

/// Saves them under their names, a block of rows at a time, as x.omx or x.npz; or as x.csv or x.tsv
/// with a row for each pair. The file appears whole or not at all. Throws what skims() and
/// save_table() do.
void save_skims(const Graph& graph, const std::vector<Column>& along,
                const std::filesystem::path& path, const Options& options = {});

}  // namespace apsp
