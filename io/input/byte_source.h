// The bytes of a file, a pipe or standard input, unpacked.
#pragma once

#include <apsp/options.h>

#include <filesystem>
#include <memory>
#include <span>
#include <string>

namespace apsp::io {

/// Unpacks gzip, bzip2 and zstd, known by their content, and turns text in a given encoding, or
/// UTF-16 that has a byte-order mark, into UTF-8. Reading reports progress, and throws Interrupted
/// even while a pipe is silent.
class ByteSource {
 public:
  /// "-" is standard input. `control` must outlive the source. Throws InputError.
  ByteSource(const std::filesystem::path& path, const Control& control,
             const std::string& encoding = {});
  /// Stands for a graph that is in memory already, so that messages can name it. It cannot be read.
  explicit ByteSource(std::string name);
  /// Text that is in memory.
  ByteSource(std::string name, std::string text);
  ByteSource(const ByteSource&) = delete;
  ByteSource& operator=(const ByteSource&) = delete;
  ~ByteSource();

  /// The path, or "standard input".
  const std::string& name() const { return name_; }

  /// The next `count` bytes, or all that are left, without consuming them.
  std::string_view peek(std::size_t count);

  /// Fills `out` unless the input ends first, and returns how much was filled.
  std::size_t read(std::span<char> out);

  /// Discards up to `count` bytes. A damaged stream shows only once its checksum is reached.
  void skip(std::size_t count);

  /// Whether the bytes are decoded rather than the file's own.
  bool decoded() const { return decoded_; }

  /// Whether they were made UTF-8, whatever the text says of itself.
  bool transcoded() const { return transcoded_; }

  /// The fraction of the file that has been read, or 0 for a pipe and for what is no file.
  double fraction_read() const;

  /// The size of a regular file that is read as it is, from its start.
  std::optional<std::size_t> plain_size() const;

  /// The plain_size() bytes, mapped read-only, or null if they cannot be.
  std::shared_ptr<void> map() const;

  /// Throws InputError if the file has been written to since it was opened.
  void check_unchanged() const;

  /// Of a source that can be read.
  const Control& control() const;

  /// Throws an InputError that names the file.
  [[noreturn]] void fail(std::string_view cause) const;

 private:
  class Stream;
  class File;
  class Text;
  class Decoder;

  std::string name_;
  std::unique_ptr<Stream> top_;
  const File* file_ = nullptr;
  bool decoded_ = false;
  bool transcoded_ = false;
};

/// All that is left of `bytes`. Throws ResourceError.
std::string read_whole(ByteSource& bytes, const Control& control);

}  // namespace apsp::io
