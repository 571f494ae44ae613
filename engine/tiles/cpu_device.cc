#include <algorithm>

#include "engine/tiles/tile_device.h"
#include "kernels/cpu/buffer.h"
#include "kernels/cpu/dense_policy.h"
#include "kernels/cpu/floyd_warshall.h"
#include "kernels/cpu/min_plus.h"

namespace apsp::tiles {
namespace {

template <class T>
class CpuDevice final : public TileDevice {
 public:
  CpuDevice(std::size_t side, std::size_t slots, int threads)
      : slot_bytes_(side * side * sizeof(T)),
        slots_(cpu::allocate<std::byte>(slots * slot_bytes_)),
        threads_(threads) {}

  Bytes slot(std::size_t index, const Tile& tile) const override {
    return {slots_.get() + index * slot_bytes_, tile.row_bytes, tile.rows, tile.row_bytes};
  }

  void load(const Tile& tile, Bytes slot) override { tile.read(0, slot); }
  void save(const Tile& tile, Bytes slot) override { tile.write(0, slot); }

  void relax(Bytes c, Bytes a, Bytes b, const Heartbeat& heartbeat) override {
    // A slab at a time, to heed a stop. A minimum is exact in any order.
    const View<const T> left = typed<T>(a);
    const View<const T> right = typed<T>(b);
    for (std::size_t k = 0; k < right.rows; k += cpu::policy::kFullDepth) {
      heartbeat(static_cast<double>(k) / static_cast<double>(right.rows));
      const std::size_t depth = std::min(cpu::policy::kFullDepth, right.rows - k);
      cpu::min_plus(typed<T>(c), left.block(0, k, left.rows, depth),
                    right.block(k, 0, depth, right.columns), threads_);
    }
  }

  void close(Bytes tile, const Heartbeat& heartbeat) override {
    cpu::floyd_warshall(typed<T>(tile), threads_, heartbeat);
  }

 private:
  std::size_t slot_bytes_;
  cpu::Buffer<std::byte> slots_;
  int threads_;
};

}  // namespace

template <class T>
std::unique_ptr<TileDevice> cpu_device(std::size_t side, std::size_t slots, int threads) {
  return std::make_unique<CpuDevice<T>>(side, slots, threads);
}

double cpu_device_bytes(std::size_t side, std::size_t slots, std::size_t length_bytes,
                        int threads) {
  return static_cast<double>(slots * side * side * length_bytes +
                             threads * cpu::policy::kPanelBytes +
                             cpu::floyd_warshall_scratch_bytes(side, length_bytes, threads));
}

#define APSP_INSTANTIATE(T) \
  template std::unique_ptr<TileDevice> cpu_device<T>(std::size_t, std::size_t, int);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::tiles
