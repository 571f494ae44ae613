// What a method does with the paths of a KeyedGraph. All methods take the same paths.
#pragma once

#include "engine/along/trips.h"

namespace apsp {

/// Numbers to sum along paths. Scaled decimals are exact in doubles up to 2^53.
struct ArcValues {
  std::vector<double> divisors = {};  ///< Of each sum.
  std::vector<double> values = {};    ///< As many for each arc.
  bool may_round = false;             ///< Then the order of adding, and so the method, matters.

  std::size_t width() const { return divisors.size(); }
};

struct ArcLoads {
  std::vector<Load> flows;  ///< For each arc.
  Load sent = 0;
  Load arrived = 0;

  /// `other` may have no flows yet.
  void operator+=(const ArcLoads& other) {
    for (std::size_t a = 0; a < other.flows.size(); ++a) flows[a] += other.flows[a];
    sent += other.sent;
    arrived += other.arrived;
  }
};

class Router {
 public:
  virtual ~Router() = default;

  /// The rows that keep it busy.
  virtual std::size_t batch_rows() const = 0;

  /// Fills the rows from `first_row` on, of the distances and then of each sum, which are f64. An
  /// entry in a row's own column may be anything.
  virtual void sum(std::size_t first_row, std::span<const DenseMatrix> tables,
                   const Heartbeat& heartbeat) = 0;

  virtual ArcLoads load(const Trips& trips, const Heartbeat& heartbeat) = 0;
};

/// The quickest router for the options' method and device, which it writes in the graph's
/// description. It refers to the graph and the values.
std::unique_ptr<Router> plan_router(KeyedGraph& graph, const ArcValues& values,
                                    const Options& options);

std::unique_ptr<Router> search_router(const KeyedGraph& graph, const ArcValues& values);

/// Writes words that lie `stride` apart to row i of `table`, from `column` on, in its type.
void write_words(const Word* words, std::size_t stride, std::size_t count, const DenseMatrix& table,
                 std::size_t i, std::size_t column = 0);

}  // namespace apsp
