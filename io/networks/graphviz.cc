// cgraph takes its text and its objects' ids through callbacks, which is where the limits are kept.
#include "io/networks/graphviz.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "engine/api/runtime.h"
#include "io/growth.h"
#include "io/networks/conventions.h"

namespace apsp::io {
namespace {

/// cgraph scans an unfinished string again for each 8 KiB of it.
constexpr std::size_t kMaxQuietBytes = 1 << 20;
/// Beyond one for each byte of the file. "{a b} -> {c d}" makes an edge for each pair.
constexpr std::size_t kMaxExtraObjects = 100'000;
constexpr std::size_t kObjectsPerCheck = 1 << 14;
constexpr std::size_t kBytesPerObject = 400;

std::mutex graphviz_mutex;
GraphvizFile* graphviz_user = nullptr;

/// The first line of what cgraph said last.
std::string graphviz_message() {
  const std::unique_ptr<char, decltype(&std::free)> said(aglasterr(), std::free);
  const std::string_view text = said ? said.get() : "";
  constexpr std::size_t kLongest = 200;
  return printable(text.substr(0, std::min(text.find('\n'), kLongest)));
}

}  // namespace

/// Keeps the first exception until the parser has returned.
template <class Step>
void GraphvizFile::guard(Step step) {
  try {
    if (!fault_) step();
  } catch (...) {
    fault_ = std::current_exception();
  }
}

GraphvizFile::GraphvizFile(Input& input) : input_(input) {
  load();
  lock_ = std::unique_lock(graphviz_mutex);
  graphviz_user = this;
  io_.afread = [](void*, char* buffer, int room) { return graphviz_user->serve(buffer, room); };
  ids_.map = [](void* state, int kind, char* name, IDTYPE* id, int creating) {
    graphviz_user->admit(kind);
    return AgIdDisc.map(state, kind, name, id, creating);
  };
  ids_.idregister = [](void*, int kind, void* object) { graphviz_user->record(kind, object); };
  discipline_.io = &io_;
  discipline_.id = &ids_;
  agsetfile(nullptr);  // and lines count from 1 again

  // cgraph keeps its messages, instead of printing them, until this ends.
  struct Silence {
    agerrlevel_t before = agseterr(AGMAX);
    ~Silence() { agseterr(before); }
  } const silence;
  try {
    first_.reset(next_graph());
    std::size_t graphs = first_ ? 1 : 0;
    while (first_ && std::unique_ptr<Agraph_t, Close>(next_graph())) ++graphs;
    if (graphs == 0) input_.bytes.fail("there is no 'graph {' or 'digraph {', as DOT has");
    warn_of_other_graphs(input_, graphs);
  } catch (...) {
    recover();
    throw;
  }
  recover();
  text_ = std::string();
}

/// All at once, so that reading cannot throw from within the parser.
void GraphvizFile::load() {
  while (input_.lines.next()) {
    const std::string_view line = input_.lines.text();
    grow_for(text_, line.size() + 1, input_.options.control, "the file's text");
    text_.append(line) += '\n';
  }
  unread_ = text_;
}

/// Null at the end of the text. A warning counts as an error, since it means a name split in two.
Agraph_t* GraphvizFile::next_graph() {
  agerr(AGWARN, "%s", "");
  agreseterrors();
  open_ = agread(this, &discipline_);
  if (fault_) std::rethrow_exception(fault_);
  const std::string message = graphviz_message();
  if (message.starts_with("memory exhausted")) {
    input_.bytes.fail("a statement is past the limit of about 2,000 edges in a chain; split it");
  }
  if (agerrors() > 0 || !message.empty()) {
    input_.bytes.fail(fmt::format(
        "the DOT is broken: {}; correct it, and put quotes around names that are not plain words",
        message));
  }
  return std::exchange(open_, nullptr);
}

/// The parser keeps its place from one file to the next, even inside a comment or a string. This
/// text ends any of those and then is wrong, upon which cgraph starts afresh and closes the graph.
void GraphvizFile::recover() {
  const std::string closing = "#\"#*/#" + std::string(std::ranges::count(text_, '<'), '>') + "\n}";
  ids_.map = AgIdDisc.map;
  ids_.idregister = AgIdDisc.idregister;
  io_.afread = [](void* rest, char* buffer, int room) {
    auto& text = *static_cast<std::string_view*>(rest);
    const std::size_t size = text.copy(buffer, room);
    text.remove_prefix(size);
    return static_cast<int>(size);
  };
  do {
    std::string_view rest = closing;
    agreseterrors();
    Agraph_t* still_open = agconcat(open_, &rest, &discipline_);
    if (still_open != nullptr || agerrors() > 0) open_ = still_open;
  } while (open_ != nullptr || agerrors() == 0);
}

/// After a fault the text seems to end, and so the parser gives up.
int GraphvizFile::serve(char* buffer, int room) {
  guard([&] {
    if (quiet_bytes_ <= kMaxQuietBytes) return;
    const std::string_view before(text_.data(), text_.size() - unread_.size() - quiet_bytes_);
    fail_long_value(input_, 1 + std::ranges::count(before, '\n'), kMaxQuietBytes);
  });
  const std::size_t size = fault_ ? 0 : unread_.copy(buffer, room);
  unread_.remove_prefix(size);
  quiet_bytes_ += size;
  return static_cast<int>(size);
}

/// The loop over the pairs of two subgraphs reads no text, so only an exception can end it. cgraph
/// has changed nothing yet when it asks for an edge's id.
void GraphvizFile::admit(int kind) {
  quiet_bytes_ = 0;
  if (fault_ && kind == AGEDGE) std::rethrow_exception(fault_);
}

void GraphvizFile::record(int kind, void* object) {
  std::size_t depth = 0;
  if (kind == AGRAPH) {
    open_ = agroot(object);
    for (auto* graph = static_cast<Agraph_t*>(object); graph != nullptr; graph = agparent(graph)) {
      ++depth;
    }
  }
  guard([&] {
    check_nesting(input_, depth, 0);
    if (++objects_ > kMaxExtraObjects + text_.size()) {
      input_.bytes.fail(fmt::format(
          "the edges between subgraphs are past the limit of {} more than the file has bytes; "
          "write them one by one",
          kMaxExtraObjects));
    }
    if (objects_ % kObjectsPerCheck == 0) {
      check_stop(input_.options.control);
      require_memory(input_.options.control, kObjectsPerCheck * kBytesPerObject, "the DOT graph");
    }
    if (first_) return;
    // Drawings of automata often start from a node with the empty name.
    if (kind == AGNODE && names_.emplace_back(agnameof(object)).empty()) names_.back() = "\"\"";
    if (kind == AGEDGE) edges_.push_back(static_cast<Agedge_t*>(object));
  });
}

}  // namespace apsp::io
