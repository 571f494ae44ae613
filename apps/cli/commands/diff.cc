// apsp diff: two tables of distances against each other.
#include <apsp/result_file.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/command.h"
#include "cli/comparison.h"
#include "cli/effects.h"
#include "cli/figures_file.h"
#include "cli/input.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/output/csv.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

enum class SideKind { kGraph, kSaved, kPlain };

struct Side {
  std::string path;
  std::string change;  ///< The file of those that were made to its graph.
  SideKind kind = SideKind::kGraph;
  std::optional<Input> input;
  std::optional<io::PlainMatrix> plain;
  std::optional<io::Subtable> part;
  RowSource* rows = nullptr;

  const Description& table() const { return rows->description(); }

  std::string summary() const {
    const std::string how = plain                      ? plain->format()
                            : kind == SideKind::kSaved ? "a saved result"
                            : change.empty()           ? "a graph, solved now"
                                             : "a graph changed by " + change + ", solved now";
    return fmt::format("{}, {}: {} x {}, {}{}", path, how, table().rows.size(),
                       table().columns.size(), name(table().type),
                       table().cutoff ? ", up to " + to_string(*table().cutoff) : "");
  }

  Json json() const {
    return Json::object({{"file", path},
                         {"rows", table().rows.size()},
                         {"columns", table().columns.size()},
                         {"cutoff", table().cutoff},
                         {"type", name(table().type)}});
  }
};

class Diff final : public Command {
 public:
  void declare(Flags& flags, Session& session) override {
    flags.positional("A",
                     "The expected distances: a saved result, a .npy or OMX matrix, or a graph",
                     sides_[0].path);
    flags.positional("B", "Those to compare, likewise; by default, A with --change", sides_[1].path,
                     false);
    input_.declare(flags, session);
    declare_comparing(flags, options_);
    declare_plain_format(flags, plain_);
    flags.group("Output");
    flags.text("-o,--out", "FILE", "Write a from,to,a,b row for each pair that differs, as x.csv",
               out_);
  }

  Answer run(Session& session) override {
    auto& [a, b] = sides_;
    if (b.path.empty() && input_.reading.change.empty())
      throw InputError("B is required, unless --change FILE makes it from A");
    if (b.path.empty()) b.path = a.path;
    for (Side& side : sides_) side.kind = kind_of(side.path);
    take_plain_flags();
    check_usage();
    std::optional<FiguresFile> out;
    if (!out_.empty()) out.emplace(out_, session);
    std::vector<std::string> files;
    for (const Side& side : sides_) {
      const InputFlags flags = side.kind == SideKind::kPlain ? InputFlags() : flags_for(side);
      std::ranges::move(flags.files(side.path), std::back_inserter(files));
    }
    session.check_inputs(files);
    for (Side& side : sides_) {
      if (side.kind != SideKind::kPlain) open_labelled(side, session);
    }
    if (a.kind == SideKind::kPlain) open_plain(a, b, session);
    if (b.kind == SideKind::kPlain) open_plain(b, a, session);
    if (a.plain && b.plain && b.plain->has_labels() && !a.plain->has_labels()) {
      open_plain(a, b, session);
    }
    // Two runs on one network should agree, and two scenarios should not.
    std::optional<Effects> effects;
    if (out || !input_.reading.change.empty() ||
        (a.input && b.input &&
         !is_same_network(a.table().graph, b.table().graph, session.control()))) {
      effects.emplace(b.table());
      if (out) out->add({"from", "to", "a", "b"});
      options_.each = [&](const Mismatch& pair) {
        effects->add(pair);
        if (out) out->add(cells_of(pair));
      };
    }
    Comparison comparison = diff(*a.rows, *b.rows, options_);
    if (effects) comparison.patterns = effects->sentences(comparison);
    if (out) out->finish();
    session.commit();
    const ComparisonReport report(comparison, b.table());
    const bool same = comparison.mismatches == 0 && comparison.only_expected.empty() &&
                      comparison.only_found.empty();

    const auto pairs = [](const Side& side) {
      return side.table().rows.size() * side.table().columns.size();
    };
    const bool whole = comparison.checked_pairs == std::max(pairs(a), pairs(b));
    TextTable table;
    table.add({"A", a.summary()});
    table.add({"B", b.summary()});
    table.add({"checked", fmt::format(fmt::runtime(whole ? "all {}" : "the {} that both hold"),
                                      io::counted(comparison.checked_pairs, "pair"))});
    if (!comparison.only_expected.empty())
      table.add({"vertices only in A", io::quote_list(comparison.only_expected)});
    if (!comparison.only_found.empty())
      table.add({"vertices only in B", io::quote_list(comparison.only_found)});
    if (effects) {
      effects->add_to(table, comparison);
    } else {
      report.add_to(table);
      table.add({"verdict", same ? "the same" : "DIFFERENT"});
    }
    if (out)
      table.add(
          {"wrote", fmt::format("{} ({})", out_, io::counted(comparison.mismatches, "pair"))});

    Json json = Json::object({{"a", a.json()},
                              {"b", b.json()},
                              {"only_in_a", comparison.only_expected},
                              {"only_in_b", comparison.only_found}});
    report.add_to(json);
    if (effects) json.add("changes", effects->json(comparison));
    json.add("warnings", session.warnings())
        .add("seconds", Json::object({{"total", session.seconds()}}));
    const bool is_silent = session.quiet() && (same || out);
    return {json, is_silent ? "" : table.text() + report.first_mismatches("A", "B"),
            same ? kDone : kDifferent};
  }

 private:
  std::vector<std::string> cells_of(const Mismatch& pair) const {
    const Labels& labels = sides_[1].table().graph.labels();
    return {io::csv_cell(labels[pair.from]), io::csv_cell(labels[pair.to]),
            distance_cell(sides_[0].table().type, pair.expected),
            distance_cell(sides_[1].table().type, pair.found)};
  }

  SideKind kind_of(const std::string& path) const {
    if (is_result_file(path)) return SideKind::kSaved;
    if (io::is_array_file(path)) {
      const Format own = io::is_omx_file(path) ? Format::kOmx : Format::kNpy;
      return input_.reading.format == own ? SideKind::kGraph : SideKind::kPlain;
    }
    return plain_.raw != nullptr ? SideKind::kPlain : SideKind::kGraph;
  }

  bool has(SideKind kind) const { return sides_[0].kind == kind || sides_[1].kind == kind; }

  /// The reading flags that are about a plain matrix, and so not about a graph beside it.
  void take_plain_flags() {
    if (!has(SideKind::kPlain)) return;
    plain_.no_path = std::exchange(input_.reading.no_path, {});
    std::erase(input_.reading_flags, "--no-path");
    std::string graph;
    bool has_omx = false;
    for (const Side& side : sides_) {
      if (side.kind == SideKind::kGraph) graph = side.path;
      has_omx |= side.kind == SideKind::kPlain && io::is_omx_file(side.path);
    }
    if (has_omx) plain_.table = take_omx_table(input_, graph);
  }

  void check_usage() const {
    const auto is_raw = [](const Side& side) {
      return side.kind == SideKind::kPlain && !io::is_array_file(side.path);
    };
    if (plain_.pitch > 0 && plain_.raw == nullptr) throw InputError("--pitch needs --raw");
    if (plain_.raw != nullptr && std::ranges::none_of(sides_, is_raw))
      throw InputError("--raw needs a file that is a bare dump, with no .npy header");
    if (has(SideKind::kGraph)) return;
    if (!input_.reading_flags.empty()) {
      throw InputError(input_.reading_flag() +
                       " says how to read a graph, but both files hold distances");
    }
    if (input_.solving.type)
      throw InputError("--type says how to solve a graph, but both files hold distances");
  }

  /// Those that apply to a graph or a saved result.
  InputFlags flags_for(const Side& side) const {
    InputFlags flags = input_;
    if (side.kind == SideKind::kSaved) {
      // These are for the other side.
      flags.reading_flags.clear();
      flags.zones.clear();
      flags.reading.change.clear();
      flags.reading.turns.clear();
      if (has(SideKind::kGraph)) flags.solving = {.cutoff = flags.solving.cutoff};
    }
    // Of two graphs, A is the one before the change.
    if (&side == sides_.data() && sides_[1].kind == SideKind::kGraph) flags.reading.change.clear();
    return flags;
  }

  void open_labelled(Side& side, Session& session) const {
    const InputFlags flags = flags_for(side);
    if (side.kind == SideKind::kGraph) side.change = flags.reading.change.string();
    Input& input = side.input.emplace(side.path, flags, session);
    // Solving a table of distances would mend those that are too long, and hide them.
    if (side.kind == SideKind::kGraph && flags.reading.format == Format::kAuto &&
        std::holds_alternative<DenseMatrix>(data_of(input.graph()).form)) {
      throw InputError(side.path +
                       " holds a matrix: to solve it as weights, name its --format; to compare it "
                       "as distances, save it as a plain .npy or OMX file");
    }
    side.rows = &input.rows();
  }

  void open_plain(Side& side, Side& other, Session& session) const {
    io::PlainFormat format = plain_;
    if (io::is_array_file(side.path)) format = {.no_path = plain_.no_path, .table = plain_.table};
    format.keeps_own_graph = !other.input;
    side.part.reset();
    std::vector<Description> shapes;
    if (other.plain) shapes.push_back(other.plain->description());
    if (other.input) {
      const std::vector<Vertex> all = first_rows(other.table().graph.vertices());
      shapes = {other.table(), {other.table().graph, all, all}};
    }
    side.rows = &side.plain.emplace(side.path, format, shapes, session.control());
    const Options options = other.input ? relabelled(other.input->options(), other.input->graph(),
                                                     side.table(), side.path)
                                        : input_.options_for(side.table().graph, session.control());
    if (options.from || options.to || options.cutoff)
      side.rows = &side.part.emplace(*side.rows, options);
  }

  std::array<Side, 2> sides_;
  InputFlags input_;
  CompareOptions options_;
  io::PlainFormat plain_;
  std::string out_;
};

}  // namespace

extern const CommandEntry kDiff = {
    "diff", "Compare two results by label, and say where they differ",
    "  apsp diff before.bin after.bin --out changed.csv\n"
    "  apsp diff dist.bin theirs.npy --tolerance 1e-6\n"
    "  apsp diff dist.bin floats.raw --raw f32 --no-path 1e30 --json\n",
    make_command<Diff>};

}  // namespace apsp::cli
