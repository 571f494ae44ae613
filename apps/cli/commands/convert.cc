// apsp convert: the graph in a format that other programs read.
#include "cli/graph_output.h"
#include "cli/overview.h"
#include "engine/api/table.h"
#include "io/output/csv.h"

namespace apsp::cli {
namespace {

bool numbered_from(const Labels& labels, std::int64_t first) {
  for (Vertex v = 0; v < labels.size(); ++v) {
    if (labels[v] != std::to_string(first + v)) return false;
  }
  return true;
}

bool has_zero_weight(const Graph& graph) {
  ArcReader<double> read(graph);
  for (Vertex v = 0; v < graph.vertices(); ++v) {
    for (const double weight : read(v).weights) {
      if (weight == 0) return true;
    }
  }
  return false;
}

class Convert final : public Command {
 public:
  void declare(Flags& flags, Session& session) override {
    flags.positional("GRAPH", "A graph file, - for standard input, or a saved result", path_);
    input_.declare(flags, session);
    // A script may pass one set of flags to every command, but nothing is solved here.
    for (const char* name :
         {"--device", "--method", "--device-memory", "--from", "--to", "--cutoff"}) {
      flags[name].group.clear();
    }
    flags["--threads"].group = flags["--memory"].group = flags["--scratch"].group = "Limits";
    flags["--type"].group = "Output";
    flags["--type"].help = "The type of a .npy matrix (default: i32, i64 or f64, as needed)";
    flags.group("Output");
    output_.declare(flags);
    flags.text("--labels", "FILE", "List the vertices' labels in their new order", labels_);
  }

  Answer run(Session& session) override {
    if (!input_.from.empty() || !input_.to.empty() || input_.solving.cutoff) {
      throw InputError("--from, --to and --cutoff choose distances, but convert writes the graph");
    }
    const io::OutputFile& out = output_.open(session);
    io::OutputFile* labels = labels_.empty() ? nullptr : &session.create(labels_);
    // Here --type is the matrix's, so it need not be a saved result's.
    const auto type = std::exchange(input_.solving.type, std::nullopt);
    Input input(path_, input_, session);
    const Graph& graph = input.graph();
    const io::ArcStream arcs = io::arcs_of(graph);
    check_losses(graph, arcs, session);

    const Stopwatch clock;
    const std::string contents = output_.write(
        arcs, type, graph.directed() ? "directed" : "undirected: each edge is a pair of arcs",
        session.control());
    if (labels != nullptr) io::write_labels(graph.labels(), first_rows(graph.vertices()), *labels);
    session.commit();

    Overview overview(input);
    overview.add_output(out, contents);
    if (labels != nullptr) overview.add_output(*labels, "labels");
    return overview.finish(input, session, clock.seconds());
  }

 private:
  /// Refuses a loss that would change distances, and warns of the others.
  void check_losses(const Graph& graph, const io::ArcStream& arcs, Session& session) const {
    if (!graph.traits().no_through.empty()) {
      throw InputError(
          "neither DIMACS nor a matrix can say that routes may not cross zones, so distances would "
          "change; convert the graph file with --through-zones to accept that");
    }
    if (has_turns(graph)) {
      throw InputError(
          "neither DIMACS nor a matrix can hold turns, so distances would change; convert the "
          "graph "
          "file without --turns to accept that");
    }
    const int first = output_.is_matrix() ? 0 : 1;
    if (labels_.empty() && !numbered_from(graph.labels(), first)) {
      session.warn("the vertices are renumbered from " + std::to_string(first) +
                   "; --labels FILE keeps their labels");
    }
    if (!output_.is_matrix() && arcs.type == ValueType::kF64) {
      session.warn("some weights are not integers, which many DIMACS readers do not expect");
    }
    if (output_.is_matrix() && has_zero_weight(graph)) {
      session.warn(
          "some edges weigh 0, which many programs take for no edge; apsp reads them back with "
          "--zeros edges");
    }
  }

  std::string path_;
  InputFlags input_;
  GraphOutput output_;
  std::string labels_;
};

}  // namespace

extern const CommandEntry kConvert = {"convert",
                                      "Write a graph as DIMACS or as a NumPy weight matrix",
                                      "  apsp convert links.csv --out links.gr --labels names.txt\n"
                                      "  apsp convert roads.gr --type f64 --out weights.npy\n",
                                      make_command<Convert>};

}  // namespace apsp::cli
