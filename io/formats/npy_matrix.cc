// A square NumPy array of weights. It is mapped as it is where the engine can use it so, and
// otherwise converted a row at a time.
#include <fmt/core.h>

#include <algorithm>

#include "engine/api/runtime.h"
#include "io/dtype.h"
#include "io/formats/matrix_sink.h"
#include "io/npy.h"
#include "io/result/layout.h"

namespace apsp::io {
namespace {

const Dtype& weight_dtype(const Input& input, std::string_view descr) {
  const Dtype* found = find_dtype(descr);
  if (found == nullptr) {
    input.bytes.fail(
        fmt::format("entries of type {} are not weights; save integers or floats of up to 64 bits",
                    quote(descr)));
  }
  return *found;
}

std::size_t side_of(const Input& input, const std::vector<std::size_t>& shape) {
  if (shape.size() != 2) {
    input.bytes.fail(fmt::format("the array has {}; save a square matrix of weights",
                                 counted(shape.size(), "dimension")));
  }
  if (shape[0] != shape[1]) {
    input.bytes.fail(fmt::format(
        "the array is {} x {}; save a square matrix of weights, or a list of edges as text",
        shape[0], shape[1]));
  }
  if (shape[0] > kMaxVertices) {
    input.bytes.fail(fmt::format("{} vertices are past the limit of {}", shape[0], kMaxVertices));
  }
  return shape[0];
}

[[noreturn]] void fail_cut(const Input& input, std::size_t n) {
  input.bytes.fail(
      fmt::format("the file is cut short of its {} x {} entries; get the whole file", n, n));
}

/// Distances with a trailer are not weights: their labels and zones would be lost.
void refuse_saved_result(const Input& input, const NpyHeader& header, bool has_trailer) {
  if (header.data_offset == kResultDataOffset && has_trailer) {
    input.bytes.fail("this is a saved result, not a graph; give a result as an uncompressed file");
  }
}

/// Whether the matrix is only ever walked along its rows, so that a few at a time are enough.
bool can_page(const Input& input, const NpyHeader& header) {
  return !header.fortran_order && input.traits.directed;
}

DenseMatrix room_for_entries(const Input& input, const NpyHeader& header, ValueType type,
                             std::size_t n) {
  const Control& control = input.options.control;
  const std::size_t bytes = n * n * size_of(type);
  // A solve needs about as much again. Only a plain file proves that its header tells the truth.
  if (!can_page(input, header) || !input.bytes.plain_size() || bytes == 0 ||
      fits_in_memory(control, 2.0 * bytes)) {
    return allocate_matrix(input, type, n);
  }
  const std::shared_ptr<void> scratch = paged_scratch(bytes, control);
  return {type, n, n, scratch.get(), n, scratch};
}

DenseMatrix read_entries(Input& input, const NpyHeader& header, const Dtype& type, std::size_t n) {
  DenseMatrix matrix = room_for_entries(input, header, type.held_as, n);
  input.bytes.skip(header.data_offset);
  std::vector<char> raw(n * type.bytes);
  const bool false_is_no_edge = type.name == "bool" && input.options.zeros == Zeros::kAsk;
  for (std::size_t i = 0; i < n; ++i) {
    if (input.bytes.read(raw) < raw.size()) fail_cut(input, n);
    for (std::size_t at = 0; header.descr[0] == '>' && at < raw.size(); at += type.bytes) {
      std::reverse(&raw[at], &raw[at] + type.bytes);
    }
    if (false_is_no_edge) std::ranges::replace(raw, '\0', '\xff');
    if (!type.convert(raw.data(), matrix.slice(i, 1).data(), n)) {
      input.bytes.fail(
          "an entry is past the largest signed 64-bit integer; scale the weights down");
    }
    note_touched(matrix.slice(i, 1).data(), n * size_of(type.held_as));
  }
  refuse_saved_result(input, header, !input.bytes.peek(1).empty());
  if (input.bytes.decoded()) input.bytes.skip(std::numeric_limits<std::size_t>::max());
  return matrix;
}

Graph graph_of_entries(Input& input, const Dtype& type, const DenseMatrix& entries, Order order) {
  if (type.code[0] == 'i' || type.code[0] == 'u') {
    const std::size_t bits = 8 * type.bytes - (type.code[0] == 'i');
    const std::uint64_t maximum = ~std::uint64_t{0} >> (64 - bits);
    if (type.bytes > 2 || !weigh_narrow_maximum(input, entries, static_cast<int>(maximum))) {
      input.note(fmt::format("an entry of {} is no edge", maximum));
    }
  }
  return matrix_graph(input, entries, order);
}

Graph read_npy_matrix(Input& input) {
  const NpyHeader header =
      parse_npy_header(input.bytes.peek(kMaxNpyHeaderBytes), input.bytes.name());
  const Dtype& type = weight_dtype(input, header.descr);
  const std::size_t n = side_of(input, header.shape);
  if (const auto size = input.bytes.plain_size()) {
    const std::size_t end = header.data_offset + n * n * type.bytes;
    if (*size < end) fail_cut(input, n);
    refuse_saved_result(input, header, *size > end);
  }
  input.describe(fmt::format("NumPy {} matrix", type.name), true);
  input.traits.labels = Labels::numbered(n);

  // Mapped pages count against a limit on memory, so under one they must not pile up.
  const Control& control = input.options.control;
  const bool as_it_is = header.value_type() && !header.fortran_order &&
                        header.data_offset % type.bytes == 0 && !rewrites_entries(input.options) &&
                        (control.memory_bytes == 0 || can_page(input, header));
  if (const std::shared_ptr<void> mapping =
          as_it_is ? paged(input.bytes.map(), input.bytes.plain_size().value_or(0), control)
                   : nullptr) {
    void* entries = static_cast<char*>(mapping.get()) + header.data_offset;
    return graph_of_entries(input, type, {type.held_as, n, n, entries, n, mapping}, Order::kByRows);
  }
  return graph_of_entries(input, type, read_entries(input, header, type, n),
                          header.fortran_order ? Order::kByColumns : Order::kByRows);
}

bool is_npy_matrix(Input& input) {
  return is_npy(input.bytes.peek(8)) || input.has_extension({".npy"});
}

}  // namespace

extern const FormatReader kNpyReader = {Format::kNpy, "npy", false, is_npy_matrix, read_npy_matrix};

}  // namespace apsp::io
