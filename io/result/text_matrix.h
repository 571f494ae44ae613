// Distances that another program wrote as a table in text.
#pragma once

#include <apsp/solve.h>

#include <filesystem>
#include <optional>
#include <span>

namespace apsp::io {

/// Whether the file, once it is unpacked, starts as text does.
bool is_text_file(const std::filesystem::path& path, const Control& control);

/// A table with labels along its top and left has those rows and columns of the first table's
/// graph. One with none takes those of the first of `tables` that fits. An empty cell, inf, NA and
/// `no_path` are "no path". It is held in memory. Throws an InputError that names the file.
Result read_text_matrix(const std::filesystem::path& path, std::span<const Description> tables,
                        const std::optional<Number>& no_path, const Control& control);

}  // namespace apsp::io
