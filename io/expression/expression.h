// An option's expression, such as "time + 0.04 * length".
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "io/expression/value.h"

namespace apsp::io {

class Expression {
 public:
  static constexpr std::size_t kMaxBytes = 4096;

  /// Throws InputError, which names `flag`, if the text is no expression.
  Expression(std::string_view flag, std::string_view text);
  Expression(Expression&& other) noexcept;
  Expression& operator=(Expression&& other) noexcept;
  ~Expression();

  /// What it takes a value for. Some may be constants.
  const std::vector<std::string>& names() const;

  /// One for each name, to set before evaluate().
  std::span<Value> operands();

  Value evaluate();

  /// What "inf", "true" or "false" stands for where no column has that name.
  static std::optional<Value> constant(std::string_view name);

 private:
  struct Program;
  std::unique_ptr<Program> program_;
};

}  // namespace apsp::io
