// apsp heatmap and apsp report.
#include <apsp/report.h>
#include <fmt/core.h>

#include "analytics/pictures/wording.h"
#include "cli/overview.h"
#include "io/npy.h"
#include "io/output/csv.h"

namespace apsp::cli {
namespace {

void declare_heatmap(Flags& flags, HeatmapOptions& options) {
  flags.integer("--size", "N",
                fmt::format("The heatmap's pixels along a side (default: {})", options.size),
                options.size, 1, kMaxHeatmapSize);
  flags.choice("--order",
               fmt::format("The file's order, or near vertices side by side (default: {})",
                           options.order == Order::kFile ? "file" : "cluster"),
               options.order, {{"file", Order::kFile}, {"cluster", Order::kCluster}});
}

class HeatmapCommand final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.text("-o,--out", "FILE", "The picture as x.png, or its means as x.npy", out_);
    flags.choice("--out-format", "By default, from the extension", means_,
                 {{"png", false}, {"npy", true}});
    declare_heatmap(flags, options_);
    flags.text("--labels", "FILE", "List the rows' labels in the order drawn", labels_);
    flags.text("--column-labels", "FILE", "List the columns' labels likewise", column_labels_);
  }

  Answer run(Session& session) override {
    const bool saves_means = wants_means();
    io::OutputFile& out = session.create(out_);
    if (out.is_terminal()) throw InputError("a heatmap is not text; name a file, or use a pipe");
    io::OutputFile* labels = labels_.empty() ? nullptr : &session.create(labels_);
    io::OutputFile* columns = column_labels_.empty() ? nullptr : &session.create(column_labels_);
    Input input(path_, input_, session);
    const Heatmap map = heatmap(input.rows_to_draw(options_), options_);
    const DenseMatrix& means = map.means;

    const Stopwatch writing;
    if (saves_means) {
      out.write(io::npy_header(means.type(), means.rows(), means.columns()));
      out.write({static_cast<const char*>(means.data()),
                 means.rows() * means.columns() * sizeof(double)});
    } else {
      out.write(to_png(map, options_.size, session.control()));
    }
    if (labels != nullptr) io::write_labels(input.graph().labels(), map.rows, *labels);
    if (columns != nullptr) io::write_labels(input.graph().labels(), map.columns, *columns);
    session.commit();

    Overview overview(input);
    overview.add_distances(input, map.summary);
    describe(map, saves_means, overview);
    overview.add_output(out, saves_means ? "NumPy matrix of means" : "picture");
    if (labels != nullptr) overview.add_output(*labels, "row labels");
    if (columns != nullptr) overview.add_output(*columns, "column labels");
    return overview.finish(input, session, writing.seconds());
  }

 private:
  bool wants_means() const {
    if (out_.empty())
      throw InputError("name the picture with --out x.png, or its means with --out x.npy");
    const std::string extension = extension_of(out_);
    if (!means_ && !extension.empty() && extension != ".png" && extension != ".npy") {
      throw InputError(
          fmt::format("cannot write a heatmap as {}; name it x.png or x.npy", extension));
    }
    return means_.value_or(extension == ".npy");
  }

  void describe(const Heatmap& map, bool saves_means, Overview& overview) const {
    const char* const order = options_.order == Order::kFile ? "file" : "cluster";
    overview.json.add("heatmap", Json::object({{"rows", map.means.rows()},
                                               {"columns", map.means.columns()},
                                               {"order", order},
                                               {"least", map.least},
                                               {"greatest", map.greatest}}));
    overview.table.add({"heatmap", fmt::format("{} x {} block means, in {} order", map.means.rows(),
                                               map.means.columns(), order)});
    if (saves_means) return;
    overview.table.add(
        {"colours", fmt::format("violet {} to yellow {}; grey is no path",
                                pictures::figure(map.least), pictures::figure(map.greatest))});
  }

  std::optional<bool> means_;
  HeatmapOptions options_;
  std::string labels_;
  std::string column_labels_;
};

class ReportCommand final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.text("-o,--out", "FILE", "The page, as x.html", out_);
    declare_heatmap(flags, options_);
  }

  Answer run(Session& session) override {
    if (out_.empty()) throw InputError("name the page with --out x.html");
    if (const std::string extension = extension_of(out_);
        !extension.empty() && extension != ".html" && extension != ".htm") {
      throw InputError(fmt::format(
          "cannot write a report as {}; name it x.html, which a browser can print", extension));
    }
    io::OutputFile& out = session.create(out_);
    Input input(path_, input_, session);
    const Report page = html_report(input.rows_to_draw(options_), options_);
    out.write(page.html);
    session.commit();

    Overview overview(input);
    overview.add_distances(input, page.summary);
    overview.json.add("findings", page.findings);
    for (const std::string& finding : page.findings) overview.table.add({"to check", finding});
    overview.add_output(out, "report");
    return overview.finish(input, session);
  }

 private:
  HeatmapOptions options_ = {.order = Order::kCluster};
};

}  // namespace

extern const CommandEntry kHeatmap = {
    "heatmap", "Draw the distance matrix, however large, as a picture of block means",
    "  apsp heatmap roads.gr --out roads.png --order cluster\n"
    "  apsp heatmap dist.bin --out means.npy --size 100 --labels rows.txt\n",
    make_command<HeatmapCommand>};

extern const CommandEntry kReport = {
    "report", "Describe the distances, and what looks wrong in the data, on one web page",
    "  apsp report roads.gr --out roads.html\n"
    "  apsp report city_net.tntp --from zones --to zones --order file --out zones.html\n",
    make_command<ReportCommand>};

}  // namespace apsp::cli
