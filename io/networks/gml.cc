// GML (Himsolt, "GML: A portable Graph File Format"): keys, each with a number, a string or a list.
#include <fmt/core.h>

#include "io/formats/attribute_edges.h"
#include "io/networks/conventions.h"
#include "io/networks/entities.h"
#include "io/networks/opening.h"

namespace apsp::io {
namespace {

/// Programs go beyond the specification's letters and digits, but none starts a key as a number.
bool is_gml_key(std::string_view word) {
  return !word.empty() && (static_cast<unsigned char>(word[0]) >= 'A');
}

/// The pairs of a file, in order. After one whose value is a list come that list's.
class GmlPairs {
 public:
  explicit GmlPairs(Input& input) : input_(input), lines_(input.lines) {}

  /// Moves to the next pair of the list that is open, or else leaves the list and returns false.
  bool next() {
    const Token first = token();
    if (first == Token::kEnd && depth_ > 0) {
      lines_.fail("the file ends inside a list; get the whole file, or add the missing ]");
    }
    if (first == Token::kEnd) return false;
    if (first == Token::kClose && depth_ == 0) lines_.fail("this ] closes no list; remove it");
    if (first == Token::kClose) {
      --depth_;
      return false;
    }
    if (first != Token::kWord || !is_gml_key(text_)) {
      lines_.fail(
          fmt::format("{} stands where a key should; give each key one value, and put "
                      "quotes around text",
                      quote(text_)));
    }
    key_ = text_;
    const Token second = token();
    if (second == Token::kEnd || second == Token::kClose) {
      lines_.fail_short(
          fmt::format("the key {} has no value; give each key one, and put quotes "
                      "around text",
                      quote(key_)));
    }
    is_list_ = second == Token::kOpen;
    if (is_list_) check_nesting(input_, ++depth_, lines_.number());
    return true;
  }

  std::string_view key() const { return key_; }
  bool is_list() const { return is_list_; }
  std::string_view value() const { return text_; }

  /// Moves past the pair's value, if it is a list.
  void skip() {
    for (const std::size_t outside = depth_ - is_list_; depth_ > outside;) next();
  }

 private:
  enum class Token { kWord, kString, kOpen, kClose, kEnd };

  Token token() {
    for (;;) {
      while (!rest_.empty() && is_blank(rest_[0])) rest_.remove_prefix(1);
      if (!rest_.empty() && rest_[0] != '#') break;
      rest_ = {};
      if (!lines_.next()) return Token::kEnd;
      rest_ = lines_.text();
    }
    const char first = rest_[0];
    if (first == '"') return string();
    const auto ends_word = [](char c) { return is_blank(c) || c == '[' || c == ']' || c == '"'; };
    std::size_t size = 1;
    while (!ends_word(first) && size < rest_.size() && !ends_word(rest_[size])) ++size;
    text_ = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return first == '[' ? Token::kOpen : first == ']' ? Token::kClose : Token::kWord;
  }

  Token string() {
    const std::size_t first_line = lines_.number();
    rest_.remove_prefix(1);
    string_.clear();
    std::size_t size = 0;
    while ((size = rest_.find('"')) == std::string_view::npos) {
      string_.append(rest_) += '\n';
      if (string_.size() > kMaxLineBytes) fail_long_value(input_, first_line);
      if (!lines_.next()) {
        lines_.fail_at(first_line,
                       "the file ends inside this string; get the whole file, or write a quote "
                       "within text as &quot;");
      }
      rest_ = lines_.text();
    }
    string_ += rest_.substr(0, size);
    rest_.remove_prefix(size + 1);
    if (string_.find('&') != std::string::npos) string_ = without_entities(string_);
    text_ = string_;
    return Token::kString;
  }

  Input& input_;
  LineSource& lines_;
  std::string_view rest_;  ///< Of the current line.
  std::string_view text_;
  std::string string_;
  std::string key_;
  bool is_list_ = false;
  std::size_t depth_ = 0;
};

class GmlReader {
 public:
  explicit GmlReader(Input& input)
      : input_(input), pairs_(input), edges_(input, {.value_is_weight = true}) {}

  Graph read() {
    std::size_t graphs = 0;
    while (pairs_.next()) {
      pairs_.key() == "graph" && pairs_.is_list() && ++graphs == 1 ? read_graph() : pairs_.skip();
    }
    if (graphs == 0)
      input_.bytes.fail("there is no 'graph [', as GML has; is the \a--format\a right?");
    warn_of_other_graphs(input_, graphs);
    return edges_.finish();
  }

 private:
  void read_graph() {
    bool directed = false;
    while (pairs_.next()) {
      const std::string_view key = pairs_.key();
      if (!pairs_.is_list()) {
        if (key == "directed") directed = says_directed();
        if (key == "edge" || key == "node") {
          input_.lines.fail(
              fmt::format("the {} has no [; give each key one value, and put quotes "
                          "around text",
                          key));
        }
      } else if (key == "edge") {
        read_edge();
      } else if (key == "node") {
        read_node();
      } else {
        pairs_.skip();
      }
    }
    input_.describe("GML", directed);
  }

  bool says_directed() const {
    return truth_of(input_, "directed", pairs_.value(), input_.lines.number());
  }

  /// Moves to the item's next pair whose value is no list. Those are drawings.
  bool next_value() {
    while (pairs_.next()) {
      if (!pairs_.is_list()) return true;
      pairs_.skip();
    }
    return false;
  }

  void take_once(std::string& value) const {
    if (!value.empty()) {
      input_.lines.fail(fmt::format("{} is given twice; remove one", quote(pairs_.key())));
    }
    value = pairs_.value();
  }

  void read_node() {
    std::string id;
    std::string label;
    std::string name;
    while (next_value()) {
      if (pairs_.key() == "id") take_once(id);
      if (pairs_.key() == "label") label = pairs_.value();
      if (pairs_.key() == "name") name = pairs_.value();
    }
    ++nodes_;
    // A node needs no id if no edge ends at it.
    if (id.empty()) id = fmt::format("node {}", nodes_);
    edges_.add_vertex(id, label.empty() ? name : label);
  }

  void read_edge() {
    const std::size_t line = input_.lines.number();
    std::string tail;
    std::string head;
    Ways ways = Ways::kAsGraph;
    while (next_value()) {
      const std::string_view key = pairs_.key();
      if (key == "source") {
        take_once(tail);
      } else if (key == "target") {
        take_once(head);
      } else if (key == "directed") {
        ways = says_directed() ? Ways::kOne : Ways::kBoth;  // as Gephi marks a mixed graph's edges
      } else {
        edges_.set(edges_.column(key), pairs_.value());
      }
    }
    if (tail.empty() || head.empty()) {
      input_.lines.fail_at(
          line, fmt::format("the edge has no '{}'; add it", tail.empty() ? "source" : "target"));
    }
    edges_.add_edge(tail, head, ways, line);
  }

  Input& input_;
  GmlPairs pairs_;
  AttributeEdges edges_;
  std::size_t nodes_ = 0;
};

/// A few pairs, such as Creator and Version, may come before the graph.
bool is_gml(Input& input) {
  constexpr int kMostPairs = 8;
  Opening opening(input.bytes);
  for (int pair = 0; pair < kMostPairs; ++pair) {
    opening.skip({{"#", "\n"}});
    const std::string_view key = opening.word("[\"");
    opening.skip({{"#", "\n"}});
    if (key == "graph" && opening.take("[")) return true;
    if (!is_gml_key(key) || opening.word().empty()) break;
  }
  return input.has_extension({".gml"});
}

Graph read_gml(Input& input) { return GmlReader(input).read(); }

}  // namespace

extern const FormatReader kGmlReader = {Format::kGml, "gml", true, is_gml, read_gml};

}  // namespace apsp::io
