// A file that holds work in progress: scratch tiles, or a part of a checkpoint.
#pragma once

#include <apsp/options.h>

#include <filesystem>

#include "engine/runtime/descriptor.h"
#include "kernels/length.h"

namespace apsp {

/// Rows of bytes, whatever their entries' type.
using Bytes = View<std::byte>;

inline Bytes one_row(void* data, std::size_t bytes) {
  return {static_cast<std::byte*>(data), bytes, 1, bytes};
}

/// Threads may read and write different parts at once. Calls throw Interrupted, and a ResourceError
/// that names the place and the cause.
class WorkFile {
 public:
  /// A file of `bytes` with no name, in the control's scratch folder. It ends with the process.
  static WorkFile scratch(std::size_t bytes, const Control& control);

  /// A new file of `bytes`, in place of any other at `path`.
  static WorkFile create(const std::filesystem::path& path, std::size_t bytes,
                         const Control& control);

  /// For reading alone.
  static WorkFile open(const std::filesystem::path& path, const Control& control);

  /// The rows lie in the file with no gaps, from `offset` on.
  void read(std::size_t offset, Bytes to) const;
  void write(std::size_t offset, Bytes from) const;

  /// Makes a file from create() durable, and then gives it the name `path`.
  void publish(const std::filesystem::path& path) const;

  int descriptor() const { return file_.get(); }

 private:
  WorkFile(int descriptor, std::filesystem::path path, std::string remedy, const Control& control);

  void reserve(std::size_t bytes) const;
  void move(bool writes, std::size_t offset, Bytes rows) const;
  [[noreturn]] void fail(int error) const;

  Descriptor file_;
  std::filesystem::path path_;
  std::string remedy_;
  std::stop_token stop_;
};

/// control.scratch, or else the system's temporary folder.
std::filesystem::path scratch_folder(const Control& control);

/// The bytes free on the disk of `folder`; infinity if it does not say.
double free_disk_bytes(const std::filesystem::path& folder);

}  // namespace apsp
