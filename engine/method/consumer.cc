#include "engine/method/consumer.h"

#include <algorithm>
#include <ranges>

#include "engine/runtime/tuning.h"
#include "engine/runtime/value_type.h"
#include "kernels/cpu/convert.h"

namespace apsp {

template <class T>
template <class Write>
void Consumer<T>::with_output(Write&& write) const {
  if (pass_.out == nullptr) return;
  with_type(pass_.out->type(), [&]<class Out>(Out) {
    if constexpr (kConverts<T, Out>) write(view_of<Out>(*pass_.out));
  });
}

template <class T>
void Consumer<T>::zero_own_entry(std::size_t index) const {
  const Vertex own = problem_.self(pass_.rows[index]);
  if (own < problem_.columns()) with_output([&](auto out) { out.row(index)[own] = 0; });
}

template <class T>
template <class Nodes>
void Consumer<T>::shift(Vertex row, T* distances, const Nodes& nodes) const {
  const Restore<T> restore = problem_.restore<T>();
  const auto potentials = problem_.potentials_as<T>();
  const Wide<T> own = potentials.empty() ? 0 : potentials[problem_.source(row)];
  const std::size_t columns = problem_.columns();
  for (const std::size_t j : nodes) {
    if (j < columns)
      distances[j] = restore(distances[j], potentials.empty() ? 0 : potentials[j] - own);
  }
}

template <class T>
template <class Nodes>
void Consumer<T>::pass_on(std::size_t index, std::span<const T> row, const Nodes& nodes) const {
  with_output([&](auto out) { cpu::convert_row(row, problem_.scale(), out.row(index)); });
  zero_own_entry(index);
  if (pass_.lists == nullptr) return;
  const Vertex own = problem_.self(pass_.rows[index]);
  std::vector<Vertex> columns;
  columns.reserve(nodes.size() + 1);
  if (own < row.size()) columns.push_back(own);
  for (const std::size_t j : nodes) {
    if (j < row.size() && row[j] != kNoPath<T>) columns.push_back(j);
  }
  std::ranges::sort(columns);
  RowList list;
  list.reserve(columns.size());
  const double scale = problem_.scale();
  const bool is_whole = problem_.description.decimals == 0;
  for (const Vertex j : columns) {
    const Wide<T> distance = j == own ? 0 : row[j];
    list.push_back({j, is_whole ? Number(distance) : static_cast<double>(distance) / scale});
  }
  pass_.lists->set(index, std::move(list));
}

template <class T>
void Consumer<T>::take_row(std::size_t index, T* distances, int worker) {
  const Vertex row = pass_.rows[index];
  const std::span entries(distances, problem_.columns());
  const auto all = std::views::iota(Vertex{0}, static_cast<Vertex>(entries.size()));
  if (!problem_.potentials_as<T>().empty()) {
    shift(row, distances, all);
  } else if (problem_.limit) {
    cpu::cut_off(problem_.restore<T>().limit, entries);
  }
  if (problem_.self(row) < entries.size()) entries[problem_.self(row)] = kNoPath<T>;
  tallier_.add_row(index, entries, worker);
  tallier_.pixels().add_row(row, entries, worker);
  pass_on(index, entries, all);
}

template <class T>
void Consumer<T>::take_row(std::size_t index, T* distances, std::span<const Vertex> reached,
                           int worker) {
  const Vertex row = pass_.rows[index];
  const std::span entries(distances, problem_.columns());
  if (!is_scant(reached.size(), entries.size())) return take_row(index, distances, worker);
  shift(row, distances, reached);
  if (problem_.self(row) < entries.size()) entries[problem_.self(row)] = kNoPath<T>;
  tallier_.add_scant_row(index, entries, reached, worker);
  tallier_.pixels().add_scant_row(row, entries, reached, worker);
  pass_on(index, entries, reached);
}

template <class T>
Consumer<T>::Panel::Panel(Consumer& consumer, std::span<const Vertex> members,
                          const LineOrder& order, View<T> staging, int worker)
    : to_(consumer),
      members_(members),
      order_(order),
      staging_(staging),
      worker_(worker),
      source_potentials_(members.size()),
      tallies_(round_up(members.size(), cpu::kFoldWidth)),
      within_(to_.pass_.folds.within.empty() ? 0 : tallies_.size()),
      term_sums_(tallies_.size() * to_.pass_.folds.terms.size()),
      nearest_(to_.tallier_.tallies().heaps(), members) {
  const Problem& problem = to_.problem_;
  const auto potentials = problem.potentials_as<T>();
  for (std::size_t lane = 0; lane < members.size(); ++lane) {
    const Vertex row = to_.pass_.rows[members[lane]];
    own_positions_.push_back(order.position(problem.self(row)));
    if (!potentials.empty()) source_potentials_[lane] = potentials[problem.source(row)];
  }
  to_.tallier_.pixels().open_panel(to_.pass_.rows, members, worker);
}

/// Makes the distances true ones, and kNoPath for each lane's own vertex.
template <class T>
void Consumer<T>::Panel::restore(std::size_t first, View<T> lines) const {
  const Problem& problem = to_.problem_;
  const Restore<T> step = problem.restore<T>();
  if (const auto potentials = problem.potentials_as<T>(); !potentials.empty()) {
    for (std::size_t i = 0; i < lines.rows; ++i) {
      const Vertex node = order_.node(first + i);
      if (node < problem.columns())
        cpu::restore_line<T>(step, potentials[node], source_potentials_, lines.row(i));
    }
  } else if (problem.limit) {
    cpu::cut_off<T>(step.limit, {lines.data, lines.rows * lines.pitch});
  }
  for (std::size_t lane = 0; lane < members_.size(); ++lane) {
    if (const std::size_t i = own_positions_[lane] - first; i < lines.rows) {
      lines.row(i)[lane] = kNoPath<T>;
    }
  }
}

template <class T>
void Consumer<T>::Panel::write(std::size_t first_column, View<const T> lines) const {
  to_.with_output([&]<class Out>(View<Out> out) {
    std::vector<Out*> rows;
    for (const Vertex member : members_) rows.push_back(out.row(member) + first_column);
    cpu::convert_columns<T, Out>(lines, to_.problem_.scale(), rows);
  });
}

template <class T>
void Consumer<T>::Panel::take_chunk(std::size_t first, View<T> lines) {
  const Folds& folds = to_.pass_.folds;
  const std::size_t columns = to_.problem_.columns();
  restore(first, lines);
  std::array<Vertex, kCachedLines> nodes;
  for (std::size_t i = 0; i < lines.rows; ++i) nodes[i] = order_.node(first + i);
  // A line that is no column gives its place to the last.
  for (std::size_t i = 0; i < lines.rows; ++i) {
    while (i < lines.rows && nodes[i] >= columns) {
      nodes[i] = nodes[--lines.rows];
      if (nodes[i] < columns) std::copy_n(lines.row(lines.rows), lines.columns, lines.row(i));
    }
  }
  const View<T> used = lines.block(0, 0, lines.rows, members_.size());
  const auto column_of = [&](std::size_t i) { return nodes[i]; };
  cpu::fold_columns<T>(used, folds.figures, tallies_.data(),
                       folds.term_sums(term_sums_.data(), lines.rows, column_of, amounts_));
  to_.tallier_.count({lines.data, lines.rows * lines.pitch}, worker_);
  nearest_.add(used, column_of);
  to_.tallier_.pixels().add_lines(nodes, used, worker_);
  if (order_.node_at.empty()) {
    write(first, used);
  } else if (to_.pass_.out != nullptr) {
    // Whole lines are cheap to put in order; single entries are not.
    for (std::size_t i = 0; i < lines.rows; ++i)
      std::copy_n(lines.row(i), staging_.columns, staging_.row(nodes[i]));
  }
  if (within_.empty()) return;
  for (std::size_t i = 0; i < lines.rows; ++i) {
    if (folds.within[nodes[i]] == 0) std::fill_n(lines.row(i), lines.columns, kNoPath<T>);
  }
  cpu::fold_columns<T>(used, {}, within_.data());
}

template <class T>
void Consumer<T>::Panel::take(std::size_t first, View<T> lines) {
  for (std::size_t i = 0; i < lines.rows; i += kCachedLines) {
    take_chunk(first + i, lines.block(i, 0, std::min(kCachedLines, lines.rows - i), lines.columns));
  }
}

template <class T>
void Consumer<T>::Panel::finish() {
  if (!order_.node_at.empty()) write(0, staging_);
  to_.tallier_.pixels().close_panel(worker_);
  Tallies<Wide<T>>& all = to_.tallier_.tallies();
  const std::size_t terms = to_.pass_.folds.terms.size();
  for (std::size_t lane = 0; lane < members_.size(); ++lane) {
    all.rows[members_[lane]] = tallies_[lane];
    std::copy_n(term_sums_.data() + lane * terms, terms, to_.tallier_.term_sums(members_[lane]));
    if (!within_.empty()) all.within[members_[lane]] = within_[lane];
    to_.zero_own_entry(members_[lane]);
  }
}

#define APSP_INSTANTIATE(T) template class Consumer<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp
