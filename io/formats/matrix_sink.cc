#include "io/formats/matrix_sink.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "engine/api/runtime.h"

namespace apsp::io {
namespace {

template <class T>
void transpose(View<T> m, const Control& control) {
  constexpr std::size_t kBand = 32;  // rows whose mirror images share cache lines
  for (std::size_t band = 0; band < m.rows; band += kBand) {
    check_stop(control);
    for (std::size_t j = band; j < m.rows; ++j) {
      for (std::size_t i = band; i < std::min(band + kBand, j); ++i) {
        std::swap(m.row(i)[j], m.row(j)[i]);
      }
    }
  }
}

template <class T>
void rewrite_row(std::span<T> row, const ReadOptions& options) {
  if (const std::optional<T> no_path = as_entry<T>(options.no_path)) {
    const bool nan = std::isnan(*no_path);
    std::ranges::replace_if(
        row, [&](T entry) { return nan ? std::isnan(entry) : entry == *no_path; }, kNoPath<T>);
  }
  if (options.zeros == Zeros::kMissing) std::ranges::replace(row, T{0}, kNoPath<T>);
}

/// Throws for the first entry of row i that is no weight, or a zero that may be none.
template <class T>
void check_row(const Input& input, std::span<const T> row, std::size_t i) {
  const bool ask = input.options.zeros == Zeros::kAsk;
  const auto invalid = [](T entry) {
    return std::is_floating_point_v<T> && !(entry > -kNoPath<T>);
  };
  unsigned faults = 0;
  unsigned zeros = 0;
  for (const T entry : row) {
    faults += invalid(entry);
    zeros += entry == 0;
  }
  if (faults == 0 && !(ask && zeros > unsigned{row[i] == 0})) return;
  for (std::size_t j = 0;; ++j) {
    if (!invalid(row[j]) && !(ask && row[j] == 0 && j != i)) continue;
    const Labels& labels = input.traits.labels;
    input.bytes.fail(fmt::format(
        "the entry from {} to {} is {}{}", quote(labels[i]), quote(labels[j]), row[j],
        row[j] == 0
            ? ", which may or may not be an edge; pass \a--zeros missing\a or \a--zeros edges\a"
        : std::isnan(row[j]) ? "; correct it, or pass \a--no-path nan\a if it means no edge"
                             : "; correct it, or use inf for no edge"));
  }
}

template <class T>
void prepare_entries(const Input& input, View<T> matrix) {
  const ReadOptions& options = input.options;
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    check_stop(options.control);
    const std::span<T> row(matrix.row(i), matrix.columns);
    rewrite_row(row, options);
    check_row<T>(input, row, i);
    if (options.unweighted) {
      std::ranges::replace_if(row, [](T entry) { return entry != kNoPath<T>; }, T{1});
    }
    note_touched(row.data(), row.size_bytes());
  }
}

}  // namespace

DenseMatrix allocate_matrix(const Input& input, ValueType type, std::size_t n) {
  require_memory(input.options.control, 1.0 * n * n * size_of(type),
                 fmt::format("the {} x {} matrix in {}", n, n, printable(input.bytes.name())));
  return {type, n, n};
}

bool rewrites_entries(const ReadOptions& options) {
  return options.no_path || options.unweighted || options.zeros == Zeros::kMissing;
}

bool weigh_narrow_maximum(Input& input, const DenseMatrix& matrix, std::int32_t maximum) {
  const std::optional<std::int32_t> no_path = as_entry<std::int32_t>(input.options.no_path);
  if (no_path == maximum || (input.options.zeros != Zeros::kMissing && no_path != 0)) return false;
  const std::size_t n = matrix.rows();
  std::size_t zeros = 0;
  std::size_t maxima = 0;
  const auto each_row = [&](auto body) {
    for (std::size_t i = 0; i < n; ++i) {
      check_stop(input.options.control);
      const std::span row(matrix.row<std::int32_t>(i), n);
      body(row, row[i]);
      note_touched(row.data(), row.size_bytes());
    }
  };
  each_row([&](std::span<std::int32_t> row, std::int32_t loop) {
    zeros += std::ranges::count(row, 0) - (loop == 0);
    maxima += std::ranges::count(row, kNoPath<std::int32_t>) - (loop == kNoPath<std::int32_t>);
  });
  if (maxima == 0 || (zeros == 0 && maxima < n * n - n)) return false;
  each_row([&](std::span<std::int32_t> row, std::int32_t) {
    std::ranges::replace(row, kNoPath<std::int32_t>, maximum);
  });
  if (zeros + maxima == n * n - n) {
    input.note(fmt::format("an entry of {} is an edge, since 0 is none", maximum));
  } else {
    input.warn(fmt::format(
        "an entry of {0} is an edge, since 0 is none; if it is none too, pass \a--no-path {0}\a",
        maximum));
  }
  return true;
}

Graph matrix_graph(Input& input, const DenseMatrix& matrix, Order order) {
  const ReadOptions& options = input.options;
  with_type(matrix.type(), [&]<class T>(T) {
    if (order == Order::kByColumns) transpose(view_of<T>(matrix), options.control);
    prepare_entries(input, view_of<T>(matrix));
  });
  if (!options.unweighted) input.traits.reading.weights = "the entries";
  return Graph::from_matrix(matrix, input.traits, options.control);
}

MatrixSink::MatrixSink(Input& input, std::size_t n)
    : input_(input),
      parser_(input),
      matrix_(allocate_matrix(input, ValueType::kI64, n)),
      started_(n) {
  parser_.allow_integer_maximum();
}

void MatrixSink::start_row(std::size_t i) {
  std::memset(static_cast<std::int64_t*>(matrix_.data()) + i * matrix_.pitch(), 0,
              matrix_.columns() * sizeof(std::int64_t));
  started_[i] = true;
}

void MatrixSink::set(std::size_t i, std::size_t j, const Number& weight) {
  if (!started_[i]) start_row(i);
  const auto* integer = std::get_if<std::int64_t>(&weight);
  const bool absent = integer != nullptr && *integer == kNoEdge;
  any_absent_ |= absent && i != j;
  if (integer == nullptr && matrix_.type() == ValueType::kI64) make_real();
  if (matrix_.type() == ValueType::kF64) {
    matrix_.row<double>(i)[j] = absent ? kNoPath<double> : number_as<double>(weight);
  } else {
    matrix_.row<std::int64_t>(i)[j] = *integer;
    if (!absent) heaviest_ = std::max(heaviest_, *integer);
  }
}

Number MatrixSink::get(std::size_t i, std::size_t j) const {
  return matrix_.at(i, j).value_or(kNoEdge);
}

void MatrixSink::make_real() {
  const std::size_t n = matrix_.rows();
  for (std::size_t i = 0; i < n; ++i) {
    if (!started_[i]) continue;
    check_stop(input_.options.control);
    for (std::int64_t& entry : std::span(matrix_.row<std::int64_t>(i), n)) {
      const double real = entry == kNoEdge ? kNoPath<double> : static_cast<double>(entry);
      std::memcpy(&entry, &real, sizeof real);
    }
  }
  matrix_ = {ValueType::kF64, n, n, matrix_.data(), n, std::make_shared<DenseMatrix>(matrix_)};
}

Graph MatrixSink::finish(Order order) {
  parser_.finish();
  // Text has no type, but 32-bit integers show by a maximum that nothing else stands in for.
  constexpr std::int64_t kMaximum = kNoPath<std::int32_t>;
  if (matrix_.type() == ValueType::kI64 && heaviest_ == kMaximum && !any_absent_ &&
      !input_.options.no_path) {
    std::int64_t* entries = matrix_.row<std::int64_t>(0);
    std::replace(entries, entries + matrix_.rows() * matrix_.rows(), kMaximum, kNoEdge);
    input_.note(fmt::format("{}, the largest 32-bit integer, is no edge", kMaximum));
  }
  return matrix_graph(input_, matrix_, order);
}

}  // namespace apsp::io
