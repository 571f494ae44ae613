// A bit-parallel search on the GPU, a level at a time.
#pragma once

#include "engine/search/gpu/in_arcs.h"
#include "engine/search/hop_graph.h"

namespace apsp::gpu {

class BitSearch {
 public:
  /// Copies the graph to the device, and refers to `stream`.
  BitSearch(const HopGraph& graph, const cuda::Stream& stream)
      : stream_(stream), arcs_(graph.tails, {}, stream) {}

  /// Its device memory for each lane, in panels of kLaneStep lanes or a multiple.
  static constexpr std::size_t kLaneStep = cuda::BitPanel::kPieceLanes;
  static double lane_bytes(std::size_t nodes);

  /// The searches that follow count the nodes of each role up to `roles`' greatest. They count
  /// nothing if it is empty.
  void count_by(std::span<const std::uint8_t> roles);

  void start(const HopLanes& lanes);

  /// Queues the next level.
  void advance();

  /// Waits for it, and returns whether any lane reaches a node there.
  bool has_news();

  /// How many nodes of at least this role the lane reaches at the last level that was waited for.
  std::uint32_t count(std::size_t lane, Role role) const {
    const std::size_t words = panel_.words();
    return role > top_role_ ? 0 : report_[(1 + 32 * (role - 1) + lane % 32) * words + lane / 32];
  }

  const cuda::BitPanel& panel() const { return panel_; }

  /// Frees the panel's memory until the next start.
  void release() { memory_ = {}; }

 private:
  const cuda::Stream& stream_;
  InArcs arcs_;
  cuda::Array<std::uint8_t> roles_;
  std::uint8_t top_role_ = kNoColumn;
  cuda::Array<std::uint32_t> memory_;
  cuda::BitPanel panel_ = {};
  std::vector<std::uint32_t> report_;  ///< The live lanes, and then the counts for each role.
};

}  // namespace apsp::gpu
