// Turns: rows that ban them or give them penalties, or GMNS's movements, which are the only ones
// allowed (General Modeling Network Specification, "movement").
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <unordered_map>
#include <utility>

#include "engine/api/turns.h"
#include "io/growth.h"
#include "io/output/number_text.h"
#include "io/scenario/scenario.h"
#include "io/scenario/scenario_table.h"

namespace apsp::io {
namespace {

constexpr double kBan = kNoPath<double>;

/// Penalties are kept as doubles, which hold every whole number up to this.
constexpr std::int64_t kMostPenalty = std::int64_t{1} << 53;

/// Empty if it is missing.
template <class T>
std::string link_id_text(const T& id) {
  if constexpr (std::is_same_v<T, std::string>) {
    return plain_id(id);
  } else {
    std::string text;
    if (!std::isnan(static_cast<double>(id))) append_number(text, id);
    return plain_id(text);
  }
}

class TurnReader {
 public:
  TurnReader(const Graph& graph, ByteSource& bytes, const ReadOptions& options)
      : control_(options.control),
        table_(graph, bytes, options),
        records_(table_.records),
        graph_(with_listed_ways(graph, control_)),
        edges_(*data_of(graph_).topology->edges),
        by_ends_(edges_, graph.vertices(), control_) {}

  Graph read() {
    if (has_turns(graph_)) table_.input.bytes.fail("the graph has turns already; give all at once");
    const std::vector<std::string>& names = records_.find_header({"via", "ib_link_id"});
    penalty_ = records_.column({"penalty", "turn_penalty"});
    const auto in = records_.column({"ib_link_id"});
    const auto out = records_.column({"ob_link_id"});
    in&& out ? read_movements(*in, *out) : read_rows(names);

    const auto bans =
        static_cast<std::size_t>(std::ranges::count(turns_, kBan, &EdgeTurn::penalty));
    if (!std::exchange(table_.input.traits.directed, true))
      table_.input.note(
          "a turn holds one way, so the graph is directed, with two ways for each edge");
    GraphTraits traits = table_.finish(fmt::format("bans {}, and gives {} a penalty",
                                                   counted(bans, "turn"), turns_.size() - bans));
    return with_traits(with_edge_turns(graph_, std::move(turns_), control_), std::move(traits));
  }

 private:
  double read_penalty(double if_missing) {
    if (!penalty_ || table_.is_missing(*penalty_)) return if_missing;
    const Number written = records_.number(*penalty_, "penalty");
    if (const auto* whole = std::get_if<std::int64_t>(&written); whole && *whole > kMostPenalty) {
      records_.fail(fmt::format(
          "the penalty {} is past 2^53, and would be rounded; to ban the turn, write inf",
          quote(records_.cell(*penalty_))));
    }
    const auto penalty = number_as<double>(written);
    if (penalty >= 0) return penalty;
    records_.fail(fmt::format("the penalty {} is negative; to ban the turn, write inf",
                              quote(records_.cell(*penalty_))));
  }

  bool is_loop(EdgeNumber e) const { return edges_.tails[e] == edges_.heads[e]; }

  void add(EdgeNumber in, EdgeNumber out, double penalty) {
    if (penalty == 0 || is_loop(in) || is_loop(out)) return;
    grow_for(turns_, 1, control_, "the turns");
    turns_.push_back({in, out, penalty});
  }

  /// Of from, via and to. Names that are not known must stand in that order.
  std::array<std::size_t, 3> choose_columns(const std::vector<std::string>& names) {
    const std::array named = {
        records_.column({"from", "from_node", "from_node_id", "from_id", "source"}),
        records_.column({"via", "via_node", "via_node_id", "via_id", "at", "at_node", "through",
                         "thru", "node", "node_id"}),
        records_.column({"to", "to_node", "to_node_id", "to_id", "target"})};
    std::vector<std::size_t> others =
        records_.other_columns({named[0], named[1], named[2], penalty_});
    if (names.empty()) {
      const std::size_t first = others.empty() ? 0 : others[0];
      penalty_ = first + 3;
      return {first, first + 1, first + 2};
    }
    std::array<std::size_t, 3> chosen = {};
    for (std::size_t i = 0; i < chosen.size(); ++i) {
      if (!named[i] && others.empty())
        records_.fail_header(
            "a turn has three vertices; name their columns 'from', 'via' and 'to'");
      chosen[i] = named[i].value_or(others.empty() ? 0 : others[0]);
      std::erase(others, chosen[i]);
    }
    if (!penalty_) penalty_ = records_.column({"weight", "cost", "delay", "time"});
    if (!penalty_ && !others.empty()) {
      records_.fail_header(fmt::format(
          "{} may hold the penalties; if so name it 'penalty', and if not add an empty column of "
          "that name",
          quote(names[others[0]])));
    }
    return chosen;
  }

  void read_rows(const std::vector<std::string>& names) {
    const std::array<std::size_t, 3> columns = choose_columns(names);
    if (penalty_) records_.expect_numbers(*penalty_);
    const auto between = [&](Vertex tail, Vertex head) {
      const std::span<const EdgeNumber> found = by_ends_.between(tail, head);
      if (found.empty())
        table_.fail_no_edge(tail, head, "a turn is from, via and to, along two edges");
      return found;
    };
    std::map<std::array<Vertex, 3>, std::pair<double, std::size_t>> seen;
    while (records_.next(penalty_.value_or(0) + 1)) {
      if (!records_.names_vertices({columns[0], columns[1], columns[2]}) && table_.leaves_out())
        continue;
      const std::array turn = {records_.vertex(columns[0]), records_.vertex(columns[1]),
                               records_.vertex(columns[2])};
      const double penalty = read_penalty(kBan);
      const auto [earlier, is_new] = seen.try_emplace(turn, penalty, records_.line());
      if (earlier->second.first != penalty) {
        records_.fail(fmt::format("line {} gives this turn another penalty; keep one",
                                  earlier->second.second));
      }
      if (!is_new) continue;
      for (const EdgeNumber in : between(turn[0], turn[1])) {
        for (const EdgeNumber out : between(turn[1], turn[2])) add(in, out, penalty);
      }
    }
  }

  /// The ways of each link.
  std::unordered_map<std::string, std::vector<EdgeNumber>> links() const {
    const auto column = std::ranges::find(edges_.columns, column_key(kLinkId),
                                          [](const Column& each) { return column_key(each.name); });
    if (column == edges_.columns.end()) table_.input.bytes.fail(kNoLinkIds);
    std::unordered_map<std::string, std::vector<EdgeNumber>> ways;
    std::visit(
        [&](const auto& ids) {
          for (EdgeNumber e = 0; e < ids.size(); ++e) ways[link_id_text(ids[e])].push_back(e);
        },
        column->values);
    return ways;
  }

  void read_movements(std::size_t in_column, std::size_t out_column) {
    auto ways = links();
    const std::vector<EdgeNumber> unnamed = std::exchange(ways[""], {});
    const std::optional<std::size_t> node = records_.column({"node_id"});
    if (penalty_) records_.expect_numbers(*penalty_);
    const auto id_in = [&](std::size_t c) {
      return plain_id(without_formula_guard(records_.cell(c)));
    };
    // A turn may have a row for each lane.
    std::map<std::pair<EdgeNumber, EdgeNumber>, double> allowed;
    while (records_.next(0)) {
      const std::array ids = {id_in(in_column), id_in(out_column)};
      if (ids[0].empty() || ids[1].empty()) records_.fail("a link is missing; fill in both");
      if (!ways.contains(ids[0]) || !ways.contains(ids[1])) {
        if (table_.leaves_out()) continue;
        records_.fail(fmt::format("no edge has the link_id {}; correct it, or remove the row",
                                  quote(ids[ways.contains(ids[0]) ? 1 : 0])));
      }
      const Vertex via = node && !records_.cell(*node).empty() ? records_.vertex(*node) : kNoVertex;
      const double penalty = read_penalty(0);
      bool meet = false;
      for (const EdgeNumber in : ways[ids[0]]) {
        for (const EdgeNumber out : ways[ids[1]]) {
          const Vertex end = edges_.heads[in];
          if (end != edges_.tails[out] || (via != kNoVertex && end != via)) continue;
          double& least = allowed.try_emplace({in, out}, penalty).first->second;
          least = std::min(least, penalty);
          meet = true;
        }
      }
      if (meet) continue;
      records_.fail(fmt::format("the link {} does not lead into {}{}; correct the row",
                                quote(ids[0]), quote(ids[1]),
                                via == kNoVertex ? "" : " at " + quote(graph_.labels()[via])));
    }
    ban_the_rest(allowed, unnamed);
  }

  /// But for the turns of `unnamed` edges, which rise: no row can allow those.
  void ban_the_rest(const std::map<std::pair<EdgeNumber, EdgeNumber>, double>& allowed,
                    std::span<const EdgeNumber> unnamed) {
    std::vector<bool> is_listed(graph_.vertices());
    for (const auto& [turn, penalty] : allowed) is_listed[edges_.heads[turn.first]] = true;
    for (const Vertex zone : graph_.traits().no_through) is_listed[zone] = true;
    std::size_t blocked = 0;
    for (EdgeNumber in = 0; in < edges_.tails.size(); ++in) {
      check_stop(control_);
      const Vertex via = edges_.heads[in];
      for (const EdgeNumber out : by_ends_.from(via)) {
        if (std::ranges::binary_search(unnamed, in) || std::ranges::binary_search(unnamed, out))
          continue;
        const auto found = allowed.find({in, out});
        add(in, out, found == allowed.end() ? kBan : found->second);
        if (is_listed[via] || edges_.heads[out] == edges_.tails[in]) continue;
        is_listed[via] = true;
        ++blocked;
      }
    }
    Input& input = table_.input;
    const std::string name = printable(input.bytes.name());
    if (!unnamed.empty())
      input.note(
          fmt::format("{} with no link_id may make any turn", counted(unnamed.size(), "edge")));
    if (blocked > 0) {
      input.warn(
          fmt::format("{} lists no movement at {} of the vertices, so no route passes through "
                      "those; list every "
                      "turn that is allowed",
                      name, blocked));
    }
    if (std::ranges::any_of(turns_, [](const EdgeTurn& turn) { return turn.penalty != kBan; })) {
      input.warn(name +
                 ": penalties are added to the weights as they are; GMNS gives them in seconds, so "
                 "check the unit of \a--weight\a");
    }
  }

  const Control& control_;
  ScenarioTable table_;
  Records& records_;
  Graph graph_;
  const EdgeTable& edges_;
  EdgesByEnds by_ends_;
  std::optional<std::size_t> penalty_;
  std::vector<EdgeTurn> turns_;
};

}  // namespace

bool lists_movements(ByteSource& bytes) {
  constexpr std::size_t kHeaderBytes = 1 << 14;
  return column_key(bytes.peek(kHeaderBytes)).find("iblinkid") != std::string::npos;
}

Graph apply_turns(const Graph& graph, ByteSource& bytes, const ReadOptions& options) {
  return TurnReader(graph, bytes, options).read();
}

}  // namespace apsp::io
