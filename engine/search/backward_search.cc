// The search method for a table with few columns: Dijkstra's algorithm from each column along the
// reversed arcs. It keeps the table, and hands out its rows.
#include "engine/method/hand_out.h"
#include "engine/metric/dijkstra.h"
#include "engine/runtime/memory.h"
#include "engine/search/runners.h"

namespace apsp {
namespace {

template <class T>
class BackwardSearch final : public Runner {
 public:
  explicit BackwardSearch(const Problem& problem) : problem_(problem) {}

  Reduction run(const Pass& pass) override {
    if (!table_) search();
    const std::size_t rows = problem_.rows();
    return hand_out<T>(problem_, pass, 1, problem_.columns(),
                       [&](std::span<const Vertex> nodes, View<T> row) {
                         const T* entries = table_.get() + row_of_[nodes[0]];
                         for (std::size_t j = 0; j < row.columns; ++j)
                           row.data[j] = entries[j * rows];
                       });
  }

  std::size_t batch_rows() const override { return 1; }

  double reserved_bytes() const override { return table_ ? 0 : backward_search_bytes<T>(problem_); }

 private:
  void search() {
    const Control& control = problem_.control;
    const std::size_t rows = problem_.rows();
    const std::size_t columns = problem_.columns();
    row_of_.resize(problem_.nodes());
    for (Vertex row = 0; row < rows; ++row) row_of_[problem_.source(row)] = row;
    const auto turned = problem_.metric.arcs<T>(Way::kBackward);
    const LineOrder order(problem_);
    const T limit = search_limit<T>(problem_);
    cpu::Buffer<T> table = cpu::allocate<T>(columns * rows);
    std::vector<cpu::Private<Dijkstra<T>>> workers(
        affordable(control, std::min<std::size_t>(thread_count(control), columns),
                   search_bytes<T>(problem_, SearchKind::kDijkstra).worker, kWorkerMemoryFraction,
                   static_cast<double>(columns * rows * sizeof(T))),
        {{*turned, control}});
    cpu::parallel_for(columns, static_cast<int>(workers.size()),
                      [&](std::size_t column, int worker) {
                        if (worker == 0) report(control, "searching", fraction(column, columns));
                        Dijkstra<T>& dijkstra = workers[worker].value;
                        const Vertex target = order.position(column);  // node j is column j
                        dijkstra.run({&target, 1}, limit);
                        T* entries = table.get() + column * rows;
                        for (Vertex row = 0; row < rows; ++row)
                          entries[row] = dijkstra.distances()[order.position(problem_.source(row))];
                      });
    table_ = std::move(table);
  }

  const Problem& problem_;
  std::vector<Vertex> row_of_;  ///< For each node that is a row's source.
  cpu::Buffer<T> table_;        ///< Reduced distances, a column after another.
};

}  // namespace

template <class T>
double backward_search_bytes(const Problem& problem) {
  const std::size_t nodes = problem.nodes();
  const double graph = Digraph<T>::bytes(nodes, problem.arcs());
  const auto table = static_cast<double>(problem.rows() * problem.columns() * sizeof(T));
  // The arcs that were turned round can be freed before the searches start.
  return graph + std::max(graph, table + search_bytes<T>(problem, SearchKind::kDijkstra).worker) +
         static_cast<double>(3 * nodes * sizeof(Vertex));
}

template <class T>
std::unique_ptr<Runner> backward_search_runner(const Problem& problem) {
  return std::make_unique<BackwardSearch<T>>(problem);
}

#define APSP_INSTANTIATE(T)                                 \
  template double backward_search_bytes<T>(const Problem&); \
  template std::unique_ptr<Runner> backward_search_runner<T>(const Problem&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
