// A block moves one tile of the matrix that is written, a warp to a row.
#include "kernels/cuda/arrange.h"
#include "kernels/cuda/check.h"

namespace apsp::cuda {
namespace {

constexpr int kWarp = 32;
constexpr int kArrangeThreads = 256;
/// From 32 to 128 either way, the time is the same (bench/result_gpu).
constexpr int kSide = 64;

/// The corner of the calling block's tile. The grid is flat, as its other axes are too short.
struct Corner {
  std::uint32_t row;
  std::uint32_t column;

  __device__ Corner(std::uint32_t rows, std::uint32_t columns) {
    const unsigned across = ceil_div(columns, kSide);
    row = blockIdx.x / across * kSide;
    column = blockIdx.x % across * kSide;
  }
};

/// Calls row_writer(row)(column, entry(i, j)) for each place (i, j) in the block's tile.
template <class RowWriter, class Entry>
__device__ void write_tile(Corner corner, std::uint32_t rows, std::uint32_t columns,
                           RowWriter row_writer, Entry entry) {
#pragma unroll
  for (int step = 0; step < kSide; step += kArrangeThreads / kWarp) {
    const int i = step + threadIdx.x / kWarp;
    if (corner.row + i >= rows) return;
    const auto write = row_writer(corner.row + i);
#pragma unroll
    for (int first = 0; first < kSide; first += kWarp) {
      const int j = first + threadIdx.x % kWarp;
      if (corner.column + j < columns) write(corner.column + j, entry(i, j));
    }
  }
}

template <class T>
__device__ auto plain_writer(View<T> out, std::uint32_t i) {
  return [row = out.row(i)](std::uint32_t j, T value) { row[j] = value; };
}

template <class T>
__global__ void fill_tiles(std::uint32_t rows, std::uint32_t columns, const View<T> out) {
  write_tile(
      Corner(rows, columns), rows, columns, [&](std::uint32_t i) { return plain_writer(out, i); },
      [](int, int) { return kNoPath<T>; });
}

/// move.writer(i)(j, move.read(i, j)), where the reads are contiguous in i and the writes in j.
template <class Move>
__global__ void __launch_bounds__(kArrangeThreads)
    transpose_tiles(std::uint32_t rows, std::uint32_t columns, const Move move) {
  using T = decltype(move.read(0, 0));
  // Padded, so that a warp meets no bank twice in either direction.
  __shared__ T tile[kSide][kSide + ceil_div(4, sizeof(T))];
  const Corner corner(rows, columns);
  const int i = threadIdx.x % kSide;
  // Threads past an edge read its last entry again. With no branch, all the loads overlap.
#pragma unroll
  for (int step = 0; step < kSide; step += kArrangeThreads / kSide) {
    const int j = step + threadIdx.x / kSide;
    tile[j][i] = move.read(min(corner.row + i, rows - 1), min(corner.column + j, columns - 1));
  }
  __syncthreads();
  write_tile(
      corner, rows, columns, [&](std::uint32_t row) { return move.writer(row); },
      [&](int row, int column) { return tile[column][row]; });
}

template <class T>
struct RowsToLines {
  View<T> lines;
  View<const T> matrix;
  const std::uint32_t* rows;

  __device__ T read(std::uint32_t line, std::uint32_t lane) const {
    return matrix.row(rows[lane])[line];
  }
  __device__ auto writer(std::uint32_t line) const { return plain_writer(lines, line); }
};

template <class T, class Out>
struct LinesToRows {
  View<Out> out;
  Panel<T> panel;
  bool by_source;  ///< Or else lane l goes to row l.
  double scale;

  __device__ T read(std::uint32_t lane, std::uint32_t column) const {
    return panel.reduced(lane, column);
  }
  __device__ auto writer(std::uint32_t lane) const {
    const Source<T> source = panel.sources[lane];
    return [this, source, row = out.row(by_source ? source.tally : lane)](std::uint32_t column,
                                                                          T distance) {
      if (panel.needs_restoring) distance = panel.restored(distance, source, column);
      row[column] = column == source.own_column ? 0 : to_entry<Out>(distance, scale);
    };
  }
};

template <class Argument>
void launch_tiles(void (*kernel)(std::uint32_t, std::uint32_t, Argument), std::size_t rows,
                  std::size_t columns, const Argument& argument, const Stream& stream) {
  const std::size_t tiles = ceil_div(rows, kSide) * ceil_div(columns, kSide);
  if (tiles == 0) return;
  kernel<<<tiles, kArrangeThreads, 0, stream.handle()>>>(rows, columns, argument);
  check_launch();
}

template <class Move>
void transpose(std::size_t rows, std::size_t columns, const Move& move, const Stream& stream) {
  launch_tiles(transpose_tiles<Move>, rows, columns, move, stream);
}

}  // namespace

template <class T>
void fill_no_path(View<T> matrix, const Stream& stream) {
  launch_tiles(fill_tiles<T>, matrix.rows, matrix.columns, matrix, stream);
}

template <class T>
void gather_lines(View<T> lines, View<const T> matrix, const std::uint32_t* rows,
                  const Stream& stream) {
  transpose(lines.rows, lines.columns, RowsToLines<T>{lines, matrix, rows}, stream);
}

template <class T>
void write_rows(View<T> rows, const Panel<T>& panel, const Stream& stream) {
  transpose(rows.rows, rows.columns, LinesToRows<T, T>{rows, panel, false, 1}, stream);
}

template <class T, class Out>
void write_entries(View<Out> table, const Panel<T>& panel, double scale, const Stream& stream) {
  transpose(panel.lanes(), panel.columns, LinesToRows<T, Out>{table, panel, true, scale}, stream);
}

#define APSP_INSTANTIATE(T)                                                                \
  template void fill_no_path(View<T>, const Stream&);                                      \
  template void gather_lines(View<T>, View<const T>, const std::uint32_t*, const Stream&); \
  template void write_rows(View<T>, const Panel<T>&, const Stream&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)
#undef APSP_INSTANTIATE

#define APSP_INSTANTIATE(T, Out) \
  template void write_entries(View<Out>, const Panel<T>&, double, const Stream&);
APSP_FOR_EACH_CONVERSION(APSP_INSTANTIATE)

}  // namespace apsp::cuda
