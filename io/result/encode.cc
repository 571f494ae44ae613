// decode.cc reads each section's fields in the same order.
#include <xxhash.h>

#include <memory>

#include "engine/api/graph.h"
#include "engine/api/runtime.h"
#include "engine/api/turns.h"
#include "io/result/description.h"
#include "io/result/layout.h"

namespace apsp::io {

class EncodedDescription::Encoder {
 public:
  Encoder(EncodedDescription& out, const Control& control) : out_(out), control_(control) {}

  void encode(const Description& table) {
    const GraphData& graph = data_of(table.graph);
    section("table", kRequired, [&] { table_fields(table); });
    section("vertices", kRequired, [&] { vertex_fields(graph.traits); });
    if (const DenseMatrix* weights = weight_matrix(table.graph)) {
      return section("matrix", kRequired, [&] { matrix_fields(graph, *weights); });
    }
    section("arcs", kRequired, [&] {
      borrow(graph.topology->arcs.first);
      borrow(graph.topology->arcs.all);
      typed_list(std::get<ArcWeights>(graph.form));
    });
    const EdgeTable* edges = graph.topology->edges.get();
    if (edges == nullptr) return;
    section("edges", !kRequired, [&] {
      borrow(edges->tails);
      borrow(edges->heads);
      borrow(edges->numbers);
      borrow(graph.own_weights.marks);
      typed_list(graph.own_weights.values);
    });
    const std::size_t numbered = edges->numbers.empty()
                                     ? edges->tails.size()
                                     : std::ranges::max(edges->numbers) + std::size_t{1};
    if (edges->input_edges > numbered)
      section("rows", !kRequired, [&] { word(edges->input_edges); });
    if (has_turns(table.graph)) section("penalties", kRequired, [&] { turn_fields(table.graph); });
    if (edges->columns.empty()) return;
    section("columns", !kRequired, [&] {
      word(edges->columns.size());
      for (const Column& column : edges->columns) {
        text(column.name);
        typed_list(column.values);
      }
    });
  }

 private:
  static constexpr bool kRequired = true;

  template <class Fields>
  void section(std::string_view name, bool required, Fields fields) {
    text(name);
    word(required);
    const std::size_t length_at = out_.own_.size();
    word(0);
    const std::size_t start = out_.size();
    fields();
    const std::uint64_t length = out_.size() - start;
    out_.own_.replace(length_at, sizeof length, bytes_of_value(length));
  }

  template <class T>
  void word(T value) {
    out_.own_ += bytes_of_value(static_cast<std::uint64_t>(value));
  }

  void text(std::string_view value) {
    word(value.size());
    out_.own_ += value;
  }

  void texts(const std::vector<std::string>& values) {
    std::size_t bytes = out_.own_.size();
    for (const auto& value : values) bytes += sizeof(std::uint64_t) + value.size();
    // A string that grows is held twice.
    require_memory(control_, 2 * static_cast<double>(bytes), "saving the graph with its distances");
    word(values.size());
    for (const auto& value : values) text(value);
  }

  template <class T>
  void copy(const std::vector<T>& values) {
    word(values.size());
    out_.own_ += bytes_of<T>(values);
  }

  template <class T>
  void borrow(const std::vector<T>& values) {
    word(values.size());
    if (!values.empty()) out_.borrowed_.emplace_back(out_.own_.size(), bytes_of<T>(values));
  }

  template <class... Lists>
  void typed_list(const std::variant<Lists...>& list) {
    std::visit(
        [&]<class T>(const std::vector<T>& values) {
          word(list_type_of<T>());
          if constexpr (std::is_same_v<T, std::string>) {
            texts(values);
          } else {
            borrow(values);
          }
        },
        list);
  }

  void number(const Number& value) {
    word(value.index());
    std::visit([&](auto x) { out_.own_ += bytes_of_value(x); }, value);
  }

  void decimals(std::optional<int> value) { word(value.value_or(-1)); }

  void table_fields(const Description& table) {
    word(table.type);
    decimals(table.decimals);
    word(table.cutoff.has_value());
    if (table.cutoff) number(*table.cutoff);
    word(table.device);
    word(table.method);
    copy(table.rows);
    copy(table.columns);
  }

  void vertex_fields(const GraphTraits& traits) {
    const Labels& labels = traits.labels;
    word(labels.size());
    word(traits.directed);
    const auto first = labels.first_number();
    word(!first);
    first ? word(*first) : word(labels.size());
    for (Vertex v = 0; !first && v < labels.size(); ++v) text(labels[v]);
    copy(traits.zones);
    copy(traits.no_through);
    text(traits.reading.file);
    text(traits.reading.format);
    text(traits.reading.weights);
    texts(traits.reading.notes);
    texts(traits.reading.warnings);
  }

  void turn_fields(const Graph& graph) {
    word(turns_of(graph).size());
    for (const auto& [in, out, penalty] : turns_of(graph)) {
      out_.own_ += bytes_of_value(in);
      out_.own_ += bytes_of_value(out);
      out_.own_ += bytes_of_value(penalty);
    }
  }

  /// With the profile saved, opening a result need not scan its weights.
  void matrix_fields(const GraphData& graph, const DenseMatrix& weights) {
    word(weights.type());
    word(graph.arcs);
    decimals(graph.weights.decimals);
    number(graph.weights.lightest);
    number(graph.weights.heaviest);
    number(graph.weights.least_magnitude);
    std::vector<std::uint64_t> checksums(weights.rows());
    cpu::parallel_for(weights.rows(), thread_count(control_), [&](std::size_t i, int) {
      check_stop(control_);
      const std::string_view row = row_bytes(weights, i);
      checksums[i] = apsp::checksum(row, i);
      note_touched(row.data(), row.size());
    });
    copy(checksums);
  }

  EncodedDescription& out_;
  const Control& control_;
};

EncodedDescription::EncodedDescription(const Description& description, const Control& control) {
  Encoder(*this, control).encode(description);
}

std::vector<std::string_view> EncodedDescription::pieces() const {
  std::vector<std::string_view> pieces;
  std::size_t done = 0;
  for (const auto& [place, list] : borrowed_) {
    pieces.push_back(std::string_view(own_).substr(done, place - done));
    pieces.push_back(list);
    done = place;
  }
  pieces.push_back(std::string_view(own_).substr(done));
  return pieces;
}

std::size_t EncodedDescription::size() const {
  std::size_t size = own_.size();
  for (const auto& list : borrowed_) size += list.second.size();
  return size;
}

std::uint64_t EncodedDescription::checksum(std::uint64_t seed) const {
  const std::unique_ptr<XXH3_state_t, decltype(&XXH3_freeState)> state(XXH3_createState(),
                                                                       XXH3_freeState);
  if (!state) throw std::bad_alloc();
  XXH3_64bits_reset_withSeed(state.get(), seed);
  for (const std::string_view piece : pieces())
    XXH3_64bits_update(state.get(), piece.data(), piece.size());
  return XXH3_64bits_digest(state.get());
}

}  // namespace apsp::io
