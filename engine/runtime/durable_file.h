// A file that appears whole or not at all: an output, a part of a checkpoint, or scratch space,
// which never appears.
#pragma once

#include <apsp/options.h>
#include <unistd.h>

#include <filesystem>
#include <utility>

#include "kernels/length.h"

namespace apsp {

/// Owns an open file descriptor.
class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what open() returned, even if it failed.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (*this) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_ = -1;
};

/// Rows of bytes, whatever their entries' type.
using Bytes = View<std::byte>;

inline Bytes one_row(void* data, std::size_t bytes) {
  return {static_cast<std::byte*>(data), bytes, 1, bytes};
}

/// The bytes go to a file with no name, which commit() renames over its target, so a failure or a
/// kill leaves nothing behind and an older file as it was. Where the file system has no unnamed
/// files (NFS), a hidden one stands in, and only a kill can leave that behind.
///
/// Calls throw Interrupted, and an error that names the place and the cause.
class DurableFile {
 public:
  /// Offsets, sizes and addresses that are multiples of this can bypass the page cache.
  static constexpr std::size_t kPageBytes = 4096;

  /// A file of `bytes` with no target, in the control's scratch folder.
  static DurableFile scratch(std::size_t bytes, const Control& control);

  /// A file of `bytes` for `target`. Until commit() it is called `partial`, in place of whatever an
  /// earlier run left there.
  static DurableFile create(const std::filesystem::path& partial, std::filesystem::path target,
                            std::size_t bytes, const Control& control);

  /// For reading alone.
  static DurableFile open(const std::filesystem::path& path, const Control& control);

  DurableFile(DurableFile&&) = default;
  virtual ~DurableFile();

  /// Throws a ResourceError with the numbers unless the disk has `bytes` free.
  void require_space(double bytes) const;

  /// require_space(), then takes the space for a file that will hold exactly `bytes`.
  void reserve(std::uint64_t bytes);

  /// The rows lie in the file with no gaps, from `offset` on. Threads may read and write different
  /// parts at once.
  void read(std::size_t offset, Bytes to) { move(false, offset, to); }
  void write(std::size_t offset, Bytes from) { move(true, offset, from); }

  /// Writes at size(). Large runs of whole pages go straight to the disk.
  void write(std::string_view bytes);
  std::uint64_t size() const { return size_; }

  /// The regular file that commit() replaces; empty if bytes go to their place at once.
  const std::filesystem::path& target() const { return target_; }

  /// These need a target, or to have joined a file. After seek(), size() counts from `offset`.
  void seek(std::uint64_t offset);
  void sync();

  /// A name by which other processes can join() the unfinished file.
  const std::filesystem::path& name_unfinished();

  /// Gives the unfinished file a name on the same disk, which it keeps after a failure or a kill.
  void keep_as(const std::filesystem::path& name);

  /// Goes on with the unfinished file `name`, as it is, and as if keep_as() had named it.
  void join(const std::filesystem::path& name);

  /// Makes the file durable and gives it its name. If it cannot have that name, the error says
  /// which it was given instead.
  void commit();

  int descriptor();

 protected:
  /// Messages call the file `shown`, and end with `remedy`.
  DurableFile(std::string shown, std::string_view remedy, std::stop_token stop = {})
      : shown_(std::move(shown)), remedy_(remedy), stop_(std::move(stop)) {}

  [[noreturn]] virtual void fail(int error) const;
  const std::string& shown() const { return shown_; }

  /// Takes what open() or dup() has just returned. Alone, this suits a pipe or a device.
  void adopt(int descriptor);

  /// Checks that a file can be made beside `target`.
  void aim_at(std::filesystem::path target);

 private:
  bool open_unnamed(unsigned mode);
  void open_hidden(unsigned mode);
  std::filesystem::path rescue();
  void bypass_cache(bool bypass);
  void move(bool writes, std::optional<std::size_t> offset, Bytes rows);

  std::string shown_;
  std::string_view remedy_;
  std::stop_token stop_;
  std::filesystem::path folder_;  ///< Where it takes space, if it does.
  std::filesystem::path target_;
  std::filesystem::path hidden_;  ///< The file's name until commit(), if it has one.
  Descriptor file_;
  std::uint64_t size_ = 0;
  bool kept_ = false;
  bool can_bypass_ = false;
  bool bypassing_ = false;
};

/// "." for a bare name.
inline std::filesystem::path folder_of(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

/// control.scratch, or else the system's temporary folder.
std::filesystem::path scratch_folder(const Control& control);

/// The bytes free on the disk of `folder`; infinity if it does not say. Files in a tmpfs count
/// against a cgroup's limit on memory, beside the `memory_bytes` that the caller will take.
double free_disk_bytes(const std::filesystem::path& folder, double memory_bytes = 0);

}  // namespace apsp
