// muparser parses and evaluates. It knows only doubles, so it is given places in a list of Values,
// and operators that look their terms up there and add their result.
#include "io/expression/expression.h"

#include <apsp/error.h>
#include <fmt/format.h>
#include <muParser.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/api/runtime.h"
#include "io/expression/expression_words.h"
#include "io/input/number.h"
#include "io/text.h"

namespace apsp::io {

struct Evaluation {
  std::vector<Value> values;
  bool has_invalid_condition = false;
};

namespace {

using namespace arithmetic;

/// The one under way, since muparser's operators take no context.
Evaluation*& evaluation() {
  thread_local Evaluation* current = nullptr;
  return current;
}

const Value& value_at(double place) {
  return evaluation()->values[static_cast<std::size_t>(place)];
}

double place_of(const Value& value) {
  std::vector<Value>& values = evaluation()->values;
  values.push_back(value);
  return static_cast<double>(values.size() - 1);
}

template <auto Function>
double unary(double a) {
  return place_of(Function(value_at(a)));
}

template <auto Function>
double binary(double a, double b) {
  return place_of(Function(value_at(a), value_at(b)));
}

template <auto Function>
double folded(const double* places, int count) {
  return std::accumulate(places + 1, places + count, places[0], binary<Function>);
}

template <double (*Function)(double)>
double on_reals(double a) {
  return place_of(mapped(value_at(a), Function));
}

Value unequal(const Value& a, const Value& b) { return opposite(equal(a, b)); }
Value more(const Value& a, const Value& b) { return less(b, a); }
Value at_most(const Value& a, const Value& b) {
  const bool missing = a.kind == Value::Kind::kMissing || b.kind == Value::Kind::kMissing;
  return missing ? Value::of_truth(false) : opposite(less(b, a));
}
Value at_least(const Value& a, const Value& b) { return at_most(b, a); }

double round_to(const double* places, int count) {
  if (count > 2) throw mu::ParserError(mu::ecTOO_MANY_PARAMS, 0, "round");
  return place_of(rounded(value_at(places[0]), count == 2 ? value_at(places[1]) : Value::of({})));
}

/// muparser's own "?" needs a plain 0 or 1, so "c ?" is given to it as "c # 0 ?".
double condition(double place, double) {
  evaluation()->has_invalid_condition |= !value_at(place).is_usable();
  return value_at(place).is_true() ? 1 : 0;
}

void define_language(mu::Parser& parser) {
  enum : std::uint8_t { kIf = 1, kOr, kAnd, kNot, kCompare, kAdd, kMultiply, kNegate, kRaise };
  parser.EnableOptimizer(false);
  parser.EnableBuiltInOprt(false);
  parser.ClearFun();
  parser.ClearInfixOprt();
  parser.DefineOprt("#", condition, kIf);
  parser.DefineOprt("|", binary<either>, kOr);
  parser.DefineOprt("&", binary<both>, kAnd);
  parser.DefineInfixOprt("!", unary<opposite>, kNot);
  parser.DefineOprt("==", binary<equal>, kCompare);
  parser.DefineOprt("!=", binary<unequal>, kCompare);
  parser.DefineOprt("<", binary<less>, kCompare);
  parser.DefineOprt(">", binary<more>, kCompare);
  parser.DefineOprt("<=", binary<at_most>, kCompare);
  parser.DefineOprt(">=", binary<at_least>, kCompare);
  parser.DefineOprt("+", binary<sum>, kAdd);
  parser.DefineOprt("-", binary<difference>, kAdd);
  parser.DefineOprt("*", binary<product>, kMultiply);
  parser.DefineOprt("/", binary<quotient>, kMultiply);
  parser.DefineInfixOprt("-", unary<negative>, kNegate);
  parser.DefineOprt("^", binary<power>, kRaise, mu::oaRIGHT);
  parser.DefineFun("abs", unary<magnitude>);
  parser.DefineFun("min", folded<least>);
  parser.DefineFun("max", folded<greatest>);
  parser.DefineFun("round", round_to);
  parser.DefineFun("contains", binary<contains>);
  parser.DefineFun("floor", on_reals<::floor>);
  parser.DefineFun("ceil", on_reals<::ceil>);
  parser.DefineFun("sqrt", on_reals<::sqrt>);
  parser.DefineFun("exp", on_reals<::exp>);
  parser.DefineFun("ln", on_reals<::log>);
  parser.DefineFun("log", on_reals<::log>);
  parser.DefineFun("log2", on_reals<::log2>);
  parser.DefineFun("log10", on_reals<::log10>);
}

bool compares(const ExpressionWord& word) {
  return word.kind == ExpressionWord::Kind::kSign &&
         word.text.find_first_of("<>=") != word.text.npos;
}

}  // namespace

struct Expression::Program {
  using WordKind = ExpressionWord::Kind;

  Program(std::string_view option, std::string_view expression)
      : flag(option), text(expression), words(expression_words(text)), names(names_in(text)) {
    define_language(parser);
    state.values.resize(names.size());
    refuse_traps();
    std::string respelt;
    for (const ExpressionWord& word : words) {
      starts.push_back(respelt.size());
      respelt += for_parser(word);
    }
    given = state.values.size();
    guarded([&] { parser.SetExpr(respelt); });
    run();
    if (parser.GetNumResults() != 1) fail("a comma stands alone; write numbers like 0.5");
  }

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(fmt::format("{} {}: {}", flag, quote(text), cause));
  }

  /// What would be read, but not as it is meant.
  void refuse_traps() const {
    std::vector<bool> compared = {false};  // at each depth of brackets
    for (std::size_t w = 0; w < words.size(); ++w) {
      if (words[w].kind != WordKind::kSign) continue;
      const char sign = words[w].text[0];
      if (sign == '(') compared.push_back(false);
      if (sign == ')' && compared.size() > 1) compared.pop_back();
      if (std::string_view("&|,?:").find(sign) != std::string_view::npos) compared.back() = false;
      if (!compares(words[w])) continue;
      if (compared.back()) fail("comparisons do not chain; join them with 'and'");
      compared.back() = true;
      if (w > 0 && w + 1 < words.size() && words[w - 1].kind == WordKind::kText &&
          (words[w + 1].kind == WordKind::kText || words[w + 1].kind == WordKind::kNumber)) {
        fail(fmt::format("{} is text; write a column's name bare, or between backticks",
                         printable(words[w - 1].written)));
      }
    }
  }

  std::string literal(const Value& value) {
    state.values.push_back(value);
    return fmt::format("{} ", state.values.size() - 1);
  }

  std::string for_parser(const ExpressionWord& word) {
    switch (word.kind) {
      case WordKind::kName:
        return fmt::format("{} ", std::ranges::find(names, word.text) - names.begin());
      case WordKind::kText:
        return literal({.kind = Value::Kind::kText, .text = word.text});
      case WordKind::kNumber: {
        const ParsedNumber number = parse_number(word.text);
        if (number.fault == ParsedNumber::Fault::kOutOfRange) break;
        return literal({Value::Kind::kNumber, number.value, word.text});
      }
      case WordKind::kFunction:
        return function_named(word.text);
      case WordKind::kSign:
        return word.text == "?" ? "# 0 ? " : fmt::format("{} ", word.text);
      case WordKind::kUnknown:
        break;
    }
    fail(fmt::format("{} cannot be read", quote(word.written)));
  }

  std::string function_named(std::string_view name) const {
    if (parser.GetFunDef().contains(lower(name))) return lower(name);
    std::vector<std::string> known;
    for (const auto& function : parser.GetFunDef()) known.push_back(function.first);
    fail(fmt::format("{} is not a function; there are {}", quote(name), quote_list(known)));
  }

  std::string cause_of(const mu::ParserError& error) const {
    switch (error.GetCode()) {
      case mu::ecTOO_MANY_PARAMS:
      case mu::ecTOO_FEW_PARAMS:
        return fmt::format("{} has the wrong number of arguments", quote(error.GetToken()));
      case mu::ecMISSING_PARENS:
        return "a bracket is not closed";
      case mu::ecEMPTY_EXPRESSION:
      case mu::ecUNEXPECTED_EOF:
      case mu::ecMISSING_ELSE_CLAUSE:
        return "it ends too soon";
      default:
        break;
    }
    const auto after = std::ranges::upper_bound(starts, static_cast<std::size_t>(error.GetPos()));
    if (after == starts.begin()) return "it is empty";
    return fmt::format("{} is out of place; a name with spaces or signs goes between backticks",
                       quote(words[after - starts.begin() - 1].written));
  }

  template <class Step>
  void guarded(Step step) const {
    try {
      step();
    } catch (const mu::ParserError& error) {
      fail(cause_of(error));
    }
  }

  Value run() {
    state.values.resize(given);
    state.has_invalid_condition = false;
    evaluation() = &state;
    Value result;
    guarded([&] { result = value_at(parser.Eval()); });
    return state.has_invalid_condition ? Value{Value::Kind::kInvalid} : result;
  }

  std::string flag;
  std::string text;
  std::vector<ExpressionWord> words;
  std::vector<std::size_t> starts;  ///< Of the words, as the parser has them.
  std::vector<std::string> names;
  mu::Parser parser;
  Evaluation state;  ///< The operands, the literals, and then the results so far.
  std::size_t given = 0;
};

Expression::Expression(std::string_view flag, std::string_view text) {
  if (text.size() > kMaxBytes) {
    throw InputError(fmt::format("{} is past the limit of {} bytes", flag, kMaxBytes));
  }
  program_ = std::make_unique<Program>(flag, text);
}

Expression::Expression(Expression&& other) noexcept = default;
Expression& Expression::operator=(Expression&& other) noexcept = default;
Expression::~Expression() = default;

const std::vector<std::string>& Expression::names() const { return program_->names; }

std::span<Value> Expression::operands() {
  return std::span(program_->state.values).first(names().size());
}

Value Expression::evaluate() { return program_->run(); }

std::optional<Value> Expression::constant(std::string_view name) {
  if (const auto truth = truth_word(name)) return Value::of_truth(*truth);
  return lower(name) == "inf" ? std::optional(Value::of(kNoPath<double>)) : std::nullopt;
}

}  // namespace apsp::io
