// A durable file at a path that the user names.
#pragma once

#include "engine/api/runtime.h"

namespace apsp::io {

/// A symbolic link is followed and kept. A pipe, a device or standard output ("-") is written as
/// it is. Calls throw InputError for a path that cannot be used, and ResourceError for a full or
/// failing disk.
class OutputFile final : public DurableFile {
 public:
  /// Of the processes that write one file, all but the first follow: their bytes go nowhere until
  /// they join() the first one's file, and committing is left to that one.
  enum class Role { kOwner, kFollower };

  /// Checks that `path` can be written. Changes nothing yet.
  explicit OutputFile(std::filesystem::path path, Role role = Role::kOwner);

  const std::filesystem::path& path() const { return path_; }
  bool is_standard_output() const { return standard_output_; }
  bool is_follower() const { return role_ == Role::kFollower; }
  bool is_terminal() const { return terminal_; }

  /// Whether this would write over the file `other`, under any of its names.
  bool overwrites(const std::filesystem::path& other) const;

 private:
  [[noreturn]] void fail(int error) const override;

  std::filesystem::path path_;
  Role role_;
  bool standard_output_ = false;
  bool terminal_ = false;
};

}  // namespace apsp::io
