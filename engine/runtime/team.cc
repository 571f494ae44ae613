#include "engine/runtime/team.h"

#include <algorithm>
#include <vector>

#include "kernels/cpu/buffer.h"

namespace apsp {
namespace {

class Solo final : public Team {
 public:
  Solo() : Team(0, 1) {}

  Wait broadcast(int /*root*/, const Message& /*message*/) override {
    return [] {};
  }

  void pass(const Message& out, int /*to*/, const Message& in, int /*from*/) override {
    std::copy_n(out.data.get(), out.size, in.data.get());
  }

  std::unique_ptr<Team> split(int /*group*/) override { return std::make_unique<Solo>(); }
};

}  // namespace

Message::Message(std::size_t bytes)
    : data(cpu::allocate<std::byte>(bytes).release(), cpu::Free()), size(bytes) {}

Team& Team::solo() {
  static Solo team;
  return team;
}

Message Team::copy_from(int root, const void* bytes, std::size_t count) {
  const Message length(sizeof count);
  std::memcpy(length.data.get(), &count, sizeof count);
  broadcast(root, length)();
  std::memcpy(&count, length.data.get(), sizeof count);
  Message message(count);
  if (root == rank_) std::copy_n(static_cast<const std::byte*>(bytes), count, message.data.get());
  broadcast(root, message)();
  return message;
}

std::string Team::tell(int root, std::string_view bytes) {
  const Message message = copy_from(root, bytes.data(), bytes.size());
  return {reinterpret_cast<const char*>(message.data.get()), message.size};
}

std::int64_t Team::least(std::int64_t value) {
  // After each pass a rank has heard, at some remove, from twice as many others.
  for (int distance = 1; distance < size_; distance *= 2) {
    const Message out(sizeof value);
    const Message in(sizeof value);
    std::memcpy(out.data.get(), &value, sizeof value);
    pass(out, (rank_ + distance) % size_, in, (rank_ + size_ - distance) % size_);
    std::int64_t other = 0;
    std::memcpy(&other, in.data.get(), sizeof other);
    value = std::min(value, other);
  }
  return value;
}

void Team::add_up(std::span<std::uint64_t> words) {
  if (size_ == 1) return;
  const std::vector own(words.begin(), words.end());
  std::ranges::fill(words, 0);
  visit_each<std::uint64_t>(own, [&](int, std::span<const std::uint64_t> theirs) {
    std::ranges::transform(words, theirs, words.begin(), std::plus());
  });
}

}  // namespace apsp
