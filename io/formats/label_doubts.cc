#include "io/formats/label_doubts.h"

#include <fmt/core.h>

#include <unordered_map>

#include "engine/api/runtime.h"
#include "io/input/missing_value.h"

namespace apsp::io {
namespace {

/// Comparing spellings takes a hash table, which larger graphs, never typed by hand, are spared.
constexpr std::size_t kMostLabelsCompared = 100'000;

/// What word processors and web pages put in place of a typed character.
constexpr std::pair<std::string_view, char> kTypography[] = {
    {"\u00a0", ' '}, {"\u2018", '\''}, {"\u2019", '\''}, {"\u201c", '"'},
    {"\u201d", '"'}, {"\u2013", '-'},  {"\u2014", '-'}};

/// Such as "(1", from the row "(1, 2)".
bool opens_a_tuple(std::string_view label) {
  return (label.starts_with('(') || label.starts_with('[')) &&
         label.find_first_of(")]") == std::string_view::npos;
}

/// What labels that are probably meant to be the same have in common.
std::string essence(const std::string& label) {
  if (const auto whole = parse_whole(label)) return std::to_string(*whole);
  std::string text = lower(label);
  for (const auto& [typeset, typed] : kTypography) {
    for (std::size_t at = 0; (at = text.find(typeset, at)) != std::string::npos;) {
      text.replace(at, typeset.size(), 1, typed);
    }
  }
  std::erase_if(text, is_blank);
  return text;
}

void warn_of_respellings(Input& input, const Labels& labels) {
  std::unordered_map<std::string, Vertex> first_with;
  for (Vertex v = 0; v < labels.size(); ++v) {
    const auto [first, is_new] = first_with.emplace(essence(labels[v]), v);
    if (!is_new) {
      return input.warn(
          fmt::format("{} and {} are different vertices; if they are one, write them alike",
                      quote(labels[first->second]), quote(labels[v])));
    }
  }
}

}  // namespace

void warn_of_doubtful_labels(Input& input) {
  const Labels& labels = input.traits.labels;
  if (labels.first_number()) return;
  constexpr std::size_t kFew = 2;
  std::vector<std::string> texts;
  std::optional<std::string> missing;
  std::optional<std::string> tuple;
  for (Vertex v = 0; v < labels.size(); ++v) {
    check_stop(input.options.control);
    const std::string label = labels[v];
    std::uint64_t number = 0;
    if (parse_digits(label, number)) continue;
    if (texts.size() <= kFew && !is_number(label)) texts.push_back(label);
    input.expect_utf8("label", label);
    if (!missing && is_missing_value(label)) missing = label;
    if (!tuple && opens_a_tuple(label)) tuple = label;
  }
  const auto warn = [&](const std::optional<std::string>& label, std::string_view doubt) {
    if (label) input.warn(fmt::format("the label {} {}", quote(*label), doubt));
  };
  warn(tuple, "looks like a piece of a tuple; remove the brackets, or put the label in quotes");
  if (!texts.empty() && texts.size() <= kFew && labels.size() > 2 * texts.size()) {
    input.warn(fmt::format("all labels are numbers but {}; remove any row that is not an edge",
                           quote_list(texts)));
  } else {
    warn(missing, "is a vertex like any other; if it is a missing value, remove its rows");
  }
  if (labels.size() <= kMostLabelsCompared) warn_of_respellings(input, labels);
}

}  // namespace apsp::io
