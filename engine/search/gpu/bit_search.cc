#include "engine/search/gpu/bit_search.h"

#include <utility>

#include "engine/method/rates.h"

namespace apsp::gpu {

double BitSearch::lane_bytes(std::size_t nodes) {
  // Three lines, and at worst their masks for one piece. Each lane has two nodes and two counts.
  const std::size_t per_piece = 3 * nodes * (cuda::kPieceBytes + sizeof(std::uint32_t));
  return real(per_piece) / kLaneStep + 5 * sizeof(std::uint32_t);
}

void BitSearch::count_by(std::span<const std::uint8_t> roles) {
  roles_.assign(roles, stream_);
  top_role_ = roles.empty() ? std::uint8_t{kNoColumn} : std::ranges::max(roles);
}

void BitSearch::start(const HopLanes& lanes) {
  const std::size_t count = lanes.sources.size();
  panel_.pieces = static_cast<std::uint32_t>(ceil_div(count, kLaneStep));
  const std::size_t lines = arcs_.view().nodes * panel_.words();
  const std::size_t masks = arcs_.view().nodes * panel_.strips();
  report_.resize((1 + 32 * top_role_) * panel_.words());

  // What is read by pieces comes first, so that it is aligned.
  std::uint32_t* rest = memory_.reserve(3 * (lines + masks) + report_.size() + 2 * count);
  const auto take = [&](std::size_t words) { return std::exchange(rest, rest + words); };
  for (auto* part : {&panel_.unseen, &panel_.news, &panel_.next_news}) *part = take(lines);
  panel_.live = take(report_.size());
  for (auto* part : {&panel_.open, &panel_.changed, &panel_.next_changed}) *part = take(masks);
  const auto upload = [&](const std::vector<Vertex>& nodes) {
    stream_.copy_bytes(rest, nodes.data(), count * sizeof(Vertex));
    return take(count);
  };
  const Vertex* const sources = upload(lanes.sources);
  cuda::start_bits(arcs_.view(), panel_, sources, upload(lanes.barred), count, stream_);
}

void BitSearch::advance() {
  cuda::advance_bits(arcs_.view(), panel_, stream_);
  if (top_role_ == kNoColumn) cuda::count_bits(arcs_.view(), panel_, nullptr, 0, nullptr, stream_);
  for (std::uint8_t role = kColumn; role <= top_role_; ++role) {
    std::uint32_t* const counts = panel_.live + (1 + 32 * (role - 1)) * panel_.words();
    cuda::count_bits(arcs_.view(), panel_, roles_.data(), role, counts, stream_);
  }
}

bool BitSearch::has_news() {
  stream_.copy_bytes(report_.data(), panel_.live, report_.size() * sizeof report_[0]);
  stream_.wait();
  return std::ranges::any_of(std::span(report_).first(panel_.words()), std::identity());
}

}  // namespace apsp::gpu
