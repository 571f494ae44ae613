// A DOT file, parsed by Graphviz's cgraph within limits.
#pragma once

#include <graphviz/cgraph.h>

#include <mutex>

#include "io/formats/input.h"

namespace apsp::io {

/// The file's first graph. cgraph's state is global, so one of these at a time lives in a process.
class GraphvizFile {
 public:
  /// Throws InputError, ResourceError and Interrupted.
  explicit GraphvizFile(Input& input);

  Agraph_t* graph() const { return first_.get(); }

  /// The name of a node. cgraph's own forgets those that start with %.
  std::string_view name_of(Agnode_t* node) const { return names_[AGSEQ(node) - 1]; }

  /// In the file's order.
  std::span<const std::string> names() const { return names_; }
  std::span<Agedge_t* const> edges() const { return edges_; }

 private:
  struct Close {
    void operator()(Agraph_t* graph) const { agclose(graph); }
  };

  template <class Step>
  void guard(Step step);
  void load();
  Agraph_t* next_graph();
  void recover();
  int serve(char* buffer, int room);
  void admit(int kind);
  void record(int kind, void* object);

  std::unique_lock<std::mutex> lock_;
  Input& input_;
  Agiodisc_t io_ = AgIoDisc;
  Agiddisc_t ids_ = AgIdDisc;
  Agdisc_t discipline_ = AgDefaultDisc;
  std::string text_;
  std::string_view unread_;
  std::size_t quiet_bytes_ = 0;  ///< Served since the parser last looked up a name.
  std::size_t objects_ = 0;
  std::exception_ptr fault_;
  Agraph_t* open_ = nullptr;  ///< The graph being parsed.
  std::unique_ptr<Agraph_t, Close> first_;
  std::vector<std::string> names_;
  std::vector<Agedge_t*> edges_;
};

}  // namespace apsp::io
