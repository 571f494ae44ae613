#include "io/input/byte_source.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>

#include "engine/api/runtime.h"
#include "io/input/codecs.h"
#include "io/system_error.h"
#include "io/text.h"

namespace apsp::io {
namespace {

/// Small enough to stay in the cache between its arrival and its use.
constexpr std::size_t kChunkBytes = 1 << 16;

}  // namespace

/// Bytes with a look-ahead.
class ByteSource::Stream {
 public:
  Stream() = default;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  virtual ~Stream() = default;

  /// At least `count` bytes, unless the input ends first.
  std::string_view look(std::size_t count) {
    while (ahead_.size() - used_ < count && !ended_) {
      ahead_.erase(0, used_);
      used_ = 0;
      std::array<char, kChunkBytes> chunk;
      const std::size_t got = produce(chunk);
      ahead_.append(chunk.data(), got);
      ended_ = got == 0;
    }
    return std::string_view(ahead_).substr(used_);
  }

  void consume(std::size_t count) { used_ += count; }

  /// 0 only at the end.
  std::size_t read_some(std::span<char> out) {
    if (used_ == ahead_.size() && out.size() >= kChunkBytes && !ended_) {
      const std::size_t got = produce(out.first(kChunkBytes));
      ended_ = got == 0;
      return got;
    }
    const std::size_t got = look(1).copy(out.data(), out.size());
    consume(got);
    return got;
  }

 private:
  /// Fills the start of `out`, which has kChunkBytes. 0 only at the end.
  virtual std::size_t produce(std::span<char> out) = 0;

  std::string ahead_;
  std::size_t used_ = 0;
  bool ended_ = false;
};

class ByteSource::File final : public Stream {
 public:
  // Without O_NONBLOCK, opening a named pipe would wait for its writer, deaf to a stop.
  File(const std::filesystem::path& path, const ByteSource& source, const Control& control)
      : source_(source),
        control_(control),
        descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                : open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (!descriptor_) source_.fail("cannot open the file: " + system_error_text());
    struct stat status = {};
    if (fstat(descriptor(), &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 &&
        lseek(descriptor(), 0, SEEK_CUR) == 0) {
      size_ = status.st_size;
      watch_ = {path == "-" ? "/dev/stdin" : path, status, printable(source.name())};
    }
  }

  int descriptor() const { return descriptor_.get(); }
  const Control& control() const { return control_; }
  std::optional<std::size_t> size() const { return size_; }
  const FileWatch& watch() const { return watch_; }
  double fraction_read() const {
    return size_ ? std::min(1.0, static_cast<double>(read_) / static_cast<double>(*size_)) : 0;
  }

 private:
  std::size_t produce(std::span<char> out) override {
    constexpr int kPatienceMilliseconds = 100;
    for (;;) {
      report(control_, "reading", fraction_read());
      pollfd wanted = {.fd = descriptor(), .events = POLLIN, .revents = 0};
      if (!size_ && poll(&wanted, 1, kPatienceMilliseconds) <= 0) continue;
      const ssize_t got = ::read(descriptor(), out.data(), out.size());
      if (got >= 0) {
        // Ctrl-C also ends the writer of a pipe, which must not pass for the end of the input.
        check_stop(control_);
        read_ += got;
        return got;
      }
      if (errno == EISDIR) source_.fail("this is a folder; name a file in it");
      if (errno != EINTR && errno != EAGAIN) source_.fail("cannot read: " + system_error_text());
    }
  }

  const ByteSource& source_;
  const Control& control_;
  Descriptor descriptor_;
  std::optional<std::size_t> size_;
  FileWatch watch_;
  std::size_t read_ = 0;
};

class ByteSource::Text final : public Stream {
 public:
  explicit Text(std::string text) : text_(std::move(text)) {}

 private:
  std::size_t produce(std::span<char> out) override {
    const std::size_t got = text_.copy(out.data(), out.size(), read_);
    read_ += got;
    return got;
  }

  std::string text_;
  std::size_t read_ = 0;
};

class ByteSource::Decoder final : public Stream {
 public:
  Decoder(std::unique_ptr<Stream> inner, std::unique_ptr<Codec> codec, const ByteSource& source,
          const Control& control)
      : inner_(std::move(inner)), codec_(std::move(codec)), source_(source), control_(control) {}

 private:
  std::size_t produce(std::span<char> out) override {
    std::span<char> room = out;
    // A codec may leave part of a character unread until more arrives.
    for (std::size_t wanted = 1; fault_.empty();) {
      check_stop(control_);
      const std::string_view offered = inner_->look(wanted);
      std::string_view left = offered;
      const Codec::State state = decode(left, room);
      inner_->consume(offered.size() - left.size());
      if (state == Codec::State::kDamaged) {
        fault_ = fmt::format("the {} data is damaged; {}", codec_->name(), codec_->remedy());
      } else if (room.size() < out.size()) {
        return out.size() - room.size();
      } else if (offered.size() < wanted) {
        if (state == Codec::State::kAtEnd) return 0;
        fault_ = fmt::format("the {} data is cut short; get the whole file", codec_->name());
      }
      wanted = left.size() + 1;
    }
    source_.fail(fault_);
  }

  Codec::State decode(std::string_view& in, std::span<char>& out) {
    try {
      return codec_->decode(in, out);
    } catch (const InputError& error) {
      fault_ = error.what();
      source_.fail(fault_);
    }
  }

  std::unique_ptr<Stream> inner_;
  std::unique_ptr<Codec> codec_;
  const ByteSource& source_;
  const Control& control_;
  std::string fault_;  ///< Kept, since a codec must not run again after it has failed.
};

ByteSource::ByteSource(const std::filesystem::path& path, const Control& control,
                       const std::string& encoding)
    : name_(path == "-" ? "standard input" : path.string()) {
  auto file = std::make_unique<File>(path, *this, control);
  file_ = file.get();
  top_ = std::move(file);
  const auto decode_with = [&](std::unique_ptr<Codec> codec) {
    if (!codec) return false;
    top_ = std::make_unique<Decoder>(std::move(top_), std::move(codec), *this, control);
    return decoded_ = true;
  };
  decode_with(decompressor_for(peek(kMagicBytes)));
  transcoded_ = decode_with(transcoder_for(peek(kMagicBytes), encoding));
}

ByteSource::ByteSource(std::string name) : name_(std::move(name)) {}

ByteSource::ByteSource(std::string name, std::string text)
    : name_(std::move(name)), top_(std::make_unique<Text>(std::move(text))) {}

ByteSource::~ByteSource() = default;

std::string_view ByteSource::peek(std::size_t count) { return top_->look(count).substr(0, count); }

std::size_t ByteSource::read(std::span<char> out) {
  std::size_t filled = 0;
  while (filled < out.size()) {
    const std::size_t got = top_->read_some(out.subspan(filled));
    if (got == 0) break;
    filled += got;
  }
  return filled;
}

void ByteSource::skip(std::size_t count) {
  while (count > 0) {
    const std::size_t got = std::min(count, top_->look(1).size());
    if (got == 0) break;
    top_->consume(got);
    count -= got;
  }
}

double ByteSource::fraction_read() const { return file_ != nullptr ? file_->fraction_read() : 0; }

std::optional<std::size_t> ByteSource::plain_size() const {
  return decoded_ || file_ == nullptr ? std::nullopt : file_->size();
}

std::shared_ptr<void> ByteSource::map() const {
  const auto size = plain_size();
  if (!size) return nullptr;
  void* start = mmap(nullptr, *size, PROT_READ, MAP_PRIVATE, file_->descriptor(), 0);
  if (start == MAP_FAILED) return nullptr;
  std::shared_ptr<void> mapping(start, [bytes = *size](void* memory) { munmap(memory, bytes); });
  file_->watch().watch(mapping, *size);
  return mapping;
}

void ByteSource::check_unchanged() const {
  if (file_ != nullptr) refuse_change(file_->watch().change());
}

const Control& ByteSource::control() const { return file_->control(); }

void ByteSource::fail(std::string_view cause) const {
  throw InputError(fmt::format("{}: {}", printable(name_), cause));
}

std::string read_whole(ByteSource& bytes, const Control& control) {
  std::string whole;
  std::size_t size = 0;
  while (size == whole.size()) {
    const std::size_t room =
        std::max<std::size_t>(2 * size, bytes.plain_size().value_or(1 << 16) + 1);
    require_memory(control, static_cast<double>(room), printable(bytes.name()));
    whole.resize(room);
    size += bytes.read(std::span(whole).subspan(size));
  }
  whole.resize(size);
  return whole;
}

}  // namespace apsp::io
