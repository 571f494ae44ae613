// The dense method in tiles. The host hands out the rows, as it has them.
#include "engine/dense/runners.h"

#include "engine/method/hand_out.h"
#include "engine/metric/lengths.h"
#include "engine/tiles/closure.h"

namespace apsp::tiles {
namespace {

template <class T>
class TiledDense final : public Runner {
 public:
  TiledDense(const Problem& problem, const Tiling& tiling) : problem_(problem), tiling_(tiling) {
    // Ranks ask for their rows at different times, or never, so they cannot meet on the first pass.
    if (tiling.job.team->size() > 1) close();
  }

  Reduction run(const Pass& pass) override {
    if (!closed_) close();
    const std::size_t n = problem_.nodes();
    return hand_out<T>(
        problem_, pass, rows_per_task(n), n,
        [&](std::span<const Vertex> nodes, View<T> rows) { closed_->read(nodes, untyped(rows)); });
  }

  std::size_t batch_rows() const override { return thread_count(problem_.control); }
  double reserved_bytes() const override { return closed_ ? 0 : tiling_.host_bytes; }
  Timings timings() const override { return closed_ ? closed_->timings() : Timings(); }

 private:
  void close() {
    const auto fill = [&](std::size_t first, Bytes rows) {
      fill_weights(problem_, first, 0, typed<T>(rows));
    };
    closed_.emplace(problem_, tiling_, fill, "solving");
  }

  const Problem& problem_;
  Tiling tiling_;
  std::optional<Closure> closed_;
};

}  // namespace

}  // namespace apsp::tiles

std::unique_ptr<apsp::Runner> apsp::tiled_dense_runner(const Problem& problem,
                                                       const tiles::Tiling& tiling) {
  return std::visit(
      [&]<class T>(T) -> std::unique_ptr<Runner> {
        return std::make_unique<tiles::TiledDense<T>>(problem, tiling);
      },
      problem.length);
}
