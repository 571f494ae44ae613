#include "io/npy.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cassert>
#include <charconv>

#include "io/text.h"

namespace apsp::io {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::array<std::string_view, 4> kDescrOfType = {"<i4", "<i8", "<f4", "<f8"};

[[noreturn]] void fail(std::string_view file, std::string_view cause) {
  throw InputError(fmt::format("{}: {}", printable(file), cause));
}

/// The part of Python's literal syntax that headers of plain arrays use.
class Literal {
 public:
  Literal(std::string_view text, std::string_view file) : rest_(text), file_(file) {}

  bool accept(std::string_view token) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void require(bool condition) const {
    if (!condition) fail(file_, "the .npy header is damaged; save the array again with numpy.save");
  }

  std::string_view string() {
    const char mark = accept("'") ? '\'' : '"';
    require(mark == '\'' || accept("\""));
    const std::size_t end = rest_.find(mark);
    require(end != std::string_view::npos);
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  bool boolean() {
    const bool value = accept("True");
    require(value || accept("False"));
    return value;
  }

  std::vector<std::size_t> tuple() {
    require(accept("("));
    std::vector<std::size_t> items;
    for (bool more = true; !accept(")"); more = accept(",")) {
      const auto [end, error] =
          std::from_chars(rest_.data(), rest_.data() + rest_.size(), items.emplace_back());
      require(more && error == std::errc());
      rest_.remove_prefix(end - rest_.data());
      accept("L");  // Python 2's long integers.
    }
    return items;
  }

 private:
  std::string_view rest_;
  std::string_view file_;
};

NpyHeader parse_dictionary(std::string_view text, std::string_view file) {
  NpyHeader header;
  bool has_order = false;
  bool has_shape = false;
  Literal literal(text, file);
  literal.require(literal.accept("{"));
  for (bool more = true; !literal.accept("}"); more = literal.accept(",")) {
    const std::string_view key = literal.string();
    literal.require(more && literal.accept(":"));
    if (key == "descr") {
      if (literal.accept("[")) fail(file, "the array holds records; save a matrix of numbers");
      header.descr = literal.string();
    } else if (key == "fortran_order") {
      header.fortran_order = literal.boolean();
      has_order = true;
    } else {
      literal.require(key == "shape");
      header.shape = literal.tuple();
      has_shape = true;
    }
  }
  literal.require(!header.descr.empty() && has_order && has_shape);
  return header;
}

}  // namespace

std::optional<ValueType> NpyHeader::value_type() const {
  const auto* found = std::ranges::find(kDescrOfType, descr);
  if (found == kDescrOfType.end()) return std::nullopt;
  return static_cast<ValueType>(found - kDescrOfType.begin());
}

bool is_npy(std::string_view start) { return start.starts_with(kMagic); }

NpyHeader parse_npy_header(std::string_view start, std::string_view file) {
  constexpr std::string_view kCut = "the file is cut short in its .npy header; copy it again";
  if (!is_npy(start)) fail(file, "not a .npy file, as numpy.save writes");
  if (start.size() < 12) fail(file, kCut);
  const auto byte = [&](std::size_t i) -> std::size_t { return std::uint8_t(start[i]); };
  if (byte(6) < 1 || byte(6) > 3) {
    fail(file, fmt::format(".npy version {}.{} is not known; 1.0 to 3.0 are", byte(6), byte(7)));
  }
  const std::size_t begin = byte(6) == 1 ? 10 : 12;
  std::size_t length = 0;
  for (std::size_t i = begin; i-- > 8;) length = length << 8 | byte(i);
  if (begin + length > kMaxNpyHeaderBytes) {
    fail(file, fmt::format("a .npy header of {} bytes is too long for a matrix", length));
  }
  if (begin + length > start.size()) fail(file, kCut);
  NpyHeader header = parse_dictionary(start.substr(begin, length), file);
  header.data_offset = begin + length;
  return header;
}

std::string npy_header(ValueType type, std::size_t rows, std::size_t columns,
                       std::size_t data_offset) {
  return npy_header(kDescrOfType.at(static_cast<std::size_t>(type)),
                    fmt::format("{}, {}", rows, columns), data_offset);
}

std::string npy_header(std::string_view descr, std::string_view shape, std::size_t data_offset) {
  assert(data_offset % 64 == 0 && data_offset >= 128 && data_offset <= 65536);
  const std::size_t length = data_offset - 10;
  std::string header(kMagic);
  header += {'\1', '\0', static_cast<char>(length & 0xff), static_cast<char>(length >> 8)};
  header += fmt::format("{{'descr': '{}', 'fortran_order': False, 'shape': ({}), }}", descr, shape);
  header.resize(data_offset, ' ');
  header.back() = '\n';
  return header;
}

}  // namespace apsp::io
