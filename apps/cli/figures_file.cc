#include "cli/figures_file.h"

#include <fmt/format.h>

#include "engine/api/runtime.h"
#include "io/output/edges.h"
#include "io/output/number_text.h"

namespace apsp::cli {

FiguresFile::FiguresFile(const std::string& path, Session& session)
    : separator_(io::separator_for(path, ", or print JSON with --json")),
      file_(session.create(path)),
      writer_(file_, session.control()) {}

void FiguresFile::add(const std::vector<std::string>& cells) {
  writer_.append(fmt::format("{}\n", fmt::join(cells, std::string_view(&separator_, 1))));
}

const io::OutputFile& FiguresFile::finish() {
  writer_.finish();
  return file_;
}

std::string number_cell(const std::optional<Number>& value) {
  std::string cell;
  if (value) std::visit([&](auto number) { io::append_number(cell, number); }, *value);
  return cell;
}

std::string distance_cell(ValueType type, const std::optional<Number>& distance) {
  std::string cell;
  if (distance)
    with_type(type, [&]<class T>(T) { io::append_number(cell, number_as<T>(*distance)); });
  return cell;
}

std::string rounded(const std::optional<Number>& value) {
  if (!value) return "undefined";
  const double* real = std::get_if<double>(&*value);
  if (real == nullptr) return number_cell(value);
  const bool whole_digits = std::abs(*real) >= 1e5 && std::abs(*real) < 1e16;
  return whole_digits ? fmt::format("{:.0f}", *real) : fmt::format("{:.6g}", *real);
}

}  // namespace apsp::cli
