#include <apsp/options.h>
#include <fmt/core.h>

#include "engine/runtime/allowance.h"
#include "engine/runtime/memory.h"
#include "engine/runtime/monitor.h"
#include "engine/runtime/option_names.h"

namespace apsp {

std::string_view name(Device device) { return kDeviceNames.at(static_cast<std::size_t>(device)); }

std::string_view name(Method method) { return kMethodNames.at(static_cast<std::size_t>(method)); }

int thread_count(const Control& control) {
  constexpr int kMaxThreads = 1024;
  if (control.threads < 0 || control.threads > kMaxThreads) {
    throw InputError(fmt::format("{} threads were asked for; give 1 to {}, or 0 for every core",
                                 control.threads, kMaxThreads));
  }
  static const int usual = std::min(threads_in_environment().value_or(usable_cores()), kMaxThreads);
  return std::min(control.threads > 0 ? control.threads : usual, threads_within_limit(control));
}

}  // namespace apsp
