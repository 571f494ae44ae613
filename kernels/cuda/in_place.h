// The passes over callers' device matrices that come before and after Floyd-Warshall. One launch
// serves any number of matrices, a band to a block. Every pointer and span is device memory.
#pragma once

#include <cstdint>
#include <span>

#include "kernels/cuda/stream.h"
#include "kernels/in_place.h"

namespace apsp::cuda {

/// Whether kernels on the current card can use this address.
class AddressCheck {
 public:
  bool is_reachable(const void* address);

 private:
  std::uintptr_t device_page_ = ~std::uintptr_t{0};  ///< The last one seen, since asking is slow.
};

/// Some rows, or for offer_distances some columns, of the matrix at `index` in a list.
struct Band {
  std::uint32_t index;
  std::uint32_t first;
  std::uint32_t count;
};

/// The rows that keep a block busy for a while.
constexpr std::size_t band_rows(std::size_t columns) {
  return round_up(ceil_div(std::size_t{1} << 13, columns), 8);
}

inline constexpr std::size_t kBandColumns = 32;

/// From this size on, solving one triangle saves more than finding out that it is enough.
inline constexpr std::size_t kSymmetricVertices = 2048;

template <class T>
struct Findings {
  EntrySurvey<T> survey;
  std::uint64_t not_first_invalid = 0;  ///< ~(row * columns + column).
  bool asymmetric = false;              ///< Or smaller than kSymmetricVertices.
};

/// Adds to `findings`, which has an item for each matrix and starts as zero bytes.
template <class T>
void survey(const View<T>* matrices, std::span<const Band> bands, Findings<T>* findings,
            const Stream& stream);

/// What Bellman-Ford knows of a vertex. Zero bytes are its start.
template <class T>
struct Reached {
  std::conditional_t<std::is_integral_v<T>, Int128, double> distance;  ///< Floats are rounded up.
  double nearest;  ///< For floats, the same route's length as it is usually rounded.
  std::uint32_t parent;
  std::uint32_t pass;  ///< The last that lowered the distance, or 0 if it has no parent.
};

template <class T>
struct Search {
  View<T> weights;
  std::size_t first_vertex;  ///< Its place in the lists of vertices.
};

/// Pass number `pass`, from 1, of Bellman-Ford from every vertex at once. It reads `before`, writes
/// `after`, and sets last_gain[index] to `pass` for a matrix in which a distance fell. A cycle of
/// parents is always negative.
template <class T>
void offer_distances(const Search<T>* searches, std::span<const Band> bands, std::uint32_t pass,
                     const Reached<T>* before, Reached<T>* after, std::uint32_t* last_gain,
                     const Stream& stream);

template <class T>
struct Entries {
  View<T> matrix;
  const Wide<T>* potentials;  ///< Null if no weight is negative.
};

/// Starts as zero bytes.
struct Verdict {
  bool hides_path;
  bool overflows;
};

/// The lengths receive the reduced weights and a diagonal of 0. They may be the entries themselves.
template <class T, class Length>
void load_lengths(const Entries<T>* entries, const View<Length>* lengths,
                  std::span<const Band> bands, const Stream& stream);

/// Finds the solved matrices that show "no path" for a path that was only too long: one that goes
/// on from a vertex at a distance of far[index] or more.
template <class Length>
void find_hidden_paths(const View<Length>* lengths, const Length* far, std::span<const Band> bands,
                       Verdict* verdicts, const Stream& stream);

/// The entries receive the true distances, unless their lengths hide a path.
template <class T, class Length>
void store_lengths(const View<Length>* lengths, const Entries<T>* entries,
                   std::span<const Band> bands, Verdict* verdicts, const Stream& stream);

}  // namespace apsp::cuda
