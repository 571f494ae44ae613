// The elements of an XML file as they stream by, through Expat.
#pragma once

#include "io/formats/attribute_edges.h"
#include "io/formats/input.h"
#include "io/networks/conventions.h"

struct XML_ParserStruct;

namespace apsp::io {

/// The name of the file's first element without its prefix, or nothing if this is not XML.
std::string xml_root(ByteSource& bytes);

/// Whether the file starts with a declaration, a DOCTYPE or a comment, as no other text does.
bool declares_xml(ByteSource& bytes);

/// Nothing is fetched and no entity is expanded: a DOCTYPE that declares any is refused.
class XmlReader {
 public:
  XmlReader(const XmlReader&) = delete;
  XmlReader& operator=(const XmlReader&) = delete;
  virtual ~XmlReader() = default;

 protected:
  /// Valid during the call that is given it.
  struct Element {
    std::string_view name;  ///< Without the root's prefix. Other prefixes stay.
    const char** attributes;

    /// Empty if there is no such attribute.
    std::string_view operator[](std::string_view attribute) const;
  };

  explicit XmlReader(Input& input) : input_(input) {}

  /// Calls enter() and leave() for what is inside the first element, which must be `root`.
  void parse(std::string_view root);

  /// Returns false to skip the element and all that it holds. Else leave() follows.
  virtual bool enter(const Element& element) = 0;

  /// `text` is the element's own, after any child that was entered, and trimmed.
  virtual void leave(std::string_view text) = 0;

  /// The same as element[attribute], but throws InputError if that is empty.
  std::string_view required(const Element& element, std::string_view attribute) const;

  std::size_t line() const;
  [[noreturn]] void fail(std::string_view cause) const { input_.lines.fail_at(line(), cause); }

  Input& input_;

 private:
  template <auto kStep, class... Arguments>
  static void guarded(void* reader, Arguments... arguments);

  void on_doctype(const char*, const char*, const char*, int has_declarations);
  void on_unknown_entity(const char* name, int);
  void on_start(const char* name, const char** attributes);
  void on_end(const char*);
  void on_text(const char* text, int size);
  void feed();
  [[noreturn]] void fail_syntax(bool at_end) const;

  XML_ParserStruct* parser_ = nullptr;
  std::exception_ptr fault_;
  std::string_view root_;
  std::string prefix_;
  std::string text_;
  std::size_t depth_ = 0;
  std::size_t skipped_depth_ = 0;  ///< Of the element being skipped, or 0.
};

/// Reads the first <graph> of a file. `Part` says what an open element is to the format, and the
/// file's first element is its kRoot.
template <class Part>
class XmlGraphReader : protected XmlReader {
 public:
  Graph read(std::string_view root) {
    parse(root);
    if (graphs_ == 0) fail("the file has no <graph>");
    warn_of_other_graphs(input_, graphs_);
    return edges_.finish();
  }

 protected:
  explicit XmlGraphReader(Input& input) : XmlReader(input), edges_(input) {}

  /// Nothing skips the element and all that it holds. Else close() follows, as leave() would.
  virtual std::optional<Part> open(const Element& element, Part parent) = 0;
  virtual void close(Part part, std::string_view text) = 0;

  /// An edge takes the cells that are set between these two calls.
  void begin_edge(const Element& element) {
    tail_ = required(element, "source");
    head_ = required(element, "target");
    edges_.prefetch(tail_);
    edges_.prefetch(head_);
    edge_line_ = line();
  }
  void end_edge(Ways ways) { edges_.add_edge(tail_, head_, ways, edge_line_); }

  AttributeEdges edges_;
  std::size_t graphs_ = 0;  ///< For open() to count.

 private:
  bool enter(const Element& element) final {
    const std::optional<Part> part = open(element, parts_.back());
    if (part) parts_.push_back(*part);
    return part.has_value();
  }

  void leave(std::string_view text) final {
    close(parts_.back(), text);
    parts_.pop_back();
  }

  std::vector<Part> parts_ = {Part::kRoot};
  std::string tail_;
  std::string head_;
  std::size_t edge_line_ = 0;
};

}  // namespace apsp::io
