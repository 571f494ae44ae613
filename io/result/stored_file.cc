#include "io/result/stored_file.h"

#include <apsp/error.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cerrno>

#include "io/system_error.h"
#include "io/text.h"

namespace apsp::io {

StoredFile::StoredFile(const std::filesystem::path& path)
    // Without O_NONBLOCK, opening a pipe would wait for its writer.
    : name_(printable(path.string())),
      file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
  struct stat status{};
  if (!file_ || ::fstat(file_.get(), &status) != 0) {
    throw InputError(fmt::format("cannot open {}: {}", name_, system_error_text()));
  }
  if (!S_ISREG(status.st_mode)) throw InputError(name_ + " is not a regular file");
  size_ = status.st_size;
  watch_ = {path, status, name_};
}

void StoredFile::read(std::uint64_t offset, std::span<char> out) const {
  while (!out.empty()) {
    const ssize_t got = ::pread(file_.get(), out.data(), out.size(), static_cast<off_t>(offset));
    if (got > 0) {
      out = out.subspan(got);
      offset += got;
    } else if (got == 0) {
      throw InputError(name_ + " was cut short while it was being read");
    } else if (errno != EINTR) {
      throw InputError(fmt::format("cannot read {}: {}", name_, system_error_text()));
    }
  }
}

std::string StoredFile::read(std::uint64_t offset, std::size_t bytes) const {
  std::string text(bytes, '\0');
  read(offset, text);
  return text;
}

std::shared_ptr<void> StoredFile::map(std::uint64_t offset, std::size_t bytes) const {
  if (bytes == 0) return nullptr;
  const std::size_t lead = offset % ::sysconf(_SC_PAGESIZE);
  const std::size_t length = lead + bytes;
  // Without MAP_NORESERVE the system would refuse to map a file larger than its memory.
  void* start = ::mmap(nullptr, length, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_NORESERVE,
                       file_.get(), static_cast<off_t>(offset - lead));
  if (start == MAP_FAILED) {
    throw ResourceError(fmt::format("cannot map {} into memory: {}", name_, system_error_text()));
  }
  std::shared_ptr<void> mapping(static_cast<char*>(start) + lead,
                                [start, length](void*) { ::munmap(start, length); });
  watch_.watch(mapping, bytes);
  return mapping;
}

}  // namespace apsp::io
