// Decoders of compressed streams and of text that is not UTF-8.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace apsp::io {

class Codec {
 public:
  enum class State { kMidStream, kAtEnd, kDamaged };

  Codec() = default;
  Codec(const Codec&) = delete;
  Codec& operator=(const Codec&) = delete;
  virtual ~Codec() = default;

  virtual std::string_view name() const = 0;

  /// For data that is damaged.
  virtual std::string_view remedy() const { return "get the file again"; }

  /// Decodes from the front of `in` to the front of `out`, and shortens both by what it used.
  /// kAtEnd says that the input may end here; if it goes on, another stream starts.
  virtual State decode(std::string_view& in, std::span<char>& out) = 0;
};

/// The codec functions look at this many bytes.
inline constexpr std::size_t kMagicBytes = 10;

/// For data that begins with `start`, or null if it is not gzip, bzip2 or zstd.
std::unique_ptr<Codec> decompressor_for(std::string_view start);

/// To UTF-8 from `encoding` or, if that is empty, from UTF-16 if `start` is its byte-order mark;
/// else null. Throws InputError for an encoding that iconv does not know.
std::unique_ptr<Codec> transcoder_for(std::string_view start, const std::string& encoding);

}  // namespace apsp::io
