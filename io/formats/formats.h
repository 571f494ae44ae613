// The table of formats, and the choice among them.
#pragma once

#include <apsp/read_graph.h>

#include "io/input/byte_source.h"

namespace apsp::io {

class Input;
struct FormatReader;

/// Every format as --format spells it, in the order of Format.
std::vector<std::pair<std::string, Format>> format_names();

/// The format that --format spells so.
std::optional<Format> format_named(std::string_view name);

/// Throws InputError, with the remedy, for kinds of file that are known not to be readable.
void refuse_foreign(ByteSource& bytes);

/// The one that the options name, or else the first that recognises the input. Throws InputError
/// for an empty file, and for kinds of file that are known not to be readable.
const FormatReader& choose_reader(Input& input);

/// apsp::read_graph, for a source that has been peeked at but not read.
Graph read_graph(ByteSource& bytes, const ReadOptions& options);

/// The same with `build` in the place of a format's reader, for a graph that is in memory already.
Graph build_graph(ByteSource& bytes, const ReadOptions& options,
                  const std::function<Graph(Input&)>& build);

}  // namespace apsp::io
