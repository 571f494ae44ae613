#include "io/output/output_file.h"

#include <apsp/error.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>

#include <cerrno>

#include "io/system_error.h"
#include "io/text.h"

namespace apsp::io {
namespace {

namespace fs = std::filesystem;

bool same_file(const struct stat& a, const struct stat& b) {
  return a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

/// Whether the stream `descriptor` writes to `file`. Anyone may share the null device.
bool is_stream(const struct stat& file, int descriptor) {
  struct stat stream{}, null{};
  return ::fstat(descriptor, &stream) == 0 && same_file(file, stream) &&
         !(::stat("/dev/null", &null) == 0 && same_file(file, null));
}

/// Where a chain of links ends, whether or not a file is there. Of a loop, it is some link.
fs::path follow_links(fs::path path) {
  constexpr int kMostLinks = 40;  // as in Linux
  std::error_code ignored;
  for (int links = 0; links < kMostLinks && fs::is_symlink(path, ignored); ++links) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return path;
}

/// What would stop a rename over `file`, and the remedy; empty if nothing is known to.
std::string_view why_irreplaceable(const fs::path& file) {
  struct statx old{}, folder{};
  if (::statx(AT_FDCWD, file.c_str(), 0, STATX_UID, &old) != 0 ||
      ::statx(AT_FDCWD, folder_of(file).c_str(), 0, STATX_UID | STATX_MODE, &folder) != 0) {
    return {};
  }
  if ((old.stx_attributes & STATX_ATTR_MOUNT_ROOT) != 0) {
    return "it is a mount point, which cannot be replaced; mount its folder instead";
  }
  if (((old.stx_attributes | folder.stx_attributes) & STATX_ATTR_APPEND) != 0) {
    return "it or its folder is append-only; choose another path";
  }
  const uid_t user = ::geteuid();
  if ((folder.stx_mode & S_ISVTX) != 0 && user != 0 && user != old.stx_uid &&
      user != folder.stx_uid) {
    return "in its folder, only a file's owner may replace it; choose another path";
  }
  return {};
}

}  // namespace

OutputFile::OutputFile(fs::path path, Role role)
    : DurableFile(printable(path.string()), "free some space, write to another disk, or save less"),
      path_(std::move(path)),
      role_(role) {
  if (role == Role::kFollower) {
    adopt(::open("/dev/null", O_WRONLY | O_CLOEXEC));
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
    adopt(::dup(standard_output_ ? STDOUT_FILENO : STDERR_FILENO));
  } else if (exists && !S_ISREG(old.st_mode)) {
    adopt(::open(path_.c_str(), O_WRONLY | O_CLOEXEC | O_NOCTTY));
  } else {
    // Renaming needs no right to the old file, but a read-only file is meant to stay.
    if (exists && ::access(path_.c_str(), W_OK) != 0) fail(errno);
    const fs::path end = follow_links(path_);
    if (const std::string_view why = why_irreplaceable(end); !why.empty()) {
      throw InputError(fmt::format("cannot write {}: {}", shown(), why));
    }
    aim_at(end);
  }
  terminal_ = target().empty() && ::isatty(descriptor()) == 1;
}

void OutputFile::fail(int error) const {
  const std::string start = fmt::format("cannot write {}: ", shown());
  const std::string cause = system_error_text(error);
  switch (error) {
    case ENOENT:
      throw InputError(fmt::format("{}files cannot be made in {}; create that folder first", start,
                                   printable(folder_of(target()).string())));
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

bool OutputFile::overwrites(const fs::path& other) const {
  struct stat mine{}, theirs{};
  const int found = standard_output_ ? ::fstat(STDOUT_FILENO, &mine) : ::stat(path_.c_str(), &mine);
  if (found == 0) {
    return S_ISREG(mine.st_mode) && ::stat(other.c_str(), &theirs) == 0 && same_file(mine, theirs);
  }
  std::error_code unknown;
  const fs::path end = follow_links(other);
  return end.filename() == target().filename() &&
         fs::equivalent(folder_of(end), folder_of(target()), unknown);
}

}  // namespace apsp::io
