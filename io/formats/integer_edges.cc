// In each round, threads scan pieces of the buffer as if all were such lines, and look up the
// labels that are known. The pieces before the first other line are accepted: their new labels get
// tickets while the buffer is filled again, and their edges are added during the next scan. Rounds
// grow from one piece, so other lines never waste more than was gained.
#include "io/formats/integer_edges.h"

#include <array>
#include <atomic>
#include <utility>

#include "engine/api/runtime.h"
#include "io/input/integer_row.h"

namespace apsp::io {
namespace {

// Chosen with bench/read.py. A round's text and edges stay in the L3 cache.
constexpr std::size_t kPieceBytes = 128 << 10;
constexpr std::size_t kMostPieces = 32;
/// Labels are looked up in batches, so that their cache misses overlap.
constexpr std::size_t kBatchRows = LabelTable::kMostFound / 2;
/// The ends of edges and their weights are added side by side.
constexpr std::size_t kAddingJobs = 2;

}  // namespace

IntegerEdges::Shape IntegerEdges::spaced(bool weighted, char letter) {
  if (!weighted) return {.letter = letter, .width = 2};
  return {.letter = letter, .width = 3, .columns = {.weight = 2}};
}

IntegerEdges::IntegerEdges(Input& input, EdgeSink& sink, LabelTable* labels, const Shape& shape)
    : input_(input),
      sink_(sink),
      labels_(labels),
      shape_(shape),
      applies_(shape.width <= IntegerRow().values.size() &&
               (!shape.columns.weight || sink.takes_integers())),
      threads_(thread_count(input.options.control)) {}

std::size_t IntegerEdges::take() {
  if (!applies_) return 0;
  if (calls_to_skip_ > 0) {
    --calls_to_skip_;
    return 0;
  }
  std::size_t taken = 0;
  for (std::size_t round_bytes = kPieceBytes;;) {
    input_.lines.read_ahead(round_bytes);
    const std::string_view ahead = input_.lines.ahead();
    const std::string_view text = ahead.substr(0, round_bytes);
    const std::span<Piece> pieces = scan(text);
    const std::size_t used = pieces.empty() ? 0 : pieces.back().end - text.data();
    if (used == 0) break;
    // The buffer may end within a line.
    const bool run_goes_on = used >= text.size() || ahead.size() - used < LineSource::kPaddingBytes;
    if (run_goes_on && 2 * used > kPieceBytes)
      round_bytes = std::min(2 * round_bytes, most_round_bytes());
    taken += accept(pieces, round_bytes);
    if (!run_goes_on) break;
  }
  for (std::size_t job = 0; job < kAddingJobs; ++job) add_accepted(job);
  accepted_ = {};
  // A file with other lines alone should not pay for a try at each.
  constexpr std::size_t kPause = 64;
  if (taken == 0) calls_to_skip_ = kPause;
  return taken;
}

std::size_t IntegerEdges::most_round_bytes() {
  // Its text, and two rounds' edges if their lines are as short as can be and their labels all new.
  constexpr double kMostBytesPerPiece = 24.0 * kPieceBytes;
  if (most_pieces_ == 0) {
    most_pieces_ = affordable(input_.options.control, kMostPieces, kMostBytesPerPiece, 0.25);
  }
  return most_pieces_ * kPieceBytes;
}

/// The pieces that follow each other from the start of `text` with no other line between them.
std::span<IntegerEdges::Piece> IntegerEdges::scan(std::string_view text) {
  const std::size_t count = ceil_div(text.size(), kPieceBytes);
  if (count == 0) return {};
  if (pieces_.size() < count) pieces_.resize(count);
  cpu::parallel_for(kAddingJobs + count, count > 1 ? threads_ : 1, [&](std::size_t job, int) {
    if (job < kAddingJobs) return add_accepted(job);
    const std::size_t p = job - kAddingJobs;
    // A piece has the lines that start in its bytes.
    const std::size_t limit = std::min(text.size(), (p + 1) * kPieceBytes);
    const std::size_t start =
        p == 0 ? 0 : std::min(text.substr(0, limit).find('\n', p * kPieceBytes - 1), limit - 1) + 1;
    pieces_[p].start = text.data() + start;
    scan_piece(pieces_[p], text.data() + limit);
  });
  accepted_ = {};
  std::size_t joined = 1;
  while (joined < count && pieces_[joined].start == pieces_[joined - 1].end) ++joined;
  return std::span(pieces_).first(joined);
}

void IntegerEdges::scan_piece(Piece& piece, const char* limit) const {
  const Shape shape = shape_;
  const LabelTable* labels = labels_;
  const std::uint64_t declared = input_.traits.labels.size();
  piece.tails.clear();
  piece.heads.clear();
  piece.weights.clear();
  piece.new_labels.clear();
  std::array<IntegerRow, kBatchRows> scanned;
  std::array<std::uint64_t, 2 * kBatchRows> ends;  // a row's tail, then its head
  std::array<Vertex, 2 * kBatchRows> tickets;
  std::array<std::int64_t, kBatchRows> weights;
  const char* at = piece.start;
  for (std::size_t rows = kBatchRows; rows == kBatchRows;) {
    const std::size_t plain =
        scan_integers(at, limit, shape.letter, shape.separator, shape.width, scanned);
    for (rows = 0; rows < plain; ++rows) {
      const auto& [row, next] = scanned[rows];
      if (shape.columns.weight) {
        if (row[*shape.columns.weight] > WeightParser::kLargestPlainWeight) break;
        weights[rows] = static_cast<std::int64_t>(row[*shape.columns.weight]);
      }
      const std::uint64_t tail = ends[2 * rows] = row[shape.columns.source];
      const std::uint64_t head = ends[2 * rows + 1] = row[shape.columns.target];
      if (labels == nullptr && std::max(tail - 1, head - 1) >= declared) break;
      at = next;
    }
    const std::size_t before = piece.tails.size();
    if (labels == nullptr) {
      for (std::size_t e = 0; e < 2 * rows; ++e) tickets[e] = static_cast<Vertex>(ends[e] - 1);
    } else if (!labels->find(std::span(ends).first(2 * rows), tickets.data())) {
      for (std::size_t e = 0; e < 2 * rows; ++e) {
        if (tickets[e] == LabelTable::kNoTicket)
          piece.new_labels.emplace_back(ends[e], 2 * before + e);
      }
    }
    piece.tails.resize(before + rows);
    piece.heads.resize(before + rows);
    for (std::size_t r = 0; r < rows; ++r) {
      piece.tails[before + r] = tickets[2 * r];
      piece.heads[before + r] = tickets[2 * r + 1];
    }
    if (shape.columns.weight) {
      piece.weights.insert(piece.weights.end(), weights.begin(), weights.begin() + rows);
    }
  }
  piece.end = at;
}

void IntegerEdges::add_new_labels(std::span<Piece> pieces) {
  constexpr std::size_t kLabelsAhead = 16;
  for (Piece& piece : pieces) {
    for (std::size_t s = 0; s < piece.new_labels.size(); ++s) {
      if (s + kLabelsAhead < piece.new_labels.size())
        labels_->prefetch(piece.new_labels[s + kLabelsAhead].first);
      const auto [label, place] = piece.new_labels[s];
      (place % 2 == 0 ? piece.tails : piece.heads)[place / 2] = labels_->add(label);
    }
  }
}

std::size_t IntegerEdges::accept(std::span<Piece> pieces, std::size_t bytes_wanted_next) {
  std::size_t rows = 0;
  for (const Piece& piece : pieces) rows += piece.tails.size();
  input_.lines.skip(pieces.back().end - pieces.front().start, rows);
  sink_.make_room(rows, shape_.columns.weight.has_value());
  // Reading reports progress, so it falls to the calling thread, or else to the next round.
  bool has_read = false;
  std::atomic_flag has_admitted;
  cpu::parallel_for(2, pieces.size() > 1 ? threads_ : 1, [&](std::size_t, int worker) {
    if (worker == 0 && !std::exchange(has_read, true)) {
      input_.lines.read_ahead(bytes_wanted_next);
    } else if (!has_admitted.test_and_set()) {
      add_new_labels(pieces);
    }
  });
  pieces_.swap(last_pieces_);
  accepted_ = pieces;
  return rows;
}

void IntegerEdges::add_accepted(std::size_t job) {
  for (const Piece& piece : accepted_) {
    job == 0 ? sink_.add_ends(piece.tails, piece.heads) : sink_.add_weights(piece.weights);
  }
}

}  // namespace apsp::io
