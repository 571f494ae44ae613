#include "io/scenario/scenario_table.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/api/graph.h"
#include "io/formats/formats.h"
#include "io/input/missing_value.h"

namespace apsp::io {
namespace {

ByteSource& in_text(ByteSource& bytes) {
  if (bytes.peek(1).empty()) bytes.fail("the file is empty");
  refuse_foreign(bytes);
  return bytes;
}

bool is_a_part(const Graph& graph) {
  return std::ranges::any_of(graph.traits().reading.notes, [&](const std::string& note) {
    return note.starts_with("kept the largest") &&
           !note.ends_with(fmt::format(" of {} vertices", graph.vertices()));
  });
}

}  // namespace

ScenarioTable::ScenarioTable(const Graph& graph, ByteSource& bytes, const ReadOptions& options)
    : input(in_text(bytes), options),
      records(input.lines, graph.labels()),
      is_part_(is_a_part(graph)) {
  input.traits = graph.traits();
}

bool ScenarioTable::leaves_out() {
  left_out_ += is_part_;
  return is_part_;
}

bool ScenarioTable::is_missing(std::size_t column) const {
  const std::string_view cell = records.cell(column);
  // A lookup that failed is no blank: it would ban a turn.
  return cell.empty() || (is_missing_value(cell) && cell != "#N/A") || lower(cell) == "nan";
}

void ScenarioTable::fail_no_edge(Vertex tail, Vertex head, std::string_view remedy) const {
  const Labels& labels = input.traits.labels;
  records.fail(fmt::format("no edge leads from {} to {}; {}", quote(labels[tail]),
                           quote(labels[head]), remedy));
}

GraphTraits ScenarioTable::finish(std::string_view effect) {
  const std::string name = printable(input.bytes.name());
  input.note(fmt::format("{} {}", name, effect));
  if (const auto doubt = records.doubt()) input.warn(*doubt);
  if (left_out_ > 0) {
    input.warn(fmt::format("{}: left out {} about what is not in the largest component", name,
                           counted(left_out_, "row")));
  }
  return std::move(input.traits);
}

}  // namespace apsp::io
