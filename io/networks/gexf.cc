// Gephi's GEXF, versions 1.0 to 1.3 (the schemas at gexf.net).
#include <fmt/core.h>

#include <map>
#include <utility>

#include "io/networks/conventions.h"
#include "io/networks/xml.h"

namespace apsp::io {
namespace {

/// kGroup is the graph or anything else that may hold nodes and edges, as a node may.
enum class GexfPart { kRoot, kGroup, kAttributes, kAttribute, kDefault, kEdge, kValues };

class GexfReader final : public XmlGraphReader<GexfPart> {
 public:
  explicit GexfReader(Input& input) : XmlGraphReader(input) {}

 private:
  using Part = GexfPart;

  struct Attribute {
    std::string title;
    std::size_t column = 0;
    std::size_t set_for = 0;  ///< The last edge that had a value, from 1.
    bool varies = false;
  };

  std::optional<Part> open(const Element& element, Part parent) override {
    const std::string_view name = element.name;
    switch (parent) {
      case Part::kRoot:
        if (name == "graph" && ++graphs_ == 1) return open_graph(element);
        break;
      case Part::kGroup:
        if (name == "edge") return open_edge(element);
        if (name == "node") edges_.add_vertex(required(element, "id"), element["label"]);
        if (name == "node" || name == "nodes" || name == "edges") return Part::kGroup;
        if (name == "attributes" && element["class"] == "edge") return Part::kAttributes;
        break;
      case Part::kAttributes:
        if (name != "attribute") break;
        if (edges_.size() > 0) fail("an <attribute> comes after the edges; move it before");
        declared_ = &attribute(required(element, "id"), element["title"]);
        return Part::kAttribute;
      case Part::kAttribute:
        if (name == "default") return Part::kDefault;
        break;
      case Part::kEdge:
        if (name == "attvalues") return Part::kValues;
        break;
      case Part::kValues:
        if (name == "attvalue") set_value(element);
        break;
      default:
        break;
    }
    return std::nullopt;
  }

  Part open_graph(const Element& element) {
    usual_ways_ = ways_in(element, "defaultedgetype", Ways::kBoth);
    input_.describe("GEXF", usual_ways_ == Ways::kOne);
    if (element["mode"] == "dynamic") input_.note("the edges of all times were read together");
    return Part::kGroup;
  }

  Ways ways_in(const Element& element, std::string_view attribute_name, Ways otherwise) const {
    const std::string word = lower(element[attribute_name]);
    if (word.empty() || word == "mixed") return otherwise;
    if (word == "directed") return Ways::kOne;
    if (word == "undirected" || word == "mutual") return Ways::kBoth;
    fail(fmt::format("'{}' is {}; write directed, undirected or mutual", attribute_name,
                     quote(word)));
  }

  Part open_edge(const Element& element) {
    begin_edge(element);
    ways_ = ways_in(element, "type", usual_ways_);
    for (const std::string_view name : {"id", "label", "kind"}) {
      const std::string_view value = element[name];
      if (!value.empty()) edges_.set(edges_.column(name), value);
    }
    if (const std::string_view weight = trim(element["weight"]); !weight.empty()) {
      edges_.set(attribute("weight").column, weight);
    }
    return Part::kEdge;
  }

  /// The id "weight" is the edge's own weight, which Gephi leaves out where it is 1.
  Attribute& attribute(std::string_view id, std::string_view title = {}) {
    if (const auto found = attributes_.find(id); found != attributes_.end()) return found->second;
    if (title.empty() || id == "weight") title = id;
    const std::size_t column = edges_.column(title);
    if (id == "weight") edges_.set_default(column, "1");
    return attributes_.emplace(id, Attribute{std::string(title), column}).first->second;
  }

  void set_value(const Element& element) {
    // Version 1.0 has "id" in the place of "for".
    Attribute& of =
        attribute(element["id"].empty() || !element["for"].empty() ? required(element, "for")
                                                                   : element["id"]);
    if (std::exchange(of.set_for, edges_.size() + 1) > edges_.size() &&
        !std::exchange(of.varies, true)) {
      input_.warn(
          fmt::format("line {}: {} changes over time, and each edge's last value was read; "
                      "to choose another time, export that alone",
                      line(), quote(of.title)));
    }
    edges_.set(of.column, trim(element["value"]));
  }

  void close(Part part, std::string_view text) override {
    if (part == Part::kEdge) end_edge(ways_);
    if (part == Part::kDefault) edges_.set_default(declared_->column, text);
  }

  Ways usual_ways_ = Ways::kBoth;
  std::map<std::string, Attribute, std::less<>> attributes_;  ///< The edges', by id.
  const Attribute* declared_ = nullptr;
  Ways ways_ = Ways::kBoth;
};

bool is_gexf(Input& input) {
  const std::string root = xml_root(input.bytes);
  return root == "gexf" || (root.empty() && input.has_extension({".gexf"}));
}

Graph read_gexf(Input& input) { return GexfReader(input).read("gexf"); }

}  // namespace

extern const FormatReader kGexfReader = {Format::kGexf, "gexf", true,  is_gexf,
                                         read_gexf,     false,  "gexf"};

}  // namespace apsp::io
