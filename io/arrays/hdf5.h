// libhdf5, loaded on first use. With the libraries that it needs in turn, it takes about as long to
// load as a small solve takes in all, so no program is linked to it.
#pragma once

#include <hdf5.h>

#include <mutex>
#include <stdexcept>
#include <utility>

/// The library's function or variable of this name. Its own macros for types and flags would call
/// it directly, so those are spelt as their variables, such as APSP_H5(H5T_C_S1_g).
#define APSP_H5(name) (*reinterpret_cast<decltype(name)*>(::apsp::io::hdf5::symbol(#name)))

namespace apsp::io::hdf5 {

inline constexpr unsigned kReadOnly = 0;
inline constexpr unsigned kTruncate = 2;

/// Throws ResourceError if the library is not installed.
void* symbol(const char* name);

/// A call that failed, in the library's words. Whoever knows the file makes an Error of it.
class Failure : public std::runtime_error {
 public:
  using runtime_error::runtime_error;
};

/// Keeps the library from printing, and other threads out of it.
std::unique_lock<std::mutex> enter();

[[noreturn]] void throw_failure();

template <class Function, class... Arguments>
auto call(Function& function, Arguments... arguments) {
  const std::unique_lock lock = enter();
  const auto result = function(arguments...);
  if constexpr (!std::is_unsigned_v<decltype(result)>) {
    if (result < 0) throw_failure();
  }
  return result;
}

/// Owns a file, group, dataset, attribute, type, space or list of properties.
class Handle {
 public:
  Handle() = default;
  template <class Function, class... Arguments>
  explicit Handle(Function& open, Arguments... arguments) : id_(call(open, arguments...)) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  Handle& operator=(Handle&& other) noexcept {
    std::swap(id_, other.id_);
    return *this;
  }
  ~Handle();

  hid_t id() const { return id_; }

  /// Throws if what was left to write cannot be written.
  void close() { call(*release_, std::exchange(id_, -1)); }

 private:
  decltype(H5Idec_ref)* release_ = &APSP_H5(H5Idec_ref);
  hid_t id_ = -1;
};

/// Opens, or with kTruncate creates, the file that `descriptor` has open, even if it has no name.
Handle open_file(int descriptor, unsigned mode);

/// `count` whole rows of a matrix from `first` on: their place in the file, and in memory.
struct RowSpaces {
  RowSpaces(const Handle& matrix, hsize_t first, hsize_t count, hsize_t columns);

  Handle in_file;
  Handle in_memory;
};

}  // namespace apsp::io::hdf5
