// apsp access: the amounts that each vertex reaches.
#include "analytics/planned_accessibility.h"
#include "cli/listing.h"
#include "io/input/number.h"
#include "io/label_list.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

class AccessCommand final : public Command {
 public:
  void declare(Flags& flags, Session& session) override {
    flags.positional("INPUT", "A graph file, - for standard input, or a saved result", path_);
    flags.group("Amounts");
    flags.text("--amounts", "FILE", "A label and an amount on each row", input_.amounts).required =
        true;
    flags.value("--within", "D,...", "Sum the amounts up to each of these distances",
                [this](const std::string& list) { add_radii(list); });
    flags.value("--decay", "B", "Or sum amount * exp(-B d)", [this](const std::string& text) {
      how_.decay = number_as<double>(parse_number(text));
    });
    input_.declare(flags, session);
    flags.group("Output");
    flags.text("-o,--out", "FILE", "Save the sums as x.csv or x.tsv", out_);
  }

  Answer run(Session& session) override {
    check_access(how_);
    std::optional<FiguresFile> out;
    if (!out_.empty()) out.emplace(out_, session);
    Input input(path_, input_, session);
    const Labels& labels = input.graph().labels();
    std::vector<std::string> doubts;
    const std::vector<double> amounts =
        io::read_amounts(input_.amounts, labels,
                         input_.reading.largest_component || input_.reading.largest_weak_component,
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

  void add_radii(std::string_view list) {
    for (std::size_t end = 0; end != std::string_view::npos; list.remove_prefix(end + 1)) {
      end = list.find(',');
      how_.within.push_back(number_as<double>(parse_number(io::trim(list.substr(0, end)))));
    }
  }

  std::string path_;
  InputFlags input_;
  AccessOptions how_;
  std::string out_;
};

}  // namespace

extern const CommandEntry kAccess = {
    "access", "Sum the jobs, shops or other amounts that each vertex reaches",
    "  apsp access roads.gr --amounts jobs.csv --within 800,2400 --out access.csv\n"
    "  apsp access dist.bin --amounts jobs.csv --decay 0.002 --json\n",
    make_command<AccessCommand>};

}  // namespace apsp::cli
