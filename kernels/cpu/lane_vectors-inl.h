// Min-plus arithmetic on vectors of one length type, compiled once for each Highway target.
#if defined(APSP_LANE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef APSP_LANE_VECTORS_INL_H
#undef APSP_LANE_VECTORS_INL_H
#else
#define APSP_LANE_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include <algorithm>
#include <cstddef>
#include <type_traits>

#include "kernels/length.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// Vectors of values in [0, kNoPath<T>]. They are compared as keys: key(a) + b is key(a + b), and
/// key undoes itself, so a relaxation is least(key(c), key(a) + b).
template <class T>
struct LaneVectors {
  using Tag = hn::ScalableTag<T>;
  using Vector = hn::Vec<Tag>;
  static constexpr std::size_t kLanes = hn::MaxLanes(Tag());

  static HWY_INLINE Vector broadcast(T value) { return hn::Set(Tag(), value); }
  static HWY_INLINE Vector load(const T* from) { return hn::LoadU(Tag(), from); }
  static HWY_INLINE void store(Vector values, T* to) { hn::StoreU(values, Tag(), to); }

  /// Reads fewer than kLanes values, and fills the other lanes with kNoPath.
  static HWY_INLINE Vector load_first(std::size_t count, const T* from) {
#if HWY_MEM_OPS_MIGHT_FAULT
    T values[kLanes];
    for (std::size_t i = 0; i < kLanes; ++i) values[i] = i < count ? from[i] : kNoPath<T>;
    return load(values);
#else
    const auto mask = hn::FirstN(Tag(), count);
    return hn::IfThenElse(mask, hn::MaskedLoad(mask, Tag(), from), broadcast(kNoPath<T>));
#endif
  }

  /// Touches nothing past `count`, which may be another thread's.
  static HWY_INLINE void store_first(std::size_t count, Vector values, T* to) {
#if HWY_ARCH_X86
    hn::BlendedStore(values, hn::FirstN(Tag(), count), Tag(), to);
#else  // NEON's would read the whole vector, and write it back.
    T all[kLanes];
    store(values, all);
    std::copy_n(all, count, to);
#endif
  }

  static HWY_INLINE Vector key(Vector values) {
    if constexpr (kSignedKeys) return hn::Xor(values, hn::SignBit(Tag()));
    return values;
  }

  static HWY_INLINE Vector least(Vector key_a, Vector key_b) {
    const hn::Rebind<Compared, Tag> tag;
    return hn::BitCast(Tag(), hn::Min(hn::BitCast(tag, key_a), hn::BitCast(tag, key_b)));
  }

  static HWY_INLINE Vector relax(Vector best_key, Vector first_key, Vector second) {
    const hn::Rebind<Added, Tag> tag;
    const auto sum = hn::Add(hn::BitCast(tag, first_key), hn::BitCast(tag, second));
    return least(hn::BitCast(Tag(), sum), best_key);
  }

 private:
  /// Before AVX-512, vectors of 64-bit lanes have only a signed comparison. With the top bit
  /// flipped, it orders them as unsigned.
  static constexpr bool kHasIntegerMin = sizeof(T) < 8 || kLanes == 1 || HWY_TARGET <= HWY_AVX3;
  static constexpr bool kSignedKeys = std::is_integral_v<T> && !kHasIntegerMin;

  using Added = std::conditional_t<std::is_integral_v<T>, hwy::MakeUnsigned<T>, T>;

  /// Floats that are not negative order as their bits do. On Zen, the float minimum competes with
  /// addition for two of the four vector pipes, and the integer minimum does not.
  using Compared =
      std::conditional_t<!kHasIntegerMin, T,
                         std::conditional_t<std::is_integral_v<T>, Added, hwy::MakeSigned<T>>>;
};

/// kVectors registers that hold part of a line or row, as keys.
template <class T, std::size_t kVectors>
class LanePart {
  using V = LaneVectors<T>;

 public:
  static constexpr std::size_t kLanes = kVectors * V::kLanes;

  HWY_INLINE void clear() {
#pragma GCC unroll 8
    for (auto& key : keys_) key = V::key(V::broadcast(kNoPath<T>));
  }
  HWY_INLINE void load(const T* from) {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kVectors; ++i) keys_[i] = V::key(V::load(from + i * V::kLanes));
  }
  HWY_INLINE void relax(const T* from, T weight) {
    const auto weights = V::key(V::broadcast(weight));
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kVectors; ++i) {
      keys_[i] = V::relax(keys_[i], weights, V::load(from + i * V::kLanes));
    }
  }
  HWY_INLINE void store(T* to) const {
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kVectors; ++i) V::store(V::key(keys_[i]), to + i * V::kLanes);
  }
  HWY_INLINE bool differs(const T* from) const {
    const typename V::Tag tag;
    auto bits = hn::Zero(tag);
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kVectors; ++i) {
      bits = hn::Or(bits, hn::Xor(V::key(keys_[i]), V::load(from + i * V::kLanes)));
    }
    const hn::RebindToUnsigned<typename V::Tag> words;
    return !hn::AllTrue(words, hn::Eq(hn::BitCast(words, bits), hn::Zero(words)));
  }

 private:
  typename V::Vector keys_[kVectors];
};

}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
