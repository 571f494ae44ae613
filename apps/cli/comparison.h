// What verify and diff share: their flags, and their report.
#pragma once

#include <apsp/compare.h>

#include "cli/flags.h"
#include "cli/input_flags.h"
#include "cli/json.h"
#include "cli/text_table.h"
#include "io/result/plain_matrix.h"

namespace apsp::cli {

/// Declares --tolerance, --absolute-tolerance, --list and --tile.
void declare_comparing(Flags& flags, CompareOptions& options);

/// Declares --raw and --pitch.
void declare_plain_format(Flags& flags, io::PlainFormat& format);

/// --table names the matrix of an OMX file of distances, unless the `graph` beside it, if there is
/// one, is a file with tables itself. Takes the flag from `input` if so.
std::string take_omx_table(InputFlags& input, const std::string& graph);

/// The options' rows and columns, which are of `graph`, as vertices of another table's graph.
Options relabelled(Options options, const Graph& graph, const Description& table,
                   const std::string& file);

/// A comparison, with the table that was checked.
class ComparisonReport {
 public:
  /// Both arguments must outlive it.
  ComparisonReport(const Comparison& comparison, const Description& table)
      : comparison_(comparison), table_(table) {}

  void add_to(Json& json) const;

  /// The tolerance, the counts, the largest errors and the clusters.
  void add_to(TextTable& table) const;

  /// The first mismatches, under these headings. Empty if there are none.
  std::string first_mismatches(const std::string& expected, const std::string& found) const;

 private:
  std::string label(Vertex vertex) const { return table_.graph.labels()[vertex]; }
  Json json_of(const Mismatch& pair) const;
  Json json_of(const std::optional<Comparison::Worst>& worst) const;
  std::string text_of(const Comparison::Worst& worst) const;

  const Comparison& comparison_;
  const Description& table_;
};

struct KindNames {
  std::string_view too_long;
  std::string_view too_short;
  std::string_view missing_paths;
  std::string_view false_paths;
};

/// Such as "2 too long, 1 NaN". Empty if there is no mismatch.
std::string counted_kinds(const Comparison& comparison, const KindNames& names);

}  // namespace apsp::cli
