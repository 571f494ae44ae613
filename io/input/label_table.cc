#include "io/input/label_table.h"

#include <apsp/graph.h>
#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <utility>

#include "engine/api/runtime.h"

namespace apsp::io {
namespace {

constexpr std::string_view kLabelsPurpose = "the table of labels";
constexpr Vertex kUnranked = -1;
/// How many searches ahead a group is fetched from memory.
constexpr std::size_t kAhead = 32;

/// The value of a plainly written integer, signed or unsigned, of up to 64 bits.
std::optional<__int128> integer_value(std::string_view label) {
  const bool negative = label.starts_with('-');
  const std::string_view digits = label.substr(negative);
  std::uint64_t magnitude = 0;
  const auto [end, error] = std::from_chars(digits.begin(), digits.end(), magnitude);
  if (error != std::errc() || end != digits.end() || (digits[0] == '0' && label != "0")) return {};
  return negative ? -__int128{magnitude} : __int128{magnitude};
}

}  // namespace

/// All the tickets, in blocks that threads share.
class LabelTable::Tickets {
 public:
  Tickets(std::span<Ticket> firsts, std::span<Ticket> seconds, std::span<Ticket> declared,
          const Control& control)
      : control_(control), threads_(firsts.size() > kBlock ? thread_count(control) : 1) {
    for (const std::span<Ticket> list : {firsts, seconds, declared}) {
      for (std::size_t at = 0; at < list.size(); at += kBlock) {
        blocks_.push_back({list.subspan(at, std::min(kBlock, list.size() - at))});
      }
    }
    cpu::parallel_for(blocks_.size(), threads_, [&](std::size_t b, int) {
      check_stop(control_);
      Ticket least = kNoTicket;
      Ticket largest = 0;
      for (const Ticket ticket : blocks_[b].tickets) {
        least = std::min(least, ticket);
        largest = std::max(largest, ticket);
      }
      blocks_[b].least = least;
      blocks_[b].largest = largest;
    });
  }

  struct Block {
    std::span<Ticket> tickets;
    Ticket least = 0;
    Ticket largest = 0;
  };

  std::span<const Block> blocks() const { return blocks_; }
  int threads() const { return threads_; }

  /// Calls visit(ticket), in no particular order.
  template <class Visit>
  void for_each(Visit visit) const {
    cpu::parallel_for(blocks_.size(), threads_, [&](std::size_t b, int) {
      check_stop(control_);
      std::ranges::for_each(blocks_[b].tickets, visit);
    });
  }

  /// A bit for each ticket that there is, in `words` words.
  std::vector<std::uint64_t> bit_set(std::size_t words) const {
    // Each thread has a copy, which is worth it only for many more tickets than words.
    const int threads = static_cast<int>(
        std::clamp<std::size_t>(blocks_.size() * kBlock / (32 * words), 1, threads_));
    require_memory(control_, threads * words * sizeof(std::uint64_t), kLabelsPurpose);
    std::vector<std::vector<std::uint64_t>> sets(threads);
    for (auto& set : sets) set.resize(words);
    cpu::parallel_for(blocks_.size(), threads, [&](std::size_t b, int worker) {
      check_stop(control_);
      std::uint64_t* set = sets[worker].data();
      for (const Ticket ticket : blocks_[b].tickets) {
        set[ticket / 64] |= std::uint64_t{1} << (ticket % 64);
      }
    });
    for (const auto& set : std::span(sets).subspan(1)) {
      std::ranges::transform(sets[0], set, sets[0].begin(), std::bit_or());
    }
    return std::move(sets[0]);
  }

 private:
  static constexpr std::size_t kBlock = kStepsBetweenStopChecks;

  const Control& control_;
  int threads_;
  std::vector<Block> blocks_;
};

/// A short label is its own key, which spares the cache miss of comparing it.
std::uint64_t LabelTable::key_of_text(std::string_view label) {
  if (label.size() >= sizeof(std::uint64_t)) return kHashed | std::hash<std::string_view>()(label);
  std::uint64_t key = 1;
  for (const unsigned char byte : label) key = key << 8 | byte;
  return kText | key;
}

bool LabelTable::find(std::span<const std::uint64_t> numbers, Ticket* tickets) const {
  if (groups_.empty()) {
    std::uint64_t bits = 0;
    for (const std::uint64_t number : numbers) bits |= number;
    std::ranges::transform(numbers, tickets, [](std::uint64_t number) {
      return number < kSmall ? static_cast<Ticket>(number) : kNoTicket;
    });
    return bits < kSmall;
  }
  // All the numbers take each step together, with no branch, so that their cache misses overlap.
  struct Search {
    std::uint32_t number;
    std::uint32_t group;
  };
  std::array<Search, kMostFound> searches;
  std::size_t open = 0;
  for (const std::uint64_t number : numbers) {
    searches[open] = {static_cast<std::uint32_t>(open), static_cast<std::uint32_t>(home(number))};
    ++open;
  }
  std::size_t found = 0;
  while (open > 0) {
    const std::size_t count = std::exchange(open, 0);
    for (std::size_t i = 0; i < std::min(kAhead, count); ++i)
      __builtin_prefetch(&groups_[searches[i].group]);
    for (std::size_t i = 0; i < count; ++i) {
      if (i + kAhead < count) __builtin_prefetch(&groups_[searches[i + kAhead].group]);
      const Search search = searches[i];
      const Group& group = groups_[search.group];
      Ticket ticket = kNoTicket;
      for (std::size_t s = 0; s < Group::kSlots; ++s) {
        ticket &= group.tickets[s] | -Ticket{group.keys[s] != numbers[search.number]};
      }
      tickets[search.number] = ticket;
      found += ticket != kNoTicket;
      searches[open] = {search.number, static_cast<std::uint32_t>(after(search.group))};
      open += int{ticket == kNoTicket} & int{group.used == Group::kSlots};
    }
  }
  return found == numbers.size();
}

LabelTable::Ticket LabelTable::store(std::uint64_t key, std::string_view text) {
  if (stored_ == capacity()) grow();
  for (std::size_t at = home(key);; at = after(at)) {
    const Group& group = groups_[at];
    for (std::size_t s = 0; s < group.used; ++s) {
      if (group.keys[s] == key && (key < kHashed || texts_[group.tickets[s] - kStored] == text)) {
        return group.tickets[s];
      }
    }
    if (group.used < Group::kSlots) break;
  }
  check_count(stored_ + 1);
  if (key >= kText) {
    const std::size_t bytes_per_check = control_.memory_bytes > 0 ? 1 << 20 : 32 << 20;
    unchecked_bytes_ += text.size();
    if (unchecked_bytes_ > bytes_per_check) {
      require_memory(control_, std::exchange(unchecked_bytes_, 0), kLabelsPurpose);
    }
    if (stored_ >= texts_.capacity()) {
      require_memory(control_, capacity() * sizeof(std::string), kLabelsPurpose);
      reserve_large(texts_, capacity());
    }
    texts_.resize(stored_);
    texts_.emplace_back(text);
  }
  const auto ticket = static_cast<Ticket>(kStored + stored_++);
  insert(key, ticket);
  return ticket;
}

void LabelTable::insert(std::uint64_t key, Ticket ticket) {
  std::size_t at = home(key);
  while (groups_[at].used == Group::kSlots) at = after(at);
  Group& group = groups_[at];
  group.keys[group.used] = key;
  group.tickets[group.used++] = ticket;
}

void LabelTable::grow() {
  const std::size_t size = std::max<std::size_t>(64, 2 * groups_.size());
  require_memory(control_, size * sizeof(Group), kLabelsPurpose);
  const std::vector<Group> old = std::exchange(groups_, {});
  reserve_large(groups_, size);
  groups_.resize(size);
  shift_ = 64 - std::countr_zero(size);
  for_each_index(old.size(), control_, [&](std::size_t g) {
    for (std::size_t s = 0; s < old[g].used; ++s) insert(old[g].keys[s], old[g].tickets[s]);
  });
}

void LabelTable::check_count(std::size_t labels) const {
  if (labels > kMaxVertices) {
    lines_.fail(fmt::format("the graph is past the limit of {} vertices", kMaxVertices));
  }
}

Labels LabelTable::finish(std::span<Ticket> firsts, std::span<Ticket> seconds,
                          std::span<Ticket> declared) {
  if (firsts.empty() && declared.empty()) return {};
  const Tickets tickets(firsts, seconds, declared, control_);
  const Ticket least = std::ranges::min(tickets.blocks(), {}, &Tickets::Block::least).least;
  const Ticket largest = std::ranges::max(tickets.blocks(), {}, &Tickets::Block::largest).largest;
  // A bit for each number up to the largest must not dwarf the edges.
  if (stored_ == 0 && largest / 64 <= firsts.size() + declared.size())
    return finish_dense(tickets, least, largest);

  for (const Tickets::Block& block : tickets.blocks()) {
    if (block.least < kStored) store_small_numbers(block.tickets);
  }
  constexpr std::size_t kBytesEach =
      sizeof(std::string) + sizeof(Vertex) + 2 * sizeof(std::uint64_t);
  require_memory(control_, stored_ * kBytesEach, kLabelsPurpose);
  std::vector<std::uint64_t> numbers;
  std::vector<std::string> names;
  cpu::parallel_for(2, tickets.threads(), [&](std::size_t half, int) {
    if (half == 0) {
      numbers = sorted_numbers();
    } else {
      reserve_large(names, stored_);
      names.resize(stored_);
    }
  });
  std::vector<Vertex> vertex_of(stored_, kUnranked);
  const std::optional<std::size_t> negatives = rank_texts(numbers.size(), vertex_of);
  all_integers_ = negatives.has_value();
  if (!all_integers_) rank_by_appearance(firsts, seconds, declared, vertex_of);
  name_numbers(numbers, negatives, vertex_of, names, tickets.threads());
  for_each_index(texts_.size(), control_, [&](std::size_t i) {
    if (!texts_[i].empty()) names[vertex_of[i]] = std::move(texts_[i]);
  });
  tickets.for_each(
      [vertex = vertex_of.data()](Ticket& ticket) { ticket = vertex[ticket - kStored]; });
  groups_ = std::vector<Group>();
  texts_ = std::vector<std::string>();
  return Labels::named(std::move(names));
}

/// With `first`, the numbers' vertices count up from it and are put in `vertex_of`; else they are
/// there already.
void LabelTable::name_numbers(std::span<const std::uint64_t> numbers,
                              std::optional<std::size_t> first, std::span<Vertex> vertex_of,
                              std::span<std::string> names, int threads) const {
  std::vector<Ticket> tickets(numbers.size());
  cpu::parallel_ranges(numbers.size(), kMostFound, threads,
                       [&](std::size_t begin, std::size_t end, int) {
                         check_stop(control_);
                         find(numbers.subspan(begin, end - begin), &tickets[begin]);
                         for (std::size_t i = begin; i < end; ++i) {
                           const fmt::format_int digits(numbers[i]);
                           names[first ? *first + i : vertex_of[tickets[i] - kStored]].assign(
                               digits.data(), digits.size());
                         }
                       });
  if (!first) return;
  // Threads would take these cache lines from each other.
  for_each_index(numbers.size(), control_,
                 [&](std::size_t i) { vertex_of[tickets[i] - kStored] = *first + i; });
}

void LabelTable::store_small_numbers(std::span<Ticket> tickets) {
  for_each_index(tickets.size(), control_, [&](std::size_t i) {
    if (i + kAhead < tickets.size()) prefetch(tickets[i + kAhead]);
    if (tickets[i] < kStored) tickets[i] = store(tickets[i], {});
  });
}

/// The stored labels that are not text.
std::vector<std::uint64_t> LabelTable::sorted_numbers() const {
  std::vector<std::uint64_t> numbers;
  numbers.reserve(stored_);
  std::uint64_t bits = 0;
  for_each_index(groups_.size(), control_, [&](std::size_t g) {
    for (const std::uint64_t key : std::span(groups_[g].keys).first(groups_[g].used)) {
      if (key < kText) bits |= numbers.emplace_back(key);
    }
  });
  std::vector<std::uint64_t> spare(numbers.size());
  const std::span sorted =
      radix_sort(std::span(numbers), spare.data(), std::bit_width(bits), std::identity(), control_);
  return std::move(sorted.data() == spare.data() ? spare : numbers);
}

/// If all the labels kept as text are integers too, and so negative or above all the `numbers`:
/// gives them their ranks in numeric order, and counts the negative ones.
std::optional<std::size_t> LabelTable::rank_texts(std::size_t numbers,
                                                  std::span<Vertex> ranks) const {
  std::vector<std::pair<__int128, std::size_t>> outliers;
  for (std::size_t i = 0; i < texts_.size(); ++i) {
    check_stop(control_);
    if (texts_[i].empty()) continue;
    const auto value = integer_value(texts_[i]);
    if (!value) return {};
    outliers.emplace_back(*value, i);
  }
  if (outliers.size() + numbers < stored_) return {};
  std::size_t steps = 0;
  std::ranges::sort(outliers, [&](const auto& a, const auto& b) {
    if (++steps % kStepsBetweenStopChecks == 0) check_stop(control_);
    return a.first < b.first;
  });
  std::size_t negatives = 0;
  for (std::size_t i = 0; i < outliers.size(); ++i) {
    const auto& [value, index] = outliers[i];
    negatives += value < 0;
    ranks[index] = value < 0 ? i : i + numbers;
  }
  return negatives;
}

void LabelTable::rank_by_appearance(std::span<const Ticket> firsts, std::span<const Ticket> seconds,
                                    std::span<const Ticket> declared,
                                    std::span<Vertex> ranks) const {
  Vertex seen = 0;
  const auto see = [&](Ticket ticket) {
    if (ranks[ticket - kStored] == kUnranked) ranks[ticket - kStored] = seen++;
  };
  for_each_index(declared.size(), control_, [&](std::size_t i) { see(declared[i]); });
  for_each_index(firsts.size(), control_, [&](std::size_t i) {
    see(firsts[i]);
    if (!seconds.empty()) see(seconds[i]);
  });
}

/// A vertex is the rank of its number among those that appear.
Labels LabelTable::finish_dense(const Tickets& tickets, Ticket least, Ticket largest) {
  const std::size_t words = largest / 64 + 1;
  const std::vector<std::uint64_t> seen = tickets.bit_set(words);
  require_memory(control_, words * sizeof(Vertex), kLabelsPurpose);
  std::vector<Vertex> before(words + 1);
  for (std::size_t w = 0; w < words; ++w) before[w + 1] = before[w] + std::popcount(seen[w]);
  const std::size_t count = before.back();
  check_count(count);
  if (count == largest - least + 1) {
    if (least > 0) tickets.for_each([least](Ticket& number) { number -= least; });
    return Labels::numbered(count, least);
  }
  tickets.for_each([&](Ticket& number) {
    const std::uint64_t below = (std::uint64_t{1} << (number % 64)) - 1;
    number = before[number / 64] + std::popcount(seen[number / 64] & below);
  });
  require_memory(control_, count * sizeof(std::string), kLabelsPurpose);
  std::vector<std::string> names;
  reserve_large(names, count);
  for (std::size_t w = 0; w < words; ++w) {
    check_stop(control_);
    for (std::uint64_t bits = seen[w]; bits != 0; bits &= bits - 1) {
      names.push_back(std::to_string(w * 64 + std::countr_zero(bits)));
    }
  }
  return Labels::named(std::move(names));
}

}  // namespace apsp::io
