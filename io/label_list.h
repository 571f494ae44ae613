// Labels that users give: lists of them in files, and the vertices they name.
#pragma once

#include <apsp/labels.h>
#include <apsp/options.h>

#include <filesystem>
#include <span>
#include <utility>

namespace apsp::io {

/// The vertex with this label: as written or, like the end of an edge, as the whole number that it
/// stands for.
std::optional<Vertex> labelled(const Labels& labels, std::string_view label);

/// Says that there is none, and suggests the nearest labels.
std::string no_such_label(const Labels& labels, std::string_view label);

/// The vertex with this label. Otherwise throws an InputError that starts with `context`, such as
/// "--from", and suggests the nearest labels.
Vertex find_vertex(const Labels& labels, std::string_view label, std::string_view context);

/// find_vertex for each name.
std::vector<Vertex> find_vertices(const Labels& labels, std::span<const std::string> names,
                                  std::string_view context);

/// The labels in a LIST argument: "a,b,c", where quotes protect commas, or "@file". The file has a
/// label on each line, or is one line with commas; it may come as a spreadsheet saves it.
std::vector<std::string> read_label_list(std::string_view list, const Control& control = {});

/// The pairs of vertices in a table, whose separator, header and columns are found as an edge
/// list's are. An unknown label is an InputError with its file and line.
std::vector<std::pair<Vertex, Vertex>> read_pairs(const std::filesystem::path& path,
                                                  const Labels& labels,
                                                  const Control& control = {});

/// An amount for each vertex, from a table with a label and an amount on each row; 0 for a vertex
/// that it leaves out. A label that is unknown or repeated, and an amount that is no finite number,
/// are InputErrors with their file and line. If the graph `is_part` of its input, unknown labels
/// are left out. That and doubts about a number go to `warnings`.
std::vector<double> read_amounts(const std::filesystem::path& path, const Labels& labels,
                                 bool is_part, std::vector<std::string>& warnings,
                                 const Control& control = {});

}  // namespace apsp::io
