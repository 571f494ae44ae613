// apsp nearest: each row's nearest columns.
#include "cli/listing.h"

namespace apsp::cli {
namespace {

class NearestCommand final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.text("-o,--out", "FILE", "Save the pairs as x.csv or x.tsv", out_);
    flags.integer("--count", "K", "How many to list for each row", count_, 1).required = true;
  }

  Answer run(Session& session) override {
    std::optional<FiguresFile> out = open_figures(session);
    Input input(path_, input_, session);
    const std::vector<NearPair> found = input.nearest(count_);
    const Labels& labels = input.graph().labels();
    const ValueType type = input.table().type;

    Overview overview(input);
    overview.add_solve(input);
    overview.json.add("count", count_);
    const auto json = [&](std::size_t i) {
      return Json::object({{"from", labels[found[i].from]},
                           {"to", labels[found[i].to]},
                           {"distance", found[i].distance}});
    };
    const auto cells = [&](std::size_t i, bool /*for_people*/) {
      return std::vector{labels[found[i].from], labels[found[i].to],
                         distance_cell(type, found[i].distance)};
    };
    return finish_listing({"nearest", {"from", "to", "distance"}, 2, found.size(), json, cells},
                          overview, input, out, session);
  }

 private:
  std::size_t count_ = 0;
};

}  // namespace

extern const CommandEntry kNearest = {"nearest", "List the nearest vertices to each",
                                      "  apsp nearest roads.gr --count 5 --out neighbours.csv\n"
                                      "  apsp nearest roads.gr --count 1 --to @depots.txt --json\n",
                                      make_command<NearestCommand>};

}  // namespace apsp::cli
