// The exceptions that apsp throws. Each message names the cause and, where there is one, the
// remedy.
#pragma once

#include <stdexcept>
#include <string>

namespace apsp {

/// The base of every apsp exception.
///
/// A message carries each option that it means between marks, as in "pass \a--type f64\a", so that
/// a front end can spell it in its own way and leave the user's text alone. what() has no marks.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : runtime_error(unmarked(message)), marked_(message) {}

  const char* marked() const noexcept { return marked_.what(); }

  static std::string unmarked(std::string text) {
    for (std::size_t at = 0; (at = text.find("\a--", at)) != std::string::npos;) {
      const std::size_t end = text.find('\a', at + 1);
      if (end == std::string::npos) break;
      text.erase(end, 1).erase(at, 1);
    }
    return text;
  }

 private:
  std::runtime_error marked_;  // Unlike a string, it is copied without throwing.
};

/// A file, graph or option cannot be used, or distances do not fit the type asked for.
class InputError : public Error {
 public:
  using Error::Error;
};

/// Memory, disk or a device is lacking or has failed.
class ResourceError : public Error {
 public:
  using Error::Error;
};

/// The caller's stop token was triggered.
class Interrupted : public Error {
 public:
  Interrupted() : Error("interrupted") {}
};

}  // namespace apsp
