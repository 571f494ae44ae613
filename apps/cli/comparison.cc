#include "cli/comparison.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <cmath>

#include "engine/api/runtime.h"
#include "io/label_list.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

void declare_tolerance(Flags& flags, std::string name, std::string help,
                       std::optional<double>& target) {
  flags.value(std::move(name), "X", std::move(help), [&target](const std::string& text) {
    target = number_as<double>(parse_number(text));
    if (*target < 0 || std::isinf(*target))
      throw InputError(io::quote(text) + " is not a tolerance such as 0 or 1e-6");
  });
}

std::string distance_text(const std::optional<Number>& distance) {
  return distance ? to_string(*distance) : "no path";
}

/// null is "no path", so NaN and -infinity are given as text.
Json distance_json(const std::optional<Number>& distance) {
  return distance && !std::isfinite(number_as<double>(*distance)) ? Json(to_string(*distance))
                                                                  : Json(distance);
}

std::string tolerance_text(const Tolerance& tolerance) {
  if (tolerance.relative == 0 && tolerance.absolute == 0) return "none: distances must be equal";
  if (tolerance.absolute == 0) return fmt::format("{:.3g} relative", tolerance.relative);
  return fmt::format("{:.3g} relative, plus {:.3g} absolute", tolerance.relative,
                     tolerance.absolute);
}

std::string kinds_text(const Comparison& comparison) {
  const std::string kinds = counted_kinds(
      comparison,
      {"too long", "too short", "with a path missed", "with a path where there is none"});
  return kinds.empty() ? kinds : fmt::format(" ({})", kinds);
}

template <class Describe>
Json spread_json(const Comparison::Spread& spread, Describe describe) {
  Json worst = Json::array();
  for (const Cluster& cluster : spread.worst)
    worst.push(describe(cluster).add("mismatches", cluster.mismatches));
  return Json::object({{"affected", spread.affected}, {"worst", worst}});
}

template <class Describe>
std::string spread_text(const Comparison::Spread& spread, Describe describe) {
  constexpr std::size_t kShown = 3;
  std::string text = fmt::format("{} affected", spread.affected);
  for (std::size_t i = 0; i < std::min(kShown, spread.worst.size()); ++i) {
    text += fmt::format("; {} in {}", spread.worst[i].mismatches, describe(spread.worst[i]));
  }
  return text;
}

}  // namespace

std::string counted_kinds(const Comparison& comparison, const KindNames& names) {
  std::string text;
  std::uint64_t rest = comparison.mismatches;
  const auto add = [&](std::uint64_t count, std::string_view kind) {
    if (count > 0) text += fmt::format("{}{} {}", text.empty() ? "" : ", ", count, kind);
    rest -= count;
  };
  add(comparison.too_long, names.too_long);
  add(comparison.too_short, names.too_short);
  add(comparison.missing_paths, names.missing_paths);
  add(comparison.false_paths, names.false_paths);
  add(rest, "NaN");
  return text;
}

void declare_comparing(Flags& flags, CompareOptions& options) {
  flags.group("Comparing");
  declare_tolerance(flags, "--tolerance",
                    "The relative error allowed (default: 0 if exact, else n roundings)",
                    options.tolerance);
  declare_tolerance(flags, "--absolute-tolerance",
                    "The error allowed on top (default: 0, unless weights are negative)",
                    options.absolute_tolerance);
  flags.integer("--list", "K", "How many wrong pairs to list (default: 10)", options.listed, 0,
                1'000'000);
  flags.integer("--tile", "SIDE", "Count faults in tiles of this side (default: the best fit)",
                options.tile, 1, kMaxVertices);
}

void declare_plain_format(Flags& flags, io::PlainFormat& format) {
  std::vector<std::pair<std::string, const io::Dtype*>> types;
  for (const char* code : {"i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", "f2", "f4", "f8"}) {
    const io::Dtype* type = io::find_dtype(code);
    types.emplace_back(fmt::format("{}{}", code[0], 8 * type->bytes), type);
  }
  flags
      .choice("--raw", "The distances are a bare row-major dump of i32, u32, i64, f32, f64 or such",
              format.raw, std::move(types))
      .value_name = "TYPE";
  flags.integer("--pitch", "N", "With --raw, the entries in each padded row", format.pitch, 1);
}

std::string take_omx_table(InputFlags& input, const std::string& graph) {
  if (std::error_code absent; std::filesystem::is_regular_file(graph, absent)) {
    const Control unlimited;
    io::ByteSource bytes(graph, unlimited);
    if (io::is_hdf5(bytes.peek(8)) || bytes.peek(13) == "SQLite format") return {};
  }
  std::erase(input.reading_flags, "--table");
  return std::exchange(input.reading.table, {});
}

Options relabelled(Options options, const Graph& graph, const Description& table,
                   const std::string& file) {
  for (auto* list : {&options.from, &options.to}) {
    if (!*list) continue;
    for (Vertex& v : **list) v = io::find_vertex(table.graph.labels(), graph.labels()[v], file);
  }
  return options;
}

Json ComparisonReport::json_of(const Mismatch& pair) const {
  return Json::object({{"from", label(pair.from)},
                       {"to", label(pair.to)},
                       {"expected", distance_json(pair.expected)},
                       {"found", distance_json(pair.found)}});
}

Json ComparisonReport::json_of(const std::optional<Comparison::Worst>& worst) const {
  return worst ? json_of(worst->pair).add("error", worst->error) : Json();
}

std::string ComparisonReport::text_of(const Comparison::Worst& worst) const {
  return fmt::format("{:.6g}, from {} to {} ({} for {})", worst.error, label(worst.pair.from),
                     label(worst.pair.to), distance_text(worst.pair.found),
                     distance_text(worst.pair.expected));
}

void ComparisonReport::add_to(Json& json) const {
  const Comparison& all = comparison_;
  Json first = Json::array();
  for (const Mismatch& pair : all.first) first.push(json_of(pair));
  const auto row = [this](const Cluster& at) {
    return Json::object({{"row", at.row}, {"from", label(table_.rows[at.row])}});
  };
  const auto column = [this](const Cluster& at) {
    return Json::object({{"column", at.column}, {"to", label(table_.columns[at.column])}});
  };
  const auto tile = [](const Cluster& at) {
    return Json::object(
        {{"row", at.row}, {"column", at.column}, {"rows", at.rows}, {"columns", at.columns}});
  };
  json.add("checked_rows", all.checked_rows)
      .add("checked_pairs", all.checked_pairs)
      .add("tolerance", Json::object({{"relative", all.tolerance.relative},
                                      {"absolute", all.tolerance.absolute}}))
      .add("mismatches", all.mismatches)
      .add("too_long", all.too_long)
      .add("too_short", all.too_short)
      .add("missing_paths", all.missing_paths)
      .add("false_paths", all.false_paths)
      .add("first", first)
      .add("largest_absolute", json_of(all.largest_absolute))
      .add("largest_relative", json_of(all.largest_relative))
      .add("clusters", Json::object({{"rows", spread_json(all.rows, row)},
                                     {"columns", spread_json(all.columns, column)},
                                     {"tiles", spread_json(all.tiles, tile)}}))
      .add("patterns", all.patterns);
}

void ComparisonReport::add_to(TextTable& table) const {
  const Comparison& all = comparison_;
  table.add({"tolerance", tolerance_text(all.tolerance)});
  table.add({"mismatches", std::to_string(all.mismatches) + kinds_text(all)});
  if (all.largest_absolute) table.add({"largest error", text_of(*all.largest_absolute)});
  if (all.largest_relative) table.add({"largest relative", text_of(*all.largest_relative)});
  if (all.mismatches == 0) return;
  table.add({"rows", spread_text(all.rows, [this](const Cluster& at) {
               return fmt::format("row {} (from {})", at.row, label(table_.rows[at.row]));
             })});
  table.add({"columns", spread_text(all.columns, [this](const Cluster& at) {
               return fmt::format("column {} (to {})", at.column, label(table_.columns[at.column]));
             })});
  table.add({"tiles", spread_text(all.tiles, [](const Cluster& at) {
               return fmt::format("[{}:{}, {}:{}]", at.row, at.row + at.rows, at.column,
                                  at.column + at.columns);
             })});
  for (const std::string& sentence : all.patterns) table.add({"pattern", sentence});
}

std::string ComparisonReport::first_mismatches(const std::string& expected,
                                               const std::string& found) const {
  if (comparison_.first.empty()) return {};
  TextTable table("<<>>");
  table.add({"from", "to", expected, found});
  for (const Mismatch& pair : comparison_.first) {
    table.add({label(pair.from), label(pair.to), distance_text(pair.expected),
               distance_text(pair.found)});
  }
  const std::uint64_t more = comparison_.mismatches - comparison_.first.size();
  return '\n' + table.text() + (more > 0 ? fmt::format("and {} more\n", more) : "");
}

}  // namespace apsp::cli
