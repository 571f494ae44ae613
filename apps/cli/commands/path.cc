// apsp path: the distance and a route for one pair, or for a list of them.
#include <apsp/paths.h>
#include <fmt/format.h>

#include "cli/figures_file.h"
#include "cli/overview.h"
#include "engine/api/runtime.h"
#include "io/label_list.h"
#include "io/output/csv.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

/// Lists of labels as text. Paths repeat the same few, so each label is converted once.
class LabelJoiner {
 public:
  using Convert = std::string (*)(const std::string& label);

  LabelJoiner(const Labels& labels, std::string_view separator, Convert convert)
      : labels_(labels), separator_(separator), convert_(convert), texts_(labels.size()) {}

  const std::string& text(Vertex v) {
    if (texts_[v].empty()) texts_[v] = convert_(labels_[v]);
    return texts_[v];
  }

  std::string join(std::span<const Vertex> vertices) {
    std::string joined;
    for (const Vertex v : vertices) (joined += joined.empty() ? "" : separator_) += text(v);
    return joined;
  }

 private:
  const Labels& labels_;
  std::string_view separator_;
  Convert convert_;
  std::vector<std::string> texts_;
};

/// The answers, in each form that they are given in.
class Routes {
 public:
  Routes(Input& input, std::vector<VertexPair> pairs)
      : graph_(input.graph()),
        control_(input.options().control),
        pairs_(std::move(pairs)),
        paths_(input.paths(pairs_)),
        type_(input.is_solved() ? input.rows().description().type : input.options().type),
        cutoff_(input.is_solved() ? input.rows().description().cutoff : input.options().cutoff),
        words_(input.graph().labels(), " -> ", [](const std::string& label) { return label; }),
        strings_(input.graph().labels(), ", ",
                 [](const std::string& label) { return Json(label).text(); }) {}

  void add_one(Json& json, std::size_t q, std::string_view edges_key) {
    const Path& path = paths_[q];
    json.add("from", Json::verbatim(strings_.text(pairs_[q].first)))
        .add("to", Json::verbatim(strings_.text(pairs_[q].second)))
        .add("distance", path.distance)
        .add("path",
             path.distance ? Json::verbatim('[' + strings_.join(path.vertices) + ']') : Json())
        .add(edges_key,
             path.distance
                 ? Json::verbatim(fmt::format(
                       "[{}]", fmt::join(path_edges(graph_, path.vertices, control_), ", ")))
                 : Json());
  }

  void add_one(TextTable& table) {
    table.add({"from", words_.text(pairs_[0].first)});
    table.add({"to", words_.text(pairs_[0].second)});
    table.add({"distance", paths_[0].distance ? distance(0) : no_path()});
    if (!paths_[0].distance) return;
    table.add({"edges", edges(0)});
    table.add({"path", words_.join(paths_[0].vertices)});
  }

  Json json() {
    require_room_for_text();
    Json list = Json::array();
    for (std::size_t q = 0; q < paths_.size(); ++q) {
      check_stop(control_);
      Json one = Json::object();
      add_one(one, q, "edges");
      list.push(one);
    }
    return list;
  }

  std::string text() {
    require_room_for_text();
    TextTable table("<<>>");
    table.add({"from", "to", "distance", "edges"});
    for (std::size_t q = 0; q < paths_.size(); ++q) {
      check_stop(control_);
      table.add(
          {words_.text(pairs_[q].first), words_.text(pairs_[q].second), distance(q), edges(q)});
    }
    // The paths are long and need no alignment, so they go after the table's lines.
    const std::string lines = table.text();
    std::string text;
    for (std::size_t q = 0, start = 0; q <= paths_.size(); ++q) {
      check_stop(control_);
      const std::size_t end = lines.find('\n', start);
      text.append(lines, start, end - start) += "  ";
      text += q == 0                   ? "path"
              : paths_[q - 1].distance ? io::printable(words_.join(paths_[q - 1].vertices))
                                       : no_path();
      text += '\n';
      start = end + 1;
    }
    return text;
  }

  void write(FiguresFile& file) {
    file.add({"from", "to", "distance", "edges", "path"});
    for (std::size_t q = 0; q < paths_.size(); ++q) {
      file.add({io::csv_cell(words_.text(pairs_[q].first)),
                io::csv_cell(words_.text(pairs_[q].second)), distance(q), edges(q),
                paths_[q].distance ? io::csv_cell(words_.join(paths_[q].vertices)) : ""});
    }
  }

  std::string summary() const {
    const auto found =
        std::ranges::count_if(paths_, [](const Path& path) { return path.distance.has_value(); });
    return fmt::format("{} of {}", found, io::counted(paths_.size(), "pair"));
  }

 private:
  std::string no_path() const {
    const bool cut = cutoff_ && number_as<double>(*cutoff_) < kNoPath<double>;
    return cut ? "no path up to " + to_string(*cutoff_) : "no path";
  }

  std::string distance(std::size_t q) const {
    return type_ ? distance_cell(*type_, paths_[q].distance) : number_cell(paths_[q].distance);
  }

  std::string edges(std::size_t q) const {
    return paths_[q].distance ? std::to_string(paths_[q].vertices.size() - 1) : "";
  }

  void require_room_for_text() {
    constexpr std::size_t kBytesPerPair = 128;
    constexpr std::size_t kBytesPerStep = 12;
    constexpr double kCopies = 3;  // the text is copied on its way into the answer, and out of it
    std::size_t bytes = paths_.size() * kBytesPerPair;
    for (const Path& path : paths_) {
      for (const Vertex v : path.vertices) bytes += words_.text(v).size() + kBytesPerStep;
    }
    require_memory(control_, kCopies * static_cast<double>(bytes),
                   "printing the paths (--out x.csv needs none)");
  }

  const Graph& graph_;
  const Control& control_;
  std::vector<VertexPair> pairs_;
  std::vector<Path> paths_;
  std::optional<ValueType> type_;
  std::optional<Number> cutoff_;
  LabelJoiner words_;
  LabelJoiner strings_;
};

class FindPaths final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.text("-o,--out", "FILE", "Write a row for each pair, as x.csv or x.tsv", out_);
    flags.positional("FROM", "The label of the path's start", from_, false);
    flags.positional("TO", "The label of its end", to_, false);
    input_.declare_file(flags, "--pairs", "Many pairs, a line each, in place of FROM and TO",
                        pairs_);
  }

  Answer run(Session& session) override {
    check_usage();
    std::optional<FiguresFile> out = open_figures(session);
    // With a cutoff, the graph may be solved again, and then all its weights matter.
    using enum WeightCheck;
    Input input(path_, input_, session, input_.solving.cutoff ? kOnOpening : kOnDemand);
    Routes routes(input, read_pairs(input));

    const Stopwatch writing;
    if (out) routes.write(*out);
    const io::OutputFile* written = out ? &out->finish() : nullptr;
    session.commit();
    const double write_seconds = out ? writing.seconds() : 0;

    Overview overview(input);
    const bool one = !from_.empty();
    if (one) {
      // Here "edges" counts the graph's.
      if (session.json()) routes.add_one(overview.json, 0, "path_edges");
      routes.add_one(overview.table);
    } else {
      if (session.json()) overview.json.add("paths", routes.json());
      overview.table.add({"reachable", routes.summary()});
    }
    if (written != nullptr) overview.add_output(*written, "paths");
    if (!one && !out && !session.json()) overview.findings = routes.text();
    if (one && !out && session.quiet()) {
      TextTable bare;
      routes.add_one(bare);
      overview.findings = bare.text();
    }
    return overview.finish(input, session, write_seconds);
  }

 private:
  void check_usage() const {
    if (!from_.empty() && !pairs_.empty())
      throw InputError("give FROM and TO, or --pairs, but not both");
    const bool lists = from_.empty() && !input_.from.empty() && !input_.to.empty();
    if (to_.empty() && pairs_.empty() && !lists) {
      throw InputError(
          "name the path's ends, as in `apsp path roads.gr 17 42`, or list pairs with --pairs "
          "FILE");
    }
  }

  std::vector<VertexPair> read_pairs(const Input& input) const {
    const Labels& labels = input.graph().labels();
    const Options& options = input.options();
    if (!pairs_.empty()) return io::read_pairs(pairs_, labels, options.control);
    if (!from_.empty()) {
      const Vertex from = io::find_vertex(labels, from_, "FROM");
      return {{from, io::find_vertex(labels, to_, "TO")}};
    }
    const std::size_t count = options.from->size() * options.to->size();
    require_memory(options.control,
                   static_cast<double>(count * (sizeof(VertexPair) + sizeof(Path))),
                   io::counted(count, "path"));
    std::vector<VertexPair> pairs;
    pairs.reserve(count);
    for (const Vertex from : *options.from) {
      for (const Vertex to : *options.to) pairs.emplace_back(from, to);
    }
    return pairs;
  }

  std::string from_;
  std::string to_;
  std::string pairs_;
};

}  // namespace

extern const CommandEntry kPath = {
    "path", "Find the distance and a shortest path between two vertices, or for many pairs",
    "  apsp path roads.gr 17 42\n"
    "  apsp path town.bin \"Old Mill\" Harbour --json\n"
    "  apsp path dist.bin --pairs trips.csv --out routes.csv\n"
    "  apsp path city_net.tntp --from zones --to zones --out routes.csv\n",
    make_command<FindPaths>};

}  // namespace apsp::cli
