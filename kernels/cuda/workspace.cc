#include "kernels/cuda/workspace.h"

#include <map>
#include <mutex>

#include "kernels/cuda/sharing.h"

namespace apsp::cuda {
namespace {

constexpr std::size_t kMostKeptBytes = std::size_t{64} << 20;

/// By context, so that memory which went with its context is never used or freed.
struct KeptWorkspaces {
  std::mutex mutex;
  std::map<std::uint64_t, Workspace> of_context;
};

KeptWorkspaces& kept_workspaces() {
  static auto* const all = new KeptWorkspaces;  // CUDA may end before this file's statics do.
  return *all;
}

}  // namespace

Workspace Workspace::take() {
  KeptWorkspaces& kept = kept_workspaces();
  const std::lock_guard lock(kept.mutex);
  auto found = kept.of_context.extract(context_id());
  return found ? std::move(found.mapped()) : Workspace();
}

void free_kept_workspace() { Workspace::take(); }

void Workspace::keep_if_small(Workspace used) {
  const std::size_t bytes =
      used.stream.scratch_bytes() + used.lists.capacity() + used.copies.capacity();
  if (bytes > kMostKeptBytes) return;
  KeptWorkspaces& kept = kept_workspaces();
  const std::lock_guard lock(kept.mutex);
  kept.of_context.try_emplace(context_id(), std::move(used));
}

}  // namespace apsp::cuda
