#include "io/output/output_file.h"

#include <apsp/error.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include <cerrno>
#include <random>

#include "engine/api/runtime.h"
#include "io/system_error.h"
#include "io/text.h"

namespace apsp::io {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // less the umask

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Whether the stream `descriptor` writes to `file`. Anyone may share the null device.
bool is_stream(const struct stat& file, int descriptor) {
  struct stat stream{}, null{};
  return ::fstat(descriptor, &stream) == 0 && same_file(file, stream) &&
         !(::stat("/dev/null", &null) == 0 && same_file(file, null));
}

/// Where a chain of links ends, whether or not a file is there.
fs::path follow_links(fs::path path) {
  std::error_code ignored;
  while (fs::is_symlink(path, ignored)) path = path.parent_path() / fs::read_symlink(path);
  return path;
}

fs::path folder_of(const fs::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

fs::path hidden_name(const fs::path& target) {
  std::random_device random;
  return folder_of(target) / fmt::format(".apsp-{:08x}{:08x}.partial", random(), random());
}

}  // namespace

OutputFile::OutputFile(fs::path path, Role role) : path_(std::move(path)) {
  if (role == Role::kFollower) {
    file_ = Descriptor(::open("/dev/null", O_WRONLY | O_CLOEXEC));
    return;
  }
  if (path_.empty()) throw InputError("the name of the output file is empty");
  struct stat old{};
  const bool exists = path_ != "-" && ::stat(path_.c_str(), &old) == 0;
  if (path_ != "-" && !exists && errno != ENOENT) fail(errno);
  if (!path_.has_filename() || (exists && S_ISDIR(old.st_mode))) fail(EISDIR);

  standard_output_ = path_ == "-" || (exists && is_stream(old, STDOUT_FILENO));
  if (standard_output_ || (exists && is_stream(old, STDERR_FILENO))) {
    // The shell's own descriptor knows whether to append.
    file_ = Descriptor(::dup(standard_output_ ? STDOUT_FILENO : STDERR_FILENO));
    if (!file_) fail(errno);
  } else if (exists && !S_ISREG(old.st_mode)) {
    file_ = Descriptor(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
    if (!file_) fail(errno);
  } else {
    // Renaming needs no right to the old file, but a read-only file is meant to stay.
    if (exists && ::access(path_.c_str(), W_OK) != 0) fail(errno);
    open_beside_target();
  }
}

OutputFile::~OutputFile() {
  if (!hidden_.empty() && !kept_) ::unlink(hidden_.c_str());
}

void OutputFile::open_beside_target() {
  target_ = follow_links(path_);
  can_bypass_ = true;
  file_ = Descriptor(
      ::open(folder_of(target_).c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, kNewFileMode));
  if (file_) return;
  // This only tries the folder. The file is made for the first write, so that a run that is killed
  // before then leaves nothing.
  open_hidden();
  ::unlink(std::exchange(hidden_, {}).c_str());
  file_ = {};
}

void OutputFile::open_hidden() {
  const fs::path name = hidden_name(target_);
  file_ = Descriptor(::open(name.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, kNewFileMode));
  if (!file_) fail(errno);
  hidden_ = name;
}

int OutputFile::descriptor() {
  if (!file_) open_hidden();
  return file_.get();
}

void OutputFile::fail(int error) const {
  const std::string start = fmt::format("cannot write {}: ", printable(path_.string()));
  const std::string cause = system_error_text(error);
  switch (error) {
    case ENOENT:
      throw InputError(fmt::format("{}files cannot be made in {}; create that folder first", start,
                                   printable(folder_of(target_).string())));
    case EISDIR:
      throw InputError(start + "it is a folder; name a file in it");
    case EACCES:
    case EPERM:
    case EROFS:
    case ENOTDIR:
    case ELOOP:
    case ENAMETOOLONG:
    case ENXIO:
      throw InputError(start + cause + "; choose another path");
    case ENOSPC:
    case EDQUOT:
    case EFBIG:
      throw ResourceError(start + cause + "; free some space or write to another disk");
    default:
      throw ResourceError(start + cause);
  }
}

bool OutputFile::is_terminal() const { return file_ && ::isatty(file_.get()) == 1; }

bool OutputFile::overwrites(const fs::path& other) const {
  struct stat mine{}, theirs{};
  const int found = standard_output_ ? ::fstat(STDOUT_FILENO, &mine) : ::stat(path_.c_str(), &mine);
  if (found == 0) {
    return S_ISREG(mine.st_mode) && ::stat(other.c_str(), &theirs) == 0 && same_file(mine, theirs);
  }
  std::error_code unknown;
  const fs::path end = follow_links(other);
  return end.filename() == target_.filename() &&
         fs::equivalent(folder_of(end), folder_of(target_), unknown);
}

void OutputFile::require_space(double bytes) const {
  struct statvfs disk{};
  // Some network and virtual file systems report no size at all.
  if (target_.empty() || ::statvfs(folder_of(target_).c_str(), &disk) != 0 || disk.f_blocks == 0) {
    return;
  }
  const double free = static_cast<double>(disk.f_bavail) * static_cast<double>(disk.f_frsize);
  if (bytes <= free) return;
  throw ResourceError(fmt::format(
      "not enough disk space: {} needs {}, but only {} is free; free some space, write to another "
      "disk, or save less",
      printable(path_.string()), format_bytes(bytes), format_bytes(free)));
}

void OutputFile::reserve(std::uint64_t bytes) {
  struct stat reserved{};
  if (file_) ::fstat(file_.get(), &reserved);
  require_space(static_cast<double>(bytes) - static_cast<double>(reserved.st_blocks * S_BLKSIZE));
  if (target_.empty() || ::fallocate(descriptor(), 0, 0, static_cast<off_t>(bytes)) == 0) return;
  // Any other failure says that this file system cannot reserve, and writing may still succeed.
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail(errno);
}

void OutputFile::bypass_cache(bool bypass) {
  if (bypass == bypassing_) return;
  if (::fcntl(descriptor(), F_SETFL, bypass ? O_DIRECT : 0) == 0) {
    bypassing_ = bypass;
  } else {
    can_bypass_ = false;
  }
}

void OutputFile::write(std::string_view bytes) {
  // Going round the cache saves a copy, but waits for the disk (bench/save_result).
  constexpr std::size_t kLeastDirectBytes = 1 << 20;
  while (!bytes.empty()) {
    const auto address = reinterpret_cast<std::uintptr_t>(bytes.data());
    bypass_cache(can_bypass_ && bytes.size() >= kLeastDirectBytes &&
                 (address | size_ | bytes.size()) % kPageBytes == 0);
    const ssize_t written = ::write(descriptor(), bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
      size_ += written;
    } else if (errno == EINVAL && bypassing_ && can_bypass_) {
      can_bypass_ = false;  // this disk wants a coarser alignment
    } else if (errno != EINTR) {
      fail(errno);
    }
  }
}

void OutputFile::seek(std::uint64_t offset) {
  if (::lseek(descriptor(), static_cast<off_t>(offset), SEEK_SET) < 0) fail(errno);
  size_ = offset;
}

void OutputFile::sync() {
  if (::fsync(descriptor()) != 0) fail(errno);
}

const fs::path& OutputFile::name_unfinished() {
  const std::string self = fmt::format("/proc/self/fd/{}", descriptor());
  if (hidden_.empty()) {
    const fs::path name = hidden_name(target_);
    if (::linkat(AT_FDCWD, self.c_str(), AT_FDCWD, name.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      fail(errno);
    }
    hidden_ = name;
  }
  return hidden_;
}

void OutputFile::keep_as(const fs::path& name) {
  if (::rename(name_unfinished().c_str(), name.c_str()) != 0) fail(errno);
  hidden_ = name;
  kept_ = true;
}

void OutputFile::join(const fs::path& name) {
  file_ = Descriptor(::open(name.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file_ && errno == ENOENT) {
    throw InputError(fmt::format(
        "cannot write {}: the ranks do not share its folder; choose one that all can reach",
        printable(path_.string())));
  }
  if (!file_) fail(errno);
  hidden_ = name;
  kept_ = can_bypass_ = true;
}

void OutputFile::commit() {
  if (target_.empty()) return;
  const int file = descriptor();
  // File systems without modes refuse, which does no harm.
  if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) ::fchmod(file, old.st_mode & 0777);
  sync();
  // A link cannot replace a file, so it takes a rename as well.
  if (::rename(name_unfinished().c_str(), target_.c_str()) != 0) fail(errno);
  hidden_.clear();
  // The name is durable once its folder is, but a folder need not be readable to be writable.
  const Descriptor folder(::open(folder_of(target_).c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder) ::fsync(folder.get());
}

}  // namespace apsp::io
