// A machine with five cards, behind a mock of CUDA's runtime. The build has
// machine code for sm_80 and sm_90, and PTX that the driver translates for sm_120 but not sm_110.
#include <apsp/error.h>
#include <gtest/gtest.h>
#include <unistd.h>

#include <array>
#include <cstdio>
#include <cstdlib>

#include "engine/runtime/gpu.h"
#include "kernels/cuda/buffer.h"
#include "kernels/cuda/machine_code.h"

namespace {

constexpr std::size_t kGib = std::size_t{1} << 30;
constexpr std::array<cudaDeviceProp, 5> kCards = {{{"H100", 9, 0, 132, 80 * kGib, {{1}}},
                                                   {"RTX 4090", 8, 9, 128, 24 * kGib, {{2}}},
                                                   {"GTX 1080", 6, 1, 20, 8 * kGib, {{3}}},
                                                   {"Thor", 11, 0, 20, 64 * kGib, {{4}}},
                                                   {"RTX 5090", 12, 0, 170, 32 * kGib, {{5}}}}};
int current = 0;
int driver_calls = 0;
int contexts_asked_for = 0;
cudaError_t health = cudaSuccess;

cudaError_t answer() {
  ++driver_calls;
  return health;
}

template <class T>
cudaError_t answer(T* place, T value) {
  *place = value;
  return answer();
}

}  // namespace

const char* cudaGetErrorName(cudaError_t) { return "name"; }
const char* cudaGetErrorString(cudaError_t) { return "cause"; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaDriverGetVersion(int* version) { return answer(version, CUDART_VERSION); }
cudaError_t cudaGetDeviceCount(int* count) { return answer<int>(count, kCards.size()); }
cudaError_t cudaGetDevice(int* index) { return answer(index, current); }
cudaError_t cudaMalloc(void** memory, std::size_t) { return answer(memory, std::malloc(1)); }

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int index) {
  return answer(properties, kCards.at(index));
}

cudaError_t cudaSetDevice(int index) {
  ++contexts_asked_for;
  return answer(&current, index);
}

cudaError_t cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return answer(free, *total = kCards.at(current).totalGlobalMem);
}

cudaError_t cudaFree(void* memory) {
  std::free(memory);
  return answer();
}

namespace apsp::cuda {

std::vector<int> built_capabilities() { return {80, 90}; }

void free_kept_workspace() {}

cudaError_t load_a_kernel() {
  return kCards.at(current).major == 11 ? cudaErrorNoKernelImageForDevice : answer();
}

}  // namespace apsp::cuda

namespace apsp::gpu {
namespace {

/// What a process knows of its cards lasts as long as it does, so each test has its own.
void in_new_process(void (*test)()) {
  std::fflush(stdout);
  const auto run = [&] {
    test();
    std::fflush(stdout);
    _exit(testing::Test::HasFailure() ? 1 : 0);
  };
  EXPECT_EXIT(run(), testing::ExitedWithCode(0), "");
}

/// The name of the card that the planner would rate, or why there is none.
std::string found_at(int index) {
  current = index;
  Devices devices;
  const std::optional<Gpu> card = find(devices);
  EXPECT_EQ(devices.gpus.size(), card ? kCards.size() : 0);
  return card ? card->name : devices.why_no_gpu;
}

TEST(Cards, AreRatedAndStartedOneByOne) {
  in_new_process([] {
    EXPECT_FALSE(started());
    EXPECT_EQ(known_refusal(), "");
    EXPECT_EQ(driver_calls, 0);
    EXPECT_EQ(found_at(0), "H100");
    EXPECT_EQ(found_at(1), "RTX 4090");
    EXPECT_EQ(contexts_asked_for, 0);
    EXPECT_EQ(start({}), 24 * kGib);
    EXPECT_TRUE(started());
    current = 0;
    EXPECT_FALSE(started());
  });
}

TEST(Cards, CountTheirOwnBuffers) {
  in_new_process([] {
    const Control control{.device_memory_bytes = 1000};
    start(control);
    auto buffer = cuda::allocate<char>(300);
    EXPECT_EQ(room(control), 700U);
    current = 1;
    EXPECT_EQ(start(control), 1000U);
    buffer.reset();
    current = 0;
    EXPECT_EQ(room(control), 1000U);
  });
}

TEST(Cards, WithNoCodeAreRefusedAndTheOthersAreNot) {
  in_new_process([] {
    EXPECT_EQ(found_at(2), "the GTX 1080 has compute capability 6.1, and apsp needs 7.5 or later");
    const std::string why = found_at(3);
    EXPECT_EQ(why,
              "this build has no code that the Thor can run (cause); build again with "
              "-DCMAKE_CUDA_ARCHITECTURES=110");
    EXPECT_EQ(known_refusal(), why);
    EXPECT_THROW(start({}), ResourceError);
    EXPECT_EQ(found_at(4), "RTX 5090");
    EXPECT_EQ(known_refusal(), "");
    EXPECT_EQ(start({}), 32 * kGib);
  });
}

TEST(Cards, AreUnusableWhileTheDriverFails) {
  in_new_process([] {
    start({});
    health = cudaErrorInitializationError;  // as in a forked child
    EXPECT_FALSE(started());
    EXPECT_NE(found_at(0).find("the GPU failed"), std::string::npos);
    health = cudaSuccess;
    EXPECT_EQ(found_at(0), "H100");
  });
}

TEST(Cards, AreNotSharedByRanksThatAreShownOthers) {
  in_new_process([] {
    take_turn({{CardId{7}}, {CardId{8}}, {card_ids().front()}, {CardId{9}}}, 2);
    EXPECT_EQ(start({}), 80 * kGib);
  });
}

TEST(Cards, AreTakenInTurnAndDividedAmongTheirTakers) {
  in_new_process([] {
    std::vector<std::vector<CardId>> shown(7, card_ids());
    shown.insert(shown.begin(), std::vector<CardId>());  // a rank that keeps to the CPU
    take_turn(shown, 7);
    EXPECT_EQ(start({}), 12 * kGib - (600 << 20));
    EXPECT_EQ(current, 1);
  });
}

}  // namespace
}  // namespace apsp::gpu
