#include "kernels/cuda/check.h"
#include "kernels/cuda/in_place.h"

namespace apsp::cuda {
namespace {

constexpr int kWarp = 32;
constexpr int kWarps = 8;
constexpr unsigned kWholeWarp = ~0U;

template <class... Parameters, class... Arguments>
void launch(void (*kernel)(const Band*, Parameters...), std::span<const Band> bands,
            const Stream& stream, Arguments... arguments) {
  if (bands.empty()) return;
  kernel<<<bands.size(), dim3(kWarp, kWarps), 0, stream.handle()>>>(bands.data(), arguments...);
  check_launch();
}

/// A warp takes a row at a time.
template <class Visit>
__device__ void for_each_row(Band band, Visit visit) {
  for (unsigned i = band.first + threadIdx.y; i < band.first + band.count; i += kWarps) visit(i);
}

template <class Visit>
__device__ void for_each_column(unsigned columns, Visit visit) {
#pragma unroll 16
  for (unsigned j = threadIdx.x; j < columns; j += kWarp) visit(j);
}

/// Whether the thread's entries left of the diagonal equal their mirror images.
template <class T>
__device__ bool is_mirrored(Band band, View<T> d) {
  bool equal = true;
  for_each_row(band, [&](unsigned i) {
    for (unsigned j = threadIdx.x; equal && j < i; j += kWarp) equal = d.row(i)[j] == d.row(j)[i];
  });
  return equal;
}

template <class T>
__global__ void survey_band(const Band* bands, const View<T>* matrices, Findings<T>* findings) {
  const Band band = bands[blockIdx.x];
  const View<T> d = matrices[band.index];
  Findings<T>& all = findings[band.index];
  using Bits = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  EntrySurvey<T> own;
  for_each_row(band, [&](unsigned i) {
    for_each_column(d.columns, [&](unsigned j) { own.add(d.row(i)[j]); });
  });
  if (own.has(own.kInvalid)) {
    std::uint64_t first = ~std::uint64_t{0};
    for_each_row(band, [&](unsigned i) {
      for (std::size_t j = threadIdx.x; j < d.columns; j += kWarp) {
        if (!(d.row(i)[j] > -kNoPath<T>)) first = min(first, i * d.columns + j);
      }
    });
    atomicMax(reinterpret_cast<unsigned long long*>(&all.not_first_invalid), ~first);
  }
  for (int step = kWarp / 2; step > 0; step /= 2) {
    own.merge({__shfl_xor_sync(kWholeWarp, own.heaviest_bits, step),
               __shfl_xor_sync(kWholeWarp, own.kinds, step)});
  }
  // Atomics on one address wait for each other, so a block makes one of each.
  __shared__ typename EntrySurvey<T>::Bits of_warps[kWarps][2];
  if (threadIdx.x == 0) {
    of_warps[threadIdx.y][0] = own.heaviest_bits;
    of_warps[threadIdx.y][1] = own.kinds;
  }
  const bool mirrored = __syncthreads_and(d.rows >= kSymmetricVertices && is_mirrored(band, d));
  if (threadIdx.x != 0 || threadIdx.y != 0) return;
  for (const auto& other : of_warps) own.merge({other[0], other[1]});
  if (!mirrored) all.asymmetric = true;
  atomicMax(reinterpret_cast<Bits*>(&all.survey.heaviest_bits), Bits(own.heaviest_bits));
  atomicOr(reinterpret_cast<Bits*>(&all.survey.kinds), Bits(own.kinds));
}

template <class Sum, class T>
__device__ Sum add_upwards(Sum distance, T weight) {
  if constexpr (std::is_integral_v<T>) {
    return distance + weight;
  } else if constexpr (std::is_same_v<T, float>) {
    return __dadd_ru(distance, weight);
  } else {
    // A fraction may stand for a decimal just above it, and 0.3 - 0.1 - 0.2 is no negative cycle.
    const double most = weight == rint(weight) ? weight : __fma_ru(fabs(weight), 0x1p-53, weight);
    return __dadd_ru(distance, most);
  }
}

/// A thread takes one head and every kWarps-th tail.
template <class T>
__global__ void offer_to_band(const Band* bands, const Search<T>* searches, std::uint32_t pass,
                              const Reached<T>* before, Reached<T>* after,
                              std::uint32_t* last_gain) {
  __shared__ Reached<T> offers[kWarps][kWarp];
  const Band band = bands[blockIdx.x];
  const Search<T> search = searches[band.index];
  const Reached<T>* const known = before + search.first_vertex;
  const unsigned head = band.first + threadIdx.x;
  const bool inside = threadIdx.x < band.count;
  Reached<T> best = inside ? known[head] : Reached<T>{};
  for (unsigned tail = threadIdx.y; inside && tail < search.weights.rows; tail += kWarps) {
    if (known[tail].pass + 1 != pass) continue;  // It has nothing new to offer.
    const T weight = search.weights.row(tail)[head];
    if (weight == kNoPath<T>) continue;
    const auto offer = add_upwards(known[tail].distance, weight);
    if (offer < best.distance) best = {offer, known[tail].nearest + weight, tail, pass};
  }
  offers[threadIdx.y][threadIdx.x] = best;
  __syncthreads();
  if (threadIdx.y != 0 || !inside) return;
  for (int other = 1; other < kWarps; ++other) {
    if (offers[other][threadIdx.x].distance < best.distance) best = offers[other][threadIdx.x];
  }
  after[search.first_vertex + head] = best;
  if (best.pass == pass) last_gain[band.index] = pass;  // All who write it write the same.
}

template <class T, class Length>
__global__ void load_band(const Band* bands, const Entries<T>* entries,
                          const View<Length>* lengths) {
  const Band band = bands[blockIdx.x];
  const View<T> from = entries[band.index].matrix;
  const Wide<T>* const potentials = entries[band.index].potentials;
  const View<Length> to = lengths[band.index];
  for_each_row(band, [&](unsigned i) {
    if (potentials != nullptr) {
      for (unsigned j = threadIdx.x; j < from.columns; j += kWarp) {
        to.row(i)[j] = reduce_weight<Length>(from.row(i)[j], potentials[i] - potentials[j]);
      }
    } else if constexpr (!std::is_same_v<T, Length>) {
      for_each_column(from.columns,
                      [&](unsigned j) { to.row(i)[j] = recast<Length>(__ldg(from.row(i) + j)); });
    }
    if (threadIdx.x == i % kWarp) to.row(i)[i] = 0;  // This thread wrote it above.
  });
}

/// Every branch here is taken by the whole warp or by none of it.
template <class Length>
__global__ void check_band(const Band* bands, const View<Length>* lengths, const Length* fars,
                           Verdict* verdicts) {
  const Band band = bands[blockIdx.x];
  const View<Length> d = lengths[band.index];
  const Length far = fars[band.index];
  if (far == kNoPath<Length>) return;
  volatile bool& found = verdicts[band.index].hides_path;
  const auto is_far = [&](Length distance) {
    return distance >= far && distance != kNoPath<Length>;
  };
  const auto any_column = [&](auto holds) {
    bool any = false;
    for_each_column(d.columns, [&](unsigned j) { any |= holds(j); });
    return __any_sync(kWholeWarp, any);
  };
  for_each_row(band, [&](unsigned i) {
    const Length* const row = d.row(i);
    if (!any_column([&](unsigned j) { return is_far(row[j]); })) return;
    if (!any_column([&](unsigned j) { return row[j] == kNoPath<Length>; })) return;
    for (unsigned k = 0; k < d.columns; ++k) {
      if (!is_far(row[k])) continue;
      if (__any_sync(kWholeWarp, found)) return;
      const auto goes_on = [&](unsigned j) {
        return row[j] == kNoPath<Length> && d.row(k)[j] != kNoPath<Length>;
      };
      if (any_column(goes_on)) found = true;
    }
  });
}

template <class T, class Length>
__global__ void store_band(const Band* bands, const View<Length>* lengths,
                           const Entries<T>* entries, Verdict* verdicts) {
  const Band band = bands[blockIdx.x];
  if (verdicts[band.index].hides_path) return;
  const View<Length> from = lengths[band.index];
  const View<T> to = entries[band.index].matrix;
  const Wide<T>* const potentials = entries[band.index].potentials;
  for_each_row(band, [&](unsigned i) {
    if (potentials != nullptr) {
      for (unsigned j = threadIdx.x; j < from.columns; j += kWarp) {
        if (!restore_distance(from.row(i)[j], potentials[i] - potentials[j], to.row(i)[j])) {
          verdicts[band.index].overflows = true;
        }
      }
    } else if constexpr (!std::is_same_v<T, Length>) {
      for_each_column(from.columns,
                      [&](unsigned j) { to.row(i)[j] = recast<T>(__ldg(from.row(i) + j)); });
    }
  });
}

}  // namespace

bool AddressCheck::is_reachable(const void* address) {
  constexpr std::uintptr_t kDevicePageBytes = std::uintptr_t{1} << 21;
  const std::uintptr_t page = reinterpret_cast<std::uintptr_t>(address) / kDevicePageBytes;
  if (page == device_page_) return true;
  cudaPointerAttributes memory;
  check(cudaPointerGetAttributes(&memory, address));
  if (memory.type != cudaMemoryTypeDevice) {
    return memory.type != cudaMemoryTypeUnregistered && memory.devicePointer == address;
  }
  int current = 0;
  check(cudaGetDevice(&current));
  if (memory.device == current) device_page_ = page;
  return memory.device == current;
}

template <class T>
void survey(const View<T>* matrices, std::span<const Band> bands, Findings<T>* findings,
            const Stream& stream) {
  launch(survey_band<T>, bands, stream, matrices, findings);
}

template <class T>
void offer_distances(const Search<T>* searches, std::span<const Band> bands, std::uint32_t pass,
                     const Reached<T>* before, Reached<T>* after, std::uint32_t* last_gain,
                     const Stream& stream) {
  static_assert(kBandColumns == kWarp);
  launch(offer_to_band<T>, bands, stream, searches, pass, before, after, last_gain);
}

template <class T, class Length>
void load_lengths(const Entries<T>* entries, const View<Length>* lengths,
                  std::span<const Band> bands, const Stream& stream) {
  launch(load_band<T, Length>, bands, stream, entries, lengths);
}

template <class Length>
void find_hidden_paths(const View<Length>* lengths, const Length* far, std::span<const Band> bands,
                       Verdict* verdicts, const Stream& stream) {
  launch(check_band<Length>, bands, stream, lengths, far, verdicts);
}

template <class T, class Length>
void store_lengths(const View<Length>* lengths, const Entries<T>* entries,
                   std::span<const Band> bands, Verdict* verdicts, const Stream& stream) {
  launch(store_band<T, Length>, bands, stream, lengths, entries, verdicts);
}

#define APSP_INSTANTIATE_PAIR(T, Length)                                                     \
  template void load_lengths(const Entries<T>*, const View<Length>*, std::span<const Band>,  \
                             const Stream&);                                                 \
  template void store_lengths(const View<Length>*, const Entries<T>*, std::span<const Band>, \
                              Verdict*, const Stream&);
#define APSP_INSTANTIATE_ENTRY(T)                                                               \
  template void survey(const View<T>*, std::span<const Band>, Findings<T>*, const Stream&);     \
  template void offer_distances(const Search<T>*, std::span<const Band>, std::uint32_t,         \
                                const Reached<T>*, Reached<T>*, std::uint32_t*, const Stream&); \
  APSP_INSTANTIATE_PAIR(T, T)
#define APSP_INSTANTIATE_LENGTH(T)                                                           \
  template void find_hidden_paths(const View<T>*, const T*, std::span<const Band>, Verdict*, \
                                  const Stream&);
APSP_FOR_EACH_ENTRY(APSP_INSTANTIATE_ENTRY)
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE_LENGTH)
APSP_FOR_EACH_NARROWING(APSP_INSTANTIATE_PAIR)
APSP_INSTANTIATE_PAIR(std::int32_t, std::int64_t)
APSP_INSTANTIATE_PAIR(float, double)

}  // namespace apsp::cuda
