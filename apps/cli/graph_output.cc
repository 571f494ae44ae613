#include "cli/graph_output.h"

#include <fmt/core.h>

#include "engine/api/runtime.h"
#include "io/output/graph_writers.h"

namespace apsp::cli {

void GraphOutput::declare(Flags& flags) {
  flags.text("-o,--out", "FILE", "x.gr is DIMACS, x.npy a weight matrix (default: standard output)",
             path_);
  flags.choice("--out-format", "By default, from the extension", matrix_,
               {{"gr", false}, {"npy", true}});
}

const io::OutputFile& GraphOutput::open(Session& session) {
  file_ = &session.create(path_);
  const std::string extension = extension_of(path_);
  if (!matrix_ && extension != ".npy" && extension != ".gr" && !extension.empty()) {
    throw InputError(fmt::format(
        "cannot tell which format {} should have; name it x.gr or x.npy, or pass --out-format",
        path_));
  }
  matrix_ = matrix_.value_or(extension == ".npy");
  if (is_matrix()) refuse_binary_on_terminal(*file_, "gr");
  return *file_;
}

std::string GraphOutput::write(const io::ArcStream& graph, std::optional<ValueType> type,
                               std::string_view comment, const Control& control) {
  if (!is_matrix()) {
    if (type) throw InputError("--type is for a .npy matrix; DIMACS holds the weights as text");
    io::write_dimacs(graph, comment, *file_, control);
    return "DIMACS";
  }
  const ValueType entries = type.value_or(graph.type);
  io::write_weight_matrix(graph, entries, *file_, control);
  const Number no_edge = with_type(entries, []<class T>(T) { return Number(Wide<T>{kNoPath<T>}); });
  return fmt::format("{} matrix with {} for no edge", name(entries), to_string(no_edge));
}

void refuse_binary_on_terminal(const io::OutputFile& file, std::string_view text_format) {
  if (file.is_terminal()) {
    throw InputError(
        fmt::format("binary output would garble the terminal; redirect it, or pass --out-format {}",
                    text_format));
  }
}

}  // namespace apsp::cli
