#include "io/formats/plain_weights.h"

#include <algorithm>

#include "io/expression/expression_words.h"
#include "io/formats/edge_rules.h"
#include "io/output/number_text.h"

namespace apsp::io {

bool needs_columns(const ReadOptions& options) {
  const auto is_other = [](const std::string& name) {
    return !means_the_weight(name) && !Expression::constant(name);
  };
  const auto names_one = [&](const std::string& text) {
    std::uint64_t number = 0;
    return parse_digits(text, number) || std::ranges::any_of(names_in(text), is_other);
  };
  return !(options.source + options.target + options.reverse_weight).empty() ||
         names_one(options.weight) || names_one(options.where);
}

Graph apply_expressions(Input& input, const Graph& graph) {
  if (input.options.unweighted) {
    input.bytes.fail(
        "\a--where\a has only the weights to look at, so drop \a--unweighted\a; to count edges, "
        "pass \a--weight \"1.0\"\a");
  }
  // The reader has applied the options that say which weights are no edge.
  const ReadOptions options = {.directed = graph.directed(),
                               .weight = input.options.weight,
                               .control = input.options.control,
                               .where = input.options.where};
  Input again(input.bytes, options);
  again.traits = input.traits;
  const Columns columns(again, {"source", "target", "weight"});
  EdgeRules rules(again, columns, {.chosen = {.weight = 2}});
  const Edges edges = graph.edge_list(options.control);
  rules.sink().expect(edges.tails.size());
  std::string cell;
  const auto add_all = [&]<class W>(const std::vector<W>& weights) {
    for_each_index(weights.size(), options.control, [&](std::size_t e) {
      if (weights[e] == kNoPath<W>) return rules.sink().add_closed(edges.tails[e], edges.heads[e]);
      again.place = {"edge", e};
      cell.clear();
      append_number(cell, weights[e]);
      const std::string_view row[] = {{}, {}, cell};
      rules.add(edges.tails[e], edges.heads[e], row);
    });
  };
  std::visit(add_all, edges.weights);
  Graph weighed = rules.finish();
  if (options.weight.empty()) again.traits.reading.weights = input.traits.reading.weights;
  input.traits = std::move(again.traits);
  return weighed;
}

}  // namespace apsp::io
