#include "harness.h"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cmath>
#include <fstream>

#include "engine/graph/arc_reader.h"
#include "io/text.h"

namespace apsp::fuzz {

void require(bool holds, std::string_view property) {
  if (holds) return;
  fmt::print(stderr, "this does not hold: {}\n", io::printable(property));
  std::abort();
}

std::filesystem::path file_with(std::string_view bytes) {
  static const int file = memfd_create("input", 0);
  const auto size = static_cast<ssize_t>(bytes.size());
  require(ftruncate(file, size) == 0 && pwrite(file, bytes.data(), size, 0) == size,
          "the input can be written");
  return fmt::format("/proc/self/fd/{}", file);
}

Control with_little_memory() {
  constexpr std::size_t kSpareBytes = 8 << 20;
  std::size_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages >> pages;
  return {.threads = 1, .memory_bytes = pages * getpagesize() + kSpareBytes};
}

void allow_refusal(const std::function<void()>& work) {
  try {
    work();
  } catch (const InputError& error) {
    require(io::printable(error.what()) == error.what(), "messages are printable");
  } catch (const ResourceError& error) {
    require(io::printable(error.what()) == error.what(), "messages are printable");
  }
}

void require_sound(const Graph& graph) {
  constexpr std::size_t kMostChecked = 2000;
  require(graph.labels().size() == graph.vertices(), "each vertex has a label");
  ArcReader<double> read(graph);
  for (Vertex v = 0; v < std::min(graph.vertices(), kMostChecked); ++v) {
    require(graph.labels().find(graph.labels()[v]) == v, "a label finds its vertex");
    const Arcs<double> arcs = read(v);
    for (std::size_t a = 0; a < arcs.size(); ++a) {
      require(arcs.heads[a] < graph.vertices(), "heads are in range");
      require(a == 0 || arcs.heads[a - 1] < arcs.heads[a], "parallel arcs are merged");
      require(std::isfinite(arcs.weights[a]), "weights are finite");
    }
  }
  if (arc_lists(graph) == nullptr) return;  // A saved matrix's count of arcs is taken on trust.
  const Edges edges = graph.edge_list();
  const auto one_each = [&](const auto& list) {
    require(list.size() == edges.tails.size(),
            "each edge has a head, a weight, a number and a cell");
  };
  one_each(edges.heads);
  one_each(graph.edge_numbers());
  std::visit(one_each, edges.weights);
  for (const Column& column : graph.columns()) std::visit(one_each, column.values);
  for (std::size_t e = 0; e < edges.tails.size(); ++e) {
    require(std::max(edges.tails[e], edges.heads[e]) < graph.vertices(), "ends are in range");
  }
  if (graph.vertices() <= kMostChecked) arc_edges(graph, {});
}

}  // namespace apsp::fuzz

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  apsp::fuzz::try_input({data, size});
  return 0;
}
