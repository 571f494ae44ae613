// The processes that share a solve. Only apps/mpi knows how their messages travel.
#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>

namespace apsp {

/// A message's memory. Copies share it, so a message that is abandoned on its way still has a place
/// to arrive.
struct Message {
  /// Uninitialised.
  explicit Message(std::size_t bytes);

  std::shared_ptr<std::byte> data;
  std::size_t size;
};

/// All ranks make the same calls in the same order, each from one thread. Once any rank has failed,
/// calls and waits throw Interrupted.
class Team {
 public:
  /// Blocks until a message has arrived, or has left.
  using Wait = std::function<void()>;

  /// The team of this process alone.
  static Team& solo();

  virtual ~Team() = default;

  int rank() const { return rank_; }
  int size() const { return size_; }
  bool leads() const { return rank_ == 0; }

  /// Starts to copy `root`'s message to the others', which are of the same size.
  virtual Wait broadcast(int root, const Message& message) = 0;

  /// Sends one message while another arrives. Only the ranks named need take part.
  virtual void pass(const Message& out, int to, const Message& in, int from) = 0;

  /// The ranks that give the same `group`, in the same order.
  virtual std::unique_ptr<Team> split(int group) = 0;

  /// The bytes that `root` gives.
  std::string tell(int root, std::string_view bytes);

  /// Shows `visit` every rank's items, from the first rank to the last.
  template <class T, class Visit>
  void visit_each(std::span<const T> own, Visit&& visit) {
    static_assert(std::is_trivially_copy_constructible_v<T>);
    if (size_ == 1) return visit(0, own);
    for (int root = 0; root < size_; ++root) {
      const Message message = copy_from(root, own.data(), own.size_bytes());
      visit(root,
            std::span(reinterpret_cast<const T*>(message.data.get()), message.size / sizeof(T)));
    }
  }

  /// The least of the ranks' values. No rank returns before all have called.
  std::int64_t least(std::int64_t value);

  /// Replaces each word by its sum over the ranks.
  void add_up(std::span<std::uint64_t> words);

 protected:
  Team(int rank, int size) : rank_(rank), size_(size) {}

 private:
  Message copy_from(int root, const void* bytes, std::size_t count);

  int rank_;
  int size_;
};

}  // namespace apsp
