// Rows are computed straight into the buffer that the disk reads them from.
#include "io/result/write.h"

#include <apsp/result_file.h>

#include <algorithm>

#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/npy.h"
#include "io/output/block_writer.h"
#include "io/result/description.h"
#include "io/result/page_share.h"
#include "io/result/resume.h"

namespace apsp {
namespace io {
namespace {

class ResultWriter {
 public:
  ResultWriter(RowSource& source, OutputFile& file, Checkpoint* checkpoint)
      : own_(source),
        team_(own_.team()),
        table_(source.description()),
        control_(source.control()),
        file_(file),
        checkpoint_(checkpoint),
        layout_(table_),
        description_(table_, control_),
        footer_{.description_offset = layout_.description,
                .description_checksum = description_.checksum(),
                .format_checksum = checksum(bytes_of_value(kResultFormat))},
        // A pipe takes its bytes in order, so there all rows pass through the first rank.
        in_parts_(!team_.tell(0, file.target().string()).empty()),
        rows_(in_parts_ ? own_ : source) {}

  void write() {
    const std::vector<Vertex> rows = open();
    const std::size_t block_rows = rows_.block_rows();
    std::optional<PageShare> share;
    if (in_parts_ && team_.size() > 1) share.emplace(file_, team_, own_extents(), control_);
    BlockWriter out(file_, control_, block_rows * layout_.row_bytes);
    if (share) out.divert([&share](std::string_view bytes) { share->write(bytes); });
    const bool frames = team_.leads() || !in_parts_;
    if (frames) {
      out.append(
          npy_header(table_.type, table_.rows.size(), table_.columns.size(), kResultDataOffset));
    }
    write_rows(rows, block_rows, out);
    if (frames) write_trailer(out);
    out.finish();
    if (share) share->finish();
    team_.least(0);  // so that the first rank commits only a whole file
  }

 private:
  std::uint64_t file_bytes() const {
    return layout_.description + description_.size() + sizeof footer_;
  }

  /// Where this rank's rows and their checksums lie.
  std::vector<PageShare::Extent> own_extents() const {
    const std::vector<Vertex> rows = own_.rows();
    std::vector<PageShare::Extent> extents;
    const auto add = [&](std::uint64_t begin, std::uint64_t end) {
      if (extents.empty() || extents.back().end != begin) extents.push_back({begin, begin});
      extents.back().end = end;
    };
    for (const Vertex row : rows) add(layout_.row(row), layout_.row(row + 1));
    for (const Vertex row : rows) add(layout_.checksum(row), layout_.checksum(row + 1));
    return extents;
  }

  /// Gives every rank the file, and returns the rows that this one has to write.
  std::vector<Vertex> open() {
    const std::string_view identity = bytes_of_value(footer_.description_checksum);
    if (team_.tell(0, identity) != identity) {
      throw InputError("the ranks have read different graphs; give all the same file");
    }
    std::error_code absent;
    const bool found = checkpoint_ != nullptr && checkpoint_->is_resumed() &&
                       std::filesystem::file_size(checkpoint_->rows_file(), absent) == file_bytes();
    if (team_.least(found) != 0) {
      file_.join(checkpoint_->rows_file());
      kept_ = true;
      std::vector<Vertex> rest =
          unfinished_rows(own_, *checkpoint_, layout_, footer_.description_checksum);
      std::uint64_t finished = own_.rows().size() - rest.size();
      team_.add_up({&finished, 1});
      checkpoint_->note_resumed_rows(finished);
      return rest;
    }
    if (team_.leads()) file_.reserve(file_bytes());
    keep_if_wanted();
    if (!in_parts_) return first_rows(table_.rows.size());
    if (team_.size() > 1) {
      const std::string name = team_.tell(0, team_.leads() ? file_.name_unfinished().string() : "");
      if (!team_.leads()) file_.join(name);
      team_.least(0);  // the name may change from here on
    }
    return own_.rows();
  }

  void keep_if_wanted() {
    if (kept_ || !team_.leads() || checkpoint_ == nullptr || !checkpoint_->is_wanted()) return;
    kept_ = true;
    checkpoint_->try_to_keep([&] { file_.keep_as(checkpoint_->rows_file()); });
  }

  void write_rows(std::span<const Vertex> rows, std::size_t block_rows, BlockWriter& out) {
    // A row is finished once its checksum is in the file. Going there makes the disk pause.
    constexpr double kChecksumPeriod = 2;
    const double period =
        checkpoint_ != nullptr ? std::min(kChecksumPeriod, checkpoint_->period()) : kNoPath<double>;
    Stopwatch since_saving;
    std::vector<std::uint64_t> unsaved;
    for (std::size_t done = 0; done < rows.size();) {
      const auto follows = [&](std::size_t i) {
        return i < rows.size() && rows[i] == rows[i - 1] + 1;
      };
      std::size_t count = 1;
      while (count < block_rows && follows(done + count)) ++count;
      const BlockProgress progress("writing", done, count, rows.size());
      write_block(rows.subspan(done, count), out, unsaved);
      done += count;
      if (!follows(done) || since_saving.seconds() >= period) {
        out.seek(layout_.checksum(rows[done - 1] + 1 - unsaved.size()));
        out.append(bytes_of<std::uint64_t>(unsaved));
        if (checkpoint_ != nullptr) out.finish();
        unsaved.clear();
        since_saving = {};
        if (done < rows.size()) keep_if_wanted();
      }
      report(control_, "writing", fraction(done, rows.size()));
    }
  }

  /// Of consecutive rows. It adds their checksums to `checksums`.
  void write_block(std::span<const Vertex> rows, BlockWriter& out,
                   std::vector<std::uint64_t>& checksums) {
    const std::size_t width = table_.columns.size();
    out.seek(layout_.row(rows.front()));
    const DenseMatrix block(table_.type, rows.size(), width,
                            out.claim(rows.size() * layout_.row_bytes), width);
    rows_.read_rows(rows, block);
    const std::size_t before = checksums.size();
    checksums.resize(before + rows.size());
    cpu::parallel_ranges(rows.size(), rows_per_task(layout_.row_bytes), thread_count(control_),
                         [&](std::size_t begin, std::size_t end, int) {
                           for (std::size_t i = begin; i < end; ++i) {
                             checksums[before + i] = row_checksum(row_bytes(block, i), rows[i],
                                                                  footer_.description_checksum);
                           }
                         });
  }

  void write_trailer(BlockWriter& out) const {
    out.seek(layout_.checksum(table_.rows.size()));
    out.pad_to(layout_.weights);
    const DenseMatrix* weights = weight_matrix(table_.graph);
    for (std::size_t i = 0; weights != nullptr && i < weights->rows(); ++i) {
      const std::string_view row = row_bytes(*weights, i);
      out.append(row);
      note_touched(row.data(), row.size());
    }
    for (const std::string_view piece : description_.pieces()) out.append(piece);
    out.append(bytes_of_value(footer_));
  }

  RankRows own_;
  Team& team_;
  const Description& table_;
  const Control& control_;
  OutputFile& file_;
  Checkpoint* checkpoint_;
  ResultLayout layout_;
  EncodedDescription description_;
  Footer footer_;
  bool in_parts_;
  RowSource& rows_;
  bool kept_ = false;
};

}  // namespace

void write_result(RowSource& source, OutputFile& file, Checkpoint* checkpoint) {
  ResultWriter(source, file, checkpoint).write();
}

}  // namespace io

void save_result(RowSource& source, const std::filesystem::path& path) {
  io::OutputFile file(path);
  io::write_result(source, file);
  file.commit();
}

}  // namespace apsp
