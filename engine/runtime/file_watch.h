// Notices an input that changes while it is in use. A mapping shows its file's new bytes at once,
// so whatever has read one must ask before its answer counts.
#pragma once

#include <apsp/error.h>
#include <sys/stat.h>

#include <filesystem>
#include <memory>
#include <optional>

namespace apsp {

/// Goes by the file's size and time. A file that was deleted, or replaced by another, is unchanged
/// for those who have it open.
class FileWatch {
 public:
  FileWatch() = default;

  /// `status` is that of the open file at `path`, which messages call `shown`.
  FileWatch(const std::filesystem::path& path, const struct stat& status, std::string shown);

  /// Says so, if it has changed.
  std::optional<InputError> change() const;

  /// Lets changed_mapping() know of a mapping of this file, for as long as that lasts.
  void watch(const std::shared_ptr<void>& mapping, std::size_t bytes) const;

 private:
  std::filesystem::path path_;
  struct stat status_ = {};
  std::string shown_;
};

/// FileWatch::change() for the watched mapping that holds `address`, or by default for any.
std::optional<InputError> changed_mapping(const void* address = nullptr);

inline void refuse_change(const std::optional<InputError>& change) {
  if (change) throw InputError(*change);
}

}  // namespace apsp
