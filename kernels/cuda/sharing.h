// What processes need to share a machine's cards, and to keep within a part of one.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace apsp::cuda {

/// A card's UUID. Its index differs between processes that are shown different cards.
using CardId = std::array<char, 16>;

/// The cards that this process is shown.
std::vector<CardId> card_ids();

/// Before probe(): the processes of a machine are shown the cards in `shown`, and this is number
/// `own`. Each in turn takes the first of its cards that the fewest have taken.
void take_turn(const std::vector<std::vector<CardId>>& shown, std::size_t own);

/// The calling thread's card. A new thread starts on the first.
int current_index();
void use_card(int index);

/// The current card's memory, divided among the processes whose turn falls on it.
std::size_t fair_share_bytes();

/// The memory that this process has from allocate_bytes() on the current card.
std::size_t held_bytes();

/// Frees the part of that which only waits for the next solve in place.
void free_kept_workspace();

}  // namespace apsp::cuda
