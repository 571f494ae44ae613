// The GPU's side of the tile schedule. Tiles cross the bus on streams of their own.
#include "engine/tiles/tile_device.h"

#include "engine/runtime/gpu.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/tuning.h"
#include "kernels/cuda/device.h"
#include "kernels/cuda/floyd_warshall.h"
#include "kernels/cuda/min_plus.h"
#include "kernels/cuda/sharing.h"
#include "kernels/cuda/transfer.h"

namespace apsp::gpu {
namespace {

using tiles::Tile;
using tiles::typed;

std::size_t pitch_bytes(std::size_t side, std::size_t length_bytes) {
  return cuda::fast_pitch(side, length_bytes) * length_bytes;
}

std::size_t scratch_bytes(std::size_t side, std::size_t length_bytes) {
  return std::max(cuda::floyd_warshall_scratch_bytes(side, length_bytes),
                  cuda::min_plus_scratch_bytes(side, side, side, length_bytes));
}

/// All that does not depend on the length type.
class Slots : public tiles::TileDevice {
 public:
  Slots(std::size_t side, std::size_t slots, std::size_t length_bytes, const Control& control)
      : control_(control),
        side_(side),
        pitch_(pitch_bytes(side, length_bytes)),
        slots_(cuda::allocate<std::byte>(slots * side * pitch_)),
        transfer_(thread_count(control) - 1) {  // a core is left to the thread that launches
    stream_.scratch(scratch_bytes(side, length_bytes));
  }

  Bytes slot(std::size_t index, const Tile& tile) const final {
    return {slots_.get() + index * side_ * pitch_, pitch_, tile.rows, tile.row_bytes};
  }

  void load(const Tile& tile, Bytes slot) final {
    move([&] {
      transfer_.upload_with(slot, idle_, [&](std::size_t first, Bytes rows) {
        check_stop(control_);
        tile.read(first, rows);
      });
    });
  }

  void save(const Tile& tile, Bytes slot) final {
    move([&] {
      transfer_.download_with<std::byte>(
          slot, idle_, [&](std::size_t first, View<const std::byte> rows) {
            check_stop(control_);
            tile.write(first,
                       {const_cast<std::byte*>(rows.data), rows.pitch, rows.rows, rows.columns});
          });
    });
  }

  Timings timings() const final {
    return {.transfer = transfer_seconds_, .kernels = kernel_seconds_};
  }

 protected:
  /// Runs work(stream), and waits for what it queues.
  void compute(const std::function<void(cuda::Stream&)>& work) {
    before_.record(stream_);
    work(stream_);
    after_.record(stream_);
    kernel_seconds_ += after_.seconds_since(before_);
  }

 private:
  void move(const std::function<void()>& work) {
    const Stopwatch watch;
    cuda::use_card(card_);  // the thread may be new
    work();
    transfer_seconds_ += watch.seconds();
  }

  const Control& control_;
  int card_ = cuda::current_index();
  std::size_t side_;
  std::size_t pitch_;
  cuda::Buffer<std::byte> slots_;
  cuda::Stream stream_;
  cuda::Stream idle_;
  cuda::Event before_;
  cuda::Event after_;
  cuda::Transfer transfer_;
  double transfer_seconds_ = 0;
  double kernel_seconds_ = 0;
};

template <class T>
class GpuDevice final : public Slots {
 public:
  using Slots::Slots;

  void relax(Bytes c, Bytes a, Bytes b, const Heartbeat& heartbeat) override {
    const View<const T> left = typed<T>(a);
    const View<const T> right = typed<T>(b);
    compute([&](cuda::Stream& stream) {
      cuda::Pacer pacer(stream, heartbeat);
      for (std::size_t k = 0; k < right.rows; k += cuda::kPackedDepth) {
        const std::size_t depth = std::min(cuda::kPackedDepth, right.rows - k);
        cuda::min_plus(typed<T>(c), left.block(0, k, left.rows, depth),
                       right.block(k, 0, depth, right.columns), stream);
        pacer.step(fraction(k + depth, right.rows));
      }
    });
  }

  void close(Bytes tile, const Heartbeat& heartbeat) override {
    compute([&](cuda::Stream& stream) { cuda::floyd_warshall(typed<T>(tile), stream, heartbeat); });
  }
};

}  // namespace

Needs tile_device_needs(std::size_t side, std::size_t slots, std::size_t length_bytes,
                        int threads) {
  const std::size_t held =
      slots * side * pitch_bytes(side, length_bytes) + scratch_bytes(side, length_bytes);
  return {.device_bytes = static_cast<double>(held) + kDeviceSlackBytes,
          .host_bytes =
              static_cast<double>(cuda::Transfer::pinned_bytes(threads, side * length_bytes)) +
              (cuda::started() ? 0 : kContextHostBytes)};
}

template <class T>
std::unique_ptr<tiles::TileDevice> tile_device(std::size_t side, std::size_t slots,
                                               const Control& control) {
  return std::make_unique<GpuDevice<T>>(side, slots, sizeof(T), control);
}

#define APSP_INSTANTIATE(T)                                                            \
  template std::unique_ptr<tiles::TileDevice> tile_device<T>(std::size_t, std::size_t, \
                                                             const Control&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
