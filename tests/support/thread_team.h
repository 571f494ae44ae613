// Ranks that are threads of one process, so that the engine's side of a team is tested without MPI.
#pragma once

#include <apsp/error.h>

#include <condition_variable>
#include <future>
#include <map>
#include <mutex>
#include <tuple>
#include <vector>

#include "engine/runtime/team.h"

namespace apsp::test {

class ThreadTeam final : public Team {
 public:
  /// Runs body(team) on each of `size` ranks, and rethrows the first failure.
  static void run(int size, const std::function<void(Team&)>& body) {
    Post post;
    std::vector<std::future<void>> ranks;
    for (int rank = 0; rank < size; ++rank) {
      ranks.push_back(std::async(std::launch::async, [&, rank] {
        try {
          ThreadTeam team(post, "all", rank, size);
          body(team);
        } catch (...) {
          const std::lock_guard lock(post.mutex);
          if (!post.failure) post.failure = std::current_exception();
          post.changed.notify_all();
        }
      }));
    }
    for (std::future<void>& rank : ranks) rank.get();
    if (post.failure) std::rethrow_exception(post.failure);
  }

  /// A message is filled only when it is waited for, so a tile that is used too early is wrong.
  Wait broadcast(int root, const Message& message) override {
    if (root != rank()) return receive(root, message);
    for (int to = 0; to < size(); ++to) {
      if (to != root) send(to, message);
    }
    return [] {};
  }

  void pass(const Message& out, int to, const Message& in, int from) override {
    send(to, out);
    receive(from, in)();
  }

  std::unique_ptr<Team> split(int group) override {
    int own = 0;
    int count = 0;
    visit_each<int>({&group, 1}, [&](int other, std::span<const int> theirs) {
      count += theirs[0] == group;
      own += theirs[0] == group && other < rank();
    });
    const std::string name = name_ + "/" + std::to_string(++splits_) + "." + std::to_string(group);
    return std::unique_ptr<Team>(new ThreadTeam(post_, name, own, count));
  }

 private:
  using Address = std::tuple<std::string, int, int, int>;  // team, from, to, and which in turn

  struct Post {
    std::mutex mutex;
    std::condition_variable changed;
    std::map<Address, std::vector<std::byte>> letters;
    std::exception_ptr failure;
  };

  ThreadTeam(Post& post, std::string name, int own, int count)
      : Team(own, count), post_(post), name_(std::move(name)), sent_(count), received_(count) {}

  void send(int to, const Message& message) {
    const std::lock_guard lock(post_.mutex);
    post_.letters[{name_, rank(), to, sent_[to]++}].assign(message.data.get(),
                                                           message.data.get() + message.size);
    post_.changed.notify_all();
  }

  Wait receive(int from, const Message& message) {
    std::fill_n(message.data.get(), message.size, std::byte{0});
    return [&post = post_, address = Address(name_, from, rank(), received_[from]++), message] {
      std::unique_lock lock(post.mutex);
      post.changed.wait(lock, [&] { return post.failure || post.letters.contains(address); });
      if (post.failure) throw Interrupted();
      if (post.letters[address].size() != message.size) throw Error("a message of the wrong size");
      std::copy_n(post.letters[address].data(), message.size, message.data.get());
    };
  }

  Post& post_;
  std::string name_;
  std::vector<int> sent_;
  std::vector<int> received_;
  int splits_ = 0;
};

}  // namespace apsp::test
