#include "io/formats/lookalikes.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace apsp::io {
namespace {

using FirstLines = std::span<const std::string_view>;

/// The whole lines at the start of the file, but for blank ones.
std::vector<std::string_view> first_lines(ByteSource& bytes) {
  constexpr std::size_t kBytes = 1 << 16;
  std::string_view text = bytes.peek(kBytes);
  if (text.size() == kBytes) text = text.substr(0, text.find_last_of("\r\n"));
  if (text.starts_with("\ufeff")) text.remove_prefix(3);
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    const std::size_t end =
        std::ranges::find_if(text, [](char c) { return c == '\r' || c == '\n'; }) - text.begin();
    if (const std::string_view line = trim(text.substr(0, end)); !line.empty())
      lines.push_back(line);
    text.remove_prefix(std::min(end + 1, text.size()));
  }
  return lines;
}

/// "# vertex" lines, each above its neighbours and perhaps their weights.
bool is_lgl(FirstLines lines) {
  std::unordered_set<std::string_view> tails;
  std::unordered_set<std::string_view> heads;
  for (const std::string_view line : lines) {
    Words words(line);
    const std::string_view first = words.next();
    const std::string_view second = words.next();
    if (!words.next().empty() || (first != "#" && tails.empty())) return false;
    first == "#" ? tails.insert(second) : heads.insert(first);
  }
  return tails.size() > 1 &&
         std::ranges::any_of(tails, [&](auto tail) { return heads.contains(tail); });
}

/// Vertices, a bare "#", and then edges between them.
bool is_tgf(FirstLines lines) {
  const auto mark = std::ranges::find(lines, "#");
  if (mark == lines.begin() || lines.end() - mark < 2) return false;
  std::unordered_set<std::string_view> ids;
  const auto declares = [&](std::string_view line) {
    return line[0] != '#' && ids.insert(Words(line).next()).second;
  };
  const auto joins = [&](std::string_view line) {
    Words words(line);
    return ids.contains(words.next()) && ids.contains(words.next());
  };
  return std::all_of(lines.begin(), mark, declares) && std::all_of(mark + 1, lines.end(), joins);
}

bool is_gdf(FirstLines lines) {
  return !lines.empty() && lower(lines[0].substr(0, 8)) == "nodedef>";
}

/// Lines of "KEYWORD : value", among them the size.
bool is_tsplib(FirstLines lines) {
  for (const std::string_view line : lines) {
    const std::size_t colon = line.find(':');
    if (colon == std::string_view::npos) return false;
    const std::string_view keyword = trim(line.substr(0, colon));
    if (keyword == "DIMENSION") return true;
    if (keyword != "NAME" && keyword != "TYPE" && keyword != "COMMENT") return false;
  }
  return false;
}

}  // namespace

void refuse_lookalikes(Input& input) {
  const std::vector<std::string_view> lines = first_lines(input.bytes);
  const auto refuse = [&](std::string_view format, std::string_view remedy) {
    input.bytes.fail(fmt::format(
        "this is {}, which cannot be read; {}, or pass \a--format edges\a if each row is an edge",
        format, remedy));
  };
  if (input.has_extension({".lgl"}) || is_lgl(lines)) {
    refuse("LGL", "have igraph save it as NCOL or GraphML");
  }
  if (input.has_extension({".tgf"}) || is_tgf(lines)) {
    refuse("TGF", "save it as GraphML, or keep only the rows below its '#'");
  }
  if (input.has_extension({".gdf"}) || is_gdf(lines)) {
    refuse("GDF", "have Gephi export it as GEXF, GraphML or a table of edges");
  }
  if (input.has_extension({".tsp", ".atsp"}) || is_tsplib(lines)) {
    refuse("TSPLIB", "save its distances as a square matrix, in CSV or .npy");
  }
}

}  // namespace apsp::io
