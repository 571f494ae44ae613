// apsp solve: the summary, and the distances in a file.
#include <fmt/format.h>

#include <algorithm>

#include "analytics/paths/predecessors.h"
#include "cli/graph_output.h"
#include "cli/overview.h"
#include "cli/resume_flags.h"
#include "engine/api/graph.h"
#include "io/label_list.h"
#include "io/output/csv.h"
#include "io/output/skims.h"

namespace apsp::cli {
namespace {

using io::TableFormat;

bool names_another_format(const std::string& path) {
  constexpr std::string_view kExtensions[] = {
      ".txt",    ".json",    ".xml",  ".html",    ".png",     ".svg",
      ".pdf",  // documents and pictures
      ".xls",    ".xlsx",    ".ods",  ".parquet", ".feather", ".arrow", ".dbf", ".db",
      ".sqlite",                                                                           // tables
      ".h5",     ".hdf5",    ".nc",   ".mat",     ".mtx",     ".pkl",   ".rds", ".zip",    // arrays
      ".gpkg",   ".geojson", ".shp",  ".kml",     ".fgb",     ".tif",                      // maps
      ".gr",     ".graphml", ".gexf", ".gml",     ".net",     ".dot",   ".gv",  ".tntp"};  // graphs
  return std::ranges::count(kExtensions, extension_of(path)) > 0;
}

class Solve final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.text("-o,--out", "FILE",
               "Save the distances: x.csv, x.tsv, x.omx, x.npz, or else for NumPy", out_);
    flags.choice("--out-format", "By default, from the extension", format_,
                 {{"bin", TableFormat::kResult},
                  {"csv", TableFormat::kCsv},
                  {"tsv", TableFormat::kTsv},
                  {"omx", TableFormat::kOmx},
                  {"npz", TableFormat::kNpz}});
    flags.value("--along", "LIST", "Also sum these columns along each pair's path: length,toll",
                [this](const std::string& list) {
                  input_.reading.keep_columns = io::read_label_list(list);
                  input_.reading_flags.emplace_back("--along");
                });
    flags.toggle("--long", "Write a from,to,distance row for each pair", style_.long_form);
    flags.toggle("--reachable-only", "With --long, leave out the pairs with no path",
                 style_.reachable_only);
    resume_.declare(flags);
    flags.text("--labels", "FILE", "List the rows' labels, one a line", labels_);
    flags.text("--column-labels", "FILE", "List the columns' labels", column_labels_);
    flags.text("--predecessors", "FILE", "Save each row's predecessors as an int32 .npy matrix",
               predecessors_);
  }

  Answer run(Session& session) override {
    const bool skims = !input_.reading.keep_columns.empty();
    if (skims) work_alone(session);
    io::OutputFile* out = open_table(session);
    if (skims) check_skims();
    io::OutputFile* labels = labels_.empty() ? nullptr : &session.create(labels_);
    io::OutputFile* columns = column_labels_.empty() ? nullptr : &session.create(column_labels_);
    io::OutputFile* predecessors = predecessors_.empty() ? nullptr : &open_predecessors(session);
    const bool resumable =
        out != nullptr && style_.format == TableFormat::kResult && predecessors == nullptr;
    if (!resumable) resume_.refuse("needs --out x.bin, and no --predecessors");
    Input input(path_, input_, session);
    Checkpoint* checkpoint = resumable ? resume_.open(*out, input, session) : nullptr;
    if (out != nullptr && (checkpoint == nullptr || !checkpoint->is_resumed())) {
      out->require_space(least_bytes(input));  // before planning, which may take long
    }
    using enum Question::Output;
    const auto written = out == nullptr ? kTotals : style_.reachable_only ? kLists : kRows;
    Skimmer* skimmer = skims ? &input.skimmer(input.graph().columns()) : nullptr;
    RowSource* rows =
        skims ? nullptr : &input.rows(predecessors != nullptr ? kRows : written, checkpoint);
    const Description& table = input.table();
    report(session.control(), input.is_solved() ? "reading" : "solving", 0);

    // Solving goes on while the files are written, and is counted apart.
    double write_seconds = 0;
    const auto timed = [&](const auto& write) {
      const Timings before = input.timings();
      const Stopwatch watch;
      write();
      const Timings after = input.timings();
      write_seconds +=
          watch.seconds() - (after.solve - before.solve) - (after.start - before.start);
    };
    std::optional<paths::PredecessorWriter> tracing;
    Summary summary;
    timed([&] {
      if (labels != nullptr) io::write_labels(table.graph.labels(), table.rows, *labels);
      if (columns != nullptr) io::write_labels(table.graph.labels(), table.columns, *columns);
      if (skims) {
        summary = io::write_skims(*skimmer, *out, style_);
        return;
      }
      if (predecessors != nullptr) tracing.emplace(*rows, *predecessors);
      if (out != nullptr) io::write_table(tracing ? *tracing : *rows, *out, style_, checkpoint);
      if (tracing) tracing->finish();
    });
    if (!skims) summary = rows->summary();
    timed([&] { session.commit(); });

    Overview overview(input);
    overview.add_distances(input, summary);
    if (skims) overview.json.add("tables", skimmer->names());
    if (skims) overview.table.add({"tables", fmt::format("{}", fmt::join(skimmer->names(), ", "))});
    resume_.close(overview);
    if (out != nullptr) overview.add_output(*out, contents());
    if (tracing) overview.add_output(*predecessors, "predecessors, a column for every vertex");
    if (labels != nullptr) overview.add_output(*labels, "row labels");
    if (columns != nullptr) overview.add_output(*columns, "column labels");
    return overview.finish(input, session, out != nullptr || tracing ? write_seconds : 0);
  }

 private:
  void check_skims() const {
    if (out_.empty() || style_.format == TableFormat::kResult ||
        (style_.is_text() && !style_.long_form)) {
      throw InputError("--along needs --out x.omx, --out x.npz, or --out x.csv --long");
    }
    if (!predecessors_.empty())
      throw InputError("--predecessors may take other paths than --along; ask for each alone");
  }

  double least_bytes(Input& input) const {
    if (input.is_solved()) return 0;
    const Options& options = input.options();
    const std::size_t columns = options.to ? options.to->size() : input.graph().vertices();
    const bool is_whole = data_of(input.graph()).weights.decimals == 0;
    const ValueType type = options.type.value_or(is_whole ? ValueType::kI32 : ValueType::kF64);
    const std::size_t each = style_.is_text() ? io::least_entry_bytes(style_) : size_of(type);
    return static_cast<double>(input.row_count() * columns) * static_cast<double>(each);
  }

  const char* contents() const {
    if (style_.format == TableFormat::kResult) return "NumPy matrix and trailer";
    return style_.is_text() ? "text" : style_.format == TableFormat::kOmx ? "OMX" : "NumPy arrays";
  }

  io::OutputFile* open_table(Session& session) {
    if (style_.reachable_only && !style_.long_form)
      throw InputError("--reachable-only needs --long");
    if (out_.empty()) {
      if (style_.long_form || format_) throw InputError("--long and --out-format need --out FILE");
      return nullptr;
    }
    io::OutputFile& file = session.create(out_);
    const bool misnamed = !format_ && names_another_format(out_);
    style_.format = format_.value_or(io::table_format_of(out_, style_.long_form));
    if (!style_.is_text()) {
      if (style_.long_form) throw InputError("--long writes text; name the output x.csv or x.tsv");
      refuse_binary_on_terminal(file, "csv");
      if (misnamed) {
        session.warn(out_ +
                     " will be a NumPy matrix, whatever its name; for text, pass --out-format csv");
      }
    }
    return &file;
  }

  io::OutputFile& open_predecessors(Session& session) const {
    const std::string extension = extension_of(predecessors_);
    if (extension == ".csv" || extension == ".tsv") {
      throw InputError(
          "--predecessors saves a NumPy matrix, so name it x.npy; `apsp path` writes text");
    }
    io::OutputFile& file = session.create(predecessors_);
    if (file.is_terminal())
      throw InputError("--predecessors is binary; name a file, not a terminal");
    return file;
  }

  ResumeFlags resume_;
  std::optional<TableFormat> format_;
  io::TableStyle style_;
  std::string labels_;
  std::string column_labels_;
  std::string predecessors_;
};

}  // namespace

extern const CommandEntry kSolve = {
    "solve", "Find the distances between all vertices, summarise them, and save them if asked",
    "  apsp roads.gr --out dist.bin\n"
    "  apsp links.csv --undirected --weight minutes --out times.csv\n"
    "  apsp city_net.tntp --from zones --to zones --out skim.omx\n"
    "  apsp city_net.tntp --from zones --to zones --along length,toll --out skims.omx\n"
    "  apsp roads.gr --from @depots.txt --cutoff 900 --out near.csv --long --reachable-only\n"
    "  apsp dist.bin --from 17,42 --out - --out-format csv\n",
    make_command<Solve>};

}  // namespace apsp::cli
