// Reads OMX as the modelling packages and the openmatrix library write it.
#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <unordered_set>

#include "io/arrays/hdf5.h"
#include "io/arrays/omx.h"
#include "io/input/heading.h"
#include "io/input/number.h"

namespace apsp::io {
namespace {

using hdf5::call;
using hdf5::Handle;

/// What programs call the lookup that holds the zones' ids, as column_key() spells it.
constexpr std::array<std::string_view, 10> kZoneLookups = {
    "mainindex", "labels", "taz",        "no",      "zone",
    "zones",     "zoneid", "zonenumber", "origins", "destinations"};

Handle dataset_access() {
  Handle access(APSP_H5(H5Pcreate), APSP_H5(H5P_CLS_DATASET_ACCESS_ID_g));
  // A file must not lead to others, which whoever sent it could not read.
  const H5L_elink_traverse_t refuse = [](auto...) { return herr_t{-1}; };
  call(APSP_H5(H5Pset_elink_cb), access.id(), refuse, nullptr);
  // Packed chunks are often a few hundred rows high, and each should be unpacked once.
  constexpr std::size_t kCacheSlots = 10007;
  constexpr std::size_t kCacheBytes = 32 << 20;
  call(APSP_H5(H5Pset_chunk_cache), access.id(), kCacheSlots, kCacheBytes, 1.0);
  return access;
}

std::vector<hsize_t> shape_of(const Handle& space) {
  std::vector<hsize_t> shape(call(APSP_H5(H5Sget_simple_extent_ndims), space.id()));
  call(APSP_H5(H5Sget_simple_extent_dims), space.id(), shape.data(), nullptr);
  return shape;
}

}  // namespace

struct Dataset {
  std::string name;
  Handle handle;
  Handle type;
  std::vector<hsize_t> shape;

  H5T_class_t kind() const { return call(APSP_H5(H5Tget_class), type.id()); }
  std::size_t entry_bytes() const { return call(APSP_H5(H5Tget_size), type.id()); }

  void read(hid_t as, void* out) const {
    call(APSP_H5(H5Dread), handle.id(), as, H5S_ALL, H5S_ALL, H5P_DEFAULT, out);
  }

  /// An attribute that is one number.
  std::optional<double> number(const char* attribute_name) const {
    if (call(APSP_H5(H5Aexists), handle.id(), attribute_name) == 0) return std::nullopt;
    const Handle attribute(APSP_H5(H5Aopen), handle.id(), attribute_name, H5P_DEFAULT);
    const Handle space(APSP_H5(H5Aget_space), attribute.id());
    const Handle stored(APSP_H5(H5Aget_type), attribute.id());
    const H5T_class_t stored_kind = call(APSP_H5(H5Tget_class), stored.id());
    if (call(APSP_H5(H5Sget_simple_extent_npoints), space.id()) != 1 ||
        (stored_kind != H5T_INTEGER && stored_kind != H5T_FLOAT)) {
      return std::nullopt;
    }
    double value = 0;
    call(APSP_H5(H5Aread), attribute.id(), APSP_H5(H5T_NATIVE_DOUBLE_g), &value);
    return value;
  }
};

namespace {

/// The datasets in a group that have `rank` dimensions, by name.
std::vector<Dataset> datasets_in(const Handle& file, const char* group_name, std::size_t rank) {
  std::vector<Dataset> found;
  if (call(APSP_H5(H5Lexists), file.id(), group_name, H5P_DEFAULT) == 0) return found;
  const Handle access = dataset_access();
  const Handle group(APSP_H5(H5Oopen), file.id(), group_name, access.id());
  H5G_info_t members{};
  call(APSP_H5(H5Gget_info), group.id(), &members);
  for (hsize_t i = 0; i < members.nlinks; ++i) {
    std::string name;
    const auto get_name = [&] {
      return call(APSP_H5(H5Lget_name_by_idx), group.id(), ".", H5_INDEX_NAME, H5_ITER_INC, i,
                  name.data(), name.size() + 1, H5P_DEFAULT);
    };
    name.resize(get_name());
    get_name();
    const H5I_type_t kind = call(
        APSP_H5(H5Iget_type), Handle(APSP_H5(H5Oopen), group.id(), name.c_str(), access.id()).id());
    if (kind != H5I_DATASET) continue;
    Handle handle(APSP_H5(H5Dopen2), group.id(), name.c_str(), access.id());
    const Handle storage(APSP_H5(H5Dget_create_plist), handle.id());
    if (call(APSP_H5(H5Pget_external_count), storage.id()) > 0 ||
        call(APSP_H5(H5Pget_layout), storage.id()) == H5D_VIRTUAL) {
      throw hdf5::Failure(quote(name) + " is kept in other files");
    }
    std::vector<hsize_t> shape = shape_of(Handle(APSP_H5(H5Dget_space), handle.id()));
    if (shape.size() != rank) continue;
    Handle type(APSP_H5(H5Dget_type), handle.id());
    found.push_back({std::move(name), std::move(handle), std::move(type), std::move(shape)});
  }
  return found;
}

template <class T>
std::vector<std::string> numbers_in(const Dataset& lookup, hid_t as) {
  std::vector<T> numbers(lookup.shape[0]);
  lookup.read(as, numbers.data());
  std::vector<std::string> labels;
  labels.reserve(numbers.size());
  for (const T number : numbers) labels.push_back(plain_id(fmt::format("{}", number)));
  return labels;
}

std::vector<std::string> texts_in(const Dataset& lookup) {
  const std::size_t count = lookup.shape[0];
  std::vector<std::string> labels;
  labels.reserve(count);
  if (call(APSP_H5(H5Tis_variable_str), lookup.type.id()) > 0) {
    const Handle as(APSP_H5(H5Tget_native_type), lookup.type.id(), H5T_DIR_DEFAULT);
    std::vector<char*> texts(count);
    lookup.read(as.id(), static_cast<void*>(texts.data()));
    for (char* text : texts) {
      labels.emplace_back(text != nullptr ? text : "");
      call(APSP_H5(H5free_memory), text);
    }
    return labels;
  }
  const std::size_t width = lookup.entry_bytes();
  const Handle as(APSP_H5(H5Tcopy), lookup.type.id());
  call(APSP_H5(H5Tset_strpad), as.id(), H5T_STR_NULLPAD);
  std::vector<char> texts(count * width);
  lookup.read(as.id(), texts.data());
  for (std::size_t at = 0; at < texts.size(); at += width) {
    labels.emplace_back(&texts[at], ::strnlen(&texts[at], width));
  }
  return labels;
}

std::vector<std::string> labels_in(const Dataset& lookup, const Control& control) {
  constexpr std::size_t kLabelBytes = 100;
  require_memory(control, 1.0 * lookup.shape[0] * (lookup.entry_bytes() + kLabelBytes),
                 "the zones");
  if (lookup.kind() == H5T_STRING) return texts_in(lookup);
  if (lookup.kind() == H5T_FLOAT) return numbers_in<double>(lookup, APSP_H5(H5T_NATIVE_DOUBLE_g));
  if (lookup.kind() != H5T_INTEGER) return {};
  return call(APSP_H5(H5Tget_sign), lookup.type.id()) == H5T_SGN_NONE
             ? numbers_in<std::uint64_t>(lookup, APSP_H5(H5T_NATIVE_UINT64_g))
             : numbers_in<std::int64_t>(lookup, APSP_H5(H5T_NATIVE_INT64_g));
}

hid_t native_type(ValueType type) {
  return std::array{APSP_H5(H5T_NATIVE_INT32_g), APSP_H5(H5T_NATIVE_INT64_g),
                    APSP_H5(H5T_NATIVE_FLOAT_g),
                    APSP_H5(H5T_NATIVE_DOUBLE_g)}[static_cast<std::size_t>(type)];
}

}  // namespace

struct OmxMatrix::File {
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", shown, cause));
  }

  [[noreturn]] void fail_to_read(const hdf5::Failure& failure) const {
    fail(
        fmt::format("it cannot be read as OMX: {}; get the whole file, or save it again with "
                    "zlib or no compression",
                    failure.what()));
  }

  void open(ByteSource& bytes, const Control& control) {
    if (!is_hdf5(bytes.peek(8))) fail("this is not HDF5, as an OMX file is");
    if (bytes.plain_size()) stored = Descriptor(::open(bytes.name().c_str(), O_RDONLY | O_CLOEXEC));
    if (!stored) {
      copy.emplace(DurableFile::scratch(0, control));
      std::vector<char> piece(1 << 20);
      while (const std::size_t count = bytes.read(piece)) copy->write({piece.data(), count});
    }
    handle = hdf5::open_file(stored ? stored.get() : copy->descriptor(), hdf5::kReadOnly);
  }

  void choose(const MatrixChoice& choice) {
    std::vector<Dataset> matrices = datasets_in(handle, "data", 2);
    if (matrices.empty()) fail("this is HDF5, but it has no matrix in /data, as an OMX file has");
    std::vector<std::string> names(matrices.size());
    std::ranges::transform(matrices, names.begin(), &Dataset::name);
    matrix = std::move(matrices[choose_matrix(names, choice, shown)]);
    if (std::max(matrix.shape[0], matrix.shape[1]) > kMaxVertices) {
      fail(fmt::format("a matrix of {} x {} is past the limit of {} vertices", matrix.shape[0],
                       matrix.shape[1], kMaxVertices));
    }
  }

  ValueType held_as() {
    const std::size_t bytes = matrix.entry_bytes();
    if (matrix.kind() == H5T_FLOAT) return bytes <= 4 ? ValueType::kF32 : ValueType::kF64;
    if (matrix.kind() != H5T_INTEGER || bytes > 8) {
      fail(fmt::format("the entries of {} are not numbers", quote(matrix.name)));
    }
    const bool has_sign = call(APSP_H5(H5Tget_sign), matrix.type.id()) != H5T_SGN_NONE;
    const std::size_t bits = 8 * bytes - (has_sign ? 1 : 0);
    if (bits < 63) maximum = (std::int64_t{1} << bits) - 1;
    return bits <= 31 ? ValueType::kI32 : ValueType::kI64;
  }

  /// The ids of the rows (0) or columns (1). Other lookups, such as districts, repeat their values.
  std::vector<std::string> zones(std::size_t side, const Control& control) const {
    const auto rank = [](const Dataset& lookup) {
      return std::ranges::find(kZoneLookups, column_key(lookup.name)) - kZoneLookups.begin();
    };
    std::vector<Dataset> lookups = datasets_in(handle, "lookup", 1);
    std::ranges::stable_sort(lookups, {}, rank);
    const Dataset* chosen = nullptr;
    std::vector<std::string> ids;
    for (const Dataset& lookup : lookups) {
      const std::string key = column_key(lookup.name);
      const bool has_side = key == "origins" || key == "destinations";
      const auto own_side = static_cast<double>(has_side ? key == "destinations" : side);
      if (lookup.number("DIM").value_or(own_side) != static_cast<double>(side)) continue;
      const bool is_known = rank(lookup) < std::ssize(kZoneLookups);
      if (lookup.shape[0] != matrix.shape[side]) {
        if (!is_known || lookup.shape[0] == matrix.shape[1 - side]) continue;
        fail(fmt::format("the lookup {} has {}, but the matrix is {} x {}", quote(lookup.name),
                         counted(lookup.shape[0], "zone"), matrix.shape[0], matrix.shape[1]));
      }
      std::vector<std::string> labels = labels_in(lookup, control);
      std::unordered_set<std::string_view> seen;
      const auto repeat = std::ranges::find_if_not(
          labels, [&](const std::string& label) { return seen.insert(label).second; });
      if (is_known && repeat != labels.end()) {
        fail(fmt::format("the lookup {} lists {} twice", quote(lookup.name), quote(*repeat)));
      }
      if (is_known) return labels;
      if (labels.empty() || repeat != labels.end()) continue;
      if (chosen != nullptr && labels != ids) {
        fail(fmt::format("the lookups {} and {} could both hold the zones; call one 'main_index'",
                         quote(chosen->name), quote(lookup.name)));
      }
      chosen = &lookup;
      ids = std::move(labels);
    }
    return ids;
  }

  std::string shown = {};
  Descriptor stored = {};
  std::optional<DurableFile> copy = {};
  Handle handle = {};
  Dataset matrix = {};
  std::optional<std::int64_t> maximum = {};  ///< Of a type of integer that is narrower than i64.
};

bool is_omx_file(const std::filesystem::path& path) {
  std::error_code absent;
  const Control unlimited;
  return std::filesystem::is_regular_file(path, absent) &&
         is_hdf5(ByteSource(path, unlimited).peek(8));
}

OmxMatrix::OmxMatrix(ByteSource& bytes, const MatrixChoice& choice, const Control& control)
    : file_(std::make_unique<File>()) {
  file_->shown = printable(bytes.name());
  try {
    file_->open(bytes, control);
    file_->choose(choice);
    name = file_->matrix.name;
    rows = file_->matrix.shape[0];
    columns = file_->matrix.shape[1];
    type = file_->held_as();
    if (const auto mark = file_->matrix.number("NA")) missing = narrowed(*mark);
    row_labels = file_->zones(0, control);
    column_labels = file_->zones(1, control);
  } catch (const hdf5::Failure& failure) {
    file_->fail_to_read(failure);
  }
  if (row_labels.empty() != column_labels.empty() && rows * columns > 0) {
    file_->fail(fmt::format("no lookup names the zones of the matrix's {}; add one",
                            row_labels.empty() ? "rows" : "columns"));
  }
}

OmxMatrix::~OmxMatrix() = default;

void OmxMatrix::read_rows(std::size_t first, const DenseMatrix& out) const {
  if (out.rows() * columns == 0) return;
  try {
    const hdf5::RowSpaces spaces(file_->matrix.handle, first, out.rows(), columns);
    call(APSP_H5(H5Dread), file_->matrix.handle.id(), native_type(out.type()),
         spaces.in_memory.id(), spaces.in_file.id(), H5P_DEFAULT, out.data());
  } catch (const hdf5::Failure& failure) {
    file_->fail_to_read(failure);
  }
  if (!file_->maximum) return;
  with_type(out.type(), [&]<class T>(T) {
    std::ranges::replace(std::span(out.row<T>(0), out.rows() * columns),
                         static_cast<T>(*file_->maximum), kNoPath<T>);
  });
}

}  // namespace apsp::io
