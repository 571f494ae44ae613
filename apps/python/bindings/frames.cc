// Graphs from frames and from edges with attributes. Their cells go through the rules of files.
#include <cmath>

#include "engine/api/runtime.h"
#include "graphs.h"
#include "io/formats/attribute_edges.h"
#include "io/formats/end_labels.h"
#include "io/formats/plain_weights.h"
#include "io/formats/table_edges.h"
#include "io/input/heading.h"
#include "io/input/number.h"
#include "io/output/number_text.h"
#include "io/records.h"

namespace apsp::python {
namespace {

/// As a file would have it, in `spare` if it is a number.
std::string_view cell_text(const Column& column, std::size_t row, std::string& spare) {
  const auto text = [&]<class T>(const std::vector<T>& values) -> std::string_view {
    if constexpr (std::is_same_v<T, std::string>) {
      return io::trim(values[row]);
    } else {
      spare.clear();
      if (!std::isnan(static_cast<double>(values[row]))) io::append_number(spare, values[row]);
      return spare;
    }
  };
  return std::visit(text, column.values);
}

/// The cell, if it is a number that the parser would take as it is.
std::optional<Number> plain_weight(const Column& column, std::size_t row) {
  if (const auto* integers = std::get_if<std::vector<std::int64_t>>(&column.values)) {
    if ((*integers)[row] != io::kNoEdge) return (*integers)[row];
  } else if (const auto* reals = std::get_if<std::vector<double>>(&column.values)) {
    if (std::isfinite((*reals)[row])) return (*reals)[row];
  }
  return std::nullopt;
}

/// A frame's header, the last names of which are its index's, and its first rows as text.
struct FrameHead {
  FrameHead(nb::handle header, std::size_t index_levels, const nb::list& rows)
      : names(from_strs(header)), levels(index_levels) {
    for (const nb::handle row : rows) sample.push_back({0, from_strs(row), {}});
  }

  io::TableEdges table(io::Input& input) const { return {input, names, {levels, sample}}; }

  std::vector<std::string> names;
  std::size_t levels;
  std::vector<io::Table::Row> sample;
};

/// The columns of the ends, that of the weights if it is one alone, and those whose cells
/// from_frame() needs.
nb::tuple plan_frame(const FrameHead& head, const std::string& name, const nb::dict& given) {
  const ReadOptions options = read_options(given);
  io::ByteSource source(name);
  io::Input input(source, options);
  input.describe("", true);
  io::TableEdges table = head.table(input);
  std::vector<std::size_t> read;
  for (std::size_t c = 0; c < head.names.size(); ++c) {
    if (table.rules().reads(c)) read.push_back(c);
  }
  return nb::make_tuple(table.chosen().source, table.chosen().target, table.rules().weight_column(),
                        read);
}

/// The labels as a file's would be read, and the warnings that it would get.
nb::tuple plain_ids(const nb::list& labels, const std::string& name) {
  const ReadOptions options;
  io::ByteSource source(name);
  io::Input input(source, options);
  io::RealIds ids(input);
  nb::list plain;
  for (const nb::handle label : labels) {
    const std::string text = nb::isinstance<nb::str>(label) ? from_str(label) : "";
    const auto id = io::may_be_real_id(text) ? ids.read(text) : std::nullopt;
    id ? plain.append(std::to_string(*id)) : plain.append(label);
  }
  ids.finish();
  return nb::make_tuple(plain, to_remarks(input.traits.reading, &Reading::warnings));
}

/// `cells` has those columns, by their places. `kept` are for Graph::columns().
Graph from_frame(const FrameHead& head, const HostVector<Vertex>& tails,
                 const HostVector<Vertex>& heads, const nb::dict& cells, const nb::dict& kept,
                 const std::string& name, nb::handle labels, const nb::dict& given,
                 const Limits& limits) {
  const std::vector<Column> read = to_columns(cells);
  std::vector<std::size_t> places;
  places.reserve(read.size());
  for (const Column& column : read) places.push_back(std::stoul(column.name));
  std::vector<Column> more = to_columns(kept);
  return from_memory(name, labels, given, limits, [&](io::Input& input) {
    io::TableEdges table = head.table(input);
    io::EdgeRules& rules = table.rules();
    io::EdgeSink& sink = rules.sink();
    sink.expect(tails.size());
    const bool takes_numbers = rules.is_plain() && read.size() == 1 && sink.takes_integers();
    std::vector<std::string_view> row(head.names.size());
    std::vector<std::string> spare(read.size());
    const Vertex* tail = tails.data();
    const Vertex* head_of = heads.data();
    for_each_index(tails.size(), input.options.control, [&](std::size_t e) {
      if (const auto weight = takes_numbers ? plain_weight(read[0], e) : std::nullopt) {
        return sink.add(tail[e], head_of[e], *weight);
      }
      input.place = {"row", e};
      for (std::size_t c = 0; c < read.size(); ++c)
        row[places[c]] = cell_text(read[c], e, spare[c]);
      rules.add(tail[e], head_of[e], row);
    });
    return table.finish(std::move(more));
  });
}

/// `cells` has attributes by their names, with no values for those that cannot be read.
Graph from_attributes(const HostVector<Vertex>& tails, const HostVector<Vertex>& heads,
                      bool directed, const nb::dict& cells, const nb::dict& kept,
                      const std::string& name, nb::handle labels, const nb::dict& given,
                      const Limits& limits) {
  const std::vector<Column> read = to_columns(cells);
  std::vector<Column> more = to_columns(kept);
  return from_memory(name, labels, given, limits, [&](io::Input& input) {
    input.describe(input.traits.reading.format, directed);
    io::AttributeEdges edges(input, {.has_direction_columns = false, .has_usual_weights = false});
    std::vector<std::size_t> filled;
    for (const Column& column : read) {
      const std::size_t c = edges.column(column.name);
      if (!std::visit([](const auto& values) { return values.empty(); }, column.values))
        filled.push_back(c);
    }
    std::string spare;
    for_each_index(tails.size(), input.options.control, [&](std::size_t e) {
      for (const std::size_t c : filled) edges.set(c, cell_text(read[c], e, spare));
      edges.add_edge(tails.data()[e], heads.data()[e], io::Ways::kAsGraph, 0);
    });
    return edges.finish(std::move(more));
  });
}

}  // namespace

void bind_frames(nb::module_& module) {
  nb::class_<FrameHead>(module, "FrameHead")
      .def(nb::init<nb::handle, std::size_t, const nb::list&>())
      .def("names_ends", [](const FrameHead& head) { return !io::end_columns(head.names).empty(); })
      .def("plan", plan_frame)
      .def("graph", from_frame);
  module.def("from_attributes", from_attributes);
  module.def("may_read", [](nb::handle attribute, const nb::dict& given) {
    return io::EdgeRules::may_read(read_options(given), from_str(attribute));
  });
  module.def("plain_ids", plain_ids);
  module.def("names_a_weight", [](nb::handle name) { return io::names_a_weight(from_str(name)); });
  module.def("named_ends", [](nb::handle names) -> nb::object {
    const auto ends = io::named_ends(from_strs(names));
    if (!ends) return nb::none();
    return nb::make_tuple(ends->first, ends->second);
  });
  module.def("needs_columns",
             [](const nb::dict& given) { return io::needs_columns(read_options(given)); });
}

}  // namespace apsp::python
