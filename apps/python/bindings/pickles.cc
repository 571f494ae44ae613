// Graphs and tables as pickles hold them: a result file's description, and the matrices beside it.
#include <cstring>

#include "call.h"
#include "convert.h"
#include "engine/api/graph.h"
#include "io/result/description.h"
#include "io/result/layout.h"
#include "table.h"

namespace apsp::python {
namespace {

/// With no table, one that has no rows.
nb::tuple pack(const Graph& graph, const Table* table) {
  const Description about = table != nullptr ? table->description() : Description{graph};
  DenseMatrix entries;
  const std::string bytes = call({}, [&](const Control& control) {
    if (table != nullptr) entries = table->checked_matrix(control);
    const io::EncodedDescription encoded(about, control);
    std::string whole;
    whole.reserve(encoded.size());
    for (const std::string_view piece : encoded.pieces()) whole += piece;
    return whole;
  });
  const DenseMatrix* weights = io::weight_matrix(about.graph);
  return nb::make_tuple(io::kResultFormat, nb::bytes(bytes.data(), bytes.size()),
                        to_strs(about.graph.traits().reading.marked),
                        weights != nullptr ? to_numpy(*weights) : nb::none(),
                        table != nullptr ? to_numpy(entries) : nb::none());
}

DenseMatrix own_copy(const std::optional<HostArray>& array, ValueType type, std::size_t rows,
                     std::size_t columns, const Control& control) {
  const std::size_t bytes = rows * columns * size_of(type);
  if (bytes != (array ? array->nbytes() : 0)) throw InputError("the pickle is damaged");
  require_memory(control, static_cast<double>(bytes), "a pickled matrix");
  DenseMatrix copy(type, rows, columns);
  if (array && bytes > 0) std::memcpy(copy.data(), array->data(), bytes);
  return copy;
}

Table unpack(std::uint64_t format, const nb::bytes& bytes, nb::handle marked,
             const std::optional<HostArray>& weights, const std::optional<HostArray>& entries) {
  if (format > io::kResultFormat) throw InputError("the pickle is from a later version of apsp");
  const std::string_view encoded(bytes.c_str(), bytes.size());
  return call({}, [&, remarks = from_strs(marked)](const Control& control) {
    const auto copy_weights = [&](ValueType type, std::size_t n) {
      return own_copy(weights, type, n, n, control);
    };
    Description about = io::decode_description(encoded, format, copy_weights).description;
    GraphTraits traits = about.graph.traits();
    traits.reading.marked = remarks;
    about.graph = with_traits(std::move(about.graph), std::move(traits));
    DenseMatrix matrix =
        own_copy(entries, about.type, about.rows.size(), about.columns.size(), control);
    return Table(std::move(about), std::move(matrix));
  });
}

}  // namespace

void bind_pickles(nb::module_& module) {
  module.def("pack", pack, nb::arg(), nb::arg().none());
  module.def("unpack", unpack, nb::arg(), nb::arg(), nb::arg(), nb::arg().none(), nb::arg().none());
  module.def("is_table_of", [](const Table& table, const Graph& graph) {
    return &data_of(table.description().graph) == &data_of(graph);
  });
}

}  // namespace apsp::python
