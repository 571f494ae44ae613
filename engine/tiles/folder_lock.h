// Keeps two runs out of one folder, even from different hosts.
#pragma once

#include <filesystem>

#include "engine/runtime/durable_file.h"

namespace apsp {

/// It is a lock on a file in the folder that is open for writing, since NFS passes no other kind to
/// its server. It ends with the process, however that ends.
class FolderLock {
 public:
  /// Makes the folder if need be. Throws InputError if another run holds it.
  explicit FolderLock(std::filesystem::path folder);
  FolderLock(const FolderLock&) = delete;
  FolderLock& operator=(const FolderLock&) = delete;

  /// Deletes the folder if that leaves it empty.
  ~FolderLock();

 private:
  std::filesystem::path folder_;
  Descriptor file_;
};

/// Throws ResourceError unless the folder is there afterwards.
void make_folder(const std::filesystem::path& folder);

}  // namespace apsp
