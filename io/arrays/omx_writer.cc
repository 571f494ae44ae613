// Writes OMX in the layout that openmatrix, AequilibraE and ActivitySim open. It holds no times, so
// the same tables give the same bytes.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/arrays/hdf5.h"
#include "io/arrays/omx.h"
#include "io/text.h"

namespace apsp::io {
namespace {

using hdf5::call;
using hdf5::Handle;

/// Readers cache 1 MiB of chunks unless they are told otherwise.
constexpr std::size_t kChunkBytes = 256 << 10;

/// With no dimensions, one value.
Handle space_of(std::initializer_list<hsize_t> shape) {
  return Handle(APSP_H5(H5Screate_simple), static_cast<int>(shape.size()), shape.begin(), nullptr);
}

Handle text_type(std::size_t bytes, H5T_cset_t characters) {
  Handle type(APSP_H5(H5Tcopy), APSP_H5(H5T_C_S1_g));
  call(APSP_H5(H5Tset_size), type.id(), bytes);
  call(APSP_H5(H5Tset_strpad), type.id(), H5T_STR_NULLPAD);
  call(APSP_H5(H5Tset_cset), type.id(), characters);
  return type;
}

void add_attribute(const Handle& owner, const char* name, hid_t type, const Handle& space,
                   const void* values) {
  const Handle attribute(APSP_H5(H5Acreate2), owner.id(), name, type, space.id(), H5P_DEFAULT,
                         H5P_DEFAULT);
  call(APSP_H5(H5Awrite), attribute.id(), type, values);
}

Handle add_group(const Handle& file, const char* name) {
  return Handle(APSP_H5(H5Gcreate2), file.id(), name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
}

Handle add_dataset(const Handle& group, const std::string& name, hid_t type, const Handle& space,
                   std::span<const hsize_t> chunk = {}) {
  const Handle storage(APSP_H5(H5Pcreate), APSP_H5(H5P_CLS_DATASET_CREATE_ID_g));
  call(APSP_H5(H5Pset_obj_track_times), storage.id(), false);
  if (!chunk.empty()) call(APSP_H5(H5Pset_chunk), storage.id(), 2, chunk.data());
  return Handle(APSP_H5(H5Dcreate2), group.id(), name.c_str(), type, space.id(), H5P_DEFAULT,
                storage.id(), H5P_DEFAULT);
}

/// Integers if all are, named `name`; and else the labels as text, named `text_name`.
Handle add_lookup(const Handle& group, const char* name, const char* text_name,
                  const Tables& tables, std::span<const Vertex> vertices) {
  const auto add = [&](const char* called, hid_t stored, hid_t given, const void* values) {
    Handle lookup = add_dataset(group, called, stored, space_of({vertices.size()}));
    call(APSP_H5(H5Dwrite), lookup.id(), given, H5S_ALL, H5S_ALL, H5P_DEFAULT, values);
    return lookup;
  };
  const Labels& labels = tables.shape.graph.labels();
  if (const auto ids = integer_labels(labels, vertices)) {
    const bool narrow =
        std::ranges::all_of(*ids, [](std::int64_t id) { return std::in_range<std::int32_t>(id); });
    return add(name, narrow ? APSP_H5(H5T_STD_I32LE_g) : APSP_H5(H5T_STD_I64LE_g),
               APSP_H5(H5T_NATIVE_INT64_g), ids->data());
  }
  std::size_t width = 1;
  for (const Vertex v : vertices) width = std::max(width, labels[v].size());
  require_memory(tables.control, 1.0 * width * vertices.size(), "the labels");
  std::string texts(width * vertices.size(), '\0');
  for (std::size_t i = 0; i < vertices.size(); ++i)
    labels[vertices[i]].copy(&texts[i * width], width);
  const Handle type = text_type(width, H5T_CSET_UTF8);
  return add(text_name, type.id(), type.id(), texts.data());
}

void add_frame(const Handle& file, const Tables& tables) {
  const Description& table = tables.shape;
  const hid_t integer = APSP_H5(H5T_NATIVE_INT32_g);
  const std::array shape = {static_cast<std::int32_t>(table.rows.size()),
                            static_cast<std::int32_t>(table.columns.size())};
  add_attribute(file, "OMX_VERSION", text_type(3, H5T_CSET_ASCII).id(), space_of({}), "0.2");
  add_attribute(file, "SHAPE", integer, space_of({2}), shape.data());
  const Handle lookups = add_group(file, "lookup");
  if (table.rows == table.columns) {
    add_lookup(lookups, "main_index", "labels", tables, table.rows);
    return;
  }
  for (const std::int32_t side : {0, 1}) {
    const char* name = side == 0 ? "origins" : "destinations";
    add_attribute(add_lookup(lookups, name, name, tables, side == 0 ? table.rows : table.columns),
                  "DIM", integer, space_of({}), &side);
  }
}

hid_t stored_type(ValueType type) {
  return type == ValueType::kF32 ? APSP_H5(H5T_NATIVE_FLOAT_g) : APSP_H5(H5T_NATIVE_DOUBLE_g);
}

/// The rows, which are the table's from `first` on, as reals. Integers are converted into `spare`.
const void* as_reals(const Tables& tables, const std::string& name, std::size_t first,
                     const DenseMatrix& rows, std::vector<double>& spare) {
  return with_type(rows.type(), [&]<class T>(T) -> const void* {
    if constexpr (std::is_integral_v<T>) {
      const std::span<const T> entries(rows.row<T>(0), rows.rows() * rows.columns());
      spare.resize(entries.size());
      for (std::size_t k = 0; k < entries.size(); ++k) {
        spare[k] = entries[k] == kNoPath<T> ? kNoPath<double> : static_cast<double>(entries[k]);
        if (sizeof(T) < sizeof(double) || entries[k] == kNoPath<T> ||
            (spare[k] < 0x1p63 && static_cast<T>(spare[k]) == entries[k])) {
          continue;
        }
        const Description& table = tables.shape;
        throw InputError(fmt::format(
            "OMX holds 64-bit floats, which would round the {} from {} to {}, {}; save it as .npz "
            "or .csv",
            printable(name), quote(table.graph.labels()[table.rows[first + k / rows.columns()]]),
            quote(table.graph.labels()[table.columns[k % rows.columns()]]), entries[k]));
      }
      return spare.data();
    } else {
      return rows.data();
    }
  });
}

void add_matrices(const Handle& file, const Tables& tables) {
  const std::size_t rows = tables.shape.rows.size();
  const std::size_t columns = tables.shape.columns.size();
  // openmatrix lists only chunked matrices. Chunks of even height leave little of the last unused.
  const std::size_t chunks =
      std::max<std::size_t>(1, rows * columns * sizeof(double) / kChunkBytes);
  const std::array<hsize_t, 2> chunk = {std::max<std::size_t>(1, ceil_div(rows, chunks)),
                                        std::max<std::size_t>(1, columns)};
  const Handle data = add_group(file, "data");
  std::vector<Handle> matrices;
  matrices.reserve(tables.list.size());
  for (const auto& [name, type] : tables.list) {
    if (name.find('/') != std::string::npos || name == ".") {
      throw InputError(fmt::format(
          "a matrix in an OMX file cannot be named {}; rename the column, or save it as .csv",
          quote(name)));
    }
    matrices.push_back(
        add_dataset(data, name, stored_type(type), space_of({rows, columns}), chunk));
  }
  std::vector<double> spare;
  tables.visit([&](std::size_t first, std::span<const DenseMatrix> blocks) {
    for (std::size_t t = 0; t < blocks.size() && columns > 0; ++t) {
      for (std::size_t done = 0, count = 0; done < blocks[t].rows(); done += count) {
        check_stop(tables.control);
        const std::size_t row = first + done;
        count = std::min<std::size_t>(chunk[0] - row % chunk[0], blocks[t].rows() - done);
        const hdf5::RowSpaces spaces(matrices[t], row, count, columns);
        call(APSP_H5(H5Dwrite), matrices[t].id(), stored_type(blocks[t].type()),
             spaces.in_memory.id(), spaces.in_file.id(), H5P_DEFAULT,
             as_reals(tables, tables.list[t].name, row, blocks[t].slice(done, count), spare));
      }
    }
  });
  for (Handle& matrix : matrices) matrix.close();
}

}  // namespace

void write_omx(const Tables& tables, DurableFile& file, std::string_view shown) {
  double pair_bytes = 0;
  for (const NamedTable& table : tables.list) pair_bytes += table.type == ValueType::kF32 ? 4 : 8;
  file.require_space(pair_bytes * tables.shape.rows.size() * tables.shape.columns.size());
  try {
    Handle root = hdf5::open_file(file.descriptor(), hdf5::kTruncate);
    add_frame(root, tables);
    add_matrices(root, tables);
    root.close();
  } catch (const hdf5::Failure& failure) {
    throw ResourceError(fmt::format("cannot write {}: {}; free some space or write to another disk",
                                    shown, failure.what()));
  }
}

}  // namespace apsp::io
