// An open file descriptor, and its owner.
#pragma once

#include <unistd.h>

#include <utility>

namespace apsp {

class Descriptor {
 public:
  Descriptor() = default;
  /// Takes what open() returned, even if it failed.
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (*this) ::close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int get() const { return number_; }

 private:
  int number_ = -1;
};

}  // namespace apsp
