#include "engine/method/planner.h"

#include <fmt/core.h>

#include "engine/method/plan_agreement.h"
#include "engine/method/tuning.h"
#include "engine/runtime/allowance.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/tiles/checkpoint.h"

namespace apsp {

double result_bytes(const Problem& problem, const Question& question) {
  const std::size_t entries = question.wants_matrix() ? problem.rows() * problem.columns() : 0;
  return real(entries * size_of(problem.description.type));
}

Planner::Planner(const Problem& problem, const PlanRequest& asked)
    : problem_(problem),
      asked_(asked),
      threads_(problem.description.decimals ? thread_count(problem.control) : usable_cores()) {
  // A plan must leave its consumers the matrix, each row's figures and a writer's smallest buffers.
  constexpr std::size_t kBytesPerRow = 256;
  constexpr std::size_t kWriterBytes = 3 << 20;
  const double nearest = real(problem.rows() * std::min(asked.question.nearest, problem.columns()));
  consumer_bytes_ = result_bytes(problem, asked.question) + asked.question.reader_bytes +
                    nearest * kBytesPerNearEntry +
                    real(problem.rows() * kBytesPerRow + kWriterBytes);
}

std::optional<Target> Planner::find_gpu() {
  const Stopwatch finding;
  Devices found;
  const std::optional<Gpu> card = gpu::find(found);
  if (!card) {
    if (asked_.device == Device::kCuda)
      throw ResourceError("\a--device cuda\a needs a GPU, but " + found.why_no_gpu);
    log([&] { return "cuda: " + found.why_no_gpu; });
    return std::nullopt;
  }
  start_seconds_ += finding.seconds();
  card_bytes_ = card->memory_bytes;
  const Rates rates = rates_of(problem_.length, &*card, threads_);
  charged_start_ = rates.start;
  return Target{Device::kCuda, rates};
}

/// The GPU memory that a candidate may count on. It is known only once CUDA has started, which a
/// losing candidate is not worth. A GPU that cannot start has none, unless it was asked for.
std::size_t Planner::device_room(const Candidate& candidate) {
  if (candidate.device == Device::kCpu) return 0;
  if (candidate.seconds >= best_seconds()) return card_bytes_;
  const Stopwatch starting;
  std::size_t room = 0;
  try {
    if constexpr (gpu::kBuilt) room = gpu::start(problem_.control);
  } catch (const ResourceError& error) {
    if (asked_.device == Device::kCuda) throw;
    log([&] { return fmt::format("cuda: {}", error.what()); });
  }
  start_seconds_ += starting.seconds();
  return room;
}

void Planner::fall_short(Method method, double bytes) {
  if (bytes < least_bytes_) std::tie(leanest_, least_bytes_) = std::pair(method, bytes);
}

bool Planner::can_spare(Method method, double bytes) {
  if (fits_in_memory(problem_.control, bytes + consumer_bytes_)) return true;
  log([&] {
    return fmt::format("{}: needs at least {}, which does not fit", name(method),
                       format_bytes(bytes));
  });
  fall_short(method, bytes);
  return false;
}

bool Planner::consider(Candidate candidate) {
  const std::size_t free_device_bytes = device_room(candidate);
  const auto [on_device, on_host] = candidate.needs;
  const MaybeTiling& tiling = candidate.tiling;
  const bool device_fits = on_device <= static_cast<double>(free_device_bytes);
  const bool host_fits = fits_in_memory(problem_.control, on_host + consumer_bytes_);
  const std::string disk_shortage = tiling ? tiles::disk_shortage(*tiling, problem_.control) : "";
  const bool fits = device_fits && host_fits && disk_shortage.empty();
  log([&] {
    return fmt::format("{} on {}{}: about {:.3g} s, {}{}{}", name(candidate.method),
                       name(candidate.device), tiling ? ", " + describe(*tiling) : "",
                       candidate.seconds, format_bytes(on_host),
                       on_device > 0 ? " and " + format_bytes(on_device) + " on the GPU" : "",
                       fits ? "" : ", which does not fit");
  });
  if (fits) {
    if (!best_ || candidate.seconds < best_->seconds) best_ = std::move(candidate);
  } else if (!device_fits) {
    device_shortage_ = fmt::format(
        "not enough GPU memory: the {} method needs {}, but only {} is free; {}try \a--device "
        "cpu\a",
        name(candidate.method), format_bytes(on_device),
        format_bytes(static_cast<double>(free_device_bytes)),
        problem_.control.device_memory_bytes > 0 ? "raise \a--device-memory\a, or " : "");
  } else if (!host_fits) {
    fall_short(candidate.method, on_host);
  } else {
    disk_shortage_ = "; or else " + disk_shortage;
  }
  return fits;
}

void Planner::consider_closing(Candidate candidate, std::size_t n,
                               const std::function<gpu::Needs(const MaybeTiling&)>& needs) {
  tiles::TileJob job = tile_job(asked_, candidate.method, candidate.device, n);
  const TileUse use = tile_use(problem_, asked_, job, candidate.seconds);
  candidate.needs = needs({});
  const SteadyMemory most = candidate.device == Device::kCpu
                                ? steady()
                                : SteadyMemory{.threads = thread_count(problem_.control)};
  if (use == TileUse::kNone) {
    consider(std::move(candidate));
    return;
  }
  if (use != TileUse::kAlways && candidate.needs.host_bytes <= most.bytes && consider(candidate))
    return;
  job.host_bytes = std::min(
      most.bytes, static_cast<double>(available_memory(problem_.control)) - consumer_bytes_);
  job.threads = most.threads;
  job.device_bytes = real(device_room(candidate));
  const auto after = [&](const tiles::Tiling& tiling) { return needs(tiling).host_bytes; };
  const tiles::Tiling& tiling = candidate.tiling.emplace(tiles::plan_tiling(problem_, job, after));
  candidate.seconds += tiles::moving_seconds(problem_, tiling, candidate.seconds);
  candidate.needs = {std::max(tiling.device_bytes, needs(tiling).device_bytes),
                     std::max(tiling.host_bytes, after(tiling))};
  consider(std::move(candidate));
}

const Candidate& Planner::winner() const {
  if (best_) return *best_;
  std::string remedy = disk_shortage_;
  if (recalled_choice(asked_.checkpoint)) {
    remedy += fmt::format(", or delete {}, whose plan this is, to start again",
                          asked_.checkpoint->folder().string());
  }
  if (least_bytes_ == kNever) throw ResourceError(device_shortage_ + remedy);
  const ResourceError shortage = memory_shortage(problem_.control, least_bytes_ + consumer_bytes_,
                                                 fmt::format("the {} method", name(leanest_)));
  throw ResourceError(shortage.marked() + remedy);
}

Plan Planner::make() {
  const Candidate& best = winner();
  const MaybeTiling tiling = agree_on_tiling(best.tiling);
  // CUDA has started by now. What all candidates pay alike was not worth counting before.
  const double seconds =
      best.seconds + kRowSeconds * real(problem_.rows()) +
      (best.device == Device::kCuda
           ? gpu::kSetupSeconds - charged_start_
           : kWakingRow * real(std::min(problem_.rows(), kRowsToWake * threads_)));
  log([&] {
    return fmt::format("chose {} on {}{}: about {:.3g} s", name(best.method), name(best.device),
                       tiling ? ", " + describe(*tiling) : "", seconds);
  });
  held_.clear();
  hierarchy.reset();
  return_freed_memory(problem_.control);
  if (asked_.checkpoint != nullptr) {
    keep_plan(problem_, *asked_.checkpoint, {best.device, best.method}, tiling, best.core);
  }
  const Reservation for_consumers(consumer_bytes_);
  std::vector<int> owners = row_owners(problem_, *asked_.team, tiling);
  return {best.device,       best.method, best.make(tiling), start_seconds_, tiling.has_value(),
          std::move(owners), seconds};
}

}  // namespace apsp
