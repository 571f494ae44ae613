#include "analytics/compare/matching.h"

#include "engine/api/graph.h"

namespace apsp::compare {

Matching::Matching(const Labels& expected, const Labels& found) : twin(found.size()) {
  std::vector<bool> matched(expected.size());
  for (Vertex v = 0; v < found.size(); ++v) {
    twin[v] = expected.find(found[v]).value_or(kNoVertex);
    if (twin[v] == kNoVertex) {
      only_found.push_back(found[v]);
    } else {
      matched[twin[v]] = true;
    }
  }
  for (Vertex v = 0; v < expected.size(); ++v) {
    if (!matched[v]) only_expected.push_back(expected[v]);
  }
}

}  // namespace apsp::compare
