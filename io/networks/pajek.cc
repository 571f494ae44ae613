// Pajek's networks (.net) and projects (.paj), after Batagelj and Mrvar's reference manual:
// sections that start with a star, on vertices that count from 1.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_set>
#include <utility>

#include "engine/api/runtime.h"
#include "io/formats/attribute_edges.h"
#include "io/networks/entities.h"
#include "io/networks/opening.h"

namespace apsp::io {
namespace {

/// What a project holds beside its networks. Each may have a *Vertices line of its own.
bool is_beside_networks(std::string_view keyword) {
  return keyword == "*partition" || keyword == "*vector" || keyword == "*permutation" ||
         keyword == "*cluster" || keyword == "*hierarchy";
}

/// The words of a line, where quotes keep blanks in one.
class PajekWords {
 public:
  explicit PajekWords(std::string_view line) : rest_(trim(line)) {}

  std::string_view rest() const { return rest_; }

  /// Without its quotes. A quote within a label is one that no blank follows.
  std::string_view next() {
    const bool quoted = rest_.starts_with('"');
    std::size_t end = quoted;
    while (end < rest_.size() &&
           !(is_blank(rest_[end]) && (!quoted || (end > 1 && rest_[end - 1] == '"')))) {
      ++end;
    }
    std::string_view word = rest_.substr(quoted, end - quoted);
    rest_ = trim(rest_.substr(end));
    if (quoted && word.ends_with('"')) word.remove_suffix(1);
    return word;
  }

 private:
  std::string_view rest_;
};

class PajekReader {
 public:
  explicit PajekReader(Input& input) : input_(input), lines_(input.lines), edges_(input) {}

  Graph read() {
    while (lines_.next()) {
      const std::string_view line = trim(lines_.text());
      if (line.empty() || line[0] == '%' || line[0] == '#' || line.starts_with("/*")) continue;
      line[0] == '*' ? open_section(PajekWords(line)) : read_line(PajekWords(line));
    }
    close_section();
    report_networks();
    name_vertices();
    input_.describe("Pajek", ways_ == Ways::kOne);
    return edges_.finish();
  }

 private:
  enum class Section { kNone, kSkipped, kVertices, kPairs, kLists, kMatrix };

  void open_section(PajekWords words) {
    close_section();
    const std::string_view written = words.next();
    const std::string keyword = lower(written);
    const bool unnamed_network = keyword == "*vertices" && networks_.empty() && !beside_;
    section_ = Section::kSkipped;
    if (keyword == "*network" || unnamed_network) open_network(unnamed_network ? "" : words.rest());
    if (is_beside_networks(keyword)) {
      beside_ = true;
      reading_ = false;
    }
    if (keyword == "*network" || keyword == "*description" || beside_) return;
    if (!reading_ && !networks_.empty()) return;
    if (keyword == "*vertices") return open_vertices(words);
    if (keyword == "*arcs" || keyword == "*edges") {
      section_ = Section::kPairs;
    } else if (keyword == "*arcslist" || keyword == "*edgeslist") {
      section_ = Section::kLists;
    } else if (keyword == "*matrix") {
      section_ = Section::kMatrix;
    } else {
      lines_.fail(
          fmt::format("the section {} cannot be read; save the network with *Arcs and "
                      "*Edges",
                      quote(written)));
    }
    if (!declared_) lines_.fail("no line '*Vertices N' comes before this one; add it");
    const bool two_mode_matrix = section_ == Section::kMatrix && first_mode_ > 0;
    ways_ = keyword.starts_with("*edges") || two_mode_matrix ? Ways::kBoth : Ways::kOne;
    has_lines_ = true;
    entries_ = 0;
    open_relation(words);
  }

  void open_network(std::string_view name) {
    if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) {
      name = name.substr(1, name.size() - 2);
    }
    if (networks_.size() == kMostNetworks) {
      lines_.fail(fmt::format("the project is past the limit of {} networks", kMostNetworks));
    }
    networks_.emplace_back(name);
    const std::string& wanted = input_.options.table;
    reading_ = !declared_ &&
               (wanted.empty() || wanted == name || wanted == std::to_string(networks_.size()));
    beside_ = false;
  }

  /// In a network of two modes, a second number counts the vertices of the first.
  void open_vertices(PajekWords words) {
    if (declared_) lines_.fail("the network has a second *Vertices; put a *Network line before it");
    const std::size_t vertices = input_.declare_vertices(words.next());
    const std::string_view first_mode = words.next();
    if (!first_mode.empty() && is_number(first_mode)) {
      first_mode_ = input_.count(first_mode, "vertices of the first mode", vertices);
    }
    declared_ = true;
    section_ = Section::kVertices;
  }

  /// Such as `:2 "advises"`. It is called by its name, or else by its number.
  void open_relation(PajekWords words) {
    relation_.clear();
    if (!words.rest().starts_with(':')) return;
    words = PajekWords(words.rest().substr(1));
    const std::string_view number = words.next();
    relation_ = words.rest().empty() ? number : words.next();
    relations_[std::string(number)] = relation_;
  }

  void close_section() const {
    if (section_ != Section::kMatrix || entries_ == matrix_rows() * matrix_columns()) return;
    lines_.fail(fmt::format("the matrix ends after {} of its {} by {} entries; get the whole file",
                            entries_, matrix_rows(), matrix_columns()));
  }

  void read_line(PajekWords words) {
    switch (section_) {
      case Section::kNone:
        lines_.fail("a Pajek file starts with '*Vertices N'; is the \a--format\a right?");
      case Section::kSkipped:
        return;
      case Section::kVertices:
        return read_vertex(words);
      case Section::kPairs:
        return read_pair(words);
      case Section::kLists:
        return read_list(words);
      case Section::kMatrix:
        while (!words.rest().empty()) read_entry(words.next());
    }
  }

  void read_vertex(PajekWords words) {
    const Vertex vertex = input_.vertex(words.next());
    if (vertex >= names_.size()) {
      if (vertex >= names_.capacity()) {
        const std::size_t room = std::min(2 * std::size_t{vertex} + 1, input_.traits.labels.size());
        require_memory(input_.options.control, room * sizeof(std::string), "the labels");
        names_.reserve(room);
      }
      names_.resize(vertex + 1);
    }
    // Else edges under a missing or misspelt heading would pass for labels.
    if (!names_[vertex].empty()) {
      lines_.fail(
          fmt::format("vertex {} is listed twice; is *Arcs or *Edges missing above?", vertex + 1));
    }
    names_[vertex] = without_entities(words.next());
    input_.expect_utf8("label", names_[vertex]);
  }

  /// "[RELATION:] TAIL HEAD [VALUE]", and then times in brackets and how to draw the line.
  void read_pair(PajekWords words) {
    std::string_view first = words.next();
    std::string_view relation = relation_;
    if (first.ends_with(':')) {
      relation = first.substr(0, first.size() - 1);
      const auto named = relations_.find(relation);
      if (named != relations_.end()) relation = named->second;
      first = words.next();
    }
    const Vertex tail = input_.vertex(first);
    const Vertex head = input_.vertex(words.next());
    std::string_view word = words.next();
    const bool parameter = !word.empty() && word[0] >= 'A' &&
                           (word[0] == '[' || (!words.rest().empty() && !is_number(word)));
    if (!word.empty() && !parameter) {
      set_weight(word);
      word = words.next();
    }
    for (; !word.empty() || !words.rest().empty(); word = words.next()) {
      if (word == "l") edges_.set(edges_.column("label"), without_entities(words.next()));
      if (word.starts_with('[') && !std::exchange(timed_, true)) {
        input_.note("the edges of all times were read together");
      }
    }
    add(tail, head, relation);
  }

  void read_list(PajekWords words) {
    const Vertex tail = input_.vertex(words.next());
    while (!words.rest().empty()) add(tail, input_.vertex(words.next()), relation_);
  }

  std::size_t matrix_rows() const {
    return first_mode_ > 0 ? first_mode_ : input_.traits.labels.size();
  }
  std::size_t matrix_columns() const { return input_.traits.labels.size() - first_mode_; }

  /// Here the format itself says that 0 is no edge.
  void read_entry(std::string_view entry) {
    if (entries_ == matrix_rows() * matrix_columns()) {
      lines_.fail(fmt::format("the matrix has more than {} by {} entries; correct it, or *Vertices",
                              matrix_rows(), matrix_columns()));
    }
    const std::size_t at = entries_++;
    if (input_.options.zeros != Zeros::kEdges) {
      const ParsedNumber number = parse_number(entry);
      if (number.fault == ParsedNumber::Fault::kNone && number.value == Number()) return;
    }
    set_weight(entry);
    add(at / matrix_columns(), first_mode_ + at % matrix_columns(), relation_);
  }

  void set_weight(std::string_view value) {
    if (!weight_column_) {
      weight_column_ = edges_.column("weight");
      edges_.set_default(*weight_column_, "1");
    }
    edges_.set(*weight_column_, value);
  }

  void add(Vertex tail, Vertex head, std::string_view relation) {
    if (!relation.empty()) edges_.set(edges_.column("relation"), relation);
    edges_.add_edge(tail, head, ways_, lines_.number());
  }

  void report_networks() {
    const std::string& wanted = input_.options.table;
    if (!declared_ && !wanted.empty() && !networks_.empty()) {
      input_.bytes.fail(
          fmt::format("there is no network {}; pass \a--table\a with {}, or with a "
                      "number from 1",
                      quote(wanted), quote_list(networks_, "or")));
    }
    if (!declared_) input_.bytes.fail("there is no network with a line '*Vertices N'");
    if (!has_lines_) input_.warn("there is no *Arcs or *Edges; the file may be cut short");
    if (networks_.size() > 1 && wanted.empty()) {
      input_.warn(
          fmt::format("the project has the networks {}, and only the first was read; "
                      "\a--table\a chooses one",
                      quote_list(networks_)));
    }
    if (relations_.size() > 1 && input_.options.where.empty()) {
      input_.note(fmt::format("{} were read together; \a--where\a chooses by 'relation'",
                              counted(relations_.size(), "relation")));
    }
  }

  void name_vertices() {
    if (std::ranges::all_of(names_, &std::string::empty)) return;
    constexpr std::size_t kBytesEach = 48;
    require_memory(input_.options.control, names_.size() * kBytesEach, "the labels");
    const std::unordered_set<std::string_view> distinct(names_.begin(), names_.end());
    if (distinct.size() == input_.traits.labels.size() && !distinct.contains("")) {
      input_.traits.labels = Labels::named(std::move(names_));
    } else {
      input_.note("not every vertex has a name of its own, so the labels are their numbers");
    }
  }

  static constexpr std::size_t kMostNetworks = 100'000;

  Input& input_;
  LineSource& lines_;
  AttributeEdges edges_;
  Section section_ = Section::kNone;
  std::vector<std::string> networks_;
  bool reading_ = false;   ///< Whether the current network is the one asked for.
  bool beside_ = false;    ///< Whether this is a part of the project that is no network.
  bool declared_ = false;  ///< Whether the network asked for has had its *Vertices.
  std::size_t first_mode_ = 0;
  std::vector<std::string> names_;
  Ways ways_ = Ways::kOne;
  bool has_lines_ = false;  ///< Whether it has had a section of edges.
  bool timed_ = false;
  std::string relation_;
  std::map<std::string, std::string, std::less<>> relations_;  ///< Their names, by number.
  std::optional<std::size_t> weight_column_;
  std::size_t entries_ = 0;  ///< Of the current matrix.
};

/// Other programs use .net for edge lists, so that extension is no sign.
bool is_pajek(Input& input) {
  Opening opening(input.bytes);
  opening.skip({{"%", "\n"}, {"#", "\n"}, {"/*", "\n"}});
  const std::string keyword = lower(opening.word());
  return keyword == "*vertices" || keyword == "*network" || keyword == "*description" ||
         is_beside_networks(keyword) || input.has_extension({".paj"});
}

Graph read_pajek(Input& input) { return PajekReader(input).read(); }

}  // namespace

extern const FormatReader kPajekReader = {Format::kPajek, "pajek",    true,
                                          is_pajek,       read_pajek, true};

}  // namespace apsp::io
