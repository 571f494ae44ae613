// Streams and events. The kernels of this folder queue their work on a Stream and return.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "kernels/cuda/buffer.h"
#include "kernels/length.h"

struct CUstream_st;
struct CUevent_st;

namespace apsp::cuda {

/// A queue of work on the current card, and the scratch memory that this work shares.
class Stream {
 public:
  Stream();
  /// Uses the caller's cudaStream_t, which stays the caller's.
  explicit Stream(CUstream_st* borrowed) : handle_(borrowed) {}

  /// Moves on to another of the caller's, with the same scratch memory. Its work must have ended.
  void borrow(CUstream_st* other) { handle_ = other; }

  CUstream_st* handle() const { return handle_; }

  /// Blocks until all queued work is done.
  void wait() const;

  /// Device memory for the work that is queued before the next call.
  std::byte* scratch(std::size_t bytes);
  std::size_t scratch_bytes() const { return scratch_bytes_; }

  /// Copies small arrays between any two memories. Pageable host memory is free for reuse, or
  /// filled, on return.
  void copy_bytes(void* to, const void* from, std::size_t bytes) const;

  void zero_bytes(void* device, std::size_t bytes) const;

 private:
  struct Destroy {
    void operator()(CUstream_st* stream) const;
  };

  CUstream_st* handle_ = nullptr;
  std::unique_ptr<CUstream_st, Destroy> owned_;
  Buffer<std::byte> scratch_;
  std::size_t scratch_bytes_ = 0;
};

/// Of the calling thread's CUDA context. No other ever has it, not even the next on the same card.
std::uint64_t context_id();

/// A point in a stream.
class Event {
 public:
  Event();

  void record(const Stream& stream);

  /// Blocks until the stream has reached this point. Returns at once if none was recorded.
  void wait() const;

  /// Waits, and returns the device's time since `earlier`.
  double seconds_since(const Event& earlier) const;

 private:
  struct Destroy {
    void operator()(CUevent_st* event) const;
  };

  std::unique_ptr<CUevent_st, Destroy> handle_;
};

/// Keeps the host at most two steps ahead of a stream, so that a heartbeat tells the truth and
/// cancelling leaves little queued work to wait for.
class Pacer {
 public:
  /// Both arguments must outlive the pacer. With an empty heartbeat it never blocks.
  Pacer(const Stream& stream, const Heartbeat& heartbeat)
      : stream_(stream), heartbeat_(heartbeat) {}

  /// Ends a step, after which `done` of the work is queued.
  void step(double done);

 private:
  const Stream& stream_;
  const Heartbeat& heartbeat_;
  Event previous_;
  Event latest_;
  double previous_done_ = 0;
};

}  // namespace apsp::cuda
