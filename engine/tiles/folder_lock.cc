#include "engine/tiles/folder_lock.h"

#include <apsp/error.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>

namespace apsp {
namespace {

constexpr std::string_view kLockName = "lock";

bool is_named(const Descriptor& file, const std::filesystem::path& name) {
  struct stat opened{}, named{};
  return ::fstat(file.get(), &opened) == 0 && ::stat(name.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

}  // namespace

FolderLock::FolderLock(std::filesystem::path folder) : folder_(std::move(folder)) {
  // A run that ends just now deletes the file that this one has opened, and then the folder.
  constexpr int kAttempts = 8;
  const std::filesystem::path name = folder_ / kLockName;
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    make_folder(folder_);
    file_ = Descriptor(::open(name.c_str(), O_CREAT | O_RDWR | O_CLOEXEC, 0666));
    if (!file_) {
      const std::error_code error(errno, std::generic_category());
      if (error.value() == ENOENT || error.value() == ESTALE) continue;
      throw ResourceError(fmt::format("cannot make {}: {}", name.string(), error.message()));
    }
    // A file system that has no locks gives another error, and the run goes on without one.
    if (::flock(file_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) break;
    if (is_named(file_, name)) return;
  }
  throw InputError(fmt::format("another run is using {}; wait for it, or choose another --out",
                               folder_.string()));
}

FolderLock::~FolderLock() {
  ::unlink((folder_ / kLockName).c_str());
  file_ = {};  // NFS keeps a deleted file in the folder while it is open
  ::rmdir(folder_.c_str());
}

void make_folder(const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directory(folder, error);
  if (error) {
    throw ResourceError(fmt::format("cannot make {}: {}", folder.string(), error.message()));
  }
}

}  // namespace apsp
