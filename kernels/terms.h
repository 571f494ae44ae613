// The terms that a reduction can sum over each row. A new one is a struct here and a place in Term;
// every method, device and rank then sums it.
//
// A term's call operator sees each pair of different vertices that has a path: its distance, and
// the amount at its far end (1 if the request has none). Write it as arithmetic and selects, which
// the CPU's fold turns into vector code and nvcc into device code.
//
// Exact decimals reach it as integers, `scale` times the true distances. Its rescale() adapts its
// parameters to that, and returns the factor that its sum then needs.
#pragma once

#include <cmath>
#include <compare>
#include <span>
#include <variant>

#include "kernels/exponential.h"
#include "kernels/tally.h"

namespace apsp {

/// 1 / d, for the distances above 0.
struct Inverse {
  constexpr double operator()(double distance, double /*amount*/) const {
    return distance > 0 ? 1 / distance : 0;
  }
  static constexpr double rescale(double scale) { return scale; }
  auto operator<=>(const Inverse&) const = default;
};

/// The amounts at d <= radius.
struct AmountWithin {
  double radius = 0;

  constexpr double operator()(double distance, double amount) const {
    return distance <= radius ? amount : 0;
  }
  double rescale(double scale) {
    // The product may round to either side of an integer, so the decimal itself is compared.
    const double nearest = std::round(radius * scale);
    if (scale != 1) radius = nearest / scale <= radius ? nearest : nearest - 1;
    return 1;
  }
  auto operator<=>(const AmountWithin&) const = default;
};

/// amount * exp(-rate * d).
struct DecayedAmount {
  double rate = 0;

  constexpr double operator()(double distance, double amount) const {
    const double factor = exponential(-rate * distance);  // which may be infinite
    return amount == 0 ? 0 : amount * factor;
  }
  constexpr double rescale(double scale) {
    rate /= scale;
    return 1;
  }
  auto operator<=>(const DecayedAmount&) const = default;
};

using Term = std::variant<Inverse, AmountWithin, DecayedAmount>;

/// What a fold sums besides its tallies.
struct TermSums {
  std::span<const Term> terms = {};  ///< In host memory, for either back end.
  const double* amounts = nullptr;   ///< One for each entry that a tally takes; null if all are 1.
  CompensatedSum* sums = nullptr;    ///< Term k of tally i goes to sums[i * terms.size() + k].

  /// The same for the tallies from `first` on.
  TermSums from(std::size_t first) const { return {terms, amounts, sums + first * terms.size()}; }
};

}  // namespace apsp
