#include "engine/runtime/durable_file.h"

#include <apsp/error.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <random>

#include "engine/runtime/allowance.h"
#include "engine/runtime/memory.h"

namespace apsp {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;  // less the umask

std::string unique_stem() {
  std::random_device random;
  return fmt::format("apsp-{:08x}{:08x}", random(), random());
}

fs::path hidden_name(const fs::path& folder) {
  return folder / fmt::format(".{}.partial", unique_stem());
}

/// The only way to a file that has no name.
fs::path path_of_descriptor(int descriptor) { return fmt::format("/proc/self/fd/{}", descriptor); }

bool link_unnamed(int descriptor, const fs::path& name) {
  return ::linkat(AT_FDCWD, path_of_descriptor(descriptor).c_str(), AT_FDCWD, name.c_str(),
                  AT_SYMLINK_FOLLOW) == 0;
}

}  // namespace

DurableFile DurableFile::scratch(std::size_t bytes, const Control& control) {
  DurableFile file(scratch_folder(control), "name another folder with \a--scratch\a", control.stop);
  file.folder_ = scratch_folder(control);
  file.open_unnamed(S_IRUSR | S_IWUSR);
  file.reserve(bytes);
  return file;
}

DurableFile DurableFile::create(const fs::path& partial, fs::path target, std::size_t bytes,
                                const Control& control) {
  DurableFile file(partial, "free some space there", control.stop);
  file.adopt(::open(partial.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, kNewFileMode));
  file.hidden_ = partial;
  file.folder_ = folder_of(target);
  file.target_ = std::move(target);
  file.reserve(bytes);
  return file;
}

DurableFile DurableFile::open(const fs::path& path, const Control& control) {
  DurableFile file(path, "delete its folder to start again", control.stop);
  file.adopt(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file;
}

DurableFile::~DurableFile() {
  if (file_ && !hidden_.empty() && !kept_) ::unlink(hidden_.c_str());
}

void DurableFile::fail(int error) const {
  std::string cause = std::generic_category().message(error);
  cause.front() = static_cast<char>(std::tolower(cause.front()));
  throw ResourceError(fmt::format("cannot keep work in {}: {}; {}", shown_, cause, remedy_));
}

void DurableFile::adopt(int descriptor) {
  if (descriptor < 0) fail(errno);
  file_ = Descriptor(descriptor);
}

void DurableFile::aim_at(fs::path target) {
  folder_ = folder_of(target);
  target_ = std::move(target);
  can_bypass_ = true;
  // A hidden file waits for the first write, so that a run killed before then leaves nothing.
  if (!open_unnamed(kNewFileMode)) file_ = {};
}

/// Returns whether the file can still be given a name.
bool DurableFile::open_unnamed(unsigned mode) {
  file_ = Descriptor(::open(folder_.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, mode));
  if (file_) return ::access(path_of_descriptor(file_.get()).c_str(), F_OK) == 0;
  open_hidden(mode);
  ::unlink(std::exchange(hidden_, {}).c_str());
  return false;
}

void DurableFile::open_hidden(unsigned mode) {
  const fs::path name = hidden_name(folder_);
  adopt(::open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, mode));
  hidden_ = name;
}

int DurableFile::descriptor() {
  if (!file_) open_hidden(kNewFileMode);
  return file_.get();
}

void DurableFile::require_space(double bytes) const {
  if (const double free = free_disk_bytes(folder_); bytes > free) {
    throw ResourceError(fmt::format("not enough disk space: {} needs {}, but only {} is free; {}",
                                    shown_, format_bytes(bytes), format_bytes(free), remedy_));
  }
}

void DurableFile::reserve(std::uint64_t bytes) {
  struct stat reserved{};
  if (file_) ::fstat(file_.get(), &reserved);
  require_space(static_cast<double>(bytes) - static_cast<double>(reserved.st_blocks * S_BLKSIZE));
  const auto length = static_cast<off_t>(bytes);
  if (folder_.empty() || ::fallocate(descriptor(), 0, 0, length) == 0) return;
  if (errno == ENOSPC || errno == EDQUOT || errno == EFBIG) fail(errno);
  // This file system cannot reserve, but writing may still succeed. Only scratch space, which is
  // mapped and read before it is written, cannot do without its length.
  if (::ftruncate(file_.get(), length) != 0 && target_.empty()) fail(errno);
}

void DurableFile::bypass_cache(bool bypass) {
  if (bypass == bypassing_) return;
  if (::fcntl(descriptor(), F_SETFL, bypass ? O_DIRECT : 0) == 0) {
    bypassing_ = bypass;
  } else {
    can_bypass_ = false;
  }
}

/// With no offset it appends, as a pipe needs.
void DurableFile::move(bool writes, std::optional<std::size_t> offset, Bytes rows) {
  // Small enough to stop within a second on a slow disk.
  constexpr std::size_t kCallBytes = 16 << 20;
  // Going round the cache saves a copy, but waits for the disk.
  constexpr std::size_t kLeastDirectBytes = 1 << 20;
  if (rows.pitch == rows.columns) rows = one_row(rows.data, rows.rows * rows.columns);
  const std::size_t total = rows.rows * rows.columns;
  std::array<iovec, 256> pieces;
  for (std::size_t done = 0; done < total;) {
    if (stop_.stop_requested()) throw Interrupted();
    int count = 0;
    const std::size_t end = std::min(total, done + kCallBytes);
    for (std::size_t at = done; at < end && count < std::ssize(pieces);) {
      const std::size_t column = at % rows.columns;
      const std::size_t length = std::min(rows.columns - column, end - at);
      pieces[count++] = {rows.row(at / rows.columns) + column, length};
      at += length;
    }
    const auto address = reinterpret_cast<std::uintptr_t>(rows.data);
    bypass_cache(!offset && can_bypass_ && total >= kLeastDirectBytes &&
                 (address | size_ | done | total) % kPageBytes == 0);
    const ssize_t moved = offset
                              ? (writes ? ::pwritev : ::preadv)(descriptor(), pieces.data(), count,
                                                                static_cast<off_t>(*offset + done))
                              : ::writev(descriptor(), pieces.data(), count);
    if (moved > 0) {
      done += moved;
    } else if (moved < 0 && errno == EINVAL && bypassing_ && can_bypass_) {
      can_bypass_ = false;  // this disk wants a coarser alignment
    } else if (moved == 0 || errno != EINTR) {
      fail(moved == 0 ? ENODATA : errno);
    }
  }
}

void DurableFile::write(std::string_view bytes) {
  move(true, std::nullopt, one_row(const_cast<char*>(bytes.data()), bytes.size()));
  size_ += bytes.size();
}

void DurableFile::seek(std::uint64_t offset) {
  if (::lseek(descriptor(), static_cast<off_t>(offset), SEEK_SET) < 0) fail(errno);
  size_ = offset;
}

void DurableFile::sync() {
  if (::fsync(descriptor()) != 0) fail(errno);
}

const fs::path& DurableFile::name_unfinished() {
  const int file = descriptor();
  if (hidden_.empty()) {
    const fs::path name = hidden_name(folder_);
    if (!link_unnamed(file, name)) fail(errno);
    hidden_ = name;
  }
  return hidden_;
}

void DurableFile::keep_as(const fs::path& name) {
  // A link leaves nothing if the process is killed, but only a rename can replace a file.
  const int file = descriptor();
  const bool is_linked = hidden_.empty() && link_unnamed(file, name);
  if (!is_linked && ::rename(name_unfinished().c_str(), name.c_str()) != 0) fail(errno);
  hidden_ = name;
  kept_ = true;
}

void DurableFile::join(const fs::path& name) {
  const int joined = ::open(name.c_str(), O_WRONLY | O_CLOEXEC);
  if (joined < 0 && errno == ENOENT) {
    throw InputError(fmt::format(
        "cannot write {}: the ranks do not share its folder; choose one that all can reach",
        shown_));
  }
  adopt(joined);
  hidden_ = name;
  kept_ = can_bypass_ = true;
}

void DurableFile::commit() {
  if (target_.empty()) return;
  const int file = descriptor();
  // File systems without modes refuse, which does no harm.
  if (struct stat old{}; ::stat(target_.c_str(), &old) == 0) ::fchmod(file, old.st_mode & 0777);
  sync();
  try {
    keep_as(target_);
  } catch (const Error& error) {
    const fs::path kept = rescue();
    if (kept.empty()) throw;
    throw ResourceError(
        fmt::format("{}. The finished file is kept as {}", error.marked(), kept.string()));
  }
  // The name is durable once its folder is, but a folder need not be readable to be writable.
  const Descriptor folder(::open(folder_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder) ::fsync(folder.get());
}

/// Keeps the file in its folder, or else a copy in the temporary one. Returns where, if anywhere.
fs::path DurableFile::rescue() {
  const std::string name = unique_stem() + ".finished";
  std::error_code error;
  if (fs::exists(hidden_, error)) {
    kept_ = true;
    fs::rename(hidden_, folder_ / name, error);
    return error ? hidden_ : folder_ / name;
  }
  fs::path copy = scratch_folder({}) / name;
  ::fchmod(file_.get(), S_IRUSR | S_IWUSR);  // which the copy takes on, in a folder that all share
  if (fs::copy_file(path_of_descriptor(file_.get()), copy, error)) return copy;
  fs::remove(copy, error);
  return {};
}

fs::path scratch_folder(const Control& control) {
  if (!control.scratch.empty()) return control.scratch;
  std::error_code missing;
  const fs::path folder = fs::temp_directory_path(missing);
  return missing ? "/tmp" : folder;
}

double free_disk_bytes(const fs::path& folder, double memory_bytes) {
  struct statfs disk{};
  if (::statfs(folder.c_str(), &disk) != 0) return kNoPath<double>;
  // Some network and virtual file systems report no size at all.
  const double free = disk.f_blocks == 0
                          ? kNoPath<double>
                          : static_cast<double>(disk.f_bavail) * static_cast<double>(disk.f_frsize);
  if (disk.f_type != TMPFS_MAGIC) return free;
  return std::clamp(static_cast<double>(cgroup_headroom()) - memory_bytes, 0.0, free);
}

}  // namespace apsp
