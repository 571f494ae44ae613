// What the in-place solvers of both back ends share: the checks, the choice of lengths, the errors.
//
// A matrix tries lengths from the narrowest up. The narrow ones are copies, so one that turns out
// too narrow costs only time. The last has the entries' own type and place, unless negative weights
// need a wider one, and there a distance that does not fit is an error.
#pragma once

#include <apsp/floyd_warshall.h>

#include <algorithm>
#include <exception>
#include <span>
#include <vector>

#include "engine/runtime/double_double.h"
#include "kernels/in_place.h"

namespace apsp::in_place {

/// Throws InputError unless the matrix's type, pointer and pitch can be used.
void check_layout(const SquareMatrix& matrix);

/// The same for each of a batch, and that they have one type.
void check_layouts(std::span<const SquareMatrix> matrices);

template <class T>
View<T> view_of(const SquareMatrix& matrix) {
  return {static_cast<T*>(matrix.entries), matrix.pitch, matrix.vertices, matrix.vertices};
}

InputError invalid_entry(std::size_t row, std::size_t column);
InputError overflow(ValueType type);
NegativeCycleError negative_cycle(std::vector<Vertex> cycle, std::size_t vertices);

/// Throws `error` as that of one matrix of a batch.
[[noreturn]] void rethrow_in_batch(const std::exception_ptr& error, std::size_t index);

template <class T, class Length>
inline constexpr bool kIsNarrow =
    std::is_integral_v<Length> && sizeof(Length) <= 4 && !std::is_same_v<T, Length>;

/// Calls attempt(Length{}) with each length type for entries of type T, until it returns true.
template <class T, class Attempt>
void try_length_types(Attempt attempt) {
  if (attempt(std::int16_t{})) return;
  if constexpr (kIsNarrow<T, std::int32_t>) {
    if (attempt(std::int32_t{})) return;
  }
  if (attempt(T{})) return;
  if constexpr (!std::is_same_v<T, Wide<T>>) attempt(Wide<T>{});
}

/// Bounds on one matrix's reduced weights and distances, and what follows from them.
template <class T>
class Bounds {
 public:
  Bounds(const EntrySurvey<T>& survey, std::size_t vertices)
      : most_arcs_(survey.has(survey.kGap) ? vertices : 1),
        heaviest_(survey.heaviest()),
        whole_(!survey.has(survey.kFraction)) {}

  /// Takes in the least distance to each vertex, and writes it to `potentials`. Throws InputError
  /// if the lengths or the entries cannot hold what follows from it.
  void shift_by(std::span<const DoubleDouble> least, Wide<T>* potentials) {
    for (const DoubleDouble distance : least) depth_ = std::max(depth_, -distance);
    if (-depth_ < std::numeric_limits<T>::lowest() ||
        heaviest_ + depth_ >= std::numeric_limits<Wide<T>>::max()) {
      throw overflow(value_type_of<T>());
    }
    std::ranges::transform(least, potentials, &DoubleDouble::as<Wide<T>>);
  }

  template <class Length>
  bool is_worth_trying() const {
    if constexpr (kIsNarrow<T, Length>) {
      // With heavier edges than this, few graphs have distances that fit.
      return whole_ && heaviest_ + depth_ < kNoPath<Length> / 4.0;
    } else if constexpr (std::is_same_v<Length, Wide<T>>) {
      return true;
    } else {
      // In f32, one large negative weight would cost unrelated pairs most of their digits.
      return depth_ == 0 || (std::is_integral_v<T> && surely_fits<Length>());
    }
  }

  /// Whether every reduced distance is known to lie below the length type's "no path".
  template <class Length>
  bool surely_fits() const {
    return heaviest_ * most_arcs_ + depth_ < ceiling<Length>();
  }

  /// The least distance from which one more edge can lead past the length type's range.
  template <class Length>
  Length far() const {
    return std::max<DoubleDouble>(0, ceiling<Length>() - heaviest_ - depth_).template as<Length>();
  }

 private:
  /// Floats keep room for rounding.
  template <class Length>
  static DoubleDouble ceiling() {
    return std::numeric_limits<Length>::max() / (std::is_integral_v<Length> ? 1 : 2);
  }

  std::size_t most_arcs_;  ///< That some path between two vertices needs, if there is any.
  DoubleDouble heaviest_;
  DoubleDouble depth_ = 0;  ///< A reduced weight or distance exceeds its true one by at most this.
  bool whole_;
};

}  // namespace apsp::in_place
