// The dense method on the GPU: close the whole matrix once, then turn its rows into panels.
#include "engine/dense/runners.h"
#include "engine/method/gpu/panel_runner.h"
#include "engine/method/tuning.h"
#include "engine/metric/lengths.h"
#include "kernels/cuda/arrange.h"

namespace apsp::gpu {
namespace {

Footprint footprint(const Problem& problem) {
  return {.matrix = problem.nodes(), .lines = problem.columns(), .lane_bytes = sizeof(Vertex)};
}

template <class T>
class Dense final : public PanelRunner<T> {
 public:
  explicit Dense(const Problem& problem)
      : PanelRunner<T>(problem, footprint(problem), kDensePanelLanes, "solving") {}

 private:
  void fill(std::size_t first, View<T> rows) const override {
    fill_weights(this->problem(), first, 0, rows);
  }

  void compute(std::span<const Vertex> sources, View<const T> closed, View<T> lines,
               cuda::Stream& stream) override {
    cuda::gather_lines(lines, closed, sources_.assign(sources, stream), stream);
  }

  cuda::Array<Vertex> sources_;
};

}  // namespace

template <class T>
Needs dense_needs(const Problem& problem) {
  return PanelRunner<T>::needs(problem, footprint(problem));
}

template <class T>
std::unique_ptr<Runner> dense_runner(const Problem& problem) {
  return std::make_unique<Dense<T>>(problem);
}

#define APSP_INSTANTIATE(T)                      \
  template Needs dense_needs<T>(const Problem&); \
  template std::unique_ptr<Runner> dense_runner<T>(const Problem&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
