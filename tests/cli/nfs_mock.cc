// Preloaded, it makes each process a host of its own on NFS, as far as a test can tell.
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>

namespace {

/// Appends the process, the inode, the offset and the length to the file $NFS_WRITES.
ssize_t logged(int file, off_t offset, ssize_t written) {
  const char* log = std::getenv("NFS_WRITES");
  struct stat status{};
  if (log == nullptr || written <= 0 || ::fstat(file, &status) != 0) return written;
  const int out = ::open(log, O_WRONLY | O_APPEND | O_CREAT, 0600);
  ::dprintf(out, "%d %lu %ld %zd\n", ::getpid(), status.st_ino, offset, written);
  ::close(out);
  return written;
}

}  // namespace

/// The server hears only of locks on files that are open for writing.
extern "C" int flock(int file, int operation) noexcept {
  if ((::fcntl(file, F_GETFL) & O_ACCMODE) == O_RDONLY) return 0;
  return static_cast<int>(::syscall(SYS_flock, file, operation));
}

extern "C" ssize_t writev(int file, const iovec* pieces, int count) {
  const off_t offset = ::lseek(file, 0, SEEK_CUR);
  return logged(file, offset, ::syscall(SYS_writev, file, pieces, count));
}

extern "C" ssize_t pwritev(int file, const iovec* pieces, int count, off_t offset) {
  return logged(file, offset, ::syscall(SYS_pwritev, file, pieces, count, offset, 0));
}
