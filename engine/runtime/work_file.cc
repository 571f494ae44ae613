#include "engine/runtime/work_file.h"

#include <apsp/error.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/statvfs.h>
#include <sys/uio.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>

#include "engine/runtime/memory.h"

namespace apsp {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kFreeSpace = "free some space there";

}  // namespace

WorkFile::WorkFile(int descriptor, fs::path path, std::string remedy, const Control& control)
    : file_(descriptor), path_(std::move(path)), remedy_(std::move(remedy)), stop_(control.stop) {}

WorkFile WorkFile::scratch(std::size_t bytes, const Control& control) {
  std::string name = scratch_folder(control) / "apsp-tiles-XXXXXX";
  const int descriptor = ::mkostemp(name.data(), O_CLOEXEC);
  const int error = errno;
  if (descriptor >= 0) ::unlink(name.c_str());
  WorkFile file(descriptor, scratch_folder(control), "name another folder with --scratch", control);
  if (descriptor < 0) file.fail(error);
  file.reserve(bytes);
  return file;
}

WorkFile WorkFile::create(const fs::path& path, std::size_t bytes, const Control& control) {
  const int descriptor = ::open(path.c_str(), O_CREAT | O_TRUNC | O_WRONLY | O_CLOEXEC, 0666);
  const int error = errno;
  WorkFile file(descriptor, path, std::string(kFreeSpace), control);
  if (descriptor < 0) file.fail(error);
  file.reserve(bytes);
  return file;
}

WorkFile WorkFile::open(const fs::path& path, const Control& control) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const int error = errno;
  WorkFile file(descriptor, path, "delete its folder to start again", control);
  if (descriptor < 0) file.fail(error);
  return file;
}

void WorkFile::fail(int error) const {
  std::string cause = std::generic_category().message(error);
  cause.front() = static_cast<char>(std::tolower(cause.front()));
  throw ResourceError(
      fmt::format("cannot keep work in {}: {}; {}", path_.string(), cause, remedy_));
}

void WorkFile::reserve(std::size_t bytes) const {
  if (const double free = free_disk_bytes(path_); static_cast<double>(bytes) > free) {
    throw ResourceError(fmt::format("not enough disk space: {} needs {}, but only {} is free; {}",
                                    path_.string(), format_bytes(static_cast<double>(bytes)),
                                    format_bytes(free), remedy_));
  }
  const auto length = static_cast<off_t>(bytes);
  if (bytes == 0 || ::fallocate(file_.get(), 0, 0, length) == 0) return;
  // Some file systems cannot reserve, and there writing may still succeed.
  if (errno == ENOSPC || errno == EDQUOT || ::ftruncate(file_.get(), length) != 0) fail(errno);
}

void WorkFile::move(bool writes, std::size_t offset, Bytes rows) const {
  // Small enough to stop within a second on a slow disk.
  constexpr std::size_t kCallBytes = 16 << 20;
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
    const ssize_t moved = (writes ? ::pwritev : ::preadv)(file_.get(), pieces.data(), count,
                                                          static_cast<off_t>(offset + done));
    if (moved == 0) fail(ENODATA);
    if (moved < 0 && errno != EINTR) fail(errno);
    done += std::max<ssize_t>(moved, 0);
  }
}

void WorkFile::read(std::size_t offset, Bytes to) const { move(false, offset, to); }

void WorkFile::write(std::size_t offset, Bytes from) const { move(true, offset, from); }

void WorkFile::publish(const fs::path& path) const {
  if (::fsync(file_.get()) != 0 || ::rename(path_.c_str(), path.c_str()) != 0) fail(errno);
  const Descriptor folder(::open(path.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  if (folder) ::fsync(folder.get());
}

fs::path scratch_folder(const Control& control) {
  if (!control.scratch.empty()) return control.scratch;
  std::error_code missing;
  const fs::path folder = fs::temp_directory_path(missing);
  return missing ? "/tmp" : folder;
}

double free_disk_bytes(const fs::path& folder) {
  struct statvfs disk{};
  // Some network and virtual file systems report no size at all.
  if (::statvfs(folder.c_str(), &disk) != 0 || disk.f_blocks == 0) return kNoPath<double>;
  return static_cast<double>(disk.f_bavail) * static_cast<double>(disk.f_frsize);
}

}  // namespace apsp
