// Node-link JSON: a list of nodes and a list of edges, as NetworkX, D3, Cytoscape.js, graphology,
// vis.js and the JSON Graph Format write them.
#include <fmt/core.h>

#include <algorithm>

#include "engine/api/runtime.h"
#include "io/formats/attribute_edges.h"
#include "io/growth.h"
#include "io/networks/conventions.h"
#include "io/networks/json.h"
#include "io/networks/opening.h"

namespace apsp::io {
namespace {

class NodeLinkReader final : JsonReader {
 public:
  explicit NodeLinkReader(Input& input)
      : JsonReader(input), edges_(input, {.value_is_weight = true}) {}

  Graph read() {
    parse();
    if (!has_edges_) {
      input_.bytes.fail(
          "the JSON has no list called 'links' or 'edges'; save the graph in "
          "node-link form, as NetworkX's node_link_data does");
    }
    add_vertices();
    directed_ ? input_.describe("node-link JSON", *directed_)
              : describe_without_direction(input_, "node-link JSON");
    return edges_.finish();
  }

 private:
  /// kWrapper is an object that may hold the lists in the place of the file's own. kDetails is one
  /// in which a node or an edge keeps its attributes.
  enum class Part { kFile, kTop, kWrapper, kOptions, kNodes, kEdges, kNode, kEdge, kDetails };

  /// Of the keys that could give a value, the one with the highest rank does.
  struct Choice {
    std::string text;
    int rank = 0;
    bool number = false;

    void offer(int new_rank, std::string_view new_text, Kind kind = Kind::kString) {
      if (new_rank > rank && !new_text.empty()) {
        *this = {std::string(new_text), new_rank, kind == Kind::kNumber};
      }
    }
  };

  struct Node {
    std::string id;
    std::string name;
  };

  Step enter(std::string_view key, Kind kind) override {
    const bool object = kind == Kind::kObject;
    const Part parent = parts_.back();
    switch (parent) {
      case Part::kFile:
        return object ? go(Part::kTop) : open_edges();
      case Part::kTop:
      case Part::kWrapper:
        if (key == "nodes") return go(Part::kNodes);
        if (!object) return key == "links" || key == "edges" ? open_edges() : Step::kSkip;
        if (parent == Part::kWrapper) return Step::kSkip;
        if (key == "graph" || key == "elements") return go(Part::kWrapper);
        return key == "options" ? go(Part::kOptions) : Step::kSkip;
      case Part::kNodes:
        return object ? open_item(Part::kNode, key) : Step::kSpell;
      case Part::kEdges:
        return object ? open_item(Part::kEdge, {}) : Step::kSpell;
      case Part::kNode:
      case Part::kEdge:
        if (object &&
            (key == "data" || key == "attributes" || key == "properties" || key == "metadata")) {
          return go(Part::kDetails);
        }
        [[fallthrough]];
      case Part::kDetails:
        // NetworkX writes a tuple, such as a grid's vertex, as an array.
        return item_ == Part::kEdge || key == "id" ? Step::kSpell : Step::kSkip;
      default:
        return Step::kSkip;
    }
  }

  Step go(Part part) {
    parts_.push_back(part);
    return Step::kEnter;
  }

  Step open_edges() {
    if (has_edges_) fail("this is a second list of edges; keep one");
    has_edges_ = true;
    return go(Part::kEdges);
  }

  /// The JSON Graph Format has each node under its `id`.
  Step open_item(Part item, std::string_view id) {
    item_ = item;
    item_line_ = line();
    id_ = name_ = tail_ = head_ = from_ = to_ = {};
    id_.offer(1, id);
    ways_ = Ways::kAsGraph;
    return go(item);
  }

  void value(std::string_view key, Kind kind, std::string_view text) override {
    const Part part = parts_.back();
    if (part == Part::kEdges) fail("an edge must be an object with a 'source' and a 'target'");
    if (part == Part::kNodes) {
      keep_node({std::string(key.empty() ? text : key), {}});
    } else if (part == Part::kTop || part == Part::kWrapper) {
      if (key == "directed" && !text.empty() && (part == Part::kTop || !directed_)) {
        directed_ = truth_of(input_, key, text, line());
      }
    } else if (part == Part::kOptions) {
      if (key == "type") directed_ = text != "undirected";
    } else if (part != Part::kFile) {
      const int rank = part == Part::kDetails ? 1 : 3;
      item_ == Part::kNode ? set_on_node(key, text, rank) : set_on_edge(key, kind, text, rank);
    }
  }

  void set_on_node(std::string_view key, std::string_view text, int rank) {
    if (key == "id" || key == "key") id_.offer(rank + (key == "id"), text);
    if (key == "label" || key == "name") name_.offer(rank + (key == "label"), text);
  }

  void set_on_edge(std::string_view key, Kind kind, std::string_view text, int rank) {
    Choice* end = key == "source"   ? &tail_
                  : key == "target" ? &head_
                  : key == "from"   ? &from_
                  : key == "to"     ? &to_
                                    : nullptr;
    if (end != nullptr) {
      if (kind == Kind::kObject) fail(fmt::format("'{}' is an object; write the node's id", key));
      end->offer(rank, text, kind);
    } else if ((key == "directed" || key == "undirected") && !text.empty()) {
      ways_ = truth_of(input_, key, text, line()) == (key == "directed") ? Ways::kOne : Ways::kBoth;
    } else {
      edges_.set(edges_.column(key), text);
    }
  }

  void leave() override {
    if (parts_.back() == Part::kNode) keep_node({std::move(id_.text), std::move(name_.text)});
    if (parts_.back() == Part::kEdge) add_edge();
    parts_.pop_back();
  }

  void add_edge() {
    if (tail_.rank == 0 || head_.rank == 0) {
      if (from_.rank == 0 || to_.rank == 0) {
        input_.lines.fail_at(item_line_, fmt::format("edge {} has no '{}'; add it", edges_.size(),
                                                     tail_.rank == 0 ? "source" : "target"));
      }
      if (tail_.rank > 0) edges_.set(edges_.column("source"), tail_.text);
      if (head_.rank > 0) edges_.set(edges_.column("target"), head_.text);
      tail_ = std::move(from_);
      head_ = std::move(to_);
    } else {
      if (from_.rank > 0) edges_.set(edges_.column("from"), from_.text);
      if (to_.rank > 0) edges_.set(edges_.column("to"), to_.text);
    }
    ends_are_numbers_ &= tail_.number && head_.number;
    // Most of these files are one line, where an edge's number says more.
    edges_.add_edge(tail_.text, head_.text, ways_, item_line_ > 1 ? item_line_ : 0);
  }

  /// What a node is called by the edges is known only once both lists have been read.
  void keep_node(Node node) {
    grow_for(nodes_, 1, input_.options.control, "the labels");
    nodes_.push_back(std::move(node));
  }

  /// Numbers as ends are places in the list, as in D3 before version 4, unless they could be ids.
  void add_vertices() {
    const auto numbered = [](const Node& node) { return is_number(node.id, '.'); };
    const bool by_place =
        edges_.size() > 0 && ends_are_numbers_ && std::ranges::none_of(nodes_, numbered);
    for_each_index(nodes_.size(), input_.options.control, [&](std::size_t place) {
      const auto& [id, name] = nodes_[place];
      if (by_place || (id.empty() && name.empty())) {
        edges_.add_vertex(std::to_string(place), id.empty() ? name : id);
      } else {
        edges_.add_vertex(id.empty() ? name : id, name);
      }
    });
    nodes_ = std::vector<Node>();
  }

  AttributeEdges edges_;
  std::vector<Part> parts_ = {Part::kFile};
  std::vector<Node> nodes_;
  std::optional<bool> directed_;
  bool has_edges_ = false;
  bool ends_are_numbers_ = true;

  Part item_ = Part::kNode;
  std::size_t item_line_ = 0;
  Choice id_, name_, tail_, head_, from_, to_;
  Ways ways_ = Ways::kAsGraph;
};

/// A label may start with a bracket too, so what follows that must fit.
bool is_node_link(Input& input) {
  Opening opening(input.bytes);
  const auto take = [&](std::string_view mark) {
    opening.skip({{"//", "\n"}, {"/*", "*/"}});
    return opening.take(mark);
  };
  if (take("{")) return take("\"") || take("}") || input.has_extension({".json"});
  return (take("[") && (take("{") || take("["))) || input.has_extension({".json"});
}

Graph read_node_link(Input& input) { return NodeLinkReader(input).read(); }

}  // namespace

extern const FormatReader kNodeLinkReader = {Format::kJson, "json", true, is_node_link,
                                             read_node_link};

}  // namespace apsp::io
