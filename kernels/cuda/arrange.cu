#include "kernels/cuda/arrange.h"
#include "kernels/cuda/check.h"

namespace apsp::cuda {
namespace {

// A block moves a square of one warp's width, a few rows at a time.
constexpr int kSquare = 32;
constexpr int kRowsAtOnce = 8;

/// The corner of the calling block's square. The grid is flat, as its other axes are too short.
struct Corner {
  std::size_t row;
  std::size_t column;

  template <class T>
  __device__ explicit Corner(View<T> matrix) {
    const unsigned across = ceil_div(matrix.columns, kSquare);
    row = std::size_t{blockIdx.x / across} * kSquare;
    column = std::size_t{blockIdx.x % across} * kSquare;
  }
};

template <class T>
__global__ void fill_squares(const View<T> out) {
  const Corner corner(out);
  const std::size_t j = corner.column + threadIdx.x;
  for (int y = threadIdx.y; y < kSquare; y += kRowsAtOnce) {
    if (corner.row + y < out.rows && j < out.columns) out.row(corner.row + y)[j] = kNoPath<T>;
  }
}

/// out[i][j] = entry(i, j), where entry reads memory that is contiguous in i.
template <class T, class Entry>
__global__ void transpose_squares(const View<T> out, const Entry entry) {
  __shared__ T square[kSquare][kSquare + 1];  // Padded, so that a column meets no bank twice.
  const Corner corner(out);
  const int x = threadIdx.x;
#pragma unroll
  for (int step = 0; step < kSquare; step += kRowsAtOnce) {
    const int y = threadIdx.y + step;
    if (corner.row + x < out.rows && corner.column + y < out.columns) {
      square[y][x] = entry(corner.row + x, corner.column + y);
    }
  }
  __syncthreads();
  for (int y = threadIdx.y; y < kSquare; y += kRowsAtOnce) {
    if (corner.row + y < out.rows && corner.column + x < out.columns) {
      out.row(corner.row + y)[corner.column + x] = square[x][y];
    }
  }
}

template <class T>
struct GatheredEntry {
  View<const T> matrix;
  const std::uint32_t* rows;

  __device__ T operator()(std::size_t line, std::size_t lane) const {
    return matrix.row(rows[lane])[line];
  }
};

template <class T>
struct TrueEntry {
  Panel<T> panel;

  __device__ T operator()(std::size_t lane, std::size_t column) const {
    const Source<T> source = panel.sources[lane];
    if (column == source.own_column) return 0;
    const T distance = panel.reduced(lane, column);
    return panel.needs_restoring ? panel.restored(distance, source, column) : distance;
  }
};

template <class T, class... Arguments>
void launch_squares(void (*kernel)(View<T>, Arguments...), const Stream& stream, View<T> out,
                    Arguments... arguments) {
  const std::size_t squares = ceil_div(out.rows, kSquare) * ceil_div(out.columns, kSquare);
  if (squares == 0) return;
  kernel<<<squares, dim3(kSquare, kRowsAtOnce), 0, stream.handle()>>>(out, arguments...);
  check_launch();
}

}  // namespace

template <class T>
void fill_no_path(View<T> matrix, const Stream& stream) {
  launch_squares(fill_squares<T>, stream, matrix);
}

template <class T>
void gather_lines(View<T> lines, View<const T> matrix, const std::uint32_t* rows,
                  const Stream& stream) {
  launch_squares(transpose_squares<T, GatheredEntry<T>>, stream, lines,
                 GatheredEntry<T>{matrix, rows});
}

template <class T>
void write_rows(View<T> rows, const Panel<T>& panel, const Stream& stream) {
  launch_squares(transpose_squares<T, TrueEntry<T>>, stream, rows, TrueEntry<T>{panel});
}

#define APSP_INSTANTIATE(T)                                                                \
  template void fill_no_path(View<T>, const Stream&);                                      \
  template void gather_lines(View<T>, View<const T>, const std::uint32_t*, const Stream&); \
  template void write_rows(View<T>, const Panel<T>&, const Stream&);
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::cuda
