// apsp diameter: the exact diameter and radius, without all pairs where bounds allow.
#include "cli/extremes_text.h"
#include "cli/overview.h"
#include "io/output/csv.h"

namespace apsp::cli {
namespace {

class DiameterCommand final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.toggle("--center", "Also list the centre, which can cost much more", center_);
    flags.text("-o,--out", "FILE", "Save the figures as x.csv or x.tsv", out_);
  }

  Answer run(Session& session) override {
    std::optional<FiguresFile> out = open_figures(session);
    Input input(path_, input_, session);
    const Diameter found = input.diameter(center_);
    const Labels& labels = input.graph().labels();

    Overview overview(input);
    overview.add_solve(input);
    overview.json.add("diameter", found.diameter)
        .add("diameter_ends",
             found.diameter_ends ? labels_json(labels, *found.diameter_ends) : Json())
        .add("radius", found.radius)
        .add("searches", found.searches);
    if (center_) overview.json.add("center", labels_json(labels, found.center));
    overview.table.add({"searches", std::to_string(found.searches)});
    if (out) {
      write(found, labels, *out);
      overview.add_output(out->finish(), "figures");
    }
    session.commit();

    TextTable figures;
    figures.add({"diameter", diameter_text(found.diameter, found.diameter_ends, input.table())});
    figures.add(
        {"radius", found.radius ? distance_cell(input.table().type, found.radius) : "undefined"});
    if (center_) figures.add({"center", center_text(found.center, labels)});
    if (!session.quiet() || !out) overview.findings = figures.text();
    return overview.finish(input, session);
  }

 private:
  static void write(const Diameter& found, const Labels& labels, FiguresFile& file) {
    file.add({"figure", "value"});
    write_diameter(found.diameter, found.diameter_ends, labels, file);
    file.add({"radius", number_cell(found.radius)});
    for (const Vertex v : found.center) file.add({"center", io::csv_cell(labels[v])});
  }

  bool center_ = false;
};

}  // namespace

extern const CommandEntry kDiameter = {
    "diameter", "Find the exact diameter and radius, on most graphs from a few searches",
    "  apsp diameter roads.gr\n"
    "  apsp diameter friends.txt --undirected --center --json\n",
    make_command<DiameterCommand>};

}  // namespace apsp::cli
