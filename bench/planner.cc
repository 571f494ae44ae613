// The planner's choice beside every method on every device, for a summary. With --explain it
// shows the estimates and each plan's time, which is how the constants in engine/tuning.h are
// fitted.
//
// Usage: planner DATASETS [--explain] [WORKLOAD...]
#include <apsp/devices.h>
#include <apsp/solve.h>
#include <fmt/core.h>

#include "engine/runtime/monitor.h"
#include "score.h"
#include "workloads.h"

namespace apsp::bench {
namespace {

constexpr double kMostRatio = 1.3;
constexpr double kSlackSeconds = 0.02;

struct Outcome {
  double seconds = kNoPath<double>;  ///< Infinite if the run gave no answer.
  std::string plan;
  Summary summary;
};

/// The best of up to three runs within a second, each of which is stopped after `patience` seconds.
Outcome summarise(const Graph& graph, Options options, double patience) {
  Outcome best;
  const Stopwatch all;
  for (int run = 0; run < 3 && all.seconds() < 1; ++run) {
    const Stopwatch watch = from_nothing();
    std::stop_source stop;
    options.control.stop = stop.get_token();
    options.control.progress = [&](std::string_view, double) {
      if (watch.seconds() > patience) stop.request_stop();
    };
    try {
      Solver solver(graph, options);
      best.summary = solver.summary();
      best.seconds = std::min(best.seconds, watch.seconds());
      const Description& table = solver.description();
      best.plan = fmt::format("{} on {}", name(table.method), name(table.device));
    } catch (const Interrupted&) {
      return best.plan.empty() ? Outcome{.plan = "stopped", .summary = {}} : best;
    } catch (const ResourceError&) {
      return {.plan = "does not fit", .summary = {}};
    }
    options.control.log = {};
  }
  return best;
}

void compare(const std::string& workload, const Graph& graph, const Control& control) {
  const Outcome chosen = summarise(graph, {.control = control}, kNoPath<double>);
  if (chosen.seconds == kNoPath<double>) throw Error(workload + " " + chosen.plan);
  std::vector<Options> plans{{Device::kCpu, Method::kDense},
                             {Device::kCpu, Method::kSparse},
                             {Device::kCpu, Method::kSearch}};
  if (!devices().gpus.empty()) {
    for (const Method method : {Method::kDense, Method::kSparse, Method::kSearch}) {
      plans.push_back({Device::kCuda, method});
    }
  }
  Outcome best;
  for (Options& plan : plans) {
    plan.control = control;
    const Outcome forced = summarise(graph, plan, 1.5 * chosen.seconds + 0.1);
    if (control.log) control.log(fmt::format("{}: {:.3f} s", forced.plan, forced.seconds));
    if (forced.seconds == kNoPath<double>) continue;
    if (forced.summary.reachable_pairs != chosen.summary.reachable_pairs ||
        (data_of(graph).weights.decimals && forced.summary.diameter != chosen.summary.diameter)) {
      throw Error(fmt::format("{}: {} and {} differ", workload, chosen.plan, forced.plan));
    }
    if (forced.seconds < best.seconds) best = forced;
  }
  costs(fmt::format("{}: {}", workload, chosen.plan), chosen.seconds, best.plan, best.seconds,
        kMostRatio + kSlackSeconds / best.seconds);
}

void run(Arguments arguments) {
  Control control;
  if (std::erase(arguments, "--explain") > 0) {
    control.log = [](std::string_view line) { fmt::print(stderr, "{}\n", line); };
  }
  for_each_workload(arguments,
                    {"Sydney", "ChicagoRegional", "NewYork", "email-Enron", "facebook_combined",
                     "ca-HepTh", "random-20000", "complete-256", "complete-4096"},
                    [&](const auto& name, const Graph& graph) { compare(name, graph, control); });
}

}  // namespace
}  // namespace apsp::bench

int main(int argc, char** argv) { return apsp::bench::benchmark(argc, argv, apsp::bench::run); }
