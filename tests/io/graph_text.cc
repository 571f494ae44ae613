#include "graph_text.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>

#include "engine/graph/arc_reader.h"

namespace apsp::test {
namespace {

template <class W>
std::string spelt_edges(const Graph& graph) {
  std::string text;
  ArcReader<W> read(graph);
  for (Vertex tail = 0; tail < graph.vertices(); ++tail) {
    const Arcs<W> arcs = read(tail);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      if (!graph.directed() && arcs.heads[a] < tail) continue;
      text += fmt::format(" {}{}{}:{}", graph.labels()[tail], graph.directed() ? '>' : '-',
                          graph.labels()[arcs.heads[a]], arcs.weights[a]);
    }
  }
  return text;
}

std::string joined(const std::vector<std::string>& lines) {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  return text;
}

}  // namespace

TextFile::TextFile(std::string_view name, std::string_view bytes) {
  std::string folder = ::testing::TempDir() + "apsp-XXXXXX";
  path_ = std::filesystem::path(mkdtemp(folder.data())) / name;
  std::ofstream(path_, std::ios::binary) << bytes;
}

TextFile::~TextFile() {
  std::error_code ignored;
  std::filesystem::remove_all(path_.parent_path(), ignored);
}

Graph graph_in(std::string_view name, std::string_view bytes, const ReadOptions& options) {
  return read_graph(TextFile(name, bytes).path(), options);
}

std::string spelt(const Graph& graph) {
  std::string text;
  for (Vertex v = 0; v < graph.vertices(); ++v) text += graph.labels()[v] + ' ';
  const bool integers = data_of(graph).weights.decimals == 0;
  return text + '|' + (integers ? spelt_edges<std::int64_t>(graph) : spelt_edges<double>(graph));
}

std::string outcome(std::string_view name, std::string_view bytes, const ReadOptions& options) {
  try {
    return spelt(graph_in(name, bytes, options));
  } catch (const InputError& error) {
    const std::string message = error.what();
    const std::size_t at = message.find(fmt::format("/{}:", name));
    return at == std::string::npos ? message : message.substr(at + 1);
  }
}

std::string notes(const Graph& graph) { return joined(graph.traits().reading.notes); }

std::string warnings(const Graph& graph) { return joined(graph.traits().reading.warnings); }

::testing::AssertionResult has(const std::string& text, std::string_view part) {
  if (text.find(part) != std::string::npos) return ::testing::AssertionSuccess();
  return ::testing::AssertionFailure() << '"' << part << "\" is not in \"" << text << '"';
}

}  // namespace apsp::test
