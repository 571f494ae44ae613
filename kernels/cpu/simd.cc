#include "kernels/cpu/simd.h"

#include <cstdint>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/simd.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

// Dispatching answers as the kernels do, and without asking the CPU again.
namespace apsp::cpu::HWY_NAMESPACE {
namespace {

std::int64_t this_target() { return HWY_TARGET; }

}  // namespace
}  // namespace apsp::cpu::HWY_NAMESPACE

#if HWY_ONCE
namespace apsp::cpu {
namespace {

HWY_EXPORT(this_target);

struct Target {
  const char* name;
  std::size_t vector_bytes;
};

Target target_in_use() {
  const std::int64_t target = HWY_DYNAMIC_DISPATCH(this_target)();
  if (target <= HWY_AVX3) return {"AVX-512", 64};
  if (target == HWY_AVX2) return {"AVX2", 32};
  if (target == HWY_SSE4) return {"SSE4", 16};
  if (HWY_ARCH_ARM && target < HWY_EMU128) return {"NEON", 16};
  return {"scalar", sizeof(std::int64_t)};
}

/// Makes Highway dispatch to one target for as long as it lives.
class ForcedTarget {
 public:
  explicit ForcedTarget(std::int64_t target) { hwy::SetSupportedTargetsForTest(target); }
  ForcedTarget(const ForcedTarget&) = delete;
  ForcedTarget& operator=(const ForcedTarget&) = delete;
  ~ForcedTarget() { hwy::SetSupportedTargetsForTest(0); }
};

}  // namespace

std::string simd_name() { return target_in_use().name; }

std::size_t simd_bytes() { return target_in_use().vector_bytes; }

void for_each_simd_target(const std::function<void()>& body) {
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    const ForcedTarget forced(target);
    body();
  }
}

}  // namespace apsp::cpu
#endif
