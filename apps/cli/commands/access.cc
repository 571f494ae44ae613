// apsp access: the amounts that each vertex reaches.
#include "analytics/planned.h"
#include "cli/listing.h"
#include "io/input/number.h"
#include "io/label_list.h"

namespace apsp::cli {
namespace {

class AccessCommand final : public InputCommand {
 public:
  void declare(Flags& flags, Session& session) override {
    declare_input(flags, session);
    flags.text("-o,--out", "FILE", "Save the sums as x.csv or x.tsv", out_);
    input_.declare_file(flags, "--amounts", "A label and an amount on each row", amounts_)
        .required = true;
    flags.list("--within", "D,...", "Sum the amounts up to each of these distances",
               [this](std::string_view radius) {
                 how_.within.push_back(number_as<double>(parse_number(radius)));
               });
    flags.value("--decay", "B", "Or sum amount * exp(-B d)", [this](const std::string& text) {
      how_.decay = number_as<double>(parse_number(text));
    });
  }

  Answer run(Session& session) override {
    check_access(how_);
    std::optional<FiguresFile> out = open_figures(session);
    Input input(path_, input_, session);
    const Labels& labels = input.graph().labels();
    std::vector<std::string> doubts;
    const std::vector<double> amounts = io::read_amounts(
        amounts_, labels, input_.reading.largest_component || input_.reading.largest_weak_component,
        doubts, session.control());
    for (const std::string& doubt : doubts) session.warn(doubt);
    const Access found = input.access(amounts, how_);

    Overview overview(input);
    overview.add_solve(input);
    overview.json.add("within", how_.decay ? Json() : Json(how_.within)).add("decay", how_.decay);
    std::vector<std::string> header = {"vertex"};
    for (const double radius : how_.within) header.push_back("within_" + plain_cell(radius));
    if (how_.decay) header.push_back("decay_" + plain_cell(*how_.decay));
    const auto json = [&](std::size_t i) {
      Json values = Json::array();
      for (const auto& sums : found.values) values.push(sums[i]);
      return Json::object({{"vertex", labels[found.vertices[i]]}, {"values", values}});
    };
    const auto cells = [&](std::size_t i, bool for_people) {
      std::vector row = {labels[found.vertices[i]]};
      for (const auto& sums : found.values) {
        row.push_back(for_people ? rounded(sums[i]) : plain_cell(sums[i]));
      }
      return row;
    };
    return finish_listing({"access", header, 1, found.vertices.size(), json, cells}, overview,
                          input, out, session);
  }

 private:
  /// A whole number has no point.
  static std::string plain_cell(double value) { return number_cell(io::narrowed(value)); }

  std::string amounts_;
  AccessOptions how_;
};

}  // namespace

extern const CommandEntry kAccess = {
    "access", "Sum the jobs, shops or other amounts that each vertex reaches",
    "  apsp access roads.gr --amounts jobs.csv --within 800,2400 --out access.csv\n"
    "  apsp access dist.bin --amounts jobs.csv --decay 0.002 --json\n",
    make_command<AccessCommand>};

}  // namespace apsp::cli
