#include "io/input/codecs.h"

#include <apsp/error.h>
#include <bzlib.h>
#include <iconv.h>
#include <zstd.h>
#include <zstd_errors.h>

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstdint>
#include <string>

#include "io/text.h"

namespace apsp::io {
namespace {

void require_started(bool started, std::string_view name) {
  if (!started) throw ResourceError("cannot start the decoder for " + std::string(name));
}

/// zlib and libbz2 keep their place in the same four fields.
template <class Stream, class Step>
int step_stream(Stream& stream, std::string_view& in, std::span<char>& out, Step step) {
  stream.next_in = reinterpret_cast<decltype(stream.next_in)>(const_cast<char*>(in.data()));
  stream.avail_in = in.size();
  stream.next_out = reinterpret_cast<decltype(stream.next_out)>(out.data());
  stream.avail_out = out.size();
  const int status = step(&stream);
  in.remove_prefix(in.size() - stream.avail_in);
  out = out.last(stream.avail_out);
  return status;
}

class Gzip final : public Codec {
 public:
  Gzip() { require_started(inflateInit2(&stream_, 16 + MAX_WBITS) == Z_OK, "gzip"); }
  ~Gzip() override { inflateEnd(&stream_); }

  std::string_view name() const override { return "gzip"; }

  State decode(std::string_view& in, std::span<char>& out) override {
    if (ended_) {
      // Block devices and tar pad a stream with zeros, which gzip itself accepts.
      in.remove_prefix(std::min(in.find_first_not_of('\0'), in.size()));
      if (in.empty()) return State::kAtEnd;
      inflateReset(&stream_);
    }
    const int status =
        step_stream(stream_, in, out, [](z_stream* s) { return inflate(s, Z_NO_FLUSH); });
    ended_ = status == Z_STREAM_END;
    if (ended_) return State::kAtEnd;
    return status == Z_OK || status == Z_BUF_ERROR ? State::kMidStream : State::kDamaged;
  }

 private:
  z_stream stream_ = {};
  bool ended_ = false;
};

class Bzip2 final : public Codec {
 public:
  ~Bzip2() override { close(); }

  std::string_view name() const override { return "bzip2"; }

  State decode(std::string_view& in, std::span<char>& out) override {
    if (!open_) {
      if (in.empty()) return State::kAtEnd;
      require_started(BZ2_bzDecompressInit(&stream_, 0, 0) == BZ_OK, name());
      open_ = true;
    }
    const int status = step_stream(stream_, in, out, BZ2_bzDecompress);
    if (status != BZ_STREAM_END) return status == BZ_OK ? State::kMidStream : State::kDamaged;
    close();
    return State::kAtEnd;
  }

 private:
  void close() {
    if (open_) BZ2_bzDecompressEnd(&stream_);
    open_ = false;
  }

  bz_stream stream_ = {};
  bool open_ = false;
};

class Zstd final : public Codec {
 public:
  Zstd() { require_started(stream_ != nullptr, "zstd"); }
  ~Zstd() override { ZSTD_freeDStream(stream_); }

  std::string_view name() const override { return "zstd"; }

  State decode(std::string_view& in, std::span<char>& out) override {
    if (ended_ && in.empty()) return State::kAtEnd;
    ZSTD_inBuffer from = {in.data(), in.size(), 0};
    ZSTD_outBuffer to = {out.data(), out.size(), 0};
    const std::size_t status = ZSTD_decompressStream(stream_, &to, &from);
    if (ZSTD_getErrorCode(status) == ZSTD_error_frameParameter_windowTooLarge) {
      throw InputError(
          "the zstd window is past the limit of 128 MiB; pipe the file through zstd -dc --long=31");
    }
    if (ZSTD_isError(status) != 0) return State::kDamaged;
    in.remove_prefix(from.pos);
    out = out.subspan(to.pos);
    ended_ = status == 0;
    return ended_ ? State::kAtEnd : State::kMidStream;
  }

 private:
  ZSTD_DStream* stream_ = ZSTD_createDStream();
  bool ended_ = false;
};

class Transcoder final : public Codec {
 public:
  explicit Transcoder(const std::string& encoding)
      : name_(printable(encoding)), converter_(iconv_open("UTF-8", encoding.c_str())) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) {
      throw InputError("\a--encoding\a " + quote(encoding) +
                       " is not known; `iconv -l` lists the names, such as windows-1252");
    }
  }
  ~Transcoder() override { iconv_close(converter_); }

  std::string_view name() const override { return name_; }
  std::string_view remedy() const override {
    return "get the file again, or name its true \a--encoding\a";
  }

  State decode(std::string_view& in, std::span<char>& out) override {
    char* from = const_cast<char*>(in.data());
    char* to = out.data();
    std::size_t from_left = in.size();
    std::size_t to_left = out.size();
    // At the end, a letter may still be waiting for an accent.
    const std::size_t status =
        iconv(converter_, in.empty() ? nullptr : &from, &from_left, &to, &to_left);
    if (status == static_cast<std::size_t>(-1) && errno == EILSEQ) return State::kDamaged;
    in = {from, from_left};
    out = {to, to_left};
    return in.empty() ? State::kAtEnd : State::kMidStream;
  }

 private:
  std::string name_;
  iconv_t converter_;
};

}  // namespace

std::unique_ptr<Codec> decompressor_for(std::string_view start) {
  if (start.starts_with("\x1f\x8b")) return std::make_unique<Gzip>();
  if (start.size() < 4) return nullptr;
  // "BZh" alone could be a label, so the mark of a block or of the stream's end must follow.
  if (start.starts_with("BZh") &&
      (start.substr(4).starts_with("1AY&SY") || start.substr(4).starts_with("\x17rE8P\x90"))) {
    return std::make_unique<Bzip2>();
  }
  const bool skippable_frame = (start[0] & 0xf0) == 0x50 && start.substr(1, 3) == "\x2a\x4d\x18";
  if (start.starts_with("\x28\xb5\x2f\xfd") || skippable_frame) return std::make_unique<Zstd>();
  return nullptr;
}

std::unique_ptr<Codec> transcoder_for(std::string_view start, const std::string& encoding) {
  if (!encoding.empty()) return std::make_unique<Transcoder>(encoding);
  if (!start.starts_with("\xff\xfe") && !start.starts_with("\xfe\xff")) return nullptr;
  return std::make_unique<Transcoder>("UTF-16");
}

}  // namespace apsp::io
