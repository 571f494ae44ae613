#include "analytics/replay/adjacency.h"

#include <numeric>
#include <unordered_map>
#include <utility>

namespace apsp::replay {

Adjacency adjacency_of(std::size_t vertices, std::vector<Vertex> tails, std::vector<Vertex> heads) {
  std::vector<Arc> first(vertices + 1);
  for (const Vertex tail : tails) ++first[tail + 1];
  std::partial_sum(first.begin(), first.end(), first.begin());
  return {std::move(first), std::move(tails), std::move(heads)};
}

Adjacency induced(const Adjacency& graph, std::span<const Vertex> members) {
  std::unordered_map<Vertex, Vertex> place_of;
  for (Vertex place = 0; place < members.size(); ++place) place_of[members[place]] = place;
  std::vector<Vertex> tails;
  std::vector<Vertex> heads;
  for (Vertex place = 0; place < members.size(); ++place) {
    for (Arc a = graph.first[members[place]]; a < graph.first[members[place] + 1]; ++a) {
      if (const auto head = place_of.find(graph.heads[a]); head != place_of.end()) {
        tails.push_back(place);
        heads.push_back(head->second);
      }
    }
  }
  return adjacency_of(members.size(), std::move(tails), std::move(heads));
}

}  // namespace apsp::replay
