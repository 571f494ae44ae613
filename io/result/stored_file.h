// A regular file, open for reading at any offset.
#pragma once

#include <cstdint>
#include <filesystem>
#include <memory>
#include <span>
#include <string>

#include "engine/api/runtime.h"

namespace apsp::io {

/// Safe to share between threads. Calls throw an InputError that names the file.
class StoredFile {
 public:
  explicit StoredFile(const std::filesystem::path& path);

  /// The path, made printable.
  const std::string& name() const { return name_; }
  std::uint64_t size() const { return size_; }

  void read(std::uint64_t offset, std::span<char> out) const;
  std::string read(std::uint64_t offset, std::size_t bytes) const;

  /// A private mapping of these bytes, which outlives this object. Throws ResourceError.
  std::shared_ptr<void> map(std::uint64_t offset, std::size_t bytes) const;

  void check_unchanged() const { refuse_change(watch_.change()); }

 private:
  std::string name_;
  Descriptor file_;
  std::uint64_t size_ = 0;
  FileWatch watch_;
};

}  // namespace apsp::io
