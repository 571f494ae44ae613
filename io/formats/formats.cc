#include "io/formats/formats.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/formats/input.h"
#include "io/networks/xml.h"

namespace apsp::io {

extern const FormatReader kNpyReader, kMatrixMarketReader, kTntpReader, kDimacsReader, kMetisReader,
    kMatrixTableReader, kEdgeListReader, kSqliteReader, kGraphmlReader, kGexfReader, kGmlReader,
    kPajekReader, kDotReader, kNodeLinkReader, kSifReader, kAdjacencyListReader, kOmxReader;

namespace {

using namespace std::string_view_literals;

/// Those that peek at bytes come before those that look ahead in lines, which takes bytes from the
/// source. Within each, those with the surest signs come first, and the last takes anything.
constexpr std::array kReaders = {&kNpyReader,          &kOmxReader,     &kSqliteReader,
                                 &kGraphmlReader,      &kGexfReader,    &kPajekReader,
                                 &kDotReader,          &kGmlReader,     &kNodeLinkReader,
                                 &kMatrixMarketReader, &kTntpReader,    &kAdjacencyListReader,
                                 &kSifReader,          &kDimacsReader,  &kMetisReader,
                                 &kMatrixTableReader,  &kEdgeListReader};

struct Foreign {
  std::string_view start;
  std::string_view what;
  std::string_view remedy;
};

constexpr std::string_view kExport = "export the edges as CSV";
constexpr std::string_view kWriteMatrix = "save the matrix or the edges with writematrix";

/// Several of these would otherwise pass for edge lists.
constexpr Foreign kForeign[] = {
    {"\xfd\x37zXZ\0"sv, "compressed with xz", "pipe it through xz -dc, and read '-'"},
    {"PK\3\4", "a zip archive, such as .xlsx or .npz", "unpack it, or save it as CSV or .npy"},
    {"\xd0\xcf\x11\xe0", "an Excel workbook", "save it as CSV"},
    {"MATLAB 5.0 MAT-file", "a MAT-file", kWriteMatrix},
    {"MATLAB 7.3 MAT-file", "a MAT-file", kWriteMatrix},
    {"PAR1\x15", "Parquet", kExport},
    {"version https://git-lfs", "a Git LFS pointer", "fetch the file with git lfs pull"},
};

}  // namespace

void refuse_foreign(ByteSource& bytes) {
  constexpr std::size_t kTarMagicAt = 257;
  const std::string_view start = bytes.peek(kTarMagicAt + 8);
  if (start.size() > kTarMagicAt && start.substr(kTarMagicAt).starts_with("ustar") &&
      start[kTarMagicAt - 1] == '\0') {
    bytes.fail("this is a tar archive; unpack it, and name the graph's file");
  }
  for (const Foreign& foreign : kForeign) {
    if (start.starts_with(foreign.start)) {
      bytes.fail(fmt::format("this is {}, which cannot be read; {}", foreign.what, foreign.remedy));
    }
  }
  const bool says_html = lower(start).starts_with("<!doctype html");
  const std::string root = xml_root(bytes);
  if (lower(root) == "html" || says_html) {
    bytes.fail("this is a web page, which cannot be read; download the raw file");
  }
  // A label may start with a bracket too, as in RDF.
  if (!root.empty() && std::ranges::count(kReaders, root, &FormatReader::xml_root) == 0 &&
      declares_xml(bytes)) {
    bytes.fail(
        fmt::format("this is XML that starts with {}, which cannot be read; export the graph as "
                    "GraphML or GEXF",
                    quote(root)));
  }
}

std::vector<std::pair<std::string, Format>> format_names() {
  std::vector<std::pair<std::string, Format>> names;
  names.reserve(kReaders.size());
  for (const FormatReader* reader : kReaders) names.emplace_back(reader->name, reader->format);
  std::ranges::sort(names, {}, &std::pair<std::string, Format>::second);
  return names;
}

std::optional<Format> format_named(std::string_view name) {
  const auto* found = std::ranges::find(kReaders, name, &FormatReader::name);
  return found == kReaders.end() ? std::nullopt : std::optional((*found)->format);
}

const FormatReader& choose_reader(Input& input) {
  if (input.bytes.peek(1).empty()) input.bytes.fail("the file is empty");
  const Format wanted = input.options.format;
  if (wanted == Format::kAuto) refuse_foreign(input.bytes);
  for (const FormatReader* reader : kReaders) {
    if (wanted == Format::kAuto ? reader->recognises(input) : reader->format == wanted) {
      return *reader;
    }
  }
  throw InputError("the format asked for is not one of apsp::Format's");
}

}  // namespace apsp::io
