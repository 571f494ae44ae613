#include "cli/command.h"

#include <array>

namespace apsp::cli {

extern const CommandEntry kSolve;
extern const CommandEntry kStats;
extern const CommandEntry kDiameter;
extern const CommandEntry kCentrality;
extern const CommandEntry kNearest;
extern const CommandEntry kAccess;
extern const CommandEntry kAssign;
extern const CommandEntry kPath;
extern const CommandEntry kVerify;
extern const CommandEntry kDiff;
extern const CommandEntry kHeatmap;
extern const CommandEntry kReport;
extern const CommandEntry kConvert;
extern const CommandEntry kGenerate;
extern const CommandEntry kDevices;

Commands all_commands() {
  static constexpr std::array kAll = {
      &kSolve,  &kStats, &kDiameter, &kCentrality, &kNearest, &kAccess,   &kAssign,  &kPath,
      &kVerify, &kDiff,  &kHeatmap,  &kReport,     &kConvert, &kGenerate, &kDevices,
  };
  return kAll;
}

}  // namespace apsp::cli
