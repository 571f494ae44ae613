// Planned solves, their checkpoints and their ranks, for io and apps.
#pragma once

#include "engine/runtime/gpu.h"
#include "engine/solver/listing.h"
#include "engine/solver/rank_rows.h"
#include "engine/solver/solver_state.h"
#include "engine/tiles/checkpoint.h"
