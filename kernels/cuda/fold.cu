// A thread tallies one lane over one chunk of columns; a second launch adds the chunks in order.
// The first term rides along with the tallies, and each further one reads the panel again.
// Only the histogram uses atomics, and on integers, whose sum has no order.
#include <algorithm>

#include "kernels/cuda/check.h"
#include "kernels/cuda/fold.h"
#include "kernels/cuda/tuning.h"

namespace apsp::cuda {
namespace {

/// A block's counts for the bins that it meets first. A whole histogram need not fit in shared
/// memory, but one block's distances lie close together.
struct BinCache {
  static constexpr std::uint32_t kVacant = ~0U;

  std::uint32_t bins[kCachedBins];
  std::uint32_t counts[kCachedBins];

  __device__ static void add(std::uint64_t* histogram, std::uint32_t bin, std::uint32_t count) {
    atomicAdd(reinterpret_cast<unsigned long long*>(histogram + bin), count);
  }

  __device__ void open() {
    for (int slot = threadIdx.x; slot < kCachedBins; slot += blockDim.x) {
      bins[slot] = kVacant;
      counts[slot] = 0;
    }
    __syncthreads();
  }

  __device__ void count(std::uint32_t bin, std::uint64_t* histogram) {
    const std::uint32_t slot = bin % kCachedBins;
    const std::uint32_t holder = atomicCAS(&bins[slot], kVacant, bin);
    if (holder == bin || holder == kVacant) {
      atomicAdd(&counts[slot], 1);
    } else {
      add(histogram, bin, 1);
    }
  }

  __device__ void close(std::uint64_t* histogram) {
    __syncthreads();
    for (int slot = threadIdx.x; slot < kCachedBins; slot += blockDim.x) {
      if (counts[slot] > 0) add(histogram, bins[slot], counts[slot]);
    }
  }
};

/// A tally in the narrowest registers that hold one chunk's figures.
template <class T>
struct Running {
  using Sum = decltype(Tally<Wide<T>>::sum);

  std::conditional_t<std::is_integral_v<T> && sizeof(T) < 8, std::int64_t, Sum> sum = {};
  std::uint32_t count = 0;
  T least = 0;
  T greatest = std::numeric_limits<T>::lowest();

  __device__ void take(const T (&batch)[kFoldBatch], Figures figures) {
    for_each_path(batch, [&](T distance) {
      ++count;
      greatest = std::max(greatest, distance);
    });
    if (figures.least) for_each_path(batch, [&](T distance) { least = std::min(least, distance); });
    if (figures.sum) {
      for_each_path(batch, [&](T distance) {
        if constexpr (std::is_integral_v<T>) {
          sum += distance;
        } else {
          CompensatedSum::add(sum.high, sum.low, distance);
        }
      });
    }
  }

  __device__ Tally<Wide<T>> tally() const {
    if (count == 0) return {};
    return {sum, count, least, greatest};
  }

  template <class Visit>
  __device__ static void for_each_path(const T (&batch)[kFoldBatch], Visit visit) {
#pragma unroll
    for (const T distance : batch) {
      if (distance != kNoPath<T>) visit(distance);
    }
  }
};

/// The true distances of one lane from column `first` on, with kNoPath for those that do not count.
template <class T>
__device__ void read_batch(T (&batch)[kFoldBatch], const Panel<T>& panel, const std::uint8_t* marks,
                           std::size_t lane, const Source<T>& source, std::uint32_t first) {
  const std::uint32_t last = panel.columns - 1;
#pragma unroll
  for (int i = 0; i < kFoldBatch; ++i) batch[i] = panel.reduced(lane, min(first + i, last));
  // One test a batch spares most batches the tests of each entry.
  if (!panel.needs_restoring && marks == nullptr && first + kFoldBatch <= last &&
      source.own_column - first >= kFoldBatch) {
    return;
  }
#pragma unroll
  for (int i = 0; i < kFoldBatch; ++i) {
    const std::uint32_t column = first + i;
    if (column > last || column == source.own_column || (marks != nullptr && marks[column] == 0)) {
      batch[i] = kNoPath<T>;
    } else if (panel.needs_restoring) {
      batch[i] = panel.restored(batch[i], source, column);
    }
  }
}

/// For a fold with no terms.
struct NoTerm {};

/// One lane's figures for one chunk.
template <class W>
struct Partial {
  Tally<W> tally;
  CompensatedSum term_sum;
};

template <class T, class AnyTerm>
__global__ void __launch_bounds__(kFoldThreads)
    fold_chunks(const Panel<T> panel, const Fold<T> into, const AnyTerm term, std::uint32_t chunk,
                Partial<Wide<T>>* partials) {
  extern __shared__ BinCache cache[];  // Present if there are bins.
  const bool has_bins = into.bins.count > 0;
  if (has_bins) cache->open();
  if (const std::size_t lane = blockIdx.x * kFoldThreads + threadIdx.x; lane < panel.lanes()) {
    const Source<T> source = panel.sources[lane];
    const std::uint32_t end = min(panel.columns, std::size_t{blockIdx.y + 1} * chunk);
    Running<T> running;
    CompensatedSum term_sum;
    for (std::uint32_t first = blockIdx.y * chunk; first < end; first += kFoldBatch) {
      T batch[kFoldBatch];
      read_batch(batch, panel, into.marks, lane, source, first);
      running.take(batch, into.figures);
      if constexpr (!std::is_same_v<AnyTerm, NoTerm>) {
#pragma unroll
        for (int i = 0; i < kFoldBatch; ++i) {
          if (batch[i] == kNoPath<T>) continue;
          const double amount = into.terms.amounts != nullptr ? into.terms.amounts[first + i] : 1;
          CompensatedSum::add(term_sum.high, term_sum.low, term(batch[i], amount));
        }
      }
      if (has_bins) {
        Running<T>::for_each_path(
            batch, [&](T distance) { cache->count(into.bins.of(distance), into.histogram); });
      }
    }
    partials[blockIdx.y * panel.lanes() + lane] = {running.tally(), term_sum};
  }
  if (has_bins) cache->close(into.histogram);
}

/// Either of `tallies` and `sums` may be null. A tally's sum is `stride` after the one before.
template <class T>
__global__ void add_chunks(const Panel<T> panel, const Partial<Wide<T>>* partials, unsigned chunks,
                           Tally<Wide<T>>* tallies, CompensatedSum* sums, std::size_t stride) {
  const std::size_t lane = blockIdx.x * blockDim.x + threadIdx.x;
  if (lane >= panel.lanes()) return;
  Partial<Wide<T>> total;
#pragma unroll 4
  for (unsigned chunk = 0; chunk < chunks; ++chunk) {
    total.tally += partials[chunk * panel.lanes() + lane].tally;
    total.term_sum += partials[chunk * panel.lanes() + lane].term_sum;
  }
  if (tallies != nullptr) tallies[panel.sources[lane].tally] = total.tally;
  if (sums != nullptr) sums[panel.sources[lane].tally * stride] = total.term_sum;
}

std::size_t chunk_columns(std::size_t columns) {
  return round_up(std::max(kLeastFoldChunk, columns / kMostFoldChunks), kFoldBatch);
}

template <class T, class AnyTerm>
void fold_with(const Panel<T>& panel, const Fold<T>& into, AnyTerm term, CompensatedSum* sums,
               Stream& stream) {
  const std::size_t lanes = panel.lanes();
  const std::size_t chunk = chunk_columns(panel.columns);
  const unsigned chunks = ceil_div(panel.columns, chunk);
  auto* const partials =
      reinterpret_cast<Partial<Wide<T>>*>(stream.scratch(fold_scratch_bytes(lanes, panel.columns)));
  if (chunks > 0) {
    const dim3 grid(ceil_div(lanes, kFoldThreads), chunks);
    const std::size_t shared_bytes = into.bins.count > 0 ? sizeof(BinCache) : 0;
    fold_chunks<<<grid, kFoldThreads, shared_bytes, stream.handle()>>>(panel, into, term, chunk,
                                                                       partials);
    check_launch();
  }
  // Blocks of one warp spread the few lanes over the multiprocessors.
  add_chunks<<<ceil_div(lanes, 32), 32, 0, stream.handle()>>>(panel, partials, chunks, into.tallies,
                                                              sums, into.terms.terms.size());
  check_launch();
}

}  // namespace

std::size_t fold_scratch_bytes(std::size_t lanes, std::size_t columns) {
  return ceil_div(columns, chunk_columns(columns)) * lanes *
         std::max(sizeof(Partial<std::int64_t>), sizeof(Partial<double>));
}

template <class T>
void fold(const Panel<T>& panel, const Fold<T>& into, Stream& stream) {
  if (panel.lanes() == 0) return;
  const TermSums& more = into.terms;
  if (more.terms.empty()) fold_with(panel, into, NoTerm{}, nullptr, stream);
  for (std::size_t k = 0; k < more.terms.size(); ++k) {
    const Fold<T> part = k == 0 ? into : Fold<T>{.marks = into.marks, .terms = more};
    std::visit([&](auto term) { fold_with(panel, part, term, more.sums + k, stream); },
               more.terms[k]);
  }
}

#define APSP_INSTANTIATE(T) template void fold(const Panel<T>&, const Fold<T>&, Stream&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
