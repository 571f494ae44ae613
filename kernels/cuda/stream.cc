#include "kernels/cuda/stream.h"

#include <utility>

#include "kernels/cuda/check.h"

namespace apsp::cuda {

Stream::Stream() {
  check(cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking));
  owned_.reset(handle_);
}

void Stream::Destroy::operator()(CUstream_st* stream) const { cudaStreamDestroy(stream); }

void Stream::wait() const { check(cudaStreamSynchronize(handle_)); }

std::byte* Stream::scratch(std::size_t bytes) {
  if (bytes > scratch_bytes_) {
    if (scratch_) wait();
    scratch_.reset();
    scratch_bytes_ = 0;
    scratch_ = allocate<std::byte>(bytes);
    scratch_bytes_ = bytes;
  }
  return scratch_.get();
}

void Stream::copy_bytes(void* to, const void* from, std::size_t bytes) const {
  if (bytes > 0) check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, handle_));
}

void Stream::zero_bytes(void* device, std::size_t bytes) const {
  if (bytes > 0) check(cudaMemsetAsync(device, 0, bytes, handle_));
}

std::uint64_t context_id() {
  unsigned long long id = 0;
  check(cudaStreamGetId(cudaStreamLegacy, &id));  // Each context has one such stream.
  return id;
}

Event::Event() {
  cudaEvent_t event = nullptr;
  check(cudaEventCreate(&event));
  handle_.reset(event);
}

void Event::Destroy::operator()(CUevent_st* event) const { cudaEventDestroy(event); }

void Event::record(const Stream& stream) { check(cudaEventRecord(handle_.get(), stream.handle())); }

void Event::wait() const { check(cudaEventSynchronize(handle_.get())); }

double Event::seconds_since(const Event& earlier) const {
  wait();
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, earlier.handle_.get(), handle_.get()));
  return milliseconds / 1e3;
}

void Pacer::step(double done) {
  if (!heartbeat_) return;
  latest_.record(stream_);
  previous_.wait();
  std::swap(previous_, latest_);
  heartbeat_(std::exchange(previous_done_, done));
}

}  // namespace apsp::cuda
