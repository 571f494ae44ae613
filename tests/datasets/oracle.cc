// Prints a graph's entry for a manifest. apsp reads the file; Boost.Graph finds the distances.
#include "support/oracle.h"

#include <fmt/format.h>

#include <cmath>
#include <random>

#include "cli/command.h"
#include "cli/input.h"
#include "engine/graph/graph_data.h"
#include "kernels/cpu/parallel.h"

namespace apsp::cli {
namespace {

using test::Exact;

/// Over pairs of different vertices that have a path.
struct Totals {
  std::uint64_t pairs = 0;
  Exact sum = 0;
  __int128_t integer_sum = 0;  ///< Meant for whole weights, and exact past 64 bits.
  Exact diameter = -INFINITY;
};

Totals total(const test::Oracle& oracle, std::size_t n, bool whole, const Control& control) {
  std::vector<Totals> rows(n);
  cpu::parallel_for(n, thread_count(control), [&](std::size_t from, int) {
    check_stop(control);
    const std::vector<Exact> row = oracle.row(from);
    for (std::size_t to = 0; to < n; ++to) {
      if (to == from || std::isinf(row[to])) continue;
      ++rows[from].pairs;
      rows[from].sum += row[to];
      if (whole) rows[from].integer_sum += static_cast<std::int64_t>(row[to]);
      rows[from].diameter = std::max(rows[from].diameter, row[to]);
    }
  });
  Totals all;
  for (const Totals& row : rows) {
    all = {all.pairs + row.pairs, all.sum + row.sum, all.integer_sum + row.integer_sum,
           std::max(all.diameter, row.diameter)};
  }
  return all;
}

Json distance_json(Exact distance, bool whole) {
  if (std::isinf(distance)) return {};
  return whole ? Json(static_cast<std::int64_t>(distance)) : Json(static_cast<double>(distance));
}

Json samples(const test::Oracle& oracle, const Labels& labels, bool whole) {
  constexpr std::size_t kSamples = 5;
  std::mt19937_64 random(labels.size());
  Json list = Json::array();
  for (std::size_t i = 0; i < std::min(kSamples, labels.size()); ++i) {
    const Vertex from = random() % labels.size();
    const Vertex to = random() % labels.size();
    list.push(Json::object({{"from", labels[from]},
                            {"to", labels[to]},
                            {"distance", distance_json(oracle.row(from)[to], whole)}}));
  }
  return list;
}

class Expect final : public Command {
 public:
  void declare(Flags& flags, Session& session) override {
    flags.positional("GRAPH", "A graph file", path_);
    input_.declare(flags, session);
  }

  Answer run(Session& session) override {
    if (!input_.from.empty() || !input_.to.empty() || input_.solving.cutoff) {
      throw InputError("a manifest is about all pairs, so it has no --from, --to or --cutoff");
    }
    const Input input(path_, input_, session);
    const Graph& graph = input.graph();
    const test::Oracle oracle(test::sample_of(graph));
    Json entry = Json::object({{"vertices", graph.vertices()}});
    if (oracle.has_negative_cycle()) {
      entry.add("negative_cycle", true);
    } else {
      const bool whole = data_of(graph).weights.decimals == 0;
      const Totals all = total(oracle, graph.vertices(), whole, session.control());
      entry.add("reachable_pairs", all.pairs)
          .add("distance_sum", whole ? Json::verbatim(fmt::to_string(all.integer_sum))
                                     : distance_json(all.sum, false))
          .add("diameter", distance_json(all.diameter, whole))
          .add("mean_distance", all.pairs > 0 ? distance_json(all.sum / all.pairs, false) : Json())
          .add("samples", samples(oracle, graph.labels(), whole));
    }
    return {entry, entry.text() + '\n'};
  }

 private:
  std::string path_;
  InputFlags input_;
};

const CommandEntry kExpect = {"expect", "Print a graph's expected values, by Boost.Graph",
                              "  dataset_oracle roads.gr --undirected\n", make_command<Expect>};

}  // namespace
}  // namespace apsp::cli

int main(int argc, char** argv) {
  const auto* const only = &apsp::cli::kExpect;
  return apsp::cli::run({argv + 1, argv + argc}, {&only, 1});
}
