// A program that uses every public name of version 0.1.0, and prints what client.txt holds. No two
// paths of its graphs are equally long, so each answer is the only right one.
#include <apsp/apsp.h>
#include <apsp/boost_graph.h>

#include <array>
#include <boost/graph/adjacency_list.hpp>
#include <iostream>
#include <ranges>
#include <type_traits>

namespace {

using namespace apsp;

template <class T>
void print(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    std::cout << static_cast<int>(value);
  } else if constexpr (requires { std::cout << value; }) {
    std::cout << value;
  } else if constexpr (std::is_same_v<T, Number>) {
    std::visit([&](auto number) { std::cout << number << "if"[value.index()]; }, value);
  } else if constexpr (std::ranges::range<T>) {
    std::cout << '[';
    for (const auto& item : value) {
      print(item);
      std::cout << ',';
    }
    std::cout << ']';
  } else if (value) {
    print(*value);
  } else {
    std::cout << "none";
  }
}

template <class... Values>
void show(const char* title, const Values&... values) {
  std::cout << title << ':';
  ((std::cout << ' ', print(values)), ...);
  std::cout << '\n';
}

void show_matrix(const char* title, const DenseMatrix& matrix) {
  std::vector<std::optional<Number>> entries;
  for (std::size_t i = 0; i < matrix.rows(); ++i) {
    for (std::size_t j = 0; j < matrix.columns(); ++j) entries.push_back(matrix.at(i, j));
  }
  show(title, name(matrix.type()), matrix.rows(), entries);
}

template <class Thrown, class Call>
void show_thrown(const char* title, Call call) {
  static_assert(std::is_base_of_v<Error, Thrown> && std::is_base_of_v<std::runtime_error, Error>);
  try {
    call();
  } catch (const Thrown& error) {
    show(title, std::string_view(error.what()));
  }
}

// A caller's own source, which gives the three functions that it must.
class OwnRows final : public RowSource {
 public:
  explicit OwnRows(RowSource& rows) : rows_(rows) {}
  const Description& description() const override { return rows_.description(); }
  const Control& control() const override { return rows_.control(); }
  void read_rows(std::span<const Vertex> rows, const DenseMatrix& out) override {
    rows_.read_rows(rows, out);
  }

 private:
  RowSource& rows_;
};

void constants() {
  using enum Format;
  using enum ValueType;
  show("limits", kMaxVertices, kMaxEdges, kMaxHeatmapSize, sizeof(Vertex), version().empty());
  show("formats", kAuto, kDimacs, kEdges, kMatrixMarket, kMetis, kTntp, kMatrix, kNpy);
  show("words", Zeros::kAsk, Zeros::kEdges, Zeros::kMissing, Order::kFile, Order::kCluster,
       Direction::kOut, Direction::kIn, value_type_of<float>());
  for (const ValueType type : {kI32, kI64, kF32, kF64})
    show("type", type, name(type), size_of(type));
  for (const Device device : {Device::kAuto, Device::kCpu, Device::kCuda}) {
    show("device", device, name(device));
  }
  const Devices found = devices();
  const Gpu gpu{.name = "card", .compute_capability = 90, .multiprocessors = 1, .memory_bytes = 2};
  show("devices", found.instruction_set.empty(), found.cores > 0,
       found.gpus.empty() != found.why_no_gpu.empty(), gpu.name);
}

void graphs(const char* file) {
  const Labels labels = Labels::named({"x", "y", "z"});
  show("labels", labels.size(), labels[1], labels.find("z"), labels.find("w"), Labels().size(),
       labels.first_number(), Labels::numbered(3, 5)[2], Labels::numbered(3).first_number());
  const GraphTraits traits{
      .directed = false,
      .labels = labels,
      .zones = {0, 1},
      .no_through = {1},
      .reading = {.file = "f", .format = "g", .weights = "w", .notes = {}, .warnings = {}}};
  const Weights weights = std::vector<double>{0.5, 1.25, 4};
  const Graph graph = Graph::from_edges(
      3, {.tails = {0, 1, 0}, .heads = {1, 2, 2}, .weights = weights}, traits, Control{});
  show("graph", graph.vertices(), graph.edges(), graph.directed(), graph.labels()[0],
       graph.traits().zones, graph.traits().no_through, graph.traits().reading.file,
       Graph().vertices());
  show_matrix("zones", solve(graph).matrix());
  show_matrix("in order", solve(Graph::from_edges(2, Edges{{0}, {1}}, {true})).matrix());

  std::array<std::int64_t, 6> entries{0, 3, -1, 5, 0, -1};
  const DenseMatrix typed(entries.data(), 2, 2, 3);
  const DenseMatrix plain(ValueType::kI64, 2, 2, entries.data(), 3, std::shared_ptr<void>());
  show("matrix", plain.pitch(), plain.data() == typed.data(), *plain.row<std::int64_t>(1),
       plain.slice(1, 1).at(0, 0), DenseMatrix().rows());
  show_matrix("from matrix", solve(Graph::from_matrix(typed, {}, {})).matrix());

  const Graph read = read_graph(file, {.format = Format::kEdges,
                                       .directed = true,
                                       .unweighted = false,
                                       .source = "to",
                                       .target = "1",
                                       .weight = "minutes",
                                       .zones = std::vector<std::string>{"a"},
                                       .through_zones = true,
                                       .largest_component = true,
                                       .zeros = Zeros::kAsk,
                                       .no_path = Number(1.5),
                                       .control = {}});
  show_matrix("read", solve(read).matrix());
}

void solves(const Graph& graph) {
  const Control control{.threads = 2,
                        .memory_bytes = 0,
                        .device_memory_bytes = 0,
                        .scratch = "",
                        .progress = [](std::string_view, double) {},
                        .log = [](std::string_view) {},
                        .stop = std::stop_token()};
  for (const Method method : {Method::kDense, Method::kSparse, Method::kSearch}) {
    Solver solver(graph, {.device = Device::kCpu,
                          .method = method,
                          .type = ValueType::kI64,
                          .from = std::vector<Vertex>{3, 0},
                          .to = std::vector<Vertex>{6, 2, 4},
                          .cutoff = Number(std::int64_t{100}),
                          .control = control});
    const Description& table = solver.description();
    show("solver", method, name(method), table.graph.edges(), table.rows, table.columns, table.type,
         table.decimals, table.cutoff, table.device, table.method, solver.control().threads);
    const DenseMatrix row(table.type, 1, 3);
    solver.read_rows(std::array<Vertex, 1>{1}, row);
    show_matrix("row", row);
    Solver moved = std::move(solver);
    const Summary summary = moved.summary();
    const Timings seconds = moved.timings();
    show("summary", summary.reachable_pairs, summary.diameter, moved.block_rows() > 0,
         seconds.solve >= 0, seconds.start + seconds.transfer + seconds.kernels);
  }
  const Result result = solve(graph, Options{.method = Method::kAuto});
  show_matrix("solve", result.matrix());
  Result copy(result.description(), result.matrix(), control);
  std::size_t visited = 0;
  copy.visit_rows(
      [&](std::size_t first, const DenseMatrix& block) { visited = first + block.rows(); });
  save_result(copy, "release.bin");
  SavedResult saved("release.bin", control);
  show("saved", visited, is_result_file("release.bin"), saved.description().graph.labels()[6],
       saved.summary().diameter);
  show_matrix("map", saved.map());
}

void in_place() {
  std::array<float, 4> first{0, 2, 3, 0};
  std::array<float, 9> second{0, 1, 9, 9, 0, 2, 4, 9, 0};
  const SquareMatrix matrix(second.data(), 3);
  floyd_warshall(matrix, Control{});
  show("in place", second, matrix.type, matrix.entries == second.data(), matrix.vertices,
       matrix.pitch);
  second[1] = -9;
  const std::array batch{SquareMatrix(first.data(), 2, 2),
                         SquareMatrix(ValueType::kF32, second.data(), 3, 3)};
  try {
    floyd_warshall_batch(batch, Control{});
  } catch (const InBatch& error) {
    show("batch", error.index(), first, InBatch(4).index());
  }
  if (devices().gpus.empty()) {
    try {
      floyd_warshall_cuda(batch[0], nullptr, Control{});
      floyd_warshall_batch_cuda(batch, nullptr, Control{});
      show("solved on no GPU");
    } catch (const ResourceError&) {  // NOLINT(bugprone-empty-catch): a GPU prints nothing either
    }
  }

  boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                        boost::property<boost::edge_weight_t, int>>
      graph(2);
  add_edge(0, 1, 7, graph);
  std::vector distances(2, std::vector<int>(2));
  show("johnson", apsp::johnson_all_pairs_shortest_paths(graph, distances), distances);
  show("floyd",
       apsp::floyd_warshall_all_pairs_shortest_paths(graph, distances, boost::distance_inf(99)),
       distances);
}

void measures(RowSource& rows) {
  const Stats s = stats(rows);
  show("stats", s.reachable_pairs, s.unreachable_pairs, s.distance_sum, s.exact_distance_sum,
       s.mean_distance, s.diameter, s.diameter_ends, s.radius, s.center, s.effective_diameter,
       s.effective_diameter_interpolated, s.efficiency, s.components, s.weak_components,
       s.largest_component, s.histogram.size());
  const DistanceCount last = s.histogram.back();
  show("last", last.distance, last.pairs);
  using enum Measure;
  for (const Centrality& c :
       centralities(rows, {kCloseness, kHarmonic, kEccentricity, kBetweenness, kEdgeBetweenness})) {
    show("centrality", c.measure, name(c.measure), c.vertices, c.heads, c.values, c.normalizer,
         c.samples, c.ranking(2), c.ranking().size());
  }
  const CentralityOptions options{.direction = Direction::kOut, .samples = 3, .seed = 7};
  show("incoming", centrality(rows, kCloseness, {.direction = Direction::kIn}).values);
  show("sampled", centrality(rows, kBetweenness, options).values);
}

void paths(const Graph& graph, RowSource& rows) {
  const std::vector<VertexPair> pairs{{0, 6}, {6, 0}};
  for (const auto& found : {shortest_paths(rows, pairs), shortest_paths(graph, pairs, Options{})}) {
    for (const Path& path : found) show("paths", path.distance, path.vertices);
  }
  show("path", shortest_path(rows, 4, 0).vertices, shortest_path(graph, 2, 1, Options{}).vertices);
  show_matrix("predecessors", predecessors(rows, -9));
  save_predecessors(rows, "release.npy");
  show("saved predecessors", std::filesystem::file_size("release.npy"));
}

void comparisons(const Graph& graph, RowSource& rows) {
  Result raised = solve(with_min_weight(graph, std::int64_t{2}));
  const CompareOptions options{
      .tolerance = 0.01, .absolute_tolerance = 0.5, .listed = 2, .tile = 4};
  const Comparison c = diff(rows, raised, options);
  const Tolerance tolerance = c.tolerance;
  show("diff", tolerance.relative, tolerance.absolute, c.checked_rows, c.checked_pairs,
       c.mismatches, c.too_long, c.too_short, c.missing_paths, c.false_paths, c.patterns.empty(),
       c.only_expected, c.only_found);
  for (const Mismatch& pair : c.first) show("first", pair.from, pair.to, pair.expected, pair.found);
  const Comparison::Worst worst = c.largest_relative.value_or(Comparison::Worst{});
  show("worst", worst.error, worst.pair.from, c.largest_absolute.has_value());
  for (const Comparison::Spread& spread : {c.rows, c.columns, c.tiles}) {
    const Cluster most = spread.worst.at(0);
    show("spread", spread.affected, most.row, most.column, most.rows, most.columns,
         most.mismatches);
  }
  const VerifyOptions some{.rows = 3, .seed = 5, .compare = options};
  const Repetition runs =
      verify_repeated(graph, [&] { return std::make_unique<Solver>(graph); }, 3, some);
  show("verify", verify(graph, rows, some).checked_pairs,
       verify(graph, raised.matrix(), {}, Control{}).mismatches, runs.reference.mismatches,
       runs.later_runs.size());
}

void pictures(RowSource& rows) {
  const Heatmap map = heatmap(rows, HeatmapOptions{.size = 2, .order = Order::kFile});
  show("heatmap", map.rows, map.columns, map.least, map.greatest, map.summary.diameter,
       to_png(map, 8, Control{}).substr(1, 3));
  show_matrix("means", map.means);
  const Report report = html_report(rows, {});
  show("report", report.html.empty(), report.findings.size() < 99, report.summary.reachable_pairs);
}

void errors(const Graph& graph, const char* file) {
  show_thrown<InputError>("own", [] { throw InputError("use --memory"); });
  show_thrown<ResourceError>("own", [] { throw ResourceError(std::string("{full}")); });
  show_thrown<InputError>("both", [&] { read_graph(file, {.unweighted = true, .weight = "3"}); });
  show_thrown<InputError>("least", [&] { with_min_weight(graph, 0.0); });
  std::stop_source stop;  // NOLINT(misc-const-correctness)
  stop.request_stop();
  show_thrown<Interrupted>("stop", [&] { solve(graph, {.control = {.stop = stop.get_token()}}); });
  try {
    solve(Graph::from_edges(2, {{0, 1}, {1, 0}, std::vector<std::int64_t>{1, -2}}));
  } catch (const NegativeCycleError& error) {
    show("cycle", error.cycle().size(), NegativeCycleError("own", {4, 5}).cycle());
  }
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const Graph graph = read_graph(arguments[1]);
  Solver solver(graph);
  OwnRows own(solver);
  constants();
  graphs(arguments[1]);
  solves(graph);
  in_place();
  measures(solver);
  measures(own);
  paths(graph, own);
  comparisons(graph, own);
  pictures(solver);
  errors(graph, arguments[1]);
}
