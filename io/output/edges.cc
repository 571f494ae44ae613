#include "io/output/edges.h"

#include <apsp/error.h>
#include <fmt/core.h>

#include <cmath>
#include <unordered_set>

#include "engine/api/graph.h"
#include "io/input/number.h"
#include "io/output/block_writer.h"
#include "io/output/csv.h"
#include "io/output/number_text.h"
#include "io/text.h"

namespace apsp::io {
namespace {

/// A number stays as it was written. Text, and a code such as 007, can be taken for nothing else.
std::string input_cell(std::string_view cell, bool is_text = false) {
  if (cell.empty()) return "";
  if (is_padded_with_zeros(cell)) return in_double_quotes(cell);
  if (!is_number(cell)) return csv_cell(without_formula_guard(cell));
  return !is_text && cell.find(',') == cell.npos ? std::string(cell) : in_double_quotes(cell);
}

std::string value_cell(const std::string& text) { return input_cell(text, true); }

template <class T>
std::string value_cell(T number) {
  std::string cell;
  if (!std::isnan(static_cast<double>(number))) append_number(cell, number);
  return cell;
}

class EdgeWriter {
 public:
  EdgeWriter(const Graph& graph, std::span<const Column> results, OutputFile& file,
             const Control& control)
      : graph_(graph),
        results_(results),
        control_(control),
        separator_(separator_for(file.path())),
        numbers_(graph.edge_numbers()),
        ways_back_(first_way_back(graph)),
        out_(file, control) {}

  void write() {
    const auto& table = data_of(graph_).topology->edges;
    table && table->rows ? write_rows(*table->rows) : write_listed_edges();
    out_.finish();
  }

 private:
  void write_rows(const InputRows& rows) {
    header(rows.names);
    for_each_index(rows.columns[0].size(), control_, [&](std::size_t row) {
      for (std::size_t c = 0; c < rows.columns.size(); ++c) {
        const std::span<const char> cell = rows.columns[c][row];
        add(input_cell({cell.data(), cell.size()}, rows.is_text(c, row)));
      }
      add_results(row);
    });
  }

  void write_listed_edges() {
    std::vector<std::string> names = {"edge", "from", "to", "weight"};
    for (const Column& column : graph_.columns()) names.push_back(column.name);
    header(names, true);
    const Edges edges = graph_.edge_list(control_);
    for_each_index(ways_back_, control_, [&](std::size_t e) {
      add(std::to_string(numbers_[e]));
      add(input_cell(graph_.labels()[edges.tails[e]]));
      add(input_cell(graph_.labels()[edges.heads[e]]));
      const auto weight = [&]<class W>(const std::vector<W>& weights) {
        return weights[e] == kNoPath<W> ? "inf" : value_cell(weights[e]);
      };
      add(std::visit(weight, edges.weights));
      for (const Column& column : graph_.columns()) add_value(column, e);
      add_results(numbers_[e]);
    });
  }

  /// A name that is taken gets a number. The input's `own` stay as they are, unless `made_up`.
  void header(std::span<const std::string> own, bool made_up = false) {
    std::unordered_set<std::string> taken;
    const auto add_name = [&](const std::string& name, bool may_change) {
      std::string free = name;
      for (int k = 2; !taken.insert(lower(free)).second && may_change; ++k)
        free = fmt::format("{}_{}", name, k);
      add(input_cell(free));
    };
    for (const std::string& name : own) add_name(name, made_up);
    for (const Column& result : results_) {
      add_name(result.name, true);
      if (has_ways_back()) add_name(result.name + "_back", true);
    }
    end_line();
  }

  bool has_ways_back() const { return ways_back_ < numbers_.size(); }

  /// Rows come in rising order, as the edges and their ways back do.
  void add_results(std::size_t row) {
    const bool is_listed = next_ < ways_back_ && numbers_[next_] == row;
    const bool has_back = next_back_ < numbers_.size() && numbers_[next_back_] == row;
    for (const Column& result : results_) {
      is_listed ? add_value(result, next_) : add("");
      if (has_ways_back()) has_back ? add_value(result, next_back_) : add("");
    }
    next_ += is_listed;
    next_back_ += has_back;
    end_line();
  }

  void add_value(const Column& column, std::size_t e) {
    add(std::visit([&](const auto& values) { return value_cell(values[e]); }, column.values));
  }

  void add(std::string_view cell) { (line_ += cell) += separator_; }

  void end_line() {
    line_.back() = '\n';
    out_.append(line_);
    line_.clear();
  }

  const Graph& graph_;
  std::span<const Column> results_;
  const Control& control_;
  char separator_;
  std::vector<EdgeNumber> numbers_;
  std::size_t ways_back_;
  std::size_t next_ = 0;
  std::size_t next_back_ = ways_back_;
  BlockWriter out_;
  std::string line_;
};

}  // namespace

char separator_for(const std::filesystem::path& path, std::string_view more_remedy) {
  const std::string extension = lower(path.extension().string());
  if (extension == ".tsv") return '\t';
  if (extension.empty() || extension == ".csv" || extension == ".txt") return ',';
  throw InputError(fmt::format("cannot write {}: name it x.csv or x.tsv{}",
                               printable(path.string()), more_remedy));
}

void write_edges(const Graph& graph, std::span<const Column> results, OutputFile& file,
                 const Control& control) {
  for (const Column& result : results) {
    const std::size_t count =
        std::visit([](const auto& values) { return values.size(); }, result.values);
    if (count != graph.listed_edges()) {
      throw InputError(fmt::format("{} has {} values for {} edges", quote(result.name), count,
                                   graph.listed_edges()));
    }
  }
  EdgeWriter(graph, results, file, control).write();
}

}  // namespace apsp::io

void apsp::save_edges(const Graph& graph, const std::vector<Column>& results,
                      const std::filesystem::path& path, const Control& control) {
  io::OutputFile file(path);
  io::write_edges(graph, results, file, control);
  file.commit();
}
