#include "engine/search/gpu/relaxation.h"

#include "engine/method/rates.h"
#include "engine/runtime/monitor.h"

namespace apsp::gpu {

template <class T>
Relaxation<T>::Relaxation(const RelaxationGraph<T>& graph, const Control& control,
                          const cuda::Stream& stream)
    : control_(control), arcs_(graph.in().heads, graph.order(), stream) {
  weights_.assign(graph.in().weights, stream);
}

template <class T>
double Relaxation<T>::fixed_bytes(std::size_t nodes, std::size_t arcs) {
  return InArcs::bytes(nodes, arcs) + real(arcs * sizeof(T));
}

template <class T>
double Relaxation<T>::lane_bytes(std::size_t nodes) {
  return real(nodes * sizeof(std::uint64_t)) / real(cuda::fast_pitch(1, sizeof(T)));
}

template <class T>
void Relaxation<T>::run(View<T> lines, const cuda::Stream& stream, const Vertex* sources, T limit) {
  if (lines.rows == 0 || lines.columns == 0) return;
  cuda::RelaxedPanel<T> panel{lines, nullptr, nullptr};
  panel.changes = changes_.reserve(panel.strips() * lines.rows);
  panel.last_change = last_change_.reserve(panel.strips());
  cuda::start_relaxing(panel, sources, stream);
  std::vector<std::uint32_t> last_change(panel.strips(), 1);
  for (std::uint32_t pass = 2; std::ranges::max(last_change) + 1 == pass; ++pass) {
    check_stop(control_);
    cuda::relax_pass(arcs_.view(), weights_.data(), panel, pass, limit, stream);
    last_change_.read(last_change, stream);
  }
}

#define APSP_INSTANTIATE(T) template class Relaxation<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
