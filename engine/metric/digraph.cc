#include "engine/metric/digraph.h"

#include "engine/runtime/monitor.h"

namespace apsp {

template <class T>
Digraph<T> Digraph<T>::reversed(const Control& control) const {
  Digraph turned{.weights = std::vector<T>(weights.size())};
  turned.heads = counting_sort<Vertex>(size(), [&](auto emit) {
    for_each_index(size(), control, [&](std::size_t tail) {
      for (std::size_t a = heads.first[tail]; a < heads.first[tail + 1]; ++a) {
        emit(heads.all[a], tail, [&](std::size_t place) { turned.weights[place] = weights[a]; });
      }
    });
  });
  return turned;
}

#define APSP_INSTANTIATE(T) template struct Digraph<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
