#include "io/result/saved_result.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/npy.h"
#include "io/result/description.h"
#include "io/result/layout.h"
#include "io/result/stored_file.h"
#include "io/text.h"

namespace apsp {
namespace {

using io::Footer;
using io::kResultDataOffset;
using io::StoredFile;

[[noreturn]] void fail_altered(const StoredFile& file, std::string_view fault) {
  throw InputError(
      fmt::format("{}: the result has been altered or damaged: {}; copy it or solve it again",
                  file.name(), fault));
}

std::optional<Footer> find_footer(const StoredFile& file) {
  Footer footer;
  if (file.size() < kResultDataOffset + sizeof footer) return std::nullopt;
  file.read(file.size() - sizeof footer, {reinterpret_cast<char*>(&footer), sizeof footer});
  return footer.magic == io::kResultMagic ? std::optional(footer) : std::nullopt;
}

/// Whether the file starts as only a result does (NumPy pads a matrix's header to 128 bytes) and is
/// not just that matrix.
bool starts_as_result(const StoredFile& file) {
  const std::string start = file.read(0, std::min<std::uint64_t>(file.size(), kResultDataOffset));
  constexpr std::size_t kPreambleBytes = 10;  // NumPy's magic, its version and the header's length
  const std::string ours = io::npy_header(ValueType::kI32, 0, 0, kResultDataOffset);
  if (!start.starts_with(ours.substr(0, kPreambleBytes))) return false;
  if (start.size() < kResultDataOffset) return true;
  const io::NpyHeader header = io::parse_npy_header(start, file.name());
  const auto type = header.value_type();
  return type && header.shape.size() == 2 &&
         file.size() != kResultDataOffset + header.shape[0] * header.shape[1] * size_of(*type);
}

Footer read_footer(const StoredFile& file) {
  const auto footer = find_footer(file);
  if (!footer && starts_as_result(file)) {
    throw InputError(fmt::format(
        "{}: the result is cut short, or its end has been altered: its {} bytes do not end in a "
        "trailer; copy it or solve it again",
        file.name(), file.size()));
  }
  if (!footer) throw InputError(file.name() + " is not a result that apsp saved");
  if (footer->format_checksum != checksum(io::bytes_of_value(footer->format))) {
    fail_altered(file, "its format number does not match its checksum");
  }
  if (footer->format == 0 || footer->format > io::kResultFormat) {
    throw InputError(
        fmt::format("{}: the result has format {}, from a newer version of apsp; this one reads up "
                    "to format {}, so "
                    "upgrade it or solve again",
                    file.name(), footer->format, io::kResultFormat));
  }
  if (footer->description_offset < kResultDataOffset ||
      footer->description_offset > file.size() - sizeof(Footer)) {
    fail_altered(file, "its trailer lies outside it");
  }
  return *footer;
}

DenseMatrix map_matrix(const StoredFile& file, std::uint64_t offset, ValueType type,
                       std::size_t rows, std::size_t columns) {
  const auto entries = file.map(offset, rows * columns * size_of(type));
  return {type, rows, columns, entries.get(), columns, entries};
}

io::SavedDescription read_description(const StoredFile& file, const Footer& footer,
                                      const Control& control) {
  const std::uint64_t offset = footer.description_offset;
  const std::size_t size = file.size() - sizeof footer - offset;
  const auto mapping = file.map(offset, size);
  const std::string_view bytes(static_cast<const char*>(mapping.get()), size);
  if (checksum(bytes) != footer.description_checksum) {
    fail_altered(file, "its labels and graph do not match their checksum");
  }
  // The graph takes as much as its bytes do, and more for labels and texts.
  require_memory(control, 2.0 * static_cast<double>(size), "the graph in " + file.name());
  try {
    return io::decode_description(bytes, footer.format, [&](ValueType type, std::size_t n) {
      const std::size_t weight_bytes = n * n * size_of(type);
      if (weight_bytes > offset) throw InputError("its graph lies outside it");
      return map_matrix(file, offset - weight_bytes, type, n, n);
    });
  } catch (const io::UnknownSection& name) {
    throw InputError(fmt::format(
        "{}: the result needs its section {}, from a newer version of apsp; upgrade this one or "
        "solve again",
        file.name(), io::quote(name.what())));
  } catch (const InputError& fault) {
    fail_altered(file, io::printable(fault.what()));  // it may show a label
  }
}

/// Checks the header, the padding and the offsets against the description.
io::ResultLayout check_layout(const StoredFile& file, const Footer& footer,
                              const Description& table) {
  const std::size_t rows = table.rows.size();
  io::ResultLayout layout(table);
  if (layout.description > footer.description_offset ||
      (footer.format == 1 && layout.description < footer.description_offset)) {
    fail_altered(file, "its matrix is not of the size that its trailer gives");
  }
  if (file.read(0, kResultDataOffset) !=
      io::npy_header(table.type, rows, table.columns.size(), kResultDataOffset)) {
    fail_altered(file, "its header does not match its trailer");
  }
  const std::string padding =
      file.read(layout.checksum(rows), layout.weights - layout.checksum(rows));
  if (padding != std::string(padding.size(), '\0')) fail_altered(file, "its padding is not zero");
  // A later section may keep what is to be mapped before the weights.
  layout.weights += footer.description_offset - layout.description;
  layout.description = footer.description_offset;
  return layout;
}

}  // namespace

bool is_result_file(const std::filesystem::path& path) {
  try {
    // Even opening a pipe would disturb its writer.
    if (std::error_code ignored; !std::filesystem::is_regular_file(path, ignored)) return false;
    const StoredFile file(path);
    return find_footer(file) || starts_as_result(file);
  } catch (const InputError&) {
    return false;
  }
}

struct SavedResult::State {
  State(const std::filesystem::path& path, Control limits)
      : control(std::move(limits)),
        file(path),
        footer(read_footer(file)),
        saved(read_description(file, footer, control)),
        layout(check_layout(file, footer, saved.description)) {}

  std::string label(Vertex vertex) const {
    return io::quote(saved.description.graph.labels()[vertex]);
  }

  Control control;
  StoredFile file;
  Footer footer;
  io::SavedDescription saved;
  io::ResultLayout layout;
};

SavedResult::SavedResult(const std::filesystem::path& path, const Control& control)
    : SavedResult(open_unchecked(path, control)) {
  check_weights(*this, first_rows(state_->saved.weight_checksums.size()));
}

SavedResult open_unchecked(const std::filesystem::path& path, const Control& control) {
  return SavedResult(std::make_unique<SavedResult::State>(path, control));
}

SavedResult::SavedResult(std::unique_ptr<State> state) : state_(std::move(state)) {}
SavedResult::SavedResult(SavedResult&&) noexcept = default;
SavedResult& SavedResult::operator=(SavedResult&&) noexcept = default;
SavedResult::~SavedResult() = default;

const Description& SavedResult::description() const { return state_->saved.description; }
const Control& SavedResult::control() const { return state_->control; }

void SavedResult::read_rows(std::span<const Vertex> rows, const DenseMatrix& out) {
  const State& state = *state_;
  const Description& table = state.saved.description;
  check_rows(table, rows, out);
  const std::size_t bytes = state.layout.row_bytes;
  cpu::parallel_ranges(
      rows.size(), io::rows_per_task(bytes), thread_count(state.control),
      [&](std::size_t begin, std::size_t end, int) {
        check_stop(state.control);
        for (std::size_t i = begin; i < end; ++i) {
          state.file.read(state.layout.row(rows[i]), {io::row_start(out, i), bytes});
          const std::uint64_t found =
              io::row_checksum(io::row_bytes(out, i), rows[i], state.footer.description_checksum);
          if (state.file.read(state.layout.checksum(rows[i]), sizeof found) !=
              io::bytes_of_value(found)) {
            fail_altered(state.file,
                         fmt::format("the distances from {} do not match their checksum",
                                     state.label(table.rows[rows[i]])));
          }
        }
      });
}

void check_weights(const SavedResult& saved, std::span<const Vertex> tails) {
  const SavedResult::State& state = *saved.state_;
  const DenseMatrix* weights = io::weight_matrix(state.saved.description.graph);
  if (weights == nullptr) return;  // a list of edges was checked with the description
  const std::size_t bytes = weights->columns() * size_of(weights->type());
  cpu::parallel_ranges(
      tails.size(), io::rows_per_task(bytes), thread_count(state.control),
      [&](std::size_t begin, std::size_t end, int) {
        check_stop(state.control);
        // Reading, unlike touching the mapping, adds nothing to the process's memory.
        std::string row(bytes, '\0');
        for (const Vertex tail : tails.subspan(begin, end - begin)) {
          if (tail >= weights->rows()) throw InputError(fmt::format("there is no vertex {}", tail));
          state.file.read(state.layout.weights + tail * bytes, row);
          if (checksum(row, tail) != state.saved.weight_checksums[tail]) {
            fail_altered(state.file, fmt::format("the edges from {} do not match their checksum",
                                                 state.label(tail)));
          }
        }
      });
}

DenseMatrix SavedResult::map() const {
  const Description& table = description();
  return map_matrix(state_->file, kResultDataOffset, table.type, table.rows.size(),
                    table.columns.size());
}

}  // namespace apsp
