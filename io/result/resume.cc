// A row's checksum is seeded by its place and by the file's description, so it is all the record
// that is needed: whatever a kill or a power cut left half written fails it.
#include "io/result/resume.h"

#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/result/description.h"

namespace apsp::io {
namespace {

RunIdentity identify_run(const Graph& graph, const Options& options) {
  const Description asked{.rows = options.from.value_or(std::vector<Vertex>()),
                          .columns = options.to.value_or(std::vector<Vertex>()),
                          .type = options.type.value_or(ValueType::kI32),
                          .cutoff = options.cutoff,
                          .device = options.device,
                          .method = options.method};
  const int given = (options.from ? 1 : 0) + (options.to ? 2 : 0) + (options.type ? 4 : 0);
  return {EncodedDescription({.graph = graph}, options.control).checksum(),
          EncodedDescription(asked, options.control).checksum(given)};
}

}  // namespace

CheckpointSettings checkpoint_settings(OutputFile& file, const Graph& graph, const Options& options,
                                       Team& team) {
  const std::string target = team.tell(0, file.target().string());
  return {.folder = target.empty() ? "" : target + ".resume",
          .identify = [&graph, &options] { return identify_run(graph, options); },
          .reserve = [&file](std::uint64_t bytes) { file.reserve(bytes); }};
}

std::vector<Vertex> unfinished_rows(RankRows& rank_rows, const Checkpoint& checkpoint,
                                    const ResultLayout& layout,
                                    std::uint64_t description_checksum) {
  const Description& table = rank_rows.description();
  DurableFile file = DurableFile::open(checkpoint.rows_file(), rank_rows.control());
  std::vector<std::uint64_t> saved(table.rows.size());
  file.read(layout.checksums, one_row(saved.data(), saved.size() * sizeof(saved[0])));

  const ReductionRequest summary;
  const std::unique_ptr<BlockReducer> reducer = block_reducer(table, summary, rank_rows.control());
  const DenseMatrix entries(table.type, 1, table.columns.size());
  std::vector<Vertex> finished;
  std::vector<Vertex> unfinished;
  for (const Vertex row : rank_rows.rows()) {
    bool whole = false;
    if (saved[row] != 0) {
      report(rank_rows.control(), "checking saved rows", apsp::fraction(row, saved.size()));
      file.read(layout.row(row), one_row(entries.data(), layout.row_bytes));
      whole = row_checksum(row_bytes(entries, 0), row, description_checksum) == saved[row];
    }
    if (whole) reducer->add(row, entries);
    (whole ? finished : unfinished).push_back(row);
  }
  const Reduction figures = reducer->finish();
  for (const Vertex row : finished) rank_rows.count_as_read(row, figures.rows[row]);
  return unfinished;
}

}  // namespace apsp::io
