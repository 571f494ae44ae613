// A file that appears whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "engine/api/runtime.h"

namespace apsp::io {

/// The bytes go to a file with no name, which commit() renames over the path, so a failure or a
/// kill leaves nothing behind and an older file as it was. Where the file system has no unnamed
/// files (NFS), a hidden one stands in, and only a kill can leave that behind.
///
/// A symbolic link is followed and kept. A pipe, a device or standard output ("-") is written as
/// it is. Calls throw InputError for a path that cannot be used, and ResourceError for a full or
/// failing disk.
class OutputFile {
 public:
  /// Offsets, sizes and addresses that are multiples of this can bypass the page cache.
  static constexpr std::size_t kPageBytes = 4096;

  /// Of the processes that write one file, all but the first follow: their bytes go nowhere until
  /// they join() the first one's file, and committing is left to that one.
  enum class Role { kOwner, kFollower };

  /// Checks that `path` can be written. Changes nothing yet.
  explicit OutputFile(std::filesystem::path path, Role role = Role::kOwner);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  const std::filesystem::path& path() const { return path_; }
  bool is_standard_output() const { return standard_output_; }
  bool is_terminal() const;

  /// Whether this would write over the file `other`, under any of its names.
  bool overwrites(const std::filesystem::path& other) const;

  /// Throws a ResourceError with the numbers unless the disk has `bytes` free.
  void require_space(double bytes) const;

  /// require_space(), then takes the space for a file that will hold exactly `bytes`.
  void reserve(std::uint64_t bytes);

  /// Appends. Large runs of whole pages go straight to the disk.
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

  /// Makes the file durable and gives it its name.
  void commit();

 private:
  [[noreturn]] void fail(int error) const;
  void open_beside_target();
  void open_hidden();
  void bypass_cache(bool bypass);
  int descriptor();

  std::filesystem::path path_;
  std::filesystem::path target_;  ///< What commit() replaces; empty when writing in place.
  std::filesystem::path hidden_;  ///< The file's name until then, if it has one.
  Descriptor file_;
  std::uint64_t size_ = 0;
  bool standard_output_ = false;
  bool kept_ = false;
  bool can_bypass_ = false;
  bool bypassing_ = false;
};

}  // namespace apsp::io
