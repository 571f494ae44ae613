// The tables that are about a graph: its changes, turns, trips and amounts.
#include <apsp/read_demand.h>

#include "harness.h"
#include "io/formats/formats.h"
#include "io/input/byte_source.h"
#include "io/label_list.h"

namespace apsp::fuzz {
namespace {

Graph town(ReadOptions options) {
  io::ByteSource links("links", "from,to,weight,link_id\n1,2,4,1\n2,3,1,2\n3,1,2,3\n2,a,0.5,4\n");
  options.keep_columns = {"*"};
  options.keep_rows = true;
  return io::read_graph(links, options);
}

}  // namespace

void try_input(std::string_view bytes) {
  static const Graph graph = town({});
  const std::filesystem::path file = file_with(bytes);
  std::vector<std::string> warnings;
  allow_refusal([&] { require_sound(town({.change = file})); });
  allow_refusal([&] { require_sound(town({.turns = file})); });
  allow_refusal([&] { read_demand(file, graph, {.control = with_little_memory()}); });
  allow_refusal([&] { io::read_amounts(file, graph.labels(), false, warnings); });
}

}  // namespace apsp::fuzz
