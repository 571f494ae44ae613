// GraphML (Brandes, Eiglsperger and Lerner, the GraphML Primer), and the captions in yEd's
// drawings.
#include <fmt/core.h>

#include <map>
#include <utility>

#include "io/networks/conventions.h"
#include "io/networks/xml.h"

namespace apsp::io {
namespace {

enum class GraphmlPart { kRoot, kKey, kDefault, kGraph, kNode, kEdge, kData, kDrawing, kCaption };

class GraphmlReader final : public XmlGraphReader<GraphmlPart> {
 public:
  explicit GraphmlReader(Input& input) : XmlGraphReader(input) {}

 private:
  using Part = GraphmlPart;
  /// What may name a vertex, from the worst to the best.
  enum class Naming { kNone, kCaption, kName, kLabel };

  struct Key {
    std::string name;
    bool drawing = false;  ///< It holds yEd's shapes, among which are the captions.
    Naming naming = Naming::kNone;
    std::optional<std::size_t> column = {};
  };
  /// Some programs give one id to a key of the nodes and to another of the edges.
  using Keys = std::map<std::string, Key, std::less<>>;

  static Key key_named(std::string_view name, bool drawing = false) {
    const std::string word = lower(name);
    const Naming naming = word == "label"  ? Naming::kLabel
                          : word == "name" ? Naming::kName
                                           : Naming::kNone;
    return {std::string(name), drawing, naming};
  }

  std::optional<Part> open(const Element& element, Part parent) override {
    const std::string_view name = element.name;
    switch (parent) {
      case Part::kRoot:
        if (name == "key") return open_key(element);
        if (name == "graph" && ++graphs_ == 1) return open_graph(element);
        break;
      case Part::kKey:
        if (name == "default") return Part::kDefault;
        break;
      case Part::kGraph:
        if (name == "node" || name == "edge") return open_item(element);
        if (name == "hyperedge") fail("a hyperedge has no one length; replace it by edges");
        if (name == "locator")
          fail("the graph is in another file, which is never fetched; name it");
        break;
      case Part::kNode:
      case Part::kEdge:
        if (name == "data" && item_) return open_data(element);
        if (name == "graph") return open_graph(element);
        break;
      case Part::kData:
      case Part::kDrawing:
        if (!key_->drawing) break;
        return name.ends_with("NodeLabel") || name.ends_with("EdgeLabel") ? Part::kCaption
                                                                          : Part::kDrawing;
      default:
        break;
    }
    return std::nullopt;
  }

  Part open_key(const Element& element) {
    if (graphs_ > 0) fail("a <key> comes after the <graph>; move it before");
    const std::string id(required(element, "id"));
    const std::string_view name = element["attr.name"];
    const std::string_view domain = element["for"];
    const bool any = domain.empty() || domain == "all";
    const Key key = key_named(name.empty() ? id : name, !element["yfiles.type"].empty());
    if (any || domain == "node") node_keys_[id] = key;
    key_ = any || domain == "edge" ? &(edge_keys_[id] = key) : nullptr;
    if (domain == "edge" && !key.drawing) column_of(*key_);
    return Part::kKey;
  }

  /// The vertices and edges of a nested graph join those around it.
  Part open_graph(const Element& element) {
    close_item();
    const std::string_view direction = element["edgedefault"];
    if (!direction.empty()) {
      ways_.push_back(ways_called(direction));
    } else {
      ways_.push_back(ways_.empty() ? Ways::kOne : ways_.back());
    }
    if (ways_.size() > 1) {
      if (!std::exchange(nested_, true)) input_.note("nested graphs were read as one");
    } else if (direction.empty()) {
      describe_without_direction(input_, "GraphML");
    } else {
      input_.describe("GraphML", ways_[0] == Ways::kOne);
    }
    return Part::kGraph;
  }

  Ways ways_called(std::string_view word) const {
    if (word != "directed" && word != "undirected") {
      fail(fmt::format("'edgedefault' is {}; write directed or undirected", quote(word)));
    }
    return word == "directed" ? Ways::kOne : Ways::kBoth;
  }

  Part open_item(const Element& element) {
    naming_ = Naming::kNone;
    name_.clear();
    if (element.name == "node") {
      id_ = required(element, "id");
      return *(item_ = Part::kNode);
    }
    begin_edge(element);
    edge_ways_ = ways_.back();
    if (const std::string_view directed = element["directed"]; !directed.empty()) {
      edge_ways_ = truth_of(input_, "directed", directed, line()) ? Ways::kOne : Ways::kBoth;
    } else if (element["type"].ends_with("directed")) {
      edge_ways_ = ways_called(element["type"]);  // as Gephi marks the edges of a mixed graph
    }
    if (const std::string_view id = element["id"]; !id.empty()) edges_.set(column_of(id_key_), id);
    return *(item_ = Part::kEdge);
  }

  /// A key that was never declared is named by its id.
  std::optional<Part> open_data(const Element& element) {
    Keys& keys = item_ == Part::kNode ? node_keys_ : edge_keys_;
    const std::string_view id = required(element, "key");
    auto found = keys.find(id);
    if (found == keys.end()) {
      if (item_ == Part::kNode && key_named(id).naming == Naming::kNone) return std::nullopt;
      found = keys.emplace(id, key_named(id)).first;
    }
    key_ = &found->second;
    const bool wanted = item_ == Part::kEdge || key_->drawing || key_->naming != Naming::kNone;
    return wanted ? std::optional(Part::kData) : std::nullopt;
  }

  void close(Part part, std::string_view text) override {
    if (part == Part::kDefault && key_ != nullptr && !key_->drawing) {
      edges_.set_default(column_of(*key_), text);
    } else if (part == Part::kGraph) {
      ways_.pop_back();
    } else if (part == Part::kNode || part == Part::kEdge) {
      close_item();
    } else if (part == Part::kCaption) {
      offer_name(Naming::kCaption, text);
    } else if (part == Part::kData && !key_->drawing) {
      item_ == Part::kEdge ? edges_.set(column_of(*key_), text) : offer_name(key_->naming, text);
    }
  }

  void offer_name(Naming naming, std::string_view text) {
    if (naming <= naming_ || text.empty()) return;
    naming_ = naming;
    name_ = text;
  }

  void close_item() {
    if (item_ == Part::kNode) edges_.add_vertex(id_, name_);
    if (item_ == Part::kEdge) {
      if (!name_.empty()) edges_.set(column_of(caption_key_), name_);
      end_edge(edge_ways_);
    }
    item_.reset();
  }

  std::size_t column_of(Key& key) {
    if (!key.column) key.column = edges_.column(key.name);
    return *key.column;
  }

  std::vector<Ways> ways_;  ///< The default of each graph that is open.
  bool nested_ = false;
  Keys node_keys_;
  Keys edge_keys_;
  Key id_key_ = {"id"};
  Key caption_key_ = {"label"};
  Key* key_ = nullptr;  ///< Of the <key> or <data> that is open.

  std::optional<Part> item_;  ///< The node or the edge that is yet to be added.
  std::string id_;
  std::string name_;
  Naming naming_ = Naming::kNone;
  Ways edge_ways_ = Ways::kOne;
};

/// XML whose first element is out of sight is most likely this.
bool is_graphml(Input& input) {
  if (const std::string root = xml_root(input.bytes); !root.empty()) return root == "graphml";
  return input.has_extension({".graphml"}) ||
         (declares_xml(input.bytes) && !input.has_extension({".gexf"}));
}

Graph read_graphml(Input& input) { return GraphmlReader(input).read("graphml"); }

}  // namespace

extern const FormatReader kGraphmlReader = {Format::kGraphml, "graphml", true,     is_graphml,
                                            read_graphml,     false,     "graphml"};

}  // namespace apsp::io
