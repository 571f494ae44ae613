#include "io/result/subtable.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/text.h"

namespace apsp::io {
namespace {

std::vector<Vertex> places_in(const std::vector<Vertex>& held, const std::vector<Vertex>& wanted,
                              const Labels& labels, std::string_view side) {
  constexpr Vertex kAbsent = -1;
  constexpr Vertex kTaken = -2;
  std::vector<Vertex> place(labels.size(), kAbsent);
  for (Vertex i = 0; i < held.size(); ++i) place[held[i]] = i;
  std::vector<Vertex> places;
  for (const Vertex v : wanted) {
    if (place.at(v) == kTaken) {
      throw InputError(fmt::format("{} is listed twice as a {}", quote(labels[v]), side));
    }
    if (place[v] == kAbsent) {
      throw InputError(fmt::format("the result has no {} for {}; solve the graph again with it",
                                   side, quote(labels[v])));
    }
    places.push_back(std::exchange(place[v], kTaken));
  }
  return places;
}

}  // namespace

Subtable::Subtable(RowSource& whole, const Options& options)
    : whole_(whole), description_(whole.description()) {
  const Description& held = whole.description();
  description_.rows = options.from.value_or(held.rows);
  description_.columns = options.to.value_or(held.columns);
  row_places_ = places_in(held.rows, description_.rows, held.graph.labels(), "row");
  column_places_ = places_in(held.columns, description_.columns, held.graph.labels(), "column");
  if (!options.cutoff) return;
  const auto cutoff = number_as<DoubleDouble>(*options.cutoff);
  if (!(cutoff > -INFINITY)) throw InputError("the cutoff must be a number");
  if (held.cutoff && cutoff > number_as<DoubleDouble>(*held.cutoff)) {
    throw InputError(fmt::format(
        "the result has no distances above {}, so it cannot give those up to {}; solve the graph "
        "again",
        to_string(*held.cutoff), to_string(*options.cutoff)));
  }
  if (cutoff < INFINITY) description_.cutoff = options.cutoff;
}

void Subtable::read_rows(std::span<const Vertex> rows, const DenseMatrix& out) {
  check_rows(description_, rows, out);
  const Number limit = description_.cutoff.value_or(kNoPath<double>);
  const std::size_t step = std::min(whole_.block_rows(), rows.size());
  const DenseMatrix block(out.type(), step, whole_.description().columns.size());
  std::vector<Vertex> places;
  for (std::size_t first = 0; first < rows.size(); first += step) {
    places.clear();
    for (const Vertex row : rows.subspan(first, std::min(step, rows.size() - first))) {
      places.push_back(row_places_[row]);
    }
    whole_.read_rows(places, block.slice(0, places.size()));
    with_type(out.type(), [&]<class T>(T) {
      // As in a solve, a real cutoff is rounded as the entries are.
      const DoubleDouble cutoff =
          number_as<std::conditional_t<std::is_integral_v<T>, DoubleDouble, T>>(limit);
      for (std::size_t i = 0; i < places.size(); ++i) {
        std::ranges::transform(column_places_, out.row<T>(first + i),
                               [cutoff, row = block.row<T>(i)](Vertex j) {
                                 return row[j] > cutoff ? kNoPath<T> : row[j];  // NaN stays
                               });
        // As in a solve, not even a negative cutoff parts a vertex from itself.
        if (cutoff >= 0) continue;
        const auto own =
            std::ranges::find(description_.columns, description_.rows[rows[first + i]]);
        if (own == description_.columns.end()) continue;
        const auto j = own - description_.columns.begin();
        out.row<T>(first + i)[j] = block.row<T>(i)[column_places_[j]];
      }
    });
  }
}

}  // namespace apsp::io
