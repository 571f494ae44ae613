#include "cli/listing.h"

#include <fmt/core.h>

#include "io/output/csv.h"

namespace apsp::cli {
namespace {

void write_listing(const Listing& listing, FiguresFile& file) {
  file.add(listing.header);
  for (std::size_t i = 0; i < listing.size; ++i) {
    std::vector<std::string> cells = listing.cells(i, false);
    for (std::size_t c = 0; c < listing.label_columns; ++c) cells[c] = io::csv_cell(cells[c]);
    file.add(cells);
  }
}

std::string listing_text(const Listing& listing) {
  constexpr std::size_t kShownRows = 40;
  std::string alignment(listing.label_columns, '<');
  alignment.resize(listing.header.size(), '>');
  TextTable table(alignment);
  table.add(listing.header);
  for (std::size_t i = 0; i < std::min(kShownRows, listing.size); ++i) {
    table.add(listing.cells(i, true));
  }
  if (listing.size <= kShownRows) return table.text();
  return table.text() + fmt::format("(the first {} of {}; --out x.csv and --json give all)\n",
                                    kShownRows, listing.size);
}

}  // namespace

Answer finish_listing(const Listing& listing, Overview& overview, const Input& input,
                      std::optional<FiguresFile>& out, Session& session) {
  const Stopwatch writing;
  if (out) {
    write_listing(listing, *out);
    overview.add_output(out->finish(), listing.name);
  }
  session.commit();
  const double write_seconds = out ? writing.seconds() : 0;
  if (session.json()) {
    Json list = Json::array();
    for_each_index(listing.size, session.control(),
                   [&](std::size_t i) { list.push(listing.json(i)); });
    overview.json.add(listing.name, list);
  }
  if (!session.quiet() || !out) overview.findings = listing_text(listing);
  return overview.finish(input, session, write_seconds);
}

}  // namespace apsp::cli
