// Where the CPU methods' distances go, in either of their two layouts: into the tallies, and into
// the caller's rows if the pass has any.
#pragma once

#include "engine/method/line_order.h"
#include "engine/method/runner.h"
#include "engine/metric/problem.h"
#include "engine/table/tallier.h"
#include "kernels/cpu/buffer.h"

namespace apsp {

/// Serves one pass. Workers may call it at once, for different rows.
template <class T>
class Consumer {
 public:
  Consumer(const Problem& problem, const Pass& pass, int workers)
      : problem_(problem), pass_(pass), tallier_(pass.folds, pass.rows.size(), workers) {}

  /// Takes the reduced distances of the pass's row `index`, and spoils those that are not kNoPath.
  void take_row(std::size_t index, T* distances, int worker);

  /// The same for a row that is kNoPath except at the nodes `reached`. If these are few, the
  /// tallies, pixels and lists take time for them alone.
  void take_row(std::size_t index, T* distances, std::span<const Vertex> reached, int worker);

  /// Takes several rows side by side: lane l of each line belongs to the pass's row members[l], and
  /// any further lanes are kNoPath.
  class Panel {
   public:
    /// With an order, and rows to write, `staging` must hold a line for each column.
    Panel(Consumer& consumer, std::span<const Vertex> members, const LineOrder& order,
          View<T> staging, int worker);

    /// Takes, and spoils, the lines of reduced distances from position `first` on.
    void take(std::size_t first, View<T> lines);

    /// Call it once every column's line has been taken.
    void finish();

   private:
    void restore(std::size_t first, View<T> lines) const;
    void write(std::size_t first_column, View<const T> lines) const;
    void take_chunk(std::size_t first, View<T> lines);

    Consumer& to_;
    std::span<const Vertex> members_;
    const LineOrder& order_;
    View<T> staging_;
    int worker_;
    std::vector<Vertex> own_positions_;
    std::vector<Wide<T>> source_potentials_;
    std::vector<Tally<Wide<T>>> tallies_;
    std::vector<Tally<Wide<T>>> within_;
    std::vector<CompensatedSum> term_sums_;
    std::vector<double> amounts_;
    NearLanes<T> nearest_;
  };

  /// For pairs that are counted without their distances being stored.
  Tallier<T>& tallier() { return tallier_; }

  Reduction reduction() && { return std::move(tallier_).reduction(problem_.description); }

 private:
  /// Calls write(View<Out>) on the caller's rows, in their type.
  template <class Write>
  void with_output(Write&& write) const;
  void zero_own_entry(std::size_t index) const;

  /// Turns a row's reduced distances to those of `nodes` that are columns into true ones.
  template <class Nodes>
  void shift(Vertex row, T* distances, const Nodes& nodes) const;

  /// Gives the caller a tallied row that is kNoPath except at `nodes`.
  template <class Nodes>
  void pass_on(std::size_t index, std::span<const T> row, const Nodes& nodes) const;

  const Problem& problem_;
  const Pass& pass_;
  Tallier<T> tallier_;
};

}  // namespace apsp
