#include "io/formats/formula.h"

#include <fmt/core.h>

#include <algorithm>

#include "io/input/heading.h"

namespace apsp::io {

Formula::Formula(Input& input, const Columns& columns, std::string_view flag,
                 const std::string& text, const Context& context)
    : input_(input), columns_(columns), flag_(flag), text_(text) {
  const auto sides_of = [&](std::string_view name) -> std::optional<Sides> {
    if (const auto sides = columns.sides(flag, name)) return sides;
    if (!context.weight || !(name.empty() || means_the_weight(name))) return std::nullopt;
    return Sides{*context.weight, *context.weight};
  };
  if (const auto sides = columns.is_expression(flag, text) ? std::nullopt : sides_of(text)) {
    bind(*sides, 0, context);
    return;
  }
  if (is_bare_name(text) && !Expression::constant(text)) columns.fail_unknown(flag, text);
  expression_.emplace(flag, text);
  for (std::size_t place = 0; const std::string& name : expression_->names()) {
    if (const auto sides = name.empty() ? std::nullopt : sides_of(name)) {
      bind(*sides, place, context);
    } else if (const auto constant = Expression::constant(name)) {
      expression_->operands()[place] = *constant;
    } else {
      columns.fail_unknown(fmt::format("{} {}:", flag, quote(text)), name);
    }
    ++place;
  }
}

void Formula::bind(Sides sides, std::size_t place, const Context& context) {
  if (context.has_reverse_columns && sides[kForward] == sides[kBack]) {
    sides[kBack] =
        columns_.named(flag_, "reverse_" + columns_.name(sides[kBack])).value_or(sides[kBack]);
  }
  Operand operand = {sides, place, CellNumbers(context.separator)};
  for (const Table::Row& row : context.sample) {
    for (const std::size_t column : sides) operand.numbers.sample(row.cell(column));
  }
  operands_.push_back(std::move(operand));
}

bool Formula::is_sided() const {
  return std::ranges::any_of(operands_, [](const Operand& operand) {
    return operand.columns[kForward] != operand.columns[kBack];
  });
}

bool Formula::reads(std::size_t column) const {
  return std::ranges::any_of(operands_, [&](const Operand& operand) {
    return std::ranges::count(operand.columns, column) > 0;
  });
}

std::string Formula::describe() const {
  if (expression_) return printable(text_);
  return columns_.describe(std::span(operands_[0].columns).first(is_sided() ? 2 : 1));
}

Value Formula::read(Operand& operand, std::string_view cell) {
  using Fault = ParsedNumber::Fault;
  Value value;
  if (std::uint64_t digits = 0; parse_digits(cell, digits, 18)) {
    value = {Value::Kind::kNumber, static_cast<std::int64_t>(digits)};
  } else if (const auto plain = operand.numbers.read_plain(cell)) {
    value = {Value::Kind::kNumber, *plain};
  } else if (!cell.empty()) {
    const ParsedNumber parsed = operand.numbers.read(cell, input_.row_number());
    if (parsed.fault == Fault::kNone || parsed.fault == Fault::kPast64Bits) {
      value = Value::of(parsed.value);
    } else if (const auto truth = truth_word(cell)) {
      value = Value::of_truth(*truth);
    } else {
      value.kind = Value::Kind::kText;
      input_.expect_utf8("cell", cell);
    }
  }
  value.text = cell;
  return value;
}

Value Formula::evaluate(RowCells row, Way way) {
  met_missing_ = false;
  for (Operand& operand : operands_) {
    operand.value = read(operand, cell_of(row, operand.columns[way]));
    met_missing_ |= operand.value.kind == Value::Kind::kMissing;
    if (expression_) expression_->operands()[operand.place] = operand.value;
  }
  return expression_ ? expression_->evaluate() : operands_[0].value;
}

bool Formula::met(const Number& number) const {
  return std::ranges::any_of(operands_, [&](const Operand& operand) {
    return operand.value.is_number() && operand.value.number == number;
  });
}

void Formula::fail(Way way, std::string_view fault, std::string_view remedy) const {
  std::string cells;
  for (const Operand& operand : operands_) {
    cells += fmt::format("{} {} is {}", cells.empty() ? ", where" : " and",
                         columns_.describe(operand.columns[way]),
                         operand.value.text.empty() ? "empty" : quote(operand.value.text));
  }
  input_.fail(fmt::format("{} {} {}{}; {}", flag_, quote(text_), fault, cells, remedy));
}

void Formula::finish() {
  for (const Operand& operand : operands_) {
    if (const auto& doubt = operand.numbers.doubt()) {
      input_.warn(fmt::format("{} {}: {}; if that is wrong, save {} with no thousands separators",
                              input_.row_noun(), doubt->place, doubt->text,
                              columns_.describe(operand.columns[kForward])));
    }
  }
}

}  // namespace apsp::io
