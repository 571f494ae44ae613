// The values of a JSON file as they stream by, through nlohmann's parser.
#pragma once

#include "io/formats/input.h"

namespace apsp::io {

class JsonReader {
 public:
  JsonReader(const JsonReader&) = delete;
  JsonReader& operator=(const JsonReader&) = delete;
  virtual ~JsonReader() = default;

 protected:
  enum class Kind { kNull, kTruth, kNumber, kString, kArray, kObject };
  /// What to do with an array or an object.
  enum class Step { kEnter, kSkip, kSpell };

  explicit JsonReader(Input& input) : input_(input) {}

  /// Calls the functions below for the whole file. `key` is empty outside an object.
  void parse();

  /// After kEnter come its values and leave(), and after kSpell one value() that has it as text.
  virtual Step enter(std::string_view key, Kind kind) = 0;
  virtual void leave() = 0;

  /// A null is empty. A whole number has only digits and a sign, however the file writes it.
  virtual void value(std::string_view key, Kind kind, std::string_view text) = 0;

  std::size_t line() const { return line_; }
  [[noreturn]] void fail(std::string_view cause) const { input_.lines.fail_at(line_, cause); }

  Input& input_;

 private:
  class Events;

  std::size_t line_ = 1;
};

}  // namespace apsp::io
