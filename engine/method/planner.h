// Collects the methods' candidates, and keeps the fastest that fits in memory.
#pragma once

#include <functional>
#include <string>

#include "engine/method/plan.h"
#include "engine/method/rates.h"
#include "engine/method/steady_memory.h"
#include "engine/runtime/gpu.h"
#include "engine/runtime/partners.h"
#include "engine/tiles/tiling.h"

namespace apsp {

using MaybeTiling = std::optional<tiles::Tiling>;

inline constexpr double kNever = kNoPath<double>;

/// One way to answer the question.
struct Candidate {
  Device device;
  Method method;
  double seconds;
  gpu::Needs needs;
  std::function<std::unique_ptr<Runner>(const MaybeTiling&)> make;
  MaybeTiling tiling = {};
  std::span<const Vertex> core =
      {};  ///< The nodes of the matrix that it closes, if not all. `make` owns them.
};

/// A method offers candidates for a Target: the CPU, or a card.
struct Target {
  Device device;
  Rates rates;
};

class Planner {
 public:
  /// It refers to both.
  Planner(const Problem& problem, const PlanRequest& asked);

  const Problem& problem() const { return problem_; }
  const PlanRequest& asked() const { return asked_; }
  bool allows(Method method) const {
    return asked_.method == Method::kAuto || asked_.method == method;
  }

  /// The threads to estimate with. Float bits depend on the plan, so for floats it is all cores.
  int threads() const { return threads_; }

  /// The most that a choice may count on if it decides the bits of floats.
  SteadyMemory steady() const { return steady_memory(problem_, consumer_bytes_); }

  /// The time of work that the ranks divide.
  double per_rank(double seconds) const { return seconds / asked_.team->size(); }

  double best_seconds() const { return best_ ? best_->seconds : kNever; }

  /// Charges the CPU's candidates with work that the GPU's are spared.
  void delay(double seconds) {
    if (best_ && best_->device == Device::kCpu) best_->seconds += seconds;
  }

  /// Holds what one method built for the next to find in the graph's cache, until the plan is made.
  void hold(std::shared_ptr<const void> built) { held_.push_back(std::move(built)); }

  void log(const std::function<std::string()>& line) const {
    if (problem_.control.log) problem_.control.log(line());
  }

  Target cpu() const { return {Device::kCpu, rates_of(problem_.length, nullptr, threads_)}; }

  /// Nothing if there is none, unless it was asked for: then it throws ResourceError.
  std::optional<Target> find_gpu();

  /// Whether a method can have `bytes` to plan with.
  bool can_spare(Method method, double bytes);

  /// Returns whether it fits.
  bool consider(Candidate candidate);

  /// Considers a candidate that closes a matrix of side n, and if that cannot be held whole, the
  /// same in tiles. `needs` gives what it takes either way, apart from closing tiles.
  void consider_closing(Candidate candidate, std::size_t n,
                        const std::function<gpu::Needs(const MaybeTiling&)>& needs);

  /// Throws ResourceError, with the numbers, if no candidate fits.
  const Candidate& winner() const;

  /// Of the winner. Collective.
  Plan make();

  /// The sparse method's, once a device has asked for it.
  std::shared_ptr<const void> hierarchy;
  /// The search method's, likewise.
  std::shared_ptr<const void> search_sample;
  /// If given, the ranks that may divide the contraction.
  Partners* partners = nullptr;

 private:
  std::size_t device_room(const Candidate& candidate);
  void fall_short(Method method, double bytes);

  const Problem& problem_;
  const PlanRequest& asked_;
  int threads_;
  double consumer_bytes_;
  std::optional<Candidate> best_;
  std::vector<std::shared_ptr<const void>> held_;
  std::size_t card_bytes_ = 0;
  double start_seconds_ = 0;
  double charged_start_ = 0;  ///< To each of the GPU's candidates.

  // For the error, if none fits.
  Method leanest_ = Method::kAuto;
  double least_bytes_ = kNever;
  std::string device_shortage_;
  std::string disk_shortage_;
};

/// The memory of the matrix, if the question wants one.
double result_bytes(const Problem& problem, const Question& question);

}  // namespace apsp
