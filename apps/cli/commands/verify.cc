// apsp verify: a result, another program's matrix or a fresh solve against Boost.Graph.
#include <apsp/result_file.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "cli/comparison.h"
#include "cli/overview.h"
#include "engine/api/graph.h"
#include "engine/api/table.h"
#include "engine/api/turns.h"
#include "io/result/text_matrix.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

std::string sketch(const Graph& graph) {
  const GraphTraits& traits = graph.traits();
  return fmt::format("{}, {}, {} closed to through routes{}", io::counted(graph.edges(), "edge"),
                     graph.directed() ? "directed" : "undirected",
                     io::counted(traits.no_through.size(), "zone"),
                     has_turns(graph) ? ", " + io::counted(turns_of(graph).size(), "turn") : "");
}

/// The usual reason why every distance of a saved result is wrong.
void warn_if_read_differently(const Graph& graph, const Graph& saved, bool differs,
                              Session& session) {
  constexpr std::string_view kRemedy = "give the reading flags that it was solved with";
  const std::string& weights = saved.traits().reading.weights;
  if (sketch(graph) != sketch(saved)) {
    session.warn(fmt::format("the result's graph ({}) is not this one ({}); {}", sketch(saved),
                             sketch(graph), kRemedy));
  } else if (differs && !weights.empty() && weights != graph.traits().reading.weights) {
    session.warn(
        fmt::format("the result was solved with other weights ({}); {}", weights, kRemedy));
  }
}

/// The distances to check, with --from, --to and --cutoff applied.
class Subject {
 public:
  /// The input's own: a fresh solve, or a saved result with the graph in it.
  explicit Subject(Input& input)
      : rows_(&input.rows()), origin_(input.is_solved() ? input.path() : "") {}

  Subject(Input& input, const std::string& path, const std::optional<io::PlainFormat>& plain)
      : origin_(path) {
    Options options = input.options();
    if (plain) {
      const std::vector<Vertex> all = first_rows(input.graph().vertices());
      const std::array<Description, 2> shapes = {
          {{input.graph(), options.from.value_or(all), options.to.value_or(all)},
           {input.graph(), all, all}}};
      std::error_code absent;
      if (plain->raw == nullptr && std::filesystem::is_regular_file(path, absent) &&
          !io::is_array_file(path) && io::is_text_file(path, options.control)) {
        rows_ = &text_.emplace(io::read_text_matrix(path, shapes, plain->no_path, options.control));
        origin_ += ", text";
      } else {
        rows_ = &plain_.emplace(path, *plain, shapes, options.control);
        origin_ += ", " + plain_->format();
      }
    } else {
      rows_ = &saved_.emplace(path, options.control);
    }
    options = relabelled(options, input.graph(), rows_->description(), path);
    if (options.from || options.to || options.cutoff) rows_ = &part_.emplace(*rows_, options);
  }

  RowSource& rows() { return *rows_; }
  const std::string& origin() const { return origin_; }
  const SavedResult* saved() const { return saved_ ? &*saved_ : nullptr; }

 private:
  std::optional<SavedResult> saved_;
  std::optional<io::PlainMatrix> plain_;
  std::optional<Result> text_;
  std::optional<io::Subtable> part_;
  RowSource* rows_ = nullptr;
  std::string origin_;  ///< Empty for a fresh solve.
};

class Verify final : public Command {
 public:
  void declare(Flags& flags, Session& session) override {
    flags.positional("GRAPH", "A graph file, or a saved result to check against the graph in it",
                     graph_);
    flags.positional("RESULT",
                     "A saved result, a .npy, OMX or text matrix, or a dump (default: solve now)",
                     result_, false);
    input_.declare(flags, session);
    declare_comparing(flags, options_.compare);
    flags.toggle("--all", "Check every row, however long that takes", all_);
    flags.integer("--rows", "K", "Check K rows (default: all, or as many as take seconds)",
                  options_.rows, 1);
    flags.integer("--seed", "S", "Chooses those rows (default: 1)", options_.seed);
    flags.integer("--repeat", "N", "Solve N times, and compare the runs bit for bit too", runs_, 1,
                  1'000'000);
    declare_plain_format(flags, plain_);
  }

  Answer run(Session& session) override {
    const bool is_plain = !result_.empty() && !is_result_file(result_);
    check_usage(is_plain, session);
    if (all_) options_.rows = kMaxVertices;
    if (is_plain) take_no_path();
    if (io::is_omx_file(result_)) plain_.table = take_omx_table(input_, graph_);
    Input input(graph_, input_, session);
    if (result_.empty() && !input.is_solved() && input_.reading.format == Format::kAuto &&
        std::holds_alternative<DenseMatrix>(data_of(input.graph()).form)) {
      session.warn(graph_ +
                   " is read as weights, and apsp's own solve of them is checked; if it "
                   "holds distances to check, name their graph before it");
    }
    if (runs_ > 1) return repeat(input, session);

    std::optional<Subject> subject;
    if (result_.empty()) {
      subject.emplace(input);
    } else {
      subject.emplace(input, result_, is_plain ? std::optional(plain_) : std::nullopt);
    }
    const Description& table = subject->rows().description();
    if (!result_.empty() && input_.solving.type.value_or(table.type) != table.type) {
      throw InputError(
          fmt::format("{} holds {}, which --type cannot change", result_, name(table.type)));
    }
    const Comparison comparison = verify(input.graph(), subject->rows(), options_);
    if (subject->saved() != nullptr)
      warn_if_read_differently(input.graph(), table.graph, comparison.mismatches > 0, session);
    Overview overview(input);
    add_comparison(overview, comparison, table, subject->origin());
    const bool right = comparison.mismatches == 0;
    overview.table.add(
        {"verdict", right ? "right: every pair checked agrees with Boost.Graph" : "WRONG"});
    return conclude(overview, input, right,
                    ComparisonReport(comparison, table).first_mismatches("expected", "found"),
                    session);
  }

 private:
  void check_usage(bool is_plain, Session& session) const {
    if (all_ && options_.rows) throw InputError("--all contradicts --rows");
    if (plain_.pitch > 0 && plain_.raw == nullptr) throw InputError("--pitch needs --raw");
    if (plain_.raw != nullptr && (!is_plain || io::is_array_file(result_))) {
      throw InputError("--raw needs a RESULT that is a bare dump, with no .npy header");
    }
    if (result_.empty()) return;
    if (runs_ > 1)
      throw InputError("--repeat solves the graph several times, so it takes no RESULT");
    if (input_.solving.device != Device::kAuto || input_.solving.method != Method::kAuto) {
      session.warn(result_ + " is already solved, so --device and --method have no effect");
    }
  }

  /// A program marks "no path" in its output as it marks "no edge" in an input matrix. In a list of
  /// edges the same value is just a weight.
  void take_no_path() {
    ReadOptions& reading = input_.reading;
    plain_.no_path = reading.no_path;
    const bool is_matrix = reading.format == Format::kNpy || reading.format == Format::kMatrix ||
                           reading.format == Format::kOmx ||
                           (reading.format == Format::kAuto && io::is_array_file(graph_));
    if (is_matrix && !is_result_file(graph_)) return;
    reading.no_path.reset();
    std::erase(input_.reading_flags, "--no-path");
  }

  void add_comparison(Overview& overview, const Comparison& comparison, const Description& table,
                      const std::string& origin) const {
    const bool sampled = comparison.checked_rows < table.rows.size();
    overview.json.add("rows", table.rows.size())
        .add("columns", table.columns.size())
        .add("cutoff", table.cutoff)
        .add("type", name(table.type))
        .add("exact", table.decimals.has_value());
    if (origin.empty())
      overview.json.add("device", name(table.device)).add("method", name(table.method));
    overview.on_gpu = origin.empty() && runs_ == 1 && table.device == Device::kCuda;
    overview.json.add("sampled", sampled).add("seed", options_.seed);
    overview.table.add(
        {"distances",
         fmt::format("{} x {}, {}, {}", table.rows.size(), table.columns.size(), name(table.type),
                     origin.empty()
                         ? fmt::format("solved now by the {} method on the {}", name(table.method),
                                       table.device == Device::kCuda ? "GPU" : "CPU")
                         : "from " + origin)});
    overview.table.add(
        {"checked",
         sampled ? fmt::format("{} in {} of {} rows, chosen by --seed {}; --all checks every row",
                               io::counted(comparison.checked_pairs, "pair"),
                               comparison.checked_rows, table.rows.size(), options_.seed)
                 : "all " + io::counted(comparison.checked_pairs, "pair")});
    const ComparisonReport report(comparison, table);
    report.add_to(overview.json);
    report.add_to(overview.table);
  }

  Answer repeat(Input& input, Session& session) const {
    if (input.is_solved())
      throw InputError(
          "--repeat solves the graph several times, so it needs a graph, not a result");
    Description table;
    const auto solve = [&] {
      auto solver = std::make_unique<Solver>(input.graph(), input.options());
      table = solver->description();
      return solver;
    };
    const auto [reference, later] = verify_repeated(input.graph(), solve, runs_, options_);
    Overview overview(input);
    add_comparison(overview, reference, table, "");

    const auto worst = std::ranges::max_element(later, {}, &Comparison::mismatches);
    const ComparisonReport worst_report(*worst, table);
    const bool steady = worst->mismatches == 0;
    std::vector<std::uint64_t> differences(later.size());
    std::ranges::transform(later, differences.begin(), &Comparison::mismatches);
    const auto differing = later.size() - std::ranges::count(differences, 0);
    Json details;
    if (!steady) worst_report.add_to(details = Json::object());
    overview.json.add("repeat", Json::object({{"runs", runs_},
                                              {"compared_pairs", worst->checked_pairs},
                                              {"differing_runs", differing},
                                              {"differences", differences},
                                              {"worst", details}}));
    overview.table.add(
        {"run to run", fmt::format("{} of {} later runs differ from the first, over {}", differing,
                                   later.size(), io::counted(worst->checked_pairs, "pair"))});
    overview.table.add({"verdict", !steady ? "WRONG: the runs differ from each other, as in a race"
                                   : reference.mismatches > 0
                                       ? "WRONG in the same way on every run, as in a logic error"
                                       : "right, and the same bits on every run"});
    std::string lists = ComparisonReport(reference, table).first_mismatches("expected", "found");
    if (!steady) {
      const std::string run = fmt::format("run {}", worst - later.begin() + 2);
      TextTable between;
      worst_report.add_to(between);
      lists += fmt::format("\n{} against run 1:\n{}{}", run, between.text(),
                           worst_report.first_mismatches("run 1", run));
    }
    return conclude(overview, input, steady && reference.mismatches == 0, lists, session);
  }

  static Answer conclude(Overview& overview, const Input& input, bool right,
                         const std::string& lists, const Session& session) {
    Answer answer = overview.finish(input, session);
    if (!right || !session.quiet()) answer.text = overview.table.text() + lists;
    answer.status = right ? kDone : kDifferent;
    return answer;
  }

  std::string graph_;
  std::string result_;
  InputFlags input_;
  VerifyOptions options_;
  io::PlainFormat plain_;
  bool all_ = false;
  std::size_t runs_ = 1;
};

}  // namespace

extern const CommandEntry kVerify = {
    "verify", "Check distances against Boost.Graph, and say where they are wrong",
    "  apsp verify roads.gr dist.bin\n"
    "  apsp verify roads.gr --device cuda --method dense --repeat 20\n"
    "  apsp verify roads.gr theirs.npy --tolerance 1e-5\n"
    "  apsp verify roads.gr dump.bin --raw i32 --no-path 1073741823 --all\n",
    make_command<Verify>};

}  // namespace apsp::cli
