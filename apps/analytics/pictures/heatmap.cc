#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "analytics/pictures/cluster_order.h"
#include "analytics/pictures/colours.h"
#include "analytics/pictures/heatmap_plan.h"
#include "analytics/table_rows.h"
#include "engine/api/graph.h"
#include "engine/api/runtime.h"

namespace apsp {
namespace {

void check_size(std::size_t size) {
  if (size >= 1 && size <= kMaxHeatmapSize) return;
  throw InputError(fmt::format("a heatmap's size is from 1 to {}, not {}", kMaxHeatmapSize, size));
}

/// Keeps in `order` the vertices of `list`, cuts them into `count` even groups, and returns the
/// group of each entry of `list`.
std::vector<std::uint32_t> cut_into_groups(std::vector<Vertex>& order, std::span<const Vertex> list,
                                           std::size_t count, const Graph& graph) {
  const std::vector<Vertex> index_of = places_of(list, graph.vertices());
  std::erase_if(order, [&](Vertex v) { return index_of[v] == kNoVertex; });
  std::vector<std::uint32_t> groups(list.size());
  for (std::size_t i = 0; i < order.size(); ++i)
    groups[index_of[order[i]]] = i * count / order.size();
  return groups;
}

/// Of the pixel's distances and `zeros` more.
double mean_of(const PixelSum& pixel, std::uint64_t zeros, double scale) {
  const std::uint64_t count = pixel.count() + zeros;
  if (count == 0) return kNoPath<double>;
  const Int128 sum = pixel.significand();
  const auto narrow = static_cast<std::int64_t>(sum);  // which converts many times faster
  double mean = (sum == narrow ? static_cast<double>(narrow) : static_cast<double>(sum)) /
                (static_cast<double>(count) * scale);
  if (pixel.exponent() != 0) mean = std::ldexp(mean, pixel.exponent());
  if (std::isinf(mean))
    throw InputError("the distances are too large to add up; scale the weights down");
  return mean;
}

using Range = std::pair<double, double>;
constexpr Range kNoRange = {kNoPath<double>, -kNoPath<double>};

/// Of one row of pixels. Returns the range of the finite means.
Range set_means(const PixelSum* pixels, std::span<const std::uint32_t> zeros, double scale,
                double* means) {
  auto [least, greatest] = kNoRange;
  for (std::size_t j = 0; j < zeros.size(); ++j) {
    const double mean = means[j] = mean_of(pixels[j], zeros[j], scale);
    least = std::min(least, mean);
    if (mean != kNoPath<double>) greatest = std::max(greatest, mean);
  }
  return {least, greatest};
}

}  // namespace

namespace pictures {

double room_for_heatmap(const HeatmapOptions& options, std::size_t rows, std::size_t columns,
                        const Control& control) {
  // Each thread also sums the lanes of its panel for each column of pixels.
  constexpr std::size_t kPanelBytes = 4096;
  const std::size_t column_bytes =
      std::min(options.size, rows) * (sizeof(PixelSum) + sizeof(double)) +
      thread_count(control) * kPanelBytes;
  const auto bytes = static_cast<double>(std::min(options.size, columns) * column_bytes);
  require_memory(control, bytes, "a heatmap of this size");
  return bytes;
}

HeatmapPlan::HeatmapPlan(const RowSource& source, const HeatmapOptions& options)
    : table_(source.description()),
      control_(source.control()),
      heatmap_{table_.rows, table_.columns} {
  check_size(options.size);
  PixelGrid& grid = request_.pixels;
  grid.height = std::min(options.size, table_.rows.size());
  grid.width = std::min(options.size, table_.columns.size());
  room_for_heatmap(options, grid.height, grid.width, control_);
  if (options.order == Order::kCluster) {
    heatmap_.rows = heatmap_.columns = cluster_order(table_.graph, control_);
  }
  grid.row_group = cut_into_groups(heatmap_.rows, table_.rows, grid.height, table_.graph);
  grid.column_group = cut_into_groups(heatmap_.columns, table_.columns, grid.width, table_.graph);
}

Heatmap HeatmapPlan::finish(const Reduction& reduction) && {
  const PixelGrid& grid = request_.pixels;
  const double scale = power_of_ten(table_.decimals.value_or(0));
  const std::vector<Vertex> column_of = places_of(table_.columns, table_.graph.vertices());
  const Groups rows = members_of(grid.row_group, grid.height);
  heatmap_.means = DenseMatrix(ValueType::kF64, grid.height, grid.width);
  std::vector<Range> ranges(grid.height);
  for_each_in_parallel(grid.height, rows_per_task(4 * grid.width), control_, [&](std::size_t i) {
    // Reductions leave out each vertex's distance to itself.
    std::vector<std::uint32_t> zeros(grid.width);
    for (const std::uint32_t row : rows[i]) {
      const Vertex own = column_of[table_.rows[row]];
      if (own != kNoVertex) ++zeros[grid.column_group[own]];
    }
    ranges[i] = set_means(reduction.pixels.data() + i * grid.width, zeros, scale,
                          heatmap_.means.row<double>(i));
  });
  auto [least, greatest] = kNoRange;
  for (const auto& [low, high] : ranges) {
    least = std::min(least, low);
    greatest = std::max(greatest, high);
  }
  if (least <= greatest) {
    heatmap_.least = least;
    heatmap_.greatest = greatest;
  }
  for (const RowFigures& figures : reduction.rows) include(heatmap_.summary, figures);
  return std::move(heatmap_);
}

}  // namespace pictures

Heatmap heatmap(RowSource& rows, const HeatmapOptions& options) {
  pictures::HeatmapPlan plan(rows, options);
  const Reduction reduction = reduce_rows(rows, plan.request());
  return std::move(plan).finish(reduction);
}

std::string to_png(const Heatmap& heatmap, std::size_t side, const Control& control) {
  check_size(side);
  require_memory(control, static_cast<double>(3 * side * side), "a picture of this size");
  const DenseMatrix& means = heatmap.means;
  std::vector<std::uint8_t> pixels(side * side, pictures::kNoPathColour);
  std::vector<std::size_t> block_at(side);
  for (std::size_t x = 0; x < side; ++x) block_at[x] = x * means.columns() / side;
  const double range = heatmap.greatest - heatmap.least;
  const double steps = range > 0 ? (pictures::kScaleColours - 1) / range : 0;
  for (std::size_t y = 0; y < side && means.rows() * means.columns() > 0; ++y) {
    const double* const row = means.row<double>(y * means.rows() / side);
    for (std::size_t x = 0; x < side; ++x) {
      if (row[block_at[x]] == kNoPath<double>) continue;
      const double place = (row[block_at[x]] - heatmap.least) * steps + 0.5;
      pixels[y * side + x] =
          static_cast<int>(std::max(0.0, std::min<double>(place, pictures::kScaleColours - 1)));
    }
  }
  return io::encode_png({pixels.data(), side, side, side}, pictures::palette());
}

}  // namespace apsp
