// Bellman-Ford in passes that each read only the one before. A negative cycle shows as a cycle of
// parents, at the latest after n passes; the host looks for one each time the passes have doubled.
#include "engine/dense/gpu/potentials.h"

#include <bit>

#include "engine/dense/gpu/bands.h"
#include "engine/graph/graph_data.h"
#include "engine/runtime/monitor.h"
#include "kernels/cuda/array.h"

namespace apsp::gpu {
namespace {

/// A cycle of parents, along its arcs, or nothing.
template <class T>
std::vector<Vertex> parent_cycle(std::span<const cuda::Reached<T>> vertices) {
  std::vector<Vertex> walker(vertices.size(), kNoVertex);
  for (Vertex start = 0; start < vertices.size(); ++start) {
    Vertex v = start;
    for (; walker[v] == kNoVertex && vertices[v].pass != 0; v = vertices[v].parent) {
      walker[v] = start;
    }
    if (walker[v] != start) continue;
    std::vector<Vertex> cycle = {v};
    for (Vertex u = vertices[v].parent; u != v; u = vertices[u].parent) cycle.push_back(u);
    std::ranges::reverse(cycle);
    return cycle;
  }
  return {};
}

}  // namespace

template <class T>
std::vector<PotentialsOrCycle> find_potentials(std::span<const View<T>> matrices,
                                               const cuda::Stream& stream, const Control& control) {
  std::vector<cuda::Search<T>> searches;
  std::vector<std::size_t> open;
  std::size_t vertices = 0;
  for (const View<T>& matrix : matrices) {
    open.push_back(searches.size());
    searches.push_back({matrix, vertices});
    vertices += matrix.rows;
  }
  cuda::Array<cuda::Search<T>> device_searches;
  cuda::Array<cuda::Reached<T>> before;
  cuda::Array<cuda::Reached<T>> after;
  cuda::Array<std::uint32_t> device_gains;
  device_searches.assign(searches, stream);
  before.assign_zeros(vertices, stream);
  after.reserve(vertices);
  device_gains.assign_zeros(searches.size(), stream);

  std::vector<PotentialsOrCycle> answers(searches.size());
  std::vector<cuda::Reached<T>> reached(vertices);
  std::vector<std::uint32_t> last_gain(searches.size());
  cuda::Array<cuda::Band> device_bands;
  for (std::uint32_t pass = 0; !open.empty();) {
    Bands cut;
    for (const std::size_t index : open) cut.add(index, matrices[index].rows, cuda::kBandColumns);
    const std::span<const cuda::Band> bands(device_bands.assign(cut.list(), stream),
                                            cut.list().size());
    const auto is_moving = [&](std::size_t index) { return last_gain[index] == pass; };
    do {
      check_stop(control);
      cuda::offer_distances(device_searches.data(), bands, ++pass, before.data(), after.data(),
                            device_gains.data(), stream);
      std::swap(before, after);
      device_gains.read(last_gain, stream);
    } while (!std::has_single_bit(pass) && std::ranges::any_of(open, is_moving));

    before.read(reached, stream);
    std::erase_if(open, [&](std::size_t index) {
      const auto own =
          std::span(reached).subspan(searches[index].first_vertex, matrices[index].rows);
      PotentialsOrCycle& answer = answers[index];
      if (is_moving(index)) {
        answer.cycle = parent_cycle<T>(own);
        return !answer.cycle.empty();
      }
      for (const cuda::Reached<T>& vertex : own) {
        answer.least.push_back(std::is_integral_v<T> ? DoubleDouble(vertex.distance)
                                                     : vertex.nearest);
      }
      return true;
    });
  }
  return answers;
}

#define APSP_INSTANTIATE(T)                                                         \
  template std::vector<PotentialsOrCycle> find_potentials(std::span<const View<T>>, \
                                                          const cuda::Stream&, const Control&);
APSP_FOR_EACH_ENTRY(APSP_INSTANTIATE)

}  // namespace apsp::gpu
