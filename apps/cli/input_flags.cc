#include "cli/input_flags.h"

#include <cmath>

#include "engine/api/runtime.h"
#include "io/formats/formats.h"
#include "io/input/missing_value.h"
#include "io/label_list.h"
#include "io/text.h"
#include "job/source.h"

namespace apsp::cli {
namespace {

void declare_reading(Flags& flags, InputFlags& input) {
  ReadOptions& reading = input.reading;
  std::string formats = "By default, from the content and the extension. One of";
  const auto names = io::format_names();
  for (const auto& [name, format] : names) formats += ' ' + name + ',';
  formats.pop_back();
  flags.choice("--format", formats, reading.format, names).value_name = "NAME";
  const auto direction = [&reading](bool directed) {
    return [&reading, directed] {
      if (reading.directed == !directed) throw InputError("it contradicts --directed");
      reading.directed = directed;
    };
  };
  flags.toggle("--directed", "Edges lead one way, whatever the format says", direction(true));
  flags.toggle("--undirected", "Edges lead both ways", direction(false));
  flags.toggle("--unweighted", "Every edge weighs 1", reading.unweighted);
  flags.text("--source", "COLUMN", "The column of tails: a name, or a number from 1",
             reading.source);
  flags.text("--target", "COLUMN", "The column of heads", reading.target);
  flags.text("--weight", "EXPRESSION", "A column, or such as \"time + 0.04 * length\"",
             reading.weight);
  flags.text("--reverse-weight", "EXPRESSION", "The weight of each row's way back",
             reading.reverse_weight);
  flags.text("--where", "EXPRESSION", "Keep these edges, such as \"lanes > 0\"", reading.where);
  flags.text("--encoding", "NAME", "Of text that is not UTF-8, such as windows-1252",
             reading.encoding);
  flags.text("--table", "NAME", "Which table of a database, OMX matrix or Pajek network",
             reading.table);
  flags.text("--zones", "LIST", "Vertices that routes may not cross: a,b,c or @file", input.zones);
  flags.toggle("--through-zones", "Routes may cross zones", reading.through_zones);
  flags.toggle("--largest-component", "Keep only the largest strong component",
               reading.largest_component);
  flags.toggle("--largest-weak-component", "The same, with no regard to direction",
               reading.largest_weak_component);
  const auto file = [](std::filesystem::path& target) {
    return [&target](const std::string& name) {
      if (name.empty()) throw InputError("name a file");
      target = name;
    };
  };
  flags.value("--change", "FILE", "Rows of from,to,weight set or add edges; inf closes one",
              file(reading.change));
  flags.value("--turns", "FILE", "Rows of from,via,to[,penalty], or a GMNS movement table",
              file(reading.turns));
  flags.choice("--zeros", "What a 0 off a matrix's diagonal means", reading.zeros,
               {{"edges", Zeros::kEdges}, {"missing", Zeros::kMissing}});
  flags.value("--no-path", "VALUE", "A weight that means \"no edge\", such as -1 or nan",
              [&reading](const std::string& text) {
                const bool nan = io::lower(text) == "nan" || io::is_missing_value(text);
                reading.no_path = nan ? Number(std::nan("")) : parse_number(text);
              });
}

void declare_solving(Flags& flags, InputFlags& input) {
  Options& solving = input.solving;
  flags.named("--device", "Where to solve (default: the faster)", solving.device, kDeviceNames);
  flags.named("--method", "How to solve (default: the fastest)", solving.method, kMethodNames);
  flags.value_type("The distances' type (default: i32, i64 or f64, as needed)", solving.type);
  flags.text("--from", "LIST", "The rows, in this order: a,b,c or @file or zones", input.from);
  flags.text("--to", "LIST", "The columns, likewise", input.to);
  flags.number("--cutoff", "D", "Distances above D become \"no path\"", solving.cutoff);
}

std::optional<std::vector<Vertex>> listed_vertices(const Graph& graph, const std::string& list,
                                                   std::string_view flag, const Control& control) {
  if (list.empty()) return std::nullopt;
  if (list == "zones") {
    if (auto zones = job::zones_meant(graph, flag)) return zones;
  }
  return io::find_vertices(graph.labels(), io::read_label_list(list, control), flag);
}

}  // namespace

void InputFlags::declare(Flags& flags, Session& session) {
  Flags readers;
  declare_reading(readers, *this);
  flags.group("Reading");
  for (const Flag& flag : readers.all()) {
    flags.value(flag.names, flag.value_name, flag.help, [this, flag](const std::string& value) {
      reading_flags.push_back(flag.names);
      flag.set(value);
    });
  }
  flags.group("Solving");
  declare_solving(flags, *this);
  session.declare_limits(flags);
  session.declare_solving_limits(flags);
}

Flag& InputFlags::declare_file(Flags& flags, std::string name, std::string help,
                               std::string& target) {
  Flag& flag = flags.text(std::move(name), "FILE", std::move(help), target);
  flag.set = [this, store = flag.set](const std::string& file) {
    store(file);
    own_files.push_back(file);
  };
  return flag;
}

std::vector<std::string> InputFlags::files(const std::string& path) const {
  std::vector<std::string> all = own_files;
  all.insert(all.end(), {path, reading.change.string(), reading.turns.string()});
  for (const std::string& list : {zones, from, to}) {
    if (list.starts_with('@')) all.push_back(list.substr(1));
  }
  std::erase(all, "");
  return all;
}

Options InputFlags::options_for(const Graph& graph, const Control& control) const {
  Options options = solving;
  options.control = control;
  options.from = listed_vertices(graph, from, "--from", control);
  options.to = listed_vertices(graph, to, "--to", control);
  return options;
}

}  // namespace apsp::cli
