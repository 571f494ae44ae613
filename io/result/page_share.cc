#include "io/result/page_share.h"

#include <unistd.h>

#include <algorithm>
#include <cstring>

#include "io/result/layout.h"

namespace apsp::io {
namespace {

Message message_of(std::string_view bytes) {
  Message message(bytes.size());
  std::ranges::copy(bytes, reinterpret_cast<char*>(message.data.get()));
  return message;
}

}  // namespace

PageShare::PageShare(DurableFile& file, Team& team, const std::vector<Extent>& own,
                     const Control& control)
    : file_(file), team_(team) {
  const auto page = static_cast<std::uint64_t>(-team.least(-::sysconf(_SC_PAGESIZE)));
  if (team.leads()) return;
  std::uint64_t held_bytes = 0;
  for (const Extent& extent : own) {
    const Extent inside{round_up(extent.begin, page), extent.end / page * page};
    held_bytes += extent.end - extent.begin + 2 * sizeof(Extent);
    if (inside.begin >= inside.end) continue;
    pages_.push_back(inside);
    held_bytes -= inside.end - inside.begin;
  }
  require_memory(control, 2.0 * static_cast<double>(held_bytes), "writing the output");
  held_.reserve(held_bytes);
}

void PageShare::write(std::string_view bytes) {
  if (team_.leads()) return file_.write(bytes);
  while (!bytes.empty()) {
    const std::uint64_t at = file_.size();
    const auto next = std::ranges::upper_bound(pages_, at, {}, &Extent::end);
    const bool is_own = next != pages_.end() && next->begin <= at;
    const std::string_view piece =
        next == pages_.end() ? bytes : bytes.substr(0, (is_own ? next->end : next->begin) - at);
    if (is_own) {
      file_.write(piece);
    } else {
      held_.append(bytes_of_value(Extent{at, at + piece.size()})).append(piece);
      file_.seek(at + piece.size());
    }
    bytes.remove_prefix(piece.size());
  }
}

void PageShare::finish() {
  if (!team_.leads()) return hand_over();
  const std::uint64_t end = file_.size();
  for (int rank = 1; rank < team_.size(); ++rank) take_over(rank);
  file_.seek(end);
}

void PageShare::hand_over() {
  file_.sync();
  team_.pass(message_of(bytes_of_value(held_.size())), 0, Message(0), 0);
  team_.pass(message_of(held_), 0, Message(0), 0);
}

void PageShare::take_over(int rank) {
  std::size_t size = 0;
  const Message heading(sizeof size);
  team_.pass(Message(0), rank, heading, rank);
  std::memcpy(&size, heading.data.get(), sizeof size);
  const Message message(size);
  team_.pass(Message(0), rank, message, rank);
  for (std::string_view rest(reinterpret_cast<char*>(message.data.get()), size); !rest.empty();) {
    Extent extent{};
    std::memcpy(&extent, rest.data(), sizeof extent);
    const std::string_view piece = rest.substr(sizeof extent, extent.end - extent.begin);
    file_.seek(extent.begin);
    file_.write(piece);
    rest.remove_prefix(sizeof extent + piece.size());
  }
}

}  // namespace apsp::io
