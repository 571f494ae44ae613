// apsp devices: the hardware that a solve can use.
#include <apsp/devices.h>
#include <fmt/core.h>

#include "cli/command.h"
#include "cli/text_table.h"
#include "engine/api/runtime.h"
#include "io/text.h"

namespace apsp::cli {
namespace {

class ListDevices final : public Command {
 public:
  void declare(Flags&, Session&) override {}

  Answer run(Session&) override {
    const Devices found = devices();
    TextTable table;
    table.add({"cpu", io::counted(found.cores, "core") + ", " + found.instruction_set});
    Json gpus = Json::array();
    for (const Gpu& gpu : found.gpus) {
      table.add({"cuda", fmt::format("{}, sm_{}, {} multiprocessors, {}", gpu.name,
                                     gpu.compute_capability, gpu.multiprocessors,
                                     format_bytes(static_cast<double>(gpu.memory_bytes)))});
      gpus.push(Json::object({{"name", gpu.name},
                              {"compute_capability", gpu.compute_capability},
                              {"multiprocessors", gpu.multiprocessors},
                              {"memory_bytes", gpu.memory_bytes}}));
    }
    const bool usable = found.why_no_gpu.empty();
    if (!usable) table.add({"cuda", "not usable: " + found.why_no_gpu});
    const Json cpu =
        Json::object({{"instruction_set", found.instruction_set}, {"cores", found.cores}});
    return {Json::object({{"cpu", cpu},
                          {"gpus", gpus},
                          {"why_no_gpu", usable ? Json() : Json(found.why_no_gpu)}}),
            table.text()};
  }
};

}  // namespace

extern const CommandEntry kDevices = {
    "devices", "List the CPU's instruction set and the GPUs, or say why no GPU is usable",
    "  apsp devices --json\n", make_command<ListDevices>};

}  // namespace apsp::cli
