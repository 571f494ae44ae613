// What is left of a solve that served one question and has ended.
#pragma once

#include <apsp/solve.h>

namespace apsp {

struct Account {
  Description table = {};
  Timings timings = {};
};

}  // namespace apsp
