// Makes a file's matrix a graph, where it lies.
#pragma once

#include <utility>

#include "io/formats/weight_parser.h"

namespace apsp::io {

enum class Order { kByRows, kByColumns };

/// `number` as an entry of type T, if one could stand for it.
template <class T>
std::optional<T> as_entry(const std::optional<Number>& number) {
  if (!number) return std::nullopt;
  if constexpr (std::is_floating_point_v<T>) {
    return number_as<T>(*number);
  } else {
    const Number whole = narrowed(*number);
    const auto* integer = std::get_if<std::int64_t>(&whole);
    return integer && std::in_range<T>(*integer) ? std::optional<T>(*integer) : std::nullopt;
  }
}

/// Uninitialised. Throws ResourceError unless it fits.
DenseMatrix allocate_matrix(const Input& input, ValueType type, std::size_t n);

/// Whether matrix_graph changes the entries of a matrix stored by rows.
bool rewrites_entries(const ReadOptions& options);

/// For a matrix of 8 or 16-bit integers, widened to i32 with their `maximum` as "no path". Where 0
/// is what marks no edge, as in an image of 0 and 255, it makes the maximum a weight again, and
/// says so.
bool weigh_narrow_maximum(Input& input, const DenseMatrix& matrix, std::int32_t maximum);

/// Applies the options on zeros, no path and weights in place, and checks the entries.
Graph matrix_graph(Input& input, const DenseMatrix& matrix, Order order);

/// Collects the entries of a matrix in text. They are integers until one is not.
class MatrixSink {
 public:
  MatrixSink(Input& input, std::size_t n);

  WeightParser& parser() { return parser_; }

  void set(std::size_t i, std::size_t j, const Number& weight);
  Number get(std::size_t i, std::size_t j) const;

  Graph finish(Order order);

 private:
  void start_row(std::size_t i);
  void make_real();

  Input& input_;
  WeightParser parser_;
  DenseMatrix matrix_;
  std::vector<bool> started_;
  bool any_absent_ = false;
  std::int64_t heaviest_ = 0;
};

}  // namespace apsp::io
