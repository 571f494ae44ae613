#include "io/output/skims.h"

#include <apsp/save_skims.h>

#include "engine/api/table.h"

namespace apsp {

Summary io::write_skims(Skimmer& skimmer, OutputFile& file, const TableStyle& style) {
  const ReductionRequest figures;
  const auto reducer = block_reducer(skimmer.description(), figures, skimmer.control());
  const auto fill = [&](std::size_t first_row, std::span<const DenseMatrix> blocks) {
    skimmer.read_rows(first_row, blocks);
    reducer->add(first_row, blocks[0]);
  };
  Tables tables{skimmer.description(), {}, skimmer.block_rows(), fill, skimmer.control()};
  for (std::size_t t = 0; t < skimmer.names().size(); ++t)
    tables.list.push_back({skimmer.names()[t], skimmer.types()[t]});
  write_tables(tables, file, style);
  Summary summary;
  for (const RowFigures& row : reducer->finish().rows) include(summary, row);
  return summary;
}

void save_skims(const Graph& graph, const std::vector<Column>& along,
                const std::filesystem::path& path, const Options& options) {
  io::TableStyle style{io::table_format_of(path)};
  style.long_form = style.is_text();
  if (style.format == io::TableFormat::kResult)
    throw InputError("skims need a file named x.omx, x.npz, x.csv or x.tsv");
  io::OutputFile file(path);
  Skimmer skimmer(graph, along, options);
  io::write_skims(skimmer, file, style);
  file.commit();
}

}  // namespace apsp
