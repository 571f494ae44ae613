// NumPy's .npz: a zip archive of .npy files.
#pragma once

#include <map>

#include "io/arrays/tables.h"
#include "io/input/byte_source.h"

namespace apsp::io {

inline bool is_zip(std::string_view start) { return start.starts_with("PK\3\4"); }

/// Each table under its name, and the labels as "rows" and "columns": int64 if they all are
/// integers, and else text. Nothing is compressed. Throws InputError for a table of those names.
void write_npz(const Tables& tables, DurableFile& file);

/// The bytes of each .npy file in the archive, by its name without the extension.
std::map<std::string, std::string> read_npz(ByteSource& bytes, const Control& control);

/// The labels in a .npy file that lists integers or texts, as write_npz() saves them.
std::vector<std::string> npy_labels(std::string_view npy, const ByteSource& archive);

}  // namespace apsp::io
