// Changes and turns for a graph that has been read, and the pairs in which two tables differ.
#include "io/scenario/scenario.h"

#include <apsp/compare.h>

#include <array>
#include <cmath>

#include "engine/api/runtime.h"
#include "engine/api/turns.h"
#include "graphs.h"
#include "table.h"

namespace apsp::python {
namespace {

/// Returns body(bytes, options), for a file or, if there is `text`, for that under this name.
template <class Body>
auto with_table(nb::handle name, nb::handle text, const nb::dict& given, const Limits& limits,
                Body body) {
  ReadOptions options = read_options(given);
  const std::string own_name = from_str(name);
  const auto own_text = text.is_none() ? std::nullopt : std::optional(from_str(text));
  return call(limits, [&](const Control& control) {
    options.control = control;
    io::ByteSource bytes = own_text ? io::ByteSource(own_name, *own_text)
                                    : io::ByteSource(own_name, control, options.encoding);
    return body(bytes, options);
  });
}

Graph altered(const Graph& graph, bool turns, nb::handle name, nb::handle text,
              const nb::dict& given, const Limits& limits) {
  return with_table(name, text, given, limits,
                    [&](io::ByteSource& bytes, const ReadOptions& options) {
                      return (turns ? io::apply_turns : io::apply_changes)(graph, bytes, options);
                    });
}

bool lists_movements(nb::handle name, nb::handle text, const nb::dict& given,
                     const Limits& limits) {
  return with_table(name, text, given, limits, [](io::ByteSource& bytes, const ReadOptions&) {
    return io::lists_movements(bytes);
  });
}

double as_real(const std::optional<Number>& distance) {
  if (!distance) return kNoPath<double>;
  const auto real = number_as<double>(*distance);
  if (std::isnan(real) || number_as<DoubleDouble>(*distance) == real) return real;
  throw InputError("a float would round the distance " + to_string(*distance) +
                   "; compare the two results themselves");
}

nb::tuple differences(const Table& a, const Table& b, std::optional<double> tolerance,
                      std::optional<double> absolute_tolerance, const Limits& limits) {
  std::array<std::vector<Vertex>, 2> ends;
  std::array<std::vector<double>, 2> distances;
  const Comparison found = call(limits, [&](const Control& control) {
    const auto add = [&](const Mismatch& pair) {
      if (ends[0].size() == ends[0].capacity()) {
        require_memory(control,
                       static_cast<double>(4 * ends[0].size() * (sizeof(Vertex) + sizeof(double))),
                       "the pairs that differ");
      }
      ends[0].push_back(pair.from);
      ends[1].push_back(pair.to);
      distances[0].push_back(as_real(pair.expected));
      distances[1].push_back(as_real(pair.found));
    };
    return diff(*a.rows(control), *b.rows(control),
                {.tolerance = tolerance, .absolute_tolerance = absolute_tolerance, .each = add});
  });
  return nb::make_tuple(to_python(std::move(ends[0])), to_python(std::move(ends[1])),
                        to_python(std::move(distances[0])), to_python(std::move(distances[1])),
                        found.only_expected.size() + found.only_found.size());
}

}  // namespace

void bind_scenarios(nb::module_& module) {
  const nb::arg any;
  module.def("altered", altered, any, any, any, nb::arg().none(), any, any);
  module.def("lists_movements", lists_movements, any, nb::arg().none(), any, any);
  module.def("without_last_column", without_last_column);
  module.def("differences", differences, any, any, nb::arg().none(), nb::arg().none(), any);
}

}  // namespace apsp::python
