#include "engine/tiles/snapshots.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "engine/runtime/checksum.h"
#include "engine/tiles/tuning.h"

namespace apsp::tiles {

namespace fs = std::filesystem;

Snapshots::Snapshots(Checkpoint* checkpoint, Team& team, const TiledMatrix& own,
                     const Control& control)
    : checkpoint_(checkpoint), team_(team), own_(own), control_(control) {
  if (checkpoint != nullptr) prefix_ = checkpoint->prefix_for_tiles(own.side());
}

fs::path Snapshots::path(std::size_t rounds) const {
  return checkpoint_->folder() / (prefix_ + std::to_string(rounds));
}

std::vector<std::size_t> Snapshots::saved_rounds() const {
  std::vector<std::size_t> found;
  std::error_code absent;
  for (const fs::directory_entry& entry : fs::directory_iterator(checkpoint_->folder(), absent)) {
    const std::string name = entry.path().filename();
    if (!name.starts_with(prefix_)) continue;
    std::size_t rounds = 0;
    std::from_chars(name.data() + prefix_.size(), name.data() + name.size(), rounds);
    if (rounds > 0 && entry.file_size(absent) == file_bytes()) found.push_back(rounds);
  }
  return found;
}

std::uint64_t Snapshots::copy(DurableFile& file, std::size_t rounds, bool saves) const {
  std::uint64_t sum = checksum(prefix_, rounds);
  std::vector<std::byte> buffer(kRowBufferBytes);
  for (std::size_t at = 0; at < own_.bytes(); at += buffer.size()) {
    const Bytes piece = one_row(buffer.data(), std::min(buffer.size(), own_.bytes() - at));
    if (saves) {
      own_.store().read(at, piece);
      file.write(at, piece);
    } else {
      file.read(at, piece);
      own_.store().write(at, piece);
    }
    sum = checksum({reinterpret_cast<const char*>(piece.data), piece.columns}, sum);
  }
  return sum;
}

std::size_t Snapshots::restore() {
  if (checkpoint_ == nullptr || !checkpoint_->is_resumed()) return 0;
  const std::vector<std::size_t> saved = saved_rounds();
  const auto latest = static_cast<std::int64_t>(saved.empty() ? 0 : std::ranges::max(saved));
  const auto rounds = static_cast<std::size_t>(team_.least(latest));
  if (team_.least(std::ranges::count(saved, rounds)) == 0) return 0;
  DurableFile file = DurableFile::open(path(rounds), control_);
  std::uint64_t saved_sum = 0;
  file.read(own_.bytes(), one_row(&saved_sum, sizeof saved_sum));
  if (team_.least(copy(file, rounds, false) == saved_sum) == 0) {
    if (control_.log) control_.log("the saved tiles are damaged, so their rounds are done again");
    return 0;
  }
  checkpoint_->note_resumed_rounds(rounds);
  return rounds;
}

std::function<bool()> Snapshots::ask_if_due() {
  if (checkpoint_ == nullptr) return [] { return false; };
  const auto is_due = [this] { return checkpoint_->is_due(since_saving_, own_.bytes()); };
  if (team_.size() == 1) return is_due;
  const Message answer(1);
  *answer.data = std::byte{is_due()};
  return [answer, wait = team_.broadcast(0, answer)] {
    wait();
    return *answer.data != std::byte{0};
  };
}

void Snapshots::save(std::size_t rounds) {
  const fs::path partial = checkpoint_->folder() / (prefix_ + "partial");
  const bool saved = checkpoint_->try_to_keep([&] {
    DurableFile file = DurableFile::create(partial, path(rounds), file_bytes(), control_);
    std::uint64_t sum = copy(file, rounds, true);
    file.write(own_.bytes(), one_row(&sum, sizeof sum));
    file.commit();
  });
  const bool all_saved = team_.least(saved) != 0;
  std::error_code absent;
  for (const std::size_t other : saved_rounds()) {
    if ((other == rounds) != all_saved) fs::remove(path(other), absent);
  }
  since_saving_ = {};
}

}  // namespace apsp::tiles
