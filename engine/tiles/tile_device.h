// What the tile schedule asks of the CPU or a GPU.
#pragma once

#include <apsp/solve.h>

#include "engine/runtime/gpu.h"
#include "engine/tiles/tiled_matrix.h"

namespace apsp::tiles {

/// Has a few slots, each with room for one tile. Calls return when their work is done. One thread
/// may load and save while another computes in other slots.
class TileDevice {
 public:
  virtual ~TileDevice() = default;

  /// The part of a slot that `tile` takes.
  virtual Bytes slot(std::size_t index, const Tile& tile) const = 0;

  virtual void load(const Tile& tile, Bytes slot) = 0;
  virtual void save(const Tile& tile, Bytes slot) = 0;

  /// c = min(c, a x b).
  virtual void relax(Bytes c, Bytes a, Bytes b, const Heartbeat& heartbeat) = 0;

  /// Floyd-Warshall within a tile on the diagonal.
  virtual void close(Bytes tile, const Heartbeat& heartbeat) = 0;

  /// A GPU's `transfer` and `kernels`.
  virtual Timings timings() const { return {}; }
};

template <class T>
std::unique_ptr<TileDevice> cpu_device(std::size_t side, std::size_t slots, int threads);

/// The memory that it takes.
double cpu_device_bytes(std::size_t side, std::size_t slots, std::size_t length_bytes, int threads);

}  // namespace apsp::tiles

namespace apsp::gpu {

Needs tile_device_needs(std::size_t side, std::size_t slots, std::size_t length_bytes, int threads);
template <class T>
std::unique_ptr<tiles::TileDevice> tile_device(std::size_t side, std::size_t slots,
                                               const Control& control);

}  // namespace apsp::gpu
