#include "analytics/paths/predecessors.h"

#include <apsp/paths.h>
#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "analytics/paths/whole_rows.h"
#include "analytics/table_rows.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "io/npy.h"

namespace apsp {
namespace paths {
namespace {

std::vector<Vertex> rows_from(std::size_t first, std::size_t count) {
  std::vector<Vertex> rows(count);
  std::iota(rows.begin(), rows.end(), first);
  return rows;
}

/// `block` has every vertex in order.
void reach_within(const Number& cutoff, const DenseMatrix& block, std::size_t i, Tracer& tracer) {
  const DoubleDouble limit = cutoff_for(block.type(), cutoff);
  with_type(block.type(), [&]<class T>(T) {
    const T* row = block.row<T>(i);
    for (Vertex v = 0; v < block.columns(); ++v) {
      if (row[v] != kNoPath<T> && row[v] <= limit) tracer.reach(v);
    }
  });
}

std::size_t row_bytes(const Description& table) {
  return table.graph.vertices() * sizeof(std::int32_t);
}

std::size_t rows_per_write(const RowSource& source) {
  const std::size_t bytes = std::max<std::size_t>(row_bytes(source.description()), 1);
  const std::size_t wanted =
      std::min(round_up(ceil_div(kBlockBytes, bytes), thread_count(source.control())),
               source.description().rows.size());
  return affordable(source.control(), std::max<std::size_t>(wanted, 1), static_cast<double>(bytes),
                    kBlockMemoryFraction / 2);
}

}  // namespace

PredecessorRows::PredecessorRows(RowSource& source, std::int32_t none, std::size_t claim_rows,
                                 Claim claim)
    : source_(source), none_(none), claim_rows_(claim_rows), claim_(std::move(claim)) {
  const Description& table = source.description();
  if (has_turns(table.graph)) {
    throw InputError(
        "with \a--turns\a, the way into a vertex depends on the way on, so there is no one "
        "predecessor; ask for the paths themselves");
  }
  if (has_whole_rows(table)) {
    tracers_.emplace(table, table.rows.size() * table.graph.vertices(), source.control());
  }
}

void PredecessorRows::offer(std::span<const Vertex> rows, const DenseMatrix& block) {
  if (tracers_ && std::ranges::equal(rows, rows_from(done_, rows.size()))) {
    add(source_, *tracers_, block.slice(0, rows.size()));
  }
}

void PredecessorRows::finish() {
  const Description& table = source_.description();
  const std::vector<Vertex> rest = rows_from(done_, table.rows.size() - done_);
  const auto add_rest = [&](RowSource& whole, Tracers& tracers) {
    visit_rows(whole, rest, "predecessors",
               [&](std::size_t, const DenseMatrix& block) { add(whole, tracers, block); });
  };
  if (tracers_) return add_rest(source_, *tracers_);
  Solver whole = solve_whole_rows(source_, table.rows);
  Tracers tracers(whole.description(), rest.size() * table.graph.vertices(), whole.control());
  add_rest(whole, tracers);
}

void PredecessorRows::add(RowSource& whole, Tracers& tracers, const DenseMatrix& block) {
  const Description& table = source_.description();
  const bool past_cutoff = table.cutoff && &whole != &source_;
  for (std::size_t first = 0; first < block.rows(); first += claim_rows_) {
    const DenseMatrix part = block.slice(first, std::min(claim_rows_, block.rows() - first));
    const DenseMatrix out = claim_(done_, part.rows());
    tracers.trace(rows_from(done_, part.rows()), part, [&](std::size_t i, Tracer& tracer) {
      if (past_cutoff) {
        reach_within(*table.cutoff, part, i, tracer);
      } else {
        tracer.reach_all();
      }
      auto* row = out.row<std::int32_t>(i);
      std::ranges::transform(tracer.tree(), row, [none = none_](Vertex before) {
        return before == kNoVertex ? none : static_cast<std::int32_t>(before);
      });
      row[table.rows[done_ + i]] = none_;
    });
    done_ += part.rows();
  }
}

PredecessorWriter::PredecessorWriter(RowSource& source, io::OutputFile& file)
    : source_(source),
      claim_rows_(rows_per_write(source)),
      out_(file, source.control(), claim_rows_ * row_bytes(source.description())),
      rows_(source, -1, claim_rows_, [this](std::size_t, std::size_t count) {
        const std::size_t n = description().graph.vertices();
        return DenseMatrix(ValueType::kI32, count, n, out_.claim(count * row_bytes(description())),
                           n);
      }) {
  const Description& table = source.description();
  const std::string header =
      io::npy_header(ValueType::kI32, table.rows.size(), table.graph.vertices());
  file.reserve(header.size() + table.rows.size() * row_bytes(table));
  out_.append(header);
}

void PredecessorWriter::read_rows(std::span<const Vertex> rows, const DenseMatrix& out) {
  source_.read_rows(rows, out);
  rows_.offer(rows, out);
}

void PredecessorWriter::finish() {
  rows_.finish();
  out_.finish();
}

}  // namespace paths

DenseMatrix predecessors(RowSource& source, std::int32_t none) {
  const std::size_t rows = source.description().rows.size();
  const std::size_t n = source.description().graph.vertices();
  require_memory(source.control(),
                 static_cast<double>(rows * paths::row_bytes(source.description())),
                 fmt::format("{} x {} predecessors", rows, n));
  DenseMatrix matrix(ValueType::kI32, rows, n);
  paths::PredecessorRows(source, none, rows, [&](std::size_t first, std::size_t count) {
    return matrix.slice(first, count);
  }).finish();
  return matrix;
}

void save_predecessors(RowSource& source, const std::filesystem::path& path) {
  io::OutputFile file(path);
  paths::PredecessorWriter(source, file).finish();
  file.commit();
}

}  // namespace apsp
