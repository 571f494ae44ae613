// Reads a graph from a file in any supported format.
#pragma once

#include <apsp/error.h>
#include <apsp/graph.h>
#include <apsp/options.h>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace apsp {

enum class Format {
  kAuto,
  kDimacs,
  kEdges,
  kMatrixMarket,
  kMetis,
  kTntp,
  kMatrix,
  kNpy,
  kGraphml,
  kGexf,
  kGml,
  kPajek,
  kDot,
  kJson,
  kSif,
  kAdjacencyList,
  kSqlite,
  kOmx
};

/// What a 0 off a matrix's diagonal means.
enum class Zeros { kAsk, kEdges, kMissing };

/// An option that cannot apply to the file's format is refused, never ignored.
struct ReadOptions {
  Format format = Format::kAuto;      ///< By default, from the content and the extension.
  std::optional<bool> directed = {};  ///< By default, what the format says.
  bool unweighted = false;            ///< Every edge weighs 1.
  /// Columns, each a header name or a number from 1. Empty for the default.
  std::string source = {};
  std::string target = {};
  std::string weight = {};
  /// The labels of the zones, which routes may not cross. By default, those the file declares.
  std::optional<std::vector<std::string>> zones = {};
  bool through_zones = false;      ///< Routes may cross zones.
  bool largest_component = false;  ///< Keep only the largest strong component.
  Zeros zeros = Zeros::kAsk;
  std::optional<Number> no_path = {};  ///< A weight that means "no edge".
  Control control = {};
  /// The columns for Graph::columns(), named as above. "*" is all that the file has, if any.
  std::vector<std::string> keep_columns = {};
  /// Keep every cell as it was written, for save_edges().
  bool keep_rows = false;
  /// The weight of each row's way back, and a condition for keeping an edge. Like `weight`, each is
  /// a column or an expression on columns, such as "time + 0.04 * length" or "lanes > 0".
  std::string reverse_weight = {};
  std::string where = {};
  std::string encoding = {};            ///< A name that iconv knows. By default, UTF-8.
  bool largest_weak_component = false;  ///< Keep only the largest weak component.
  /// Which table of a database, matrix of an OMX file, or network of a Pajek project.
  std::string table = {};
  /// Tables that apply to the graph once it is read, in this order. `change` has rows of from, to
  /// and weight, which set or add edges; inf closes them. `turns` has rows of from, via, to and
  /// perhaps a penalty, as Graph::with_turns() takes them; or is a GMNS movement table.
  std::filesystem::path change = {};
  std::filesystem::path turns = {};
};

/// Reads `path`, or standard input for "-", unpacking gzip, bzip2 and zstd. The graph's
/// traits().reading says what was assumed. Throws InputError with the file, line, cause and remedy;
/// ResourceError; and Interrupted. Time and memory are linear in the file's size.
Graph read_graph(const std::filesystem::path& path, const ReadOptions& options = {});

}  // namespace apsp
