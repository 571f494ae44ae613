// The register-blocked min-plus micro-kernel and the loops that feed it, after BLIS (Van Zee and
// van de Geijn, 2015). A few rows of the left operand meet a packed panel that streams from L2, so
// the result is walked along its rows, where no pitch makes it collide with itself in the cache.
#include "kernels/cpu/tile_kernels.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/tile_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

#include "kernels/cpu/dispatch.h"
#include "kernels/cpu/lane_vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace apsp::cpu::HWY_NAMESPACE {
namespace {

using policy::kTileRows;
using std::size_t;

template <class T>
class Tiles {
  using V = LaneVectors<T>;
  using Vector = typename V::Vector;

  static constexpr size_t kLanes = V::kLanes;
  static constexpr size_t kLineLanes = policy::kCacheLineBytes / sizeof(T);
  static constexpr size_t kTileVectors = policy::tile_vectors(kLanes * sizeof(T));
  /// A packed panel is a series of slivers, each row-major and as wide as the micro-kernel. The
  /// last is only as many vectors wide as it needs.
  static constexpr size_t kSliverLanes = kTileVectors * kLanes;
  static_assert(kStripLanes<T> % kSliverLanes == 0);

 public:
  static void close(View<T> d) {
    HWY_ALIGN T copy[policy::kDirectVertices * policy::kDirectVertices];
    const size_t n = d.rows;
    const View<T> padded{copy, round_up(n, kLanes), n, round_up(n, kLanes)};
    copy_padded(d, copy);
    for (size_t k = 0; k < n; ++k) pivot<kTileVectors>(padded, k, 0);
    copy_unpadded(copy, d);
  }

  static void pack(View<const T> b, T* panel) {
    const size_t whole = b.columns / kSliverLanes * kSliverLanes;
    for (size_t k = 0; k < b.rows; ++k) {
      for (size_t j = 0; j < whole; j += kSliverLanes) {
        T* to = panel + j * b.rows + k * kSliverLanes;
        for (size_t x = 0; x < kSliverLanes; x += kLanes)
          V::store(V::load(b.row(k) + j + x), to + x);
      }
    }
    copy_padded(b.block(0, whole, b.rows, b.columns - whole), panel + whole * b.rows);
  }

  static void relax(View<T> c, View<const T> a, const T* panel) {
    const size_t depth = a.columns;
    const size_t widest = policy::kPanelBytes / (depth * sizeof(T));
    // Each pass takes a run of slivers that hold paths, as long as fits the cache.
    for (size_t first = 0; first < c.columns;) {
      size_t last = first;
      while (last < c.columns && (last == first || last - first < widest) &&
             has_path(sliver(panel, depth, last, c.columns))) {
        last = std::min(last + kSliverLanes, c.columns);
      }
      if (last > first) {
        relax_rows<kTileRows>(c.block(0, first, c.rows, last - first), a, panel + first * depth, 0);
      }
      first = std::max(last, first + kSliverLanes);
    }
  }

 private:
  static HWY_INLINE View<const T> sliver(const T* panel, size_t depth, size_t j, size_t columns) {
    const size_t width = std::min(kSliverLanes, round_up(columns - j, kLanes));
    return {panel + j * depth, width, depth, width};
  }

  /// Copies `from` to rows of whole vectors, filled up with kNoPath.
  static HWY_NOINLINE void copy_padded(View<const T> from, T* to) {
    for (size_t i = 0; i < from.rows; ++i) {
      size_t j = 0;
      for (; j + kLanes <= from.columns; j += kLanes, to += kLanes) {
        V::store(V::load(from.row(i) + j), to);
      }
      if (j == from.columns) continue;
      V::store(V::load_first(from.columns - j, from.row(i) + j), to);
      to += kLanes;
    }
  }

  static HWY_NOINLINE void copy_unpadded(const T* from, View<T> to) {
    for (size_t i = 0; i < to.rows; ++i) {
      size_t j = 0;
      for (; j + kLanes <= to.columns; j += kLanes, from += kLanes) {
        V::store(V::load(from), to.row(i) + j);
      }
      if (j == to.columns) continue;
      V::store_first(to.columns - j, V::load(from), to.row(i) + j);
      from += kLanes;
    }
  }

  static HWY_INLINE bool has_path(View<const T> tile) {
    const Vector none = V::broadcast(kNoPath<T>);
    for (size_t i = 0; i < tile.rows; ++i) {
      for (size_t j = 0; j < tile.columns; j += kLanes) {
        const size_t left = tile.columns - j;
        const T* from = tile.row(i) + j;
        const Vector values = left < kLanes ? V::load_first(left, from) : V::load(from);
        if (!hn::AllTrue(typename V::Tag(), hn::Eq(values, none))) return true;
      }
    }
    return false;
  }

  /// Relaxes the columns from j on through vertex k. Row and column k do not change, as d[k][k]
  /// is 0, so the order of the updates is free.
  template <size_t kVectors>
  static HWY_INLINE void pivot(View<T> d, size_t k, size_t j) {
    for (; j + kVectors * kLanes <= d.columns; j += kVectors * kLanes) {
      Vector from_pivot[kVectors];
      for (size_t x = 0; x < kVectors; ++x) from_pivot[x] = V::load(d.row(k) + j + x * kLanes);
      for (size_t i = 0; i < d.rows; ++i) {
        const Vector to_pivot = V::key(V::broadcast(d.row(i)[k]));
#pragma GCC unroll 4
        for (size_t x = 0; x < kVectors; ++x) {
          T* at = d.row(i) + j + x * kLanes;
          V::store(V::key(V::relax(V::key(V::load(at)), to_pivot, from_pivot[x])), at);
        }
      }
    }
    if constexpr (kVectors > 1) pivot<kVectors / 2>(d, k, j);
  }

  /// Relaxes the rows from i on, kRows at a time and then in smaller groups.
  template <size_t kRows>
  static void relax_rows(View<T> c, View<const T> a, const T* panel, size_t i) {
    for (; i + kRows <= c.rows; i += kRows) {
      const View<const T> left = a.block(i, 0, kRows, a.columns);
      if (!has_path(left)) continue;
      for (size_t j = 0; j < c.columns; j += kSliverLanes) {
        relax_sliver<kRows, kTileVectors>(
            c.block(i, j, kRows, std::min(kSliverLanes, c.columns - j)), left,
            sliver(panel, a.columns, j, c.columns), 0);
      }
    }
    if constexpr (kRows > 1) relax_rows<(kRows > 2 ? 2 : 1)>(c, a, panel, i);
  }

  /// Relaxes the columns from j on, kVectors at a time and then in smaller groups.
  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void relax_sliver(View<T> c, View<const T> a, View<const T> b, size_t j) {
    constexpr size_t kWidth = kVectors * kLanes;
    if (j + kWidth <= c.columns) {
      micro_kernel<kRows, kVectors>(c.data + j, c.pitch, a.data, a.pitch, b.data + j, b.pitch,
                                    b.rows);
      j += kWidth;
    } else if (j + kWidth <= b.columns) {
      // The last vector would reach past the matrix, so the kernel works on a copy.
      HWY_ALIGN T copy[kRows * kWidth];
      const View<T> edge = c.block(0, j, kRows, c.columns - j);
      copy_padded(edge, copy);
      micro_kernel<kRows, kVectors>(copy, kWidth, a.data, a.pitch, b.data + j, b.pitch, b.rows);
      copy_unpadded(copy, edge);
      return;
    }
    if constexpr (kVectors > 1) relax_sliver<kRows, kVectors / 2>(c, a, b, j);
  }

  /// Without this, GCC does a step's additions before its minima and spills the sums.
  static HWY_INLINE Vector in_register(Vector values) {
#if HWY_TARGET <= HWY_SSE4
    asm("" : "+v"(values.raw));
#endif
    return values;
  }

  /// Asks for the cache lines of kRows rows of kWidth elements, however they are aligned.
  template <size_t kRows, size_t kWidth>
  static HWY_INLINE void prefetch(const T* row, size_t pitch) {
#pragma GCC unroll 6
    for (size_t i = 0; i < kRows; ++i, row += pitch) {
#pragma GCC unroll 4
      for (size_t j = 0; j + 1 < kWidth; j += kLineLanes) __builtin_prefetch(row + j);
      __builtin_prefetch(row + kWidth - 1);
    }
  }

  /// Relaxes `best` by a column of the left operand and a row of the right one.
  template <size_t kRows, size_t kVectors>
  static HWY_INLINE void step(Vector (&best)[kRows][kVectors], const T* a, size_t a_pitch,
                              const T* b) {
    Vector second[kVectors];
#pragma GCC unroll 4
    for (size_t x = 0; x < kVectors; ++x) second[x] = V::load(b + x * kLanes);
#pragma GCC unroll 6
    for (size_t i = 0; i < kRows; ++i) {
      const Vector first = V::key(V::broadcast(a[i * a_pitch]));
#pragma GCC unroll 4
      for (size_t x = 0; x < kVectors; ++x) {
        best[i][x] = in_register(V::relax(best[i][x], first, second[x]));
      }
    }
  }

  template <size_t kRows, size_t kVectors>
  static HWY_NOINLINE void micro_kernel(T* c, size_t c_pitch, const T* a, size_t a_pitch,
                                        const T* b, size_t b_pitch, size_t depth) {
    // The result is asked for now and read last, so waiting for memory overlaps the work.
    prefetch<kRows, kVectors * kLanes>(c, c_pitch);
    Vector best[kRows][kVectors];
#pragma GCC unroll 24
    for (size_t x = 0; x < kRows * kVectors; ++x) {
      best[x / kVectors][x % kVectors] = V::key(V::broadcast(kNoPath<T>));
    }
    do {
      // The next group of rows is fetched a line at a time, at the pace this one is read.
      prefetch<kRows, 1>(a + kRows * a_pitch, a_pitch);
      const size_t steps = std::min(kLineLanes, depth);
      const T* const end = a + steps;
      do {
        step(best, a, a_pitch, b);
        b += b_pitch;
      } while (++a != end);
      depth -= steps;
    } while (depth != 0);
#pragma GCC unroll 6
    for (size_t i = 0; i < kRows; ++i, c += c_pitch) {
#pragma GCC unroll 4
      for (size_t x = 0; x < kVectors; ++x) {
        T* at = c + x * kLanes;
        V::store(V::key(V::least(best[i][x], V::key(V::load(at)))), at);
      }
    }
  }
};

template <class T>
TileKernels<T> kernels() {
  return {&Tiles<T>::close, &Tiles<T>::pack, &Tiles<T>::relax};
}

}  // namespace
}  // namespace apsp::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace apsp::cpu {

template <class T>
TileKernels<T> tile_kernels() {
  return APSP_DISPATCH(kernels<T>)();
}

#define APSP_INSTANTIATE(T) template TileKernels<T> tile_kernels<T>();
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cpu
#endif
