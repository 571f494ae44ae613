// Turns the labels in a file into vertices.
#pragma once

#include <apsp/labels.h>
#include <apsp/options.h>

#include <array>
#include <span>

#include "io/input/line_source.h"
#include "io/input/number.h"

namespace apsp::io {

/// Labels get tickets as they are read. Which vertex a ticket stands for is known only at the end:
/// vertices are in numeric order if all labels are plainly written integers of up to 64 bits, else
/// in order of first appearance.
class LabelTable {
 public:
  using Ticket = Vertex;

  static constexpr Ticket kNoTicket = ~Ticket{0};

  /// `lines` places the errors.
  LabelTable(const LineSource& lines, const Control& control) : lines_(lines), control_(control) {}

  /// Throws InputError past kMaxVertices, and ResourceError.
  Ticket add(std::string_view label) {
    std::uint64_t number = 0;
    if (parse_digits(label, number) && number < kText && (label[0] != '0' || label.size() == 1)) {
      return add(number);
    }
    return store(key_of_text(label), label);
  }

  /// The same for a number below 2^63. While all labels are small numbers each is its own ticket,
  /// so most files need no hashing.
  Ticket add(std::uint64_t number) {
    return groups_.empty() && number < kSmall ? static_cast<Ticket>(number) : store(number, {});
  }

  /// Gives each of up to kMostFound numbers the ticket that add() would, or kNoTicket if that would
  /// change the table, and says whether all got one.
  bool find(std::span<const std::uint64_t> numbers, Ticket* tickets) const;
  static constexpr std::size_t kMostFound = 1024;

  /// Makes a later add() quicker. Unless inlined, GCC drops it as having no effect.
  [[gnu::always_inline]] void prefetch(std::uint64_t number) const {
    if (!groups_.empty()) __builtin_prefetch(&groups_[home(number)]);
  }
  [[gnu::always_inline]] void prefetch(std::string_view label) const {
    std::uint64_t number = 0;
    prefetch(parse_digits(label, number) ? number : key_of_text(label));
  }

  /// Replaces each ticket by its vertex. The labels appeared in the order firsts[0], seconds[0],
  /// firsts[1] and so on; `seconds` may be empty. Those `declared` count as appearing before all.
  Labels finish(std::span<Ticket> firsts, std::span<Ticket> seconds,
                std::span<Ticket> declared = {});

  /// Whether finish() found numeric order.
  bool all_integers() const { return all_integers_; }

 private:
  static constexpr std::uint64_t kSmall = 1 << 28;
  static constexpr Ticket kStored = Ticket{1} << 31;  ///< The first ticket in the table.
  static constexpr std::uint64_t kText = std::uint64_t{1} << 63;
  static constexpr std::uint64_t kHashed = kText | kText >> 1;

  /// A cache line of the hash table, filled in order. What does not fit goes to the next.
  struct alignas(64) Group {
    static constexpr std::size_t kSlots = 5;
    /// An integer label, kText and the bytes of a short one, or kHashed and the hash of any other.
    std::array<std::uint64_t, kSlots> keys = {};
    std::array<Ticket, kSlots> tickets = {kNoTicket, kNoTicket, kNoTicket, kNoTicket, kNoTicket};
    std::uint32_t used = 0;
  };

  class Tickets;

  static std::uint64_t key_of_text(std::string_view label);
  Ticket store(std::uint64_t key, std::string_view text);
  std::size_t home(std::uint64_t key) const {
    constexpr std::uint64_t kGoldenRatio = 0x9e3779b97f4a7c15;
    key *= kGoldenRatio;
    return ((key ^ (key >> 32)) * kGoldenRatio) >> shift_;
  }
  std::size_t after(std::size_t at) const { return (at + 1) & (groups_.size() - 1); }
  void insert(std::uint64_t key, Ticket ticket);
  std::size_t capacity() const { return groups_.size() * (Group::kSlots - 1); }
  void grow();
  void check_count(std::size_t labels) const;
  Labels finish_dense(const Tickets& tickets, Ticket least, Ticket largest);
  void store_small_numbers(std::span<Ticket> tickets);
  std::vector<std::uint64_t> sorted_numbers() const;
  std::optional<std::size_t> rank_texts(std::size_t numbers, std::span<Vertex> ranks) const;
  void name_numbers(std::span<const std::uint64_t> numbers, std::optional<std::size_t> first,
                    std::span<Vertex> vertex_of, std::span<std::string> names, int threads) const;
  void rank_by_appearance(std::span<const Ticket> firsts, std::span<const Ticket> seconds,
                          std::span<const Ticket> declared, std::span<Vertex> ranks) const;

  const LineSource& lines_;
  const Control& control_;
  std::vector<Group> groups_;  ///< At most four fifths full.
  int shift_ = 64;
  std::size_t stored_ = 0;
  std::vector<std::string> texts_;  ///< By ticket, less kStored, up to the last that is text.
  std::size_t unchecked_bytes_ = 0;
  bool all_integers_ = true;
};

}  // namespace apsp::io
