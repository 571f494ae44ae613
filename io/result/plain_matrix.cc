#include "io/result/plain_matrix.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>

#include "engine/api/runtime.h"
#include "engine/api/table.h"
#include "io/label_list.h"
#include "io/npy.h"
#include "io/text.h"

namespace apsp::io {
namespace {

std::string start_of(const StoredFile& file) {
  return file.read(0, std::min<std::uint64_t>(file.size(), kMaxNpyHeaderBytes));
}

std::optional<std::size_t> exact_root(std::size_t square) {
  const auto root = static_cast<std::size_t>(std::llround(std::sqrt(square)));
  return root * root == square ? std::optional(root) : std::nullopt;
}

bool can_hold(ValueType type, const Number& number) {
  return with_type(type, [value = number_as<DoubleDouble>(number)]<class T>(T) {
    return std::is_floating_point_v<T> || abs(value) == kNoPath<double> || value == value.as<T>();
  });
}

}  // namespace

bool is_array_file(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) &&
         (is_npy(start_of(StoredFile(path))) || is_omx_file(path));
}

PlainMatrix::PlainMatrix(const std::filesystem::path& path, const PlainFormat& format,
                         std::span<const Description> tables, Control control)
    : file_(path), format_(format), control_(std::move(control)), type_(format.raw) {
  if (type_ == nullptr) {
    is_omx_file(path) ? open_omx(path) : read_header();
  } else if (file_.size() % type_->bytes != 0) {
    fail(fmt::format("its {} bytes are not a whole number of {} entries", file_.size(),
                     type_->name));
  } else {
    entries_ = file_.size() / type_->bytes;
  }
  if (format.no_path && !can_hold(type_->held_as, *format.no_path)) {
    fail(fmt::format("no {} entry can be --no-path {}", type_->name, to_string(*format.no_path)));
  }
  const Description table = has_labels() ? labelled_table(tables) : unlabelled_table(tables);
  description_ = {
      .graph = table.graph, .rows = table.rows, .columns = table.columns, .type = type_->held_as};
  if (type_->code[0] != 'f') description_.decimals = 0;
}

void PlainMatrix::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", file_.name(), cause));
}

void PlainMatrix::read_header() {
  const std::string start = start_of(file_);
  if (!is_npy(start))
    fail(
        "this is neither a saved result nor a .npy or OMX file; for a raw dump, give its type, as "
        "in "
        "--raw i32");
  const NpyHeader header = parse_npy_header(start, file_.name());
  type_ = find_dtype(header.descr);
  if (type_ == nullptr || type_->name == "bool")
    fail("its entries are not distances; save integers or floats of up to 64 bits");
  if (header.shape.empty() || header.shape.size() > 2)
    fail(fmt::format("the array has {} dimensions; save a matrix", header.shape.size()));
  offset_ = header.data_offset;
  const std::size_t width = header.shape.size() == 2 ? header.shape[1] : 1;
  if (width > 0 && header.shape[0] > (file_.size() - offset_) / type_->bytes / width) {
    fail("the file is cut short of its entries; get the whole file");
  }
  entries_ = header.shape[0] * width;
  big_endian_ = header.descr[0] == '>';
  if (header.shape.size() == 1) return;
  shape_ = {header.shape[0], width};
  if (header.fortran_order) by_columns_ = file_.map(offset_, entries_ * type_->bytes);
}

void PlainMatrix::open_omx(const std::filesystem::path& path) {
  ByteSource bytes(path, control_);
  omx_.emplace(bytes, MatrixChoice{"\a--table\a", format_.table, "distance"}, control_);
  type_ = find_dtype(fmt::format("{}{}", name(omx_->type)[0], size_of(omx_->type)));
  shape_ = {omx_->rows, omx_->columns};
  if (!format_.no_path && omx_->missing && can_hold(omx_->type, *omx_->missing)) {
    format_.no_path = omx_->missing;
  }
}

Description PlainMatrix::labelled_table(std::span<const Description> tables) const {
  std::vector<std::string> all = omx_->row_labels;
  const Labels of_rows = Labels::named(all);
  std::ranges::copy_if(omx_->column_labels, std::back_inserter(all),
                       [&](const std::string& label) { return !of_rows.find(label); });
  const auto is_known = [&](const std::string& label) {
    return tables[0].graph.labels().find(label).has_value();
  };
  const Graph graph =
      !tables.empty() && !format_.keeps_own_graph && std::ranges::all_of(all, is_known)
          ? tables[0].graph
          : Graph::from_edges(all.size(), {}, {.labels = Labels::named(all)});
  return {.graph = graph,
          .rows = find_vertices(graph.labels(), omx_->row_labels, file_.name()),
          .columns = find_vertices(graph.labels(), omx_->column_labels, file_.name())};
}

Description PlainMatrix::unlabelled_table(std::span<const Description> tables) const {
  const auto fitting =
      std::ranges::find_if(tables, [this](const auto& table) { return fits(table); });
  if (fitting == tables.end() && !tables.empty()) {
    fail(fmt::format("it holds {}, but {} x {} are expected{}", shape(), tables[0].rows.size(),
                     tables[0].columns.size(),
                     format_.raw != nullptr
                         ? "; check the type after --raw, and give --pitch if rows are padded"
                         : ""));
  }
  return tables.empty() ? own_table() : *fitting;
}

bool PlainMatrix::fits(const Description& table) const {
  const std::size_t rows = table.rows.size();
  const std::size_t columns = table.columns.size();
  if (shape_) return *shape_ == std::pair(rows, columns);
  // A padded matrix may have spare rows too.
  if (format_.pitch > 0)
    return format_.pitch >= columns && entries_ % format_.pitch == 0 &&
           entries_ / format_.pitch >= rows;
  return entries_ == rows * columns;
}

Description PlainMatrix::own_table() const {
  const std::optional<std::size_t> side = exact_root(entries_);
  if (!shape_ && (!side || format_.pitch > 0)) {
    fail(fmt::format(
        "it holds {}, of no known shape; compare it with a saved result, or use `apsp verify`",
        shape()));
  }
  const auto [rows, columns] = shape_ ? *shape_ : std::pair(*side, *side);
  const std::size_t n = std::max(rows, columns);
  return {.graph = Graph::from_edges(n, {}, {.labels = Labels::numbered(n, omx_ ? 1 : 0)}),
          .rows = first_rows(rows),
          .columns = first_rows(columns)};
}

std::string PlainMatrix::shape() const {
  if (shape_) return fmt::format("{} x {} entries", shape_->first, shape_->second);
  const std::optional<std::size_t> side = exact_root(entries_);
  return fmt::format("{} {} entries{}", entries_, type_->name,
                     side ? fmt::format(" ({0} x {0})", *side) : "");
}

std::string PlainMatrix::format() const {
  if (omx_) return fmt::format("OMX {} {}", type_->name, quote(omx_->name));
  return fmt::format("{} {}", format_.raw != nullptr ? "raw" : "NumPy", type_->name);
}

void PlainMatrix::read_row(Vertex row, std::span<char> bytes) const {
  const std::size_t size = type_->bytes;
  const std::size_t columns = description_.columns.size();
  if (omx_) {
    omx_->read_rows(row, {omx_->type, 1, columns, bytes.data(), columns});
  } else if (by_columns_) {
    const auto* entries = static_cast<const char*>(by_columns_.get());
    for (std::size_t j = 0; j < columns; ++j)
      std::memcpy(&bytes[j * size], entries + (j * shape_->first + row) * size, size);
  } else {
    file_.read(offset_ + row * std::max(format_.pitch, columns) * size, bytes);
  }
  for (std::size_t j = 0; big_endian_ && j < columns; ++j)
    std::ranges::reverse(bytes.subspan(j * size, size));
}

void PlainMatrix::mark_no_paths(Vertex row, const DenseMatrix& entries) const {
  if (!format_.no_path || number_as<double>(*format_.no_path) == kNoPath<double>) return;
  with_type(entries.type(), [&]<class T>(T) {
    if (std::is_integral_v<T> && std::isinf(number_as<double>(*format_.no_path))) return;
    const T mark = number_as<T>(*format_.no_path);
    T* values = entries.row<T>(0);
    for (std::size_t j = 0; j < entries.columns(); ++j) {
      const bool marked = values[j] == mark || (std::isnan(mark) && std::isnan(values[j]));
      if (marked && (mark != 0 || description_.columns[j] != description_.rows[row]))
        values[j] = kNoPath<T>;
    }
  });
}

void PlainMatrix::read_rows(std::span<const Vertex> rows, const DenseMatrix& out) {
  check_rows(description_, rows, out);
  cpu::parallel_ranges(rows.size(), rows_per_task(out.columns()), omx_ ? 1 : thread_count(control_),
                       [&](std::size_t first, std::size_t last, int) {
                         check_stop(control_);
                         std::vector<char> bytes(out.columns() * type_->bytes);
                         for (std::size_t i = first; i < last; ++i) {
                           read_row(rows[i], bytes);
                           const DenseMatrix entries = out.slice(i, 1);
                           // A uint64 past i64 wraps round, and so shows as the wrong distance that
                           // it is.
                           type_->convert(bytes.data(), entries.data(), out.columns());
                           mark_no_paths(rows[i], entries);
                         }
                       });
  file_.check_unchanged();
}

}  // namespace apsp::io
