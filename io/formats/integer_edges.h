// A short cut, on all threads, through runs of lines that each hold an edge in plain integers.
#pragma once

#include "io/formats/edge_columns.h"
#include "io/formats/edge_sink.h"

namespace apsp::io {

/// Takes only lines that the format's own reader would read alike and without remark, and leaves
/// every other line, and so every error, to that reader.
class IntegerEdges {
 public:
  struct Shape {
    char letter = 0;  ///< What starts a line, with a space after it; 0 for nothing.
    char separator = ' ';
    std::size_t width = 0;  ///< The number of integers.
    EdgeColumns columns = {};
  };

  /// Two ends and perhaps a weight, between spaces.
  static Shape spaced(bool weighted, char letter = 0);

  /// The ends are labels for `labels` or, if that is null, count the declared vertices from 1.
  IntegerEdges(Input& input, EdgeSink& sink, LabelTable* labels, const Shape& shape);

  /// Adds the edges of all such lines that come next, moves the input past them, and counts them.
  std::size_t take();

 private:
  /// The edges of a stretch of text.
  struct alignas(128) Piece {
    const char* start = nullptr;
    const char* end = nullptr;
    std::vector<Vertex> tails;
    std::vector<Vertex> heads;
    std::vector<std::int64_t> weights;
    /// Labels with no ticket yet, each with twice its row, plus 1 for a head.
    std::vector<std::pair<std::uint64_t, std::size_t>> new_labels;
  };

  std::size_t most_round_bytes();
  std::span<Piece> scan(std::string_view text);
  void scan_piece(Piece& piece, const char* limit) const;
  void add_new_labels(std::span<Piece> pieces);
  std::size_t accept(std::span<Piece> pieces, std::size_t bytes_wanted_next);
  void add_accepted(std::size_t job);

  Input& input_;
  EdgeSink& sink_;
  LabelTable* labels_;
  Shape shape_;
  bool applies_;
  int threads_;
  std::size_t most_pieces_ = 0;  ///< 0 until more than one is wanted.
  std::vector<Piece> pieces_;
  std::vector<Piece> last_pieces_;
  std::span<const Piece> accepted_;  ///< Those of last_pieces_ whose edges the sink still lacks.
  std::size_t calls_to_skip_ = 0;
};

}  // namespace apsp::io
