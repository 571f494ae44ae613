// The settings of a solve.
#pragma once

#include <apsp/labels.h>
#include <apsp/matrix.h>

#include <cstddef>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>
#include <string_view>
#include <vector>

namespace apsp {

enum class Device { kAuto, kCpu, kCuda };

enum class Method {
  kAuto,
  kDense,   ///< Blocked Floyd-Warshall on the whole matrix.
  kSparse,  ///< Elimination, Floyd-Warshall on the core that is left, and sweeps.
  kSearch,  ///< Dijkstra, breadth-first search or relaxation from each source.
};

/// The command line's spelling, such as "cuda" and "dense".
std::string_view name(Device device);
std::string_view name(Method method);

/// What any long call may use, and how it is watched. Callbacks run on the calling thread.
struct Control {
  int threads = 0;               ///< 0 uses every core.
  std::size_t memory_bytes = 0;  ///< A limit on the whole process; 0 is what the system has free.
  std::size_t device_memory_bytes = 0;  ///< The same for the GPU.
  /// The folder for tiles that do not fit in memory. By default, the system's temporary one.
  std::string scratch = {};
  /// Told the stage, such as "solving", and the fraction of it that is done.
  std::function<void(std::string_view stage, double done)> progress = {};
  /// Told the planner's reasoning, a line at a time.
  std::function<void(std::string_view line)> log = {};
  /// Once stop is requested, the call throws Interrupted within a second.
  std::stop_token stop = {};
};

struct Options {
  Device device = Device::kAuto;
  Method method = Method::kAuto;
  /// The result's type. By default integers give i32, or i64 where needed, and other weights f64.
  /// Asking for f32 or f64 also solves in floats.
  std::optional<ValueType> type = {};
  /// The result's rows and columns, in this order, with no repeats. By default, every vertex.
  std::optional<std::vector<Vertex>> from = {};
  std::optional<std::vector<Vertex>> to = {};
  /// Distances above this become "no path".
  std::optional<Number> cutoff = {};
  Control control = {};
};

}  // namespace apsp
