// The engine's Team, on an MPI communicator. All messages are in host memory.
#pragma once

#include "world.h"

namespace apsp::mpi {

/// A broadcast counts as sent once to each of its receivers, whichever way MPI routes it.
struct Traffic {
  std::uint64_t sent_bytes = 0;
  std::uint64_t received_bytes = 0;
};

class MpiTeam final : public Team {
 public:
  /// All ranks. It and the teams split from it add to `traffic`, and refer to both arguments.
  MpiTeam(World& world, Traffic& traffic);
  MpiTeam(const MpiTeam&) = delete;
  MpiTeam& operator=(const MpiTeam&) = delete;
  ~MpiTeam() override;

  Wait broadcast(int root, const Message& message) override;
  void pass(const Message& out, int to, const Message& in, int from) override;
  std::unique_ptr<Team> split(int group) override;

  /// The ranks on this one's machine.
  std::unique_ptr<Team> neighbours();

  /// Returns once all ranks have called it.
  void meet();

 private:
  MpiTeam(const MpiTeam& parent, MPI_Comm ranks, int rank, int size);

  std::unique_ptr<Team> derive(const std::function<int(MPI_Comm*)>& make);

  World& world_;
  Traffic& traffic_;
  MPI_Comm ranks_;
};

}  // namespace apsp::mpi
