// A tree of paths for each row. It serves a few rows, and graphs that have no small separators.
#include "engine/along/path_tree.h"
#include "engine/along/router.h"
#include "engine/method/rates.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/tuning.h"

namespace apsp {
namespace {

template <class Key>
class SearchRouter final : public Router {
 public:
  SearchRouter(const KeyedGraph& graph, const ArcValues& values)
      : graph_(graph), values_(values), is_target_(graph.heads.size()) {
    for (const Vertex node : graph.targets) is_target_[node] = true;
    const std::size_t words = (graph.heads.size() + graph.targets.size()) * (1 + values.width());
    const double each = PathTree<Key>::bytes(graph) + real((words + graph.arcs()) * sizeof(Word));
    require_memory(graph.control(), each, "the search for paths");
    workers_.resize(
        affordable(graph.control(), thread_count(graph.control()), each, kWorkerMemoryFraction));
  }

  std::size_t batch_rows() const override { return workers_.size(); }

  void sum(std::size_t first_row, std::span<const DenseMatrix> tables,
           const Heartbeat& heartbeat) override {
    const std::size_t width = values_.width();
    const std::size_t columns = graph_.targets.size();
    const Summing summing{width, values_.values.data(), values_.divisors.data(),
                          graph_.target_potentials.data(), graph_.rule};
    for_each_tree(first_row, tables[0].rows(), heartbeat, [&](std::size_t i, Worker& worker) {
      const PathTree<Key>& tree = *worker.tree;
      std::vector<double>& sums = worker.sums;
      sums.resize(graph_.heads.size() * width);
      for (const Vertex node : tree.nodes()) {
        const auto [key, parent, arc] = tree[node];
        for (std::size_t k = 0; k < width; ++k) {
          sums[node * width + k] =
              parent == kNoVertex ? 0 : sums[parent * width + k] + summing.values[arc * width + k];
        }
      }
      const Word from = graph_.source_potential(first_row + i);
      worker.words.resize(columns * (1 + width));
      for (std::size_t j = 0; j < columns; ++j) {
        const Vertex node = graph_.targets[j];
        const Word found = distance(tree[node].key, from, summing.potentials[j]);
        worker.words[j] = found;
        for (std::size_t k = 0; k < width; ++k)
          worker.words[(1 + k) * columns + j] = summing.entry(k, sums[node * width + k], found);
      }
      for (std::size_t t = 0; t < tables.size(); ++t)
        write_words(worker.words.data() + t * columns, 1, columns, tables[t], i);
    });
  }

  ArcLoads load(const Trips& trips, const Heartbeat& heartbeat) override {
    for_each_tree(0, graph_.problem.rows(), heartbeat, [&](std::size_t row, Worker& worker) {
      const PathTree<Key>& tree = *worker.tree;
      std::vector<Load>& loads = worker.loads;
      loads.resize(graph_.heads.size());
      worker.words.resize(graph_.targets.size());
      worker.total.flows.resize(graph_.arcs());
      worker.total.sent += trips.read_row(row, worker.words.data(), 1);
      for (const Vertex node : tree.nodes()) loads[node] = 0;
      for (std::size_t j = 0; j < worker.words.size(); ++j)
        loads[graph_.targets[j]] = worker.words[j];
      for (std::size_t i = tree.nodes().size(); i-- > 1;) {
        const Vertex node = tree.nodes()[i];
        worker.total.flows[tree[node].arc] += loads[node];
        loads[tree[node].parent] += loads[node];
      }
      worker.total.arrived += loads[tree.nodes().front()];
    });
    ArcLoads all{std::vector<Load>(graph_.arcs())};
    for (const auto& [worker] : workers_) all += worker.total;
    return all;
  }

 private:
  struct Worker {
    std::unique_ptr<PathTree<Key>> tree;
    std::vector<double> sums;
    std::vector<Load> loads;
    std::vector<Word> words;
    ArcLoads total;
  };

  Word distance(Key key, Word from, Word to) const {
    if constexpr (std::is_same_v<Key, double>) {
      return graph_.rule.of_real(key, from, to);
    } else {
      return graph_.rule(high_word(key), low_word(key), from, to);
    }
  }

  /// Without potentials, the nodes past a cutoff come last. Those that wait then lie past it too.
  void for_each_tree(std::size_t first_row, std::size_t count, const Heartbeat& heartbeat,
                     const auto& body) {
    const bool stops_at_cutoff = graph_.problem.limit && graph_.problem.metric.depth() == 0;
    cpu::parallel_for(count, static_cast<int>(workers_.size()), [&](std::size_t i, int index) {
      if (index == 0) heartbeat(fraction(i, count));
      Worker& worker = workers_[index].value;
      if (!worker.tree) worker.tree = std::make_unique<PathTree<Key>>(graph_);
      std::size_t missing = graph_.targets.size();
      worker.tree->grow(graph_.source(first_row + i), [&](Vertex node) {
        missing -= is_target_[node];
        return missing == 0 || (stops_at_cutoff &&
                                distance((*worker.tree)[node].key, 0, 0) == graph_.rule.no_path());
      });
      body(i, worker);
    });
  }

  const KeyedGraph& graph_;
  const ArcValues& values_;
  std::vector<bool> is_target_;
  std::vector<cpu::Private<Worker>> workers_;
};

}  // namespace

std::unique_ptr<Router> search_router(const KeyedGraph& graph, const ArcValues& values) {
  return std::visit(
      [&]<class Key>(const std::vector<Key>&) -> std::unique_ptr<Router> {
        return std::make_unique<SearchRouter<Key>>(graph, values);
      },
      graph.keys);
}

}  // namespace apsp
