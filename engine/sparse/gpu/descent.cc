#include "engine/sparse/gpu/descent.h"

#include <algorithm>
#include <atomic>
#include <bit>

#include "engine/runtime/monitor.h"
#include "kernels/cpu/parallel.h"

namespace apsp::gpu {
namespace {

/// Some groups in a row, packed by one task.
template <class T>
struct Batches {
  std::vector<cuda::Tails> tails;
  std::vector<cuda::BatchWeights<T>> weights;
  std::vector<std::pair<Vertex, std::uint32_t>>
      slots;  ///< A group's tails, hashed, and their order.

  void add(Vertex padding) {
    tails.emplace_back().lines.fill(padding);
    weights.emplace_back().fill(kNoPath<T>);
  }

  /// Sets group.batches, and marks its tails in `reread`.
  void pack(const Shortcuts<T>& down, cuda::Group& group, std::span<std::uint8_t> reread) {
    const std::size_t first_batch = tails.size();
    const std::size_t shortcuts = down.first[group.line + group.size] - down.first[group.line];
    slots.assign(std::bit_ceil(2 * shortcuts), {kNoVertex, 0});
    cuda::BatchWeights<T> within;
    within.fill(kNoPath<T>);
    std::uint32_t count = 0;
    for (std::size_t i = 0; i < group.size; ++i) {
      for (const auto [tail, weight] : down[group.line + i]) {
        if (tail >= group.line) {
          within[cuda::place_within(tail - group.line, i)] = weight;
          continue;
        }
        auto& [found, order] = slot_of(tail);
        if (found == kNoVertex) {
          found = tail;
          order = count++;
          if (order % cuda::kBatchTails == 0) add(tail);
          tails.back().lines[order % cuda::kBatchTails] = tail;
          // Read first, so that threads do not fight over the cache lines of common tails.
          const std::atomic_ref mark(reread[tail]);
          if (mark.load(std::memory_order_relaxed) == 0) mark.store(1, std::memory_order_relaxed);
        }
        weights[first_batch + order / cuda::kBatchTails]
               [order % cuda::kBatchTails * kGroupLines + i] = weight;
      }
    }
    group.batches = static_cast<std::uint32_t>(tails.size() - first_batch);
    tails.emplace_back();
    weights.push_back(within);
  }

  std::pair<Vertex, std::uint32_t>& slot_of(Vertex tail) {
    for (std::size_t i = tail * std::uint64_t{0x9E3779B97F4A7C15} >> 32;; ++i) {
      auto& slot = slots[i & (slots.size() - 1)];
      if (slot.first == tail || slot.first == kNoVertex) return slot;
    }
  }
};

std::size_t most_batches(std::size_t shortcuts, std::size_t groups) {
  return shortcuts / cuda::kBatchTails + 2 * groups;
}

template <class T>
std::vector<Batches<T>> pack_all(const Shortcuts<T>& down, std::span<cuda::Group> groups,
                                 std::span<std::uint8_t> reread, const Control& control) {
  constexpr std::size_t kGroupsPerTask = 512;
  std::vector<Batches<T>> parts(ceil_div(groups.size(), kGroupsPerTask));
  const auto pack = [&](std::size_t first, std::size_t last, int) {
    check_stop(control);
    Batches<T> part;
    const std::size_t end = groups[last - 1].line + groups[last - 1].size;
    const std::size_t most =
        most_batches(down.first[end] - down.first[groups[first].line], last - first);
    part.tails.reserve(most);
    part.weights.reserve(most);
    for (std::size_t g = first; g < last; ++g) part.pack(down, groups[g], reread);
    parts[first / kGroupsPerTask] = std::move(part);
  };
  cpu::parallel_ranges(groups.size(), kGroupsPerTask, thread_count(control), pack);
  return parts;
}

/// A bit for each of a group's lines that is marked.
std::uint8_t marked_lines(const cuda::Group& group, std::span<const std::uint8_t> marks) {
  unsigned bits = 0;
  for (std::size_t i = 0; i < group.size; ++i) bits |= unsigned{marks[group.line + i]} << i;
  return static_cast<std::uint8_t>(bits);
}

}  // namespace

template <class T>
double PackedDescent<T>::bytes(const Hierarchy<T>& hierarchy) {
  const std::size_t runs = hierarchy.runs.size() + hierarchy.cells.size();
  const std::size_t groups = runs + hierarchy.size() / kGroupLines;
  return static_cast<double>(runs * sizeof(cuda::Run) + groups * sizeof(cuda::Group) +
                             most_batches(hierarchy.down.all.size(), groups) *
                                 (sizeof(cuda::Tails) + sizeof(cuda::BatchWeights<T>)));
}

template <class T>
void PackedDescent<T>::upload(const Hierarchy<T>& hierarchy, std::span<const std::uint8_t> counted,
                              const Control& control, const cuda::Stream& stream) {
  std::vector<std::size_t> bounds = hierarchy.runs;
  bounds.insert(bounds.end(), hierarchy.cells.begin() + 1, hierarchy.cells.end());
  std::vector<cuda::Run> runs(bounds.size());
  std::vector<cuda::Group> groups;
  for (std::size_t r = 1; r < bounds.size(); ++r) {
    for (std::size_t line = bounds[r - 1]; line < bounds[r]; line += kGroupLines) {
      groups.push_back(
          {.line = static_cast<Vertex>(line),
           .size = static_cast<std::uint8_t>(std::min(kGroupLines, bounds[r] - line))});
    }
    runs[r].first_group = groups.size();
  }

  const std::vector<Vertex> first_cell = first_cells(hierarchy);
  for (std::size_t r = 0; r < first_cell.size(); ++r) runs[r].first_cell = first_cell[r];

  std::vector<std::uint8_t> reread(hierarchy.size());
  std::vector<Batches<T>> parts = pack_all(hierarchy.down, groups, reread, control);

  for (std::size_t r = 1; r < runs.size(); ++r) {
    runs[r].first_batch = runs[r - 1].first_batch;
    for (std::size_t g = runs[r - 1].first_group; g < runs[r].first_group; ++g) {
      runs[r].first_batch += groups[g].batches + 1;
      groups[g].counted = marked_lines(groups[g], counted);
      groups[g].reread = marked_lines(groups[g], reread);
    }
  }
  // The kernel reads one group and one batch ahead.
  groups.emplace_back();
  parts.emplace_back().add(0);
  runs_.assign(runs, stream);
  groups_.assign(groups, stream);
  cuda::Tails* tails = tails_.reserve(runs.back().first_batch + 1);
  cuda::BatchWeights<T>* weights = weights_.reserve(runs.back().first_batch + 1);
  for (const Batches<T>& part : parts) {
    stream.copy_bytes(tails, part.tails.data(), std::span(part.tails).size_bytes());
    stream.copy_bytes(weights, part.weights.data(), std::span(part.weights).size_bytes());
    tails += part.tails.size();
    weights += part.weights.size();
  }
}

#define APSP_INSTANTIATE(T) template class PackedDescent<T>;
APSP_FOR_EACH_LENGTH(APSP_INSTANTIATE)

}  // namespace apsp::gpu
