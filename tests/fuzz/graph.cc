// read_graph, in the format that the program is named after. The program "auto" detects it.
#include <algorithm>
#include <cerrno>
#include <cmath>

#include "harness.h"
#include "io/formats/formats.h"
#include "io/text.h"

namespace apsp::fuzz {
namespace {

/// An input that starts with byte 1 spends two more on the options, so graph files are seeds.
ReadOptions take_options(std::string_view& bytes) {
  ReadOptions options = {
      .format = io::format_named(program_invocation_short_name).value_or(Format::kAuto)};
  if (bytes.size() < 3 || bytes[0] != 1) return options;
  unsigned bits = std::uint8_t(bytes[1]) << 8 | std::uint8_t(bytes[2]);
  bytes.remove_prefix(3);
  const auto pick = [&bits]<class T>(T& option, std::initializer_list<std::type_identity_t<T>> of) {
    option = of.begin()[bits % of.size()];
    bits /= of.size();
  };
  pick(options.directed, {std::nullopt, true, false});
  pick(options.unweighted, {false, true});
  pick(options.largest_component, {false, true});
  pick(options.zeros, {Zeros::kAsk, Zeros::kEdges, Zeros::kMissing});
  pick(options.no_path, {std::nullopt, Number(std::int64_t{-1}), Number(0.5), Number(NAN)});
  pick(options.zones, {std::nullopt, std::vector<std::string>{"2", "1"}});
  pick(options.source, {"", "", "2", "to"});
  pick(options.target, {"", "", "3"});
  pick(options.weight, {"", "", "4", "minutes", "1 / weight", "$2 + 0.1 * weight"});
  pick(options.keep_columns, {{}, {"*"}});
  return options;
}

/// Checking a limit on memory is slow, and only a long number or a compressed one can need it.
bool may_declare_much(std::string_view bytes) {
  const auto unusual = [](char c) { return c < '\t'; };
  const auto digit = [](char c, char) { return c >= '0' && c <= '9'; };
  return std::ranges::any_of(bytes, unusual) ||
         std::search_n(bytes.begin(), bytes.end(), 4, '0', digit) != bytes.end();
}

}  // namespace

void try_input(std::string_view bytes) {
  ReadOptions options = take_options(bytes);
  // A plain .npy file can declare no more than it holds, and is mapped only without a limit.
  if (!bytes.starts_with("\x93NUMPY") && may_declare_much(bytes)) {
    options.control = with_little_memory();
  }
  allow_refusal([&] {
    const Graph graph = read_graph(file_with(bytes), options);
    require_sound(graph);
    for (const auto* texts : {&graph.traits().reading.notes, &graph.traits().reading.warnings}) {
      for (const std::string& text : *texts) require(io::printable(text) == text, text);
    }
  });
}

}  // namespace apsp::fuzz
