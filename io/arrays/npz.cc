// The records are those of PKWARE's APPNOTE, sections 4.3 and 4.5.3. Zip libraries write one member
// at a time, whereas here all tables grow together, each at an offset that is known beforehand.
#include "io/arrays/npz.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <cstring>

#include "io/dtype.h"
#include "io/npy.h"
#include "io/text.h"

namespace apsp::io {
namespace {

constexpr std::uint32_t kLocalHeader = 0x04034b50;
constexpr std::uint32_t kDirectoryEntry = 0x02014b50;
constexpr std::uint32_t kEnd = 0x06054b50;
constexpr std::uint32_t kEnd64 = 0x06064b50;
constexpr std::uint32_t kEnd64Locator = 0x07064b50;
constexpr std::uint16_t kZip64Version = 45;
constexpr std::uint16_t kZip64Field = 1;
constexpr std::uint32_t kInZip64Field = 0xffffffff;

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;

template <class... Fields>
std::string record(Fields... fields) {
  std::string bytes;
  (bytes.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
  return bytes;
}

U32 crc_of(U32 before, std::string_view bytes) {
  if (bytes.empty()) return before;
  return ::crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

struct ZipMember {
  std::string name;
  U64 offset = 0;
  U64 size = 0;
  U64 written = 0;
  U32 crc = 0;

  /// What its header and its entry in the directory share.
  std::string shared_fields(U16 extra_bytes) const {
    constexpr U16 kUtf8Name = 1 << 11;
    constexpr U16 kFirstOf1980 = 0x21;
    return record(kZip64Version, kUtf8Name, U16{0}, U16{0}, kFirstOf1980, crc, kInZip64Field,
                  kInZip64Field, static_cast<U16>(name.size()), extra_bytes);
  }
  std::string header() const {
    return record(kLocalHeader) + shared_fields(20) + name +
           record(kZip64Field, U16{16}, size, size);
  }
  std::string entry() const {
    return record(kDirectoryEntry, kZip64Version) + shared_fields(28) +
           record(U16{0}, U16{0}, U16{0}, U32{0}, kInZip64Field) + name +
           record(kZip64Field, U16{24}, size, size, offset);
  }
};

class ZipWriter {
 public:
  explicit ZipWriter(DurableFile& file) : file_(file) {}

  void declare(const std::string& name, U64 size) {
    members_.push_back({name + ".npy", end_, size});
    end_ += members_.back().header().size() + size;
  }

  void reserve() { file_.reserve(end_ + directory().size()); }

  void append(std::size_t index, std::string_view bytes) {
    ZipMember& member = members_[index];
    put(member.offset + member.header().size() + member.written, bytes);
    member.written += bytes.size();
    member.crc = crc_of(member.crc, bytes);
  }

  void finish() {
    for (const ZipMember& member : members_) put(member.offset, member.header());
    put(end_, directory());
  }

 private:
  void put(U64 offset, std::string_view bytes) {
    file_.write(offset, one_row(const_cast<char*>(bytes.data()), bytes.size()));
  }

  std::string directory() const {
    std::string entries;
    for (const ZipMember& member : members_) entries += member.entry();
    const U64 count = members_.size();
    const U64 size = entries.size();
    return entries +
           record(kEnd64, U64{44}, kZip64Version, kZip64Version, U64{0}, count, count, size, end_) +
           record(kEnd64Locator, U32{0}, end_ + size, U32{1}) +
           record(kEnd, U32{0}, ~U32{0}, kInZip64Field, kInZip64Field, U16{0});
  }

  DurableFile& file_;
  std::vector<ZipMember> members_;
  U64 end_ = 0;
};

/// A byte that is no UTF-8 becomes the surrogate that Python's "surrogateescape" makes of it.
std::u32string code_points(std::string_view text) {
  const bool valid = is_utf8(text);
  std::u32string points;
  for (const unsigned char byte : text) {
    if (byte < 0x80 || !valid) {
      points += static_cast<char32_t>(byte < 0x80 ? byte : 0xdc00 + byte);
    } else if (byte < 0xc0) {
      points.back() = points.back() << 6 | (byte & 0x3f);
    } else {
      points += static_cast<char32_t>(byte & (0x7f >> std::countl_one(byte)));
    }
  }
  return points;
}

std::string labels_as_npy(const Tables& tables, std::span<const Vertex> vertices) {
  const Labels& labels = tables.shape.graph.labels();
  const std::string shape = fmt::format("{},", vertices.size());
  if (const auto ids = integer_labels(labels, vertices)) {
    std::string npy = npy_header("<i8", shape);
    for (const std::int64_t id : *ids) npy += record(id);
    return npy;
  }
  std::size_t width = 1;
  for (const Vertex v : vertices) width = std::max(width, code_points(labels[v]).size());
  require_memory(tables.control, 2.0 * sizeof(char32_t) * width * vertices.size(), "the labels");
  std::string npy = npy_header(fmt::format("<U{}", width), shape);
  for (const Vertex v : vertices) {
    std::u32string points = code_points(labels[v]);
    points.resize(width);
    for (const char32_t point : points) npy += record(point);
  }
  return npy;
}

class ZipReader {
 public:
  ZipReader(ByteSource& bytes, const Control& control)
      : bytes_(bytes), control_(control), zip_(read_whole(bytes, control)) {}

  std::map<std::string, std::string> members() const {
    const std::size_t end = zip_.rfind(record(kEnd));
    require(end != std::string::npos);
    U64 at = field<U32>(end + 16);
    if (at == kInZip64Field) at = field<U64>(field<U64>(end - 12) + 48);
    std::map<std::string, std::string> found;
    while (field<U32>(at) == kDirectoryEntry) {
      const std::string_view name = slice(at + 46, field<U16>(at + 28));
      if (name.ends_with(".npy")) found.emplace(name.substr(0, name.size() - 4), contents(at));
      at += 46 + name.size() + field<U16>(at + 30) + field<U16>(at + 32);
    }
    return found;
  }

 private:
  void require(bool condition) const {
    if (!condition) bytes_.fail("the archive is damaged or cut short; get the whole file");
  }

  std::string_view slice(U64 at, U64 count) const {
    require(at <= zip_.size() && count <= zip_.size() - at);
    return std::string_view(zip_).substr(at, count);
  }

  template <class T>
  T field(U64 at) const {
    T value{};
    std::memcpy(&value, slice(at, sizeof value).data(), sizeof value);
    return value;
  }

  std::string contents(U64 entry) const {
    U64 wide = entry + 46 + field<U16>(entry + 28) + 4;
    const auto number = [&](U64 at) -> U64 {
      const U32 narrow = field<U32>(entry + at);
      return narrow != kInZip64Field ? narrow : field<U64>(std::exchange(wide, wide + 8));
    };
    const U64 size = number(24);
    const U64 packed_size = number(20);
    const U64 header = number(42);
    const std::string_view packed =
        slice(header + 30 + field<U16>(header + 26) + field<U16>(header + 28), packed_size);
    require_memory(control_, static_cast<double>(size), "the archive");
    std::string npy = field<U16>(entry + 10) == 0 ? std::string(packed) : inflated(packed, size);
    require(crc_of(0, npy) == field<U32>(entry + 16));
    return npy;
  }

  std::string inflated(std::string_view packed, U64 size) const {
    std::string plain(size, '\0');
    z_stream stream{};
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner(&stream, inflateEnd);
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
    stream.next_out = reinterpret_cast<Bytef*>(plain.data());
    constexpr U64 kPieceBytes = 16 << 20;
    for (int status = Z_OK; status == Z_OK; status = ::inflate(&stream, Z_NO_FLUSH)) {
      check_stop(control_);
      stream.avail_in = std::min<U64>(kPieceBytes, packed.size() - stream.total_in);
      stream.avail_out = std::min<U64>(kPieceBytes, size - stream.total_out);
    }
    return plain;
  }

  const ByteSource& bytes_;
  const Control& control_;
  std::string zip_;
};

}  // namespace

void write_npz(const Tables& tables, DurableFile& file) {
  const std::size_t rows = tables.shape.rows.size();
  const std::size_t columns = tables.shape.columns.size();
  const std::size_t count = tables.list.size();
  ZipWriter zip(file);
  for (const auto& [name, type] : tables.list) {
    if (name == "rows" || name == "columns") {
      throw InputError(
          fmt::format("a .npz file keeps its labels as {}; rename the column, or save it as .omx",
                      quote(name)));
    }
    zip.declare(name, npy_header(type, rows, columns).size() + rows * columns * size_of(type));
  }
  const std::string row_labels = labels_as_npy(tables, tables.shape.rows);
  const std::string column_labels = labels_as_npy(tables, tables.shape.columns);
  zip.declare("rows", row_labels.size());
  zip.declare("columns", column_labels.size());
  zip.reserve();
  zip.append(count, row_labels);
  zip.append(count + 1, column_labels);
  for (std::size_t t = 0; t < count; ++t)
    zip.append(t, npy_header(tables.list[t].type, rows, columns));
  tables.visit([&](std::size_t, std::span<const DenseMatrix> blocks) {
    for (std::size_t t = 0; t < count; ++t) {
      zip.append(t, {static_cast<const char*>(blocks[t].data()),
                     blocks[t].rows() * columns * size_of(blocks[t].type())});
    }
  });
  zip.finish();
}

std::map<std::string, std::string> read_npz(ByteSource& bytes, const Control& control) {
  return ZipReader(bytes, control).members();
}

std::vector<std::string> npy_labels(std::string_view npy, const ByteSource& archive) {
  const NpyHeader header = parse_npy_header(npy, archive.name());
  const Dtype* type = find_dtype(header.descr);
  const bool is_text = header.descr.starts_with("<U");
  const std::string_view entries = npy.substr(header.data_offset);
  const std::size_t count = header.shape.size() == 1 ? header.shape[0] : 0;
  const std::size_t width = count == 0 ? 0 : entries.size() / count;
  if (width == 0 || header.descr[0] == '>' ||
      (is_text ? header.descr != fmt::format("<U{}", width / 4) || width % 4 != 0
               : type == nullptr || type->bytes != width)) {
    archive.fail("its 'rows' and 'columns' must each be a list of numbers or of texts");
  }
  std::vector<std::string> labels(count);
  const DenseMatrix number(is_text ? ValueType::kI64 : type->held_as, 1, 1);
  for (std::size_t i = 0; i < count; ++i) {
    const char* entry = &entries[i * width];
    if (!is_text) {
      type->convert(entry, number.data(), 1);
      labels[i] = to_string(number.at(0, 0).value_or(kNoPath<double>));
    }
    for (std::size_t at = 0; is_text && at < width; at += sizeof(U32)) {
      U32 point = 0;
      std::memcpy(&point, entry + at, sizeof point);
      if (point >> 8 == 0xdc) {
        labels[i] += static_cast<char>(point);  // as code_points() escaped it
      } else if (point != 0) {
        append_utf8(labels[i], point);
      }
    }
  }
  return labels;
}

}  // namespace apsp::io
