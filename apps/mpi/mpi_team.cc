#include "mpi_team.h"

#include <exception>

namespace apsp::mpi {

MpiTeam::MpiTeam(World& world, Traffic& traffic)
    : Team(world.rank(), world.size()), world_(world), traffic_(traffic), ranks_(MPI_COMM_WORLD) {}

MpiTeam::MpiTeam(const MpiTeam& parent, MPI_Comm ranks, int rank, int size)
    : Team(rank, size), world_(parent.world_), traffic_(parent.traffic_), ranks_(ranks) {}

MpiTeam::~MpiTeam() {
  // After a failure, messages may be under way and the other ranks elsewhere.
  if (ranks_ == MPI_COMM_WORLD || std::uncaught_exceptions() > 0) return;
  world_.call([&] {
    MPI_Comm_free(&ranks_);
    return MPI_SUCCESS;
  });
}

Team::Wait MpiTeam::broadcast(int root, const Message& message) {
  if (root == rank()) {
    traffic_.sent_bytes += message.size * (size() - 1);
  } else {
    traffic_.received_bytes += message.size;
  }
  return world_.start(message, [&](void* bytes, int count, MPI_Request* request) {
    return MPI_Ibcast(bytes, count, MPI_BYTE, root, ranks_, request);
  });
}

void MpiTeam::pass(const Message& out, int to, const Message& in, int from) {
  traffic_.sent_bytes += out.size;
  traffic_.received_bytes += in.size;
  const Wait arrive = world_.start(in, [&](void* bytes, int count, MPI_Request* request) {
    return MPI_Irecv(bytes, count, MPI_BYTE, from, 0, ranks_, request);
  });
  world_.start(out, [&](void* bytes, int count, MPI_Request* request) {
    return MPI_Isend(bytes, count, MPI_BYTE, to, 0, ranks_, request);
  })();
  arrive();
}

void MpiTeam::meet() {
  world_.start(Message(0),
               [&](void*, int, MPI_Request* request) { return MPI_Ibarrier(ranks_, request); })();
}

std::unique_ptr<Team> MpiTeam::derive(const std::function<int(MPI_Comm*)>& make) {
  meet();  // making a communicator blocks, so no rank may be left that could still fail
  MPI_Comm made = MPI_COMM_NULL;
  int own = 0;
  int count = 0;
  world_.call([&] { return make(&made); });
  world_.call([&] { return MPI_Comm_rank(made, &own); });
  world_.call([&] { return MPI_Comm_size(made, &count); });
  return std::unique_ptr<Team>(new MpiTeam(*this, made, own, count));
}

std::unique_ptr<Team> MpiTeam::split(int group) {
  return derive([&](MPI_Comm* made) { return MPI_Comm_split(ranks_, group, rank(), made); });
}

std::unique_ptr<Team> MpiTeam::neighbours() {
  return derive([&](MPI_Comm* made) {
    return MPI_Comm_split_type(ranks_, MPI_COMM_TYPE_SHARED, rank(), MPI_INFO_NULL, made);
  });
}

}  // namespace apsp::mpi
